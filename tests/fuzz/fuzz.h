/* fuzz.h - what every fuzz target shares. Each target defines fuzz_one.
 *
 * libFuzzer drives a target, or replay.c does. Either way a broken promise ends the program.
 */
#ifndef TENON_TESTS_FUZZ_H
#define TENON_TESTS_FUZZ_H

#include <tenon/tenon.h>

void fuzz_one(tenon_string input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #promise))
_Noreturn void fuzz_fail(const char *file, int line, const char *promise);

/* A call whose memory lasts until fuzz_one returns, so that a target frees little itself. */
tenon_call *fuzz_call(void);
tenon_buffer *fuzz_buffer(void);
json_t *fuzz_keep(json_t *value);

/* Takes all before the first `separator` off `input`, or all of it. The result ends in a NUL, and
 * has an allocation of its own, so that a read past it is caught. */
tenon_string fuzz_take(tenon_string *input, char separator);
tenon_string fuzz_copy(tenon_string text);

/* What jansson alone makes of a text, or NULL. */
json_t *fuzz_load(tenon_string text, size_t flags);
json_t *fuzz_load_any_number(tenon_string text); /* with doubles, if an integer is too big */

/* Equal, with keys in the same order. Numbers of different kinds are compared as doubles. */
bool fuzz_same_json(json_t *one, json_t *other);

static inline bool fuzz_same_text(tenon_string one, tenon_string other) {
    return one.size == other.size && (!one.size || !memcmp(one.data, other.data, one.size));
}

static inline bool fuzz_is_utf8(tenon_string text) {
    return tenon_utf8_prefix(text) == text.size;
}

static inline bool fuzz_has_nul(tenon_string text) {
    return text.size && memchr(text.data, '\0', text.size);
}

/* An error, with words that a model can read. */
static inline bool fuzz_is_message(tenon_result result) {
    return result.outcome != TENON_OK && result.block_count == 1 && result.blocks[0].data.size &&
           fuzz_is_utf8(result.blocks[0].data) && !fuzz_has_nul(result.blocks[0].data);
}

#endif
