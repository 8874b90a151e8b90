/* type.h - what kind of thing a blob is, judged by its bytes alone. */
#ifndef STORE_TYPE_H
#define STORE_TYPE_H

#include "fault.h"

typedef struct store_type {
    const char *mime_type;
    bool is_text;
} store_type;

/* Fails only for lack of memory. */
store_error store_type_of(tenon_string bytes, store_type *type);

#endif
