/* media.h - file formats, known by their first bytes and never by a name or a label. */
#ifndef TENON_LIB_MEDIA_H
#define TENON_LIB_MEDIA_H

#include <tenon/tenon.h>

/* No more than this is looked at. A few hundred bytes are enough for all but Office documents,
 * which may then be taken for plain zip archives. */
enum { MEDIA_HEAD_SIZE = 64 << 10 };

enum media_kind {
    MEDIA_BINARY, /* of no use to a model as it is */
    MEDIA_IMAGE,  /* JPEG, PNG, GIF or WebP: models take no other, and one can end a conversation */
    MEDIA_AUDIO,
    MEDIA_TEXT,
};

typedef struct media_format {
    const char *type; /* "application/pdf" */
    const char *name; /* "a PDF" */
    enum media_kind kind;
} media_format;

/* The format of a file that begins with `head`. NULL for plain text, and for unknown bytes. */
const media_format *media_format_of(tenon_string head);

/* `format` may be NULL. */
static inline bool media_is_binary(const media_format *format) {
    return format && format->kind != MEDIA_TEXT;
}

#endif
