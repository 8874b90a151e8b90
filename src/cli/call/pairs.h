/* pairs.h - KEY=VALUE words as the arguments that a client would send.
 *
 * The declared type says how a value is read. One that does not fit is passed on as text, so that
 * the decoder refuses it in the words that a client would get.
 */
#ifndef TENON_CLI_PAIRS_H
#define TENON_CLI_PAIRS_H

#include "base/arena.h"

/* Returns an object that lasts as long as the arena, or NULL. May read files and stdin. */
json_t *tenon_pairs_read(tenon_arena *arena, const tenon_type *input, const char *const *words,
                         size_t count, tenon_error *error);

#endif
