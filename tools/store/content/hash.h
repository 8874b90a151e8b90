/* hash.h - a blob's name: its SHA-256, spelled in 52 characters of Crockford's base 32.
 *
 * The alphabet ascends, so hashes sort the same as bytes and as text.
 */
#ifndef STORE_HASH_H
#define STORE_HASH_H

#include <tenon/tenon.h>

enum { STORE_HASH_BYTES = 32, STORE_HASH_LETTERS = 52 };

typedef struct store_hash {
    uint8_t bytes[STORE_HASH_BYTES];
} store_hash;

typedef struct store_spelling {
    char text[STORE_HASH_LETTERS + 1];
} store_spelling;

typedef struct store_hashes {
    const store_hash *items;
    size_t count;
} store_hashes;

store_hash store_hash_of(tenon_string bytes);
store_spelling store_hash_spell(const store_hash *hash);

/* Appends the hashes, one a line. */
void store_write_hashes(tenon_buffer *out, store_hashes hashes);

/* Takes any spelling that normalizes to a hash. */
bool store_hash_parse(tenon_string text, store_hash *hash);

/* For qsort too. */
int store_hash_compare(const void *one, const void *other);

/* Whether every character normalizes to one of the alphabet. */
bool store_is_word(tenon_string text);

/* A reference is a word that is not all zeros. Stored revisions may hold one in place of a hash. */
bool store_is_reference(tenon_string text);

/* Appends a reference in lower case, with 1 for i and l, 0 for o, and no trailing zeros. */
void store_reference_write(tenon_buffer *out, tenon_string reference);

#endif
