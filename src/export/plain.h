/* plain.h - a result for a reader who takes only text. */
#ifndef TENON_EXPORT_PLAIN_H
#define TENON_EXPORT_PLAIN_H

#include <tenon/tenon.h>

/* Appends the blocks as UTF-8, each on a new line. An image, audio or a blob is only named. */
void tenon_write_plain(tenon_buffer *out, const tenon_result *result);

#endif
