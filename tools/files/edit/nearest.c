/* nearest.c - a window as long as oldText slides over the text, and the one that shares the most
 * grams with it wins. Grams are made of what a reader sees: no blanks, no case, no look-alikes. */
#include "nearest.h"

#include "lines.h"

#include <stdlib.h>

enum { SLOT_BITS = 16, MARGIN = 200, MOST_NAMED = 4 };

static const struct lookalike {
    uint32_t first, last;
    char twin; /* 0 for one that takes no room of its own */
    const char *name;
} lookalikes[] = {
    {0x00a0, 0x00a0, ' ', "a no-break space"},
    {0x00ad, 0x00ad, 0, "a soft hyphen"},
    {0x00b4, 0x00b4, '\'', "an acute accent"},
    {0x00d7, 0x00d7, 'x', "a multiplication sign"},
    {0x02b9, 0x02bc, '\'', "a modifier letter"},
    {0x0300, 0x036f, 0, "a combining accent, stored apart from its letter"},
    {0x037e, 0x037e, ';', "a Greek question mark"},
    {0x03bf, 0x03bf, 'o', "a Greek letter"},
    {0x0430, 0x0430, 'a', "a Cyrillic letter"},
    {0x0435, 0x0435, 'e', "a Cyrillic letter"},
    {0x043e, 0x043e, 'o', "a Cyrillic letter"},
    {0x0440, 0x0440, 'p', "a Cyrillic letter"},
    {0x0441, 0x0441, 'c', "a Cyrillic letter"},
    {0x0443, 0x0443, 'y', "a Cyrillic letter"},
    {0x0445, 0x0445, 'x', "a Cyrillic letter"},
    {0x0456, 0x0456, 'i', "a Cyrillic letter"},
    {0x1160, 0x11ff, 0, "a Hangul letter, stored apart from its syllable"},
    {0x2000, 0x200a, ' ', "a typographic space"},
    {0x200b, 0x200d, 0, "a zero-width character"},
    {0x200e, 0x200f, 0, "an invisible direction mark"},
    {0x2010, 0x2015, '-', "a dash"},
    {0x2018, 0x201b, '\'', "a curly quote"},
    {0x201c, 0x201f, '"', "a curly quote"},
    {0x2026, 0x2026, '.', "an ellipsis"},
    {0x2028, 0x2029, '\n', "a line or paragraph separator"},
    {0x202a, 0x202e, 0, "an invisible direction mark"},
    {0x202f, 0x202f, ' ', "a narrow no-break space"},
    {0x2032, 0x2032, '\'', "a prime"},
    {0x2033, 0x2033, '"', "a double prime"},
    {0x2044, 0x2044, '/', "a fraction slash"},
    {0x205f, 0x205f, ' ', "a typographic space"},
    {0x2060, 0x2069, 0, "a zero-width character"},
    {0x2212, 0x2212, '-', "a minus sign"},
    {0x3000, 0x3000, ' ', "an ideographic space"},
    {0x3099, 0x309a, 0, "a voicing mark, stored apart from its kana"},
    {0xfe00, 0xfe0f, 0, "an invisible variation selector"},
    {0xfeff, 0xfeff, 0, "a byte order mark"},
    {0xff01, 0xff5e, '!', "a full-width form"},
};

static const struct lookalike controls = {0, 0x9f, 0, "a control character"};

static int compare_lookalike(const void *character, const void *row) {
    const struct lookalike *lookalike = row;
    uint32_t wanted = *(const uint32_t *)character;
    return wanted < lookalike->first ? -1 : wanted > lookalike->last;
}

static const struct lookalike *lookalike_of(uint32_t character) {
    if (character > controls.last)
        return bsearch(&character, lookalikes, TENON_COUNT(lookalikes), sizeof *lookalikes,
                       compare_lookalike);
    bool is_plain =
        (character >= ' ' && character <= '~') || character == '\t' || character == '\n';
    return is_plain ? NULL : &controls;
}

/* The full-width forms run in the order of ASCII. */
static char twin_of(const struct lookalike *lookalike, uint32_t character) {
    return (char)(lookalike->twin == '!' ? '!' + character - lookalike->first
                                         : (uint32_t)lookalike->twin);
}

static uint32_t take_character(tenon_string text, size_t *at) {
    uint32_t character = (uint8_t)text.data[(*at)++], lead = 0x40;
    if (character < 0x80)
        return character;
    for (; *at < text.size && tenon_utf8_is_continuation(text.data[*at]); lead <<= 5)
        character = character << 6 | (text.data[(*at)++] & 0x3f);
    return character & (lead - 1);
}

