/* base64.h - whether clients can decode a text. The rest is in <tenon/text.h>. */
#ifndef TENON_BASE_BASE64_H
#define TENON_BASE_BASE64_H

#include <tenon/tenon.h>

/* Unlike tenon_base64_decode, it lets the spare bits be anything, as clients do. */
bool tenon_is_base64(tenon_string text);

#endif
