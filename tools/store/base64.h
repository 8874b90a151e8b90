/* base64.h - base64 with one spelling for any bytes: padded, unbroken, and its spare bits zero. */
#ifndef STORE_BASE64_H
#define STORE_BASE64_H

#include "fault.h"

/* Puts the bytes in `memory`, which must be empty. Errors name `argument`. */
store_error store_base64_read(const char *argument, tenon_string text, tenon_buffer *memory,
                              tenon_string *bytes);

void store_base64_write(tenon_buffer *out, tenon_string bytes);

#endif
