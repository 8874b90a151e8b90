/* decompress.h - undoes a response's Content-Encoding.
 *
 * libcurl could, but it takes half a stream for a whole one, and fails on a second gzip member.
 */
#ifndef TENON_WEB_DECOMPRESS_H
#define TENON_WEB_DECOMPRESS_H

#include "response.h"

/* For Accept-Encoding. Brotli and Zstandard are read too, where their libraries are installed. */
#define WEB_ACCEPTED_CODINGS "gzip, deflate"

/* Replaces the body, and cuts it at WEB_MAX_BODY. Fails if it is damaged or breaks off. */
tenon_result web_decompress(tenon_call *call, struct web_response *response);

#endif
