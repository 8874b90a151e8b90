#include "sieve.h"

#include "io.h"

#include <stdlib.h>

enum { FEWEST_EDITS = 24, SHORTEST_GRAM = 8, LONGEST_GRAM = 32, MOST_SLOT_BITS = 18 };

/* Grams that share a hash count as one, and one whose slot is taken is not followed. Either only
 * makes a search wider. */
struct gram {
    uint64_t hash;        /* 0 in a free slot */
    uint32_t first, last; /* the least and greatest position of its last byte; none if crossed */
};

static bool is_blank(char byte) {
    return (unsigned char)byte <= ' ';
}

static uint64_t scatter(uint64_t bits) {
    return bits * 0x9e3779b97f4a7c15;
}

/* After gram_size shifts nothing is left of a byte, so a hash depends on the last gram alone. */
static uint64_t roll(const struct sieve *sieve, uint64_t hash, char byte) {
    uint64_t bits = scatter((unsigned char)byte);
    return (hash << sieve->shift) + (bits ^ bits >> 32);
}

static struct gram *slot_of(const struct sieve *sieve, uint64_t hash) {
    return &sieve->grams[scatter(hash) >> (64 - sieve->slot_bits)];
}

/* Takes the next gram off `text`; the last may overlap the one before. `*hash` starts as 0. */
static bool take_gram(const struct sieve *sieve, tenon_string *text, uint64_t *hash) {
    size_t taken = 0, needed = *hash ? 1 : sieve->gram_size;
    for (; text->size && taken < sieve->gram_size; text->data++, text->size--) {
        if (!is_blank(*text->data)) {
            *hash = roll(sieve, *hash, *text->data);
            taken++;
        }
    }
    return taken >= needed;
}

/* Notes each gram that has a byte in `part`, or that spans it. */
static void note(const struct sieve *sieve, tenon_string text, struct span part) {
    for (size_t passed = 0; part.start && passed < sieve->gram_size;)
        passed += !is_blank(text.data[--part.start]);
    for (size_t passed = 0; part.end < text.size && passed < sieve->gram_size;)
        passed += !is_blank(text.data[part.end++]);

    uint64_t hash = 0;
    for (uint32_t at = (uint32_t)part.start; at < part.end; at++) {
        if (is_blank(text.data[at]))
            continue;
        hash = roll(sieve, hash, text.data[at]);
        struct gram *gram = slot_of(sieve, hash);
        if (gram->hash == hash) {
            gram->first = at < gram->first ? at : gram->first;
            gram->last = at > gram->last ? at : gram->last;
        }
    }
}

/* Longer grams are rarer, but an oldText needs at least one. */
static size_t longest_useful_gram(const struct files_edit_args *args) {
    size_t longest = LONGEST_GRAM;
    for (size_t i = 0; i < args->edits.count; i++) {
        tenon_string old = args->edits.items[i].old_text;
        size_t size = 0;
        for (size_t at = 0; at < old.size && size < longest; at++)
            size += !is_blank(old.data[at]);
        longest = size >= SHORTEST_GRAM ? size : longest;
    }
    return longest;
}

void files_sieve_begin(struct sieve *sieve, const struct files_edit_args *args, tenon_string text) {
    if (args->edits.count < FEWEST_EDITS)
        return;
    sieve->shift = 63 / longest_useful_gram(args) + 1;
    sieve->gram_size = 63 / sieve->shift + 1;

    size_t bytes = 0;
    for (size_t i = 0; i < args->edits.count; i++)
        bytes += args->edits.items[i].old_text.size;
    for (sieve->slot_bits = 8; sieve->slot_bits < MOST_SLOT_BITS && bytes >> sieve->slot_bits;)
        sieve->slot_bits++;
    if (!(sieve->grams = calloc((size_t)1 << sieve->slot_bits, sizeof *sieve->grams)))
        return;

    for (size_t i = 0; i < args->edits.count; i++) {
        tenon_string old = args->edits.items[i].old_text;
        for (uint64_t hash = 0; take_gram(sieve, &old, &hash);)
            *slot_of(sieve, hash) = (struct gram){hash, .first = UINT32_MAX};
    }
    note(sieve, text, (struct span){0, text.size});
}

void files_sieve_free(struct sieve *sieve) {
    free(sieve->grams);
}

struct span files_sieve_narrow(const struct sieve *sieve, tenon_string text, tenon_string old) {
    size_t lines = files_count_newlines(old.data, old.size) + 1;

    /* Every match ends after `low` and starts by `high`. */
    size_t low = 0, high = text.size;
    for (uint64_t hash = 0; sieve->grams && take_gram(sieve, &old, &hash);) {
        const struct gram *gram = slot_of(sieve, hash);
        if (!hash || gram->hash != hash)
            continue;
        if (gram->first > gram->last)
            return (struct span){0, 0};
        low = gram->first > low + sieve->shrunk ? gram->first - sieve->shrunk : low;
        high = gram->last + sieve->grown < high ? gram->last + sieve->grown : high;
    }

    low = files_line_start(text.data, low < high ? low : high);
    for (size_t i = 1; i < lines && low; i++)
        low = files_line_start(text.data, low - 1);
    tenon_string after = {text.data + high, text.size - high};
    for (size_t i = 0; i < lines && after.size; i++)
        files_take_line(&after);
    return (struct span){low, text.size - after.size};
}

void files_sieve_update(struct sieve *sieve, tenon_string text, struct span fresh, size_t removed) {
    size_t added = fresh.end - fresh.start;
    sieve->grown += added > removed ? added - removed : 0;
    sieve->shrunk += removed > added ? removed - added : 0;
    if (sieve->grams)
        note(sieve, text, fresh);
}
