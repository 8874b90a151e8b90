/* bom.h - byte order marks, by which a text names its own encoding. */
#ifndef TENON_BOM_H
#define TENON_BOM_H

#include <tenon/text.h>

TENON_BEGIN_DECLS

#define TENON_UTF8_BOM "\xef\xbb\xbf"

typedef struct tenon_bom {
    const char *encoding; /* UTF-8, UTF-16LE, UTF-16BE, UTF-32LE or UTF-32BE */
    tenon_string bytes;
    size_t unit; /* the bytes in a code unit: 1, 2 or 4 */
} tenon_bom;

/* The mark that `text` starts with, or NULL. Four bytes are enough to tell. */
const tenon_bom *tenon_bom_find(tenon_string text);

/* `text` without the mark of UTF-8, if it starts with that. */
tenon_string tenon_utf8_skip_bom(tenon_string text);

TENON_END_DECLS

#endif
