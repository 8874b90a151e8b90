/* canonical.h - JSON with one spelling, JavaScript's, so that a revision has one hash. */
#ifndef STORE_CANONICAL_H
#define STORE_CANONICAL_H

#include "dialect.h"

/* `text` must be UTF-8. */
void store_write_string(tenon_buffer *out, tenon_string text);

/* The bytes of a revision, and the shorter form that is shown to a reader. Both normalize its
 * references and sort its lock. */
void store_write_revision(tenon_buffer *out, const store_revision *revision);
void store_write_summary(tenon_buffer *out, const store_revision *revision);

#endif
