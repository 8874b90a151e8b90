/* convert.h - between tenon's terms and those of Windows: text, handles and errors.
 *
 * Text is WTF-8, which is UTF-8 that can also hold the lone surrogates that Windows allows in
 * names. Each name has exactly one spelling in it.
 */
#ifndef TENON_OS_WINDOWS_CONVERT_H
#define TENON_OS_WINDOWS_CONVERT_H

#include <errno.h>
#include <tenon/file.h>
#include <windows.h>

/* Only the low 32 bits of a handle count, and INVALID_HANDLE_VALUE is TENON_NO_FILE. */
static inline HANDLE handle_of(tenon_file file) {
    return LongToHandle(file);
}

static inline tenon_file file_of(HANDLE handle) {
    return HandleToLong(handle);
}

/* Both write a NUL too, within `room` units, and return 0 or ENAMETOOLONG. The first needs no more
 * units than `text` has bytes, and fails with EILSEQ if that is not WTF-8. */
int tenon_text_to_wide(tenon_string text, wchar_t *wide, size_t room);
int tenon_text_from_wide(const wchar_t *wide, size_t count, char *text, size_t room);

/* A copy to free, or NULL with errno set. */
wchar_t *tenon_wide_create(tenon_string text);

void tenon_buffer_wide(tenon_buffer *out, const wchar_t *wide, size_t count);

/* The errno for a Win32 error code. ETXTBSY means that another program has the file open. */
int tenon_errno_of(DWORD code);

static inline int last_errno(void) {
    return tenon_errno_of(GetLastError());
}

#endif