struct reader {
    tenon_string text;
    unsigned gram_size; /* in characters, up to four */
    size_t at, taken;
    uint64_t latest; /* sixteen bits for each character */
};

/* The slot of the next gram, which ends at reader->at; or -1. */
static long take_gram(struct reader *reader) {
    while (reader->at < reader->text.size) {
        uint32_t character = take_character(reader->text, &reader->at);
        const struct lookalike *lookalike = lookalike_of(character);
        if (lookalike)
            character = (uint32_t)twin_of(lookalike, character);
        if (character <= ' ')
            continue;
        if (character < 0x80)
            character = (uint32_t)tenon_ascii_lower((char)character);
        reader->latest = reader->latest << 16 | (character & 0xffff);
        if (++reader->taken >= reader->gram_size) {
            uint64_t gram = reader->latest << (64 - 16 * reader->gram_size);
            return (long)((gram ^ gram >> 32) * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS));
        }
    }
    return -1;
}

struct window {
    size_t shared, start, end; /* `start` is the end of the first gram */
};

/* `wanted` counts the `size` grams of oldText by slot, and `held` those of the window. */
static struct window slide(struct reader head, size_t size, const uint32_t *wanted,
                           uint32_t *held) {
    struct window best = {0};
    struct reader tail = head, best_tail = head;
    size_t shared = 0, count = 0;
    for (long slot; (slot = take_gram(&head)) >= 0;) {
        if (++count > size) {
            long gone = take_gram(&tail);
            shared -= held[gone]-- <= wanted[gone];
        }
        shared += ++held[slot] <= wanted[slot];
        if (shared > best.shared) {
            best = (struct window){shared, 0, head.at};
            best_tail = tail;
        }
    }
    while (best.shared && !wanted[take_gram(&best_tail)])
        continue;
    best.start = best_tail.at;
    return best;
}

/* Whole lines, and no fewer than `old` has, but of a long line only the part near the window. */
static tenon_string widen(tenon_string text, struct window window, tenon_string old) {
    size_t start = files_line_start(text.data, window.start - 1), end = window.end;
    if (window.start - start > MARGIN)
        start = tenon_utf8_start(text.data, window.start - MARGIN);
    size_t limit = (end > start + old.size ? end : start + old.size) + MARGIN;
    size_t breaks = files_count_newlines(text.data + start, end - start);
    size_t wanted = files_count_newlines(old.data, old.size - 1);
    while (end < text.size && end < limit && (text.data[end] != '\n' || breaks++ < wanted))
        end++;
    end = end < text.size ? tenon_utf8_start(text.data, end) : end;
    return (tenon_string){text.data + start, end - start};
}

bool files_nearest(tenon_string text, tenon_string old, tenon_string *nearest) {
    uint32_t *wanted = calloc(2 << SLOT_BITS, sizeof *wanted);
    if (!wanted)
        return false;
    struct reader reader = {.text = old, .gram_size = old.size < 12 ? 2 : 3};
    size_t size = 0;
    for (long slot; (slot = take_gram(&reader)) >= 0; size++)
        wanted[slot]++;

    reader = (struct reader){.text = text, .gram_size = reader.gram_size};
    struct window best = {0};
    if (size)
        best = slide(reader, size, wanted, wanted + (1 << SLOT_BITS));
    *nearest = best.shared * 5 > size * 2 ? widen(text, best, old) : tenon_string_of("");
    free(wanted);
    return true;
}

void files_name_lookalikes(tenon_buffer *out, const char *name, tenon_string one,
                           const char *other_name, tenon_string other) {
    uint8_t in_other[0x10000 / 8] = {0}, named[sizeof in_other] = {0};
    for (size_t at = 0; at < other.size;) {
        uint32_t character = take_character(other, &at);
        if (character < 0x10000)
            in_other[character / 8] |= 1 << character % 8;
    }

    for (size_t at = 0, count = 0; at < one.size && count < MOST_NAMED;) {
        size_t start = at;
        uint32_t character = take_character(one, &at);
        const struct lookalike *lookalike = lookalike_of(character);
        if (!lookalike || (in_other[character / 8] | named[character / 8]) >> character % 8 & 1)
            continue;
        char twin = twin_of(lookalike, character);
        if (twin && !(in_other[twin / 8] >> twin % 8 & 1))
            continue;
        named[character / 8] |= 1 << character % 8;
        count++;

        tenon_buffer_printf(out, " %s has U+%04X, %s", name, (unsigned)character, lookalike->name);
        if (twin > ' ')
            tenon_buffer_printf(out, " (%.*s), which only looks like the %c in %s.",
                                (int)(at - start), one.data + start, twin, other_name);
        else
            tenon_buffer_printf(out, ", which %s lacks.", other_name);
    }
}
