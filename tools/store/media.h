/* media.h - what kind of thing a blob is, judged by its bytes alone. */
#ifndef STORE_MEDIA_H
#define STORE_MEDIA_H

#include "fault.h"

typedef struct store_media {
    const char *mime_type;
    bool is_text;
} store_media;

/* Fails only for lack of memory. */
store_error store_media_of(tenon_string bytes, store_media *media);

#endif
