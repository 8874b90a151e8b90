#include "hash.h"

#include "sha256/sha256.h"

static const char alphabet[32] = "0123456789abcdefghjkmnpqrstvwxyz";

/* The four bits that follow the digest and fill its last letter. */
enum { END_MARK = 0x8 };

store_hash store_hash_of(tenon_string bytes) {
    store_hash hash;
    sha256_of(bytes, hash.bytes);
    return hash;
}

store_spelling store_hash_spell(const store_hash *hash) {
    uint8_t bits[STORE_HASH_BYTES + 1] = {[STORE_HASH_BYTES] = END_MARK << 4};
    memcpy(bits, hash->bytes, STORE_HASH_BYTES);

    store_spelling spelling = {0};
    for (size_t i = 0; i < STORE_HASH_LETTERS; i++) {
        size_t at = i * 5;
        unsigned window = (unsigned)bits[at / 8] << 8 | bits[at / 8 + 1];
        spelling.text[i] = alphabet[window >> (11 - at % 8) & 31];
    }
    return spelling;
}

void store_write_hashes(tenon_buffer *out, store_hashes hashes) {
    for (size_t i = 0; i < hashes.count; i++) {
        if (i)
            tenon_buffer_putc(out, '\n');
        tenon_buffer_append(out, store_hash_spell(&hashes.items[i]).text, STORE_HASH_LETTERS);
    }
}

/* From 0 to 31, or -1. */
static int value_of(char letter) {
    letter = tenon_ascii_lower(letter);
    if (letter == 'i' || letter == 'l')
        return 1;
    if (letter == 'o')
        return 0;
    const char *found = memchr(alphabet, letter, sizeof alphabet);
    return found ? (int)(found - alphabet) : -1;
}

static size_t size_without_zeros(tenon_string text) {
    while (text.size && value_of(text.data[text.size - 1]) == 0)
        text.size--;
    return text.size;
}

bool store_hash_parse(tenon_string text, store_hash *hash) {
    if (size_without_zeros(text) != STORE_HASH_LETTERS)
        return false;

    unsigned bits = 0, count = 0;
    uint8_t *next = hash->bytes;
    for (size_t i = 0; i < STORE_HASH_LETTERS; i++) {
        int value = value_of(text.data[i]);
        if (value < 0)
            return false;
        bits = bits << 5 | (unsigned)value;
        count += 5;
        if (count >= 8) {
            count -= 8;
            *next++ = (uint8_t)(bits >> count);
        }
    }
    return (bits & 0xf) == END_MARK;
}

int store_hash_compare(const void *one, const void *other) {
    return memcmp(one, other, STORE_HASH_BYTES);
}

bool store_is_word(tenon_string text) {
    for (size_t i = 0; i < text.size; i++)
        if (value_of(text.data[i]) < 0)
            return false;
    return true;
}

bool store_is_reference(tenon_string text) {
    return size_without_zeros(text) && store_is_word(text);
}

void store_reference_write(tenon_buffer *out, tenon_string reference) {
    size_t size = size_without_zeros(reference);
    for (size_t i = 0; i < size; i++)
        tenon_buffer_putc(out, alphabet[value_of(reference.data[i]) & 31]);
}
