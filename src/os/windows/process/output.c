/* output.c - the text of what a program printed. */
#include <stdlib.h>
#include <tenon/tenon.h>

#include "os/windows/convert.h"

/* cmd.exe and the system's tools print in the OEM code page, and Python and many others in the ANSI
 * one. Most letters of the first are below 0xB0, and the small ones of the second from 0xE0 on. */
static UINT code_page_of(tenon_string line) {
    ptrdiff_t for_ansi = 0;
    for (size_t i = 0; i < line.size; i++) {
        unsigned char byte = (unsigned char)line.data[i];
        for_ansi += (byte >= 0xE0) - (byte >= 0x80 && byte < 0xB0);
    }
    return for_ansi > 0 ? CP_ACP : CP_OEMCP;
}

static void append_decoded(tenon_buffer *out, tenon_string line, UINT page) {
    wchar_t *wide = line.size <= INT_MAX ? calloc(line.size, sizeof *wide) : NULL;
    int size = (int)line.size;
    if (wide)
        tenon_buffer_wide(out, wide,
                          (size_t)MultiByteToWideChar(page, 0, line.data, size, wide, size));
    out->failed |= !wide;
    free(wide);
}

/* By lines, since a script's own messages come between those of the programs that it runs. */
void tenon_process_decode(tenon_buffer *out, tenon_string printed) {
    for (size_t at = 0; at < printed.size;) {
        const char *end = memchr(printed.data + at, '\n', printed.size - at);
        tenon_string line = {printed.data + at,
                             (end ? (size_t)(end + 1 - printed.data) : printed.size) - at};
        if (tenon_utf8_prefix(line) == line.size)
            tenon_buffer_append(out, line.data, line.size);
        else
            append_decoded(out, line, code_page_of(line));
        at += line.size;
    }
}
