/* base64.h - base64 with one spelling for any bytes: padded, unbroken, and its spare bits zero. */
#ifndef TENON_LIB_BASE64_H
#define TENON_LIB_BASE64_H

#include <tenon/tenon.h>

/* Both append to `out`, whose `failed` tells of a lack of memory. */
void base64_append_encoded(tenon_buffer *out, tenon_string bytes);

/* False, with nothing appended, if `text` is spelled in any other way or memory ran out. */
bool base64_append_decoded(tenon_buffer *out, tenon_string text);

#endif
