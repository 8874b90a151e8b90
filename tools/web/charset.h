/* charset.h - bytes in the charset that a response names, as UTF-8. */
#ifndef TENON_WEB_CHARSET_H
#define TENON_WEB_CHARSET_H

#include <tenon/tenon.h>

/* The charset that a byte order mark names, or nothing. Takes the mark off `bytes`. */
tenon_string web_charset_of_mark(tenon_string *bytes);

/* The charset parameter of a Content-Type, or nothing. */
tenon_string web_charset_of_type(const char *content_type);

struct web_decoded {
    tenon_string text; /* valid UTF-8 */
    size_t replaced;   /* how often U+FFFD stands for bad bytes */
    bool unknown;      /* iconv lacks the charset, so the bytes were read as UTF-8 */
};

struct web_decoded web_decode(tenon_call *call, tenon_string bytes, tenon_string charset);

#endif
