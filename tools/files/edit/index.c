#include "index.h"

#include "indent.h"
#include "lines.h"

#include <stdlib.h>

/* A gram past the most is not followed, which only makes a search wider. */
enum { GRAM = sizeof(uint64_t), MOST_GRAMS = 1 << 19, PIECE = 512 };

struct gram {
    uint64_t bytes;      /* 0 in a free slot */
    uint32_t start, end; /* of the run of pieces; `end` is 0 if it was never seen */
};

static size_t least(size_t one, size_t other) {
    return one < other ? one : other;
}

static size_t most(size_t one, size_t other) {
    return one > other ? one : other;
}

static uint64_t gram_at(const char *text) {
    uint64_t bytes;
    memcpy(&bytes, text, GRAM);
    return bytes;
}

/* The gram's slot, or the free one where it belongs. */
static struct gram *slot_of(const struct index *index, uint64_t bytes) {
    size_t slot = (size_t)(bytes * 0x9e3779b97f4a7c15 >> (64 - index->slot_bits));
    while (index->grams[slot].bytes && index->grams[slot].bytes != bytes)
        slot = (slot + 1) & (((size_t)1 << index->slot_bits) - 1);
    return &index->grams[slot];
}

/* The blanks at a line's ends are left out, so that its grams hold for a loose match too. They
 * follow one another, and the last may overlap the one before. */
static void list_grams(tenon_string old, tenon_buffer *grams) {
    while (old.size) {
        tenon_string line = files_trim(files_chomp(files_take_line(&old)));
        for (size_t at = 0; line.size >= GRAM && at < line.size; at += GRAM)
            if (grams->size / GRAM < MOST_GRAMS)
                tenon_buffer_append(grams, line.data + least(at, line.size - GRAM), GRAM);
    }
}

void files_index_expect(struct index *index, tenon_string old) {
    list_grams(old, &index->expected);
}

/* Notes each gram that has a byte between `start` and `end`, or that spans them. */
static void note(const struct index *index, tenon_string text, size_t start, size_t end,
                 size_t piece) {
    for (size_t at = start - least(start, GRAM - 1); at < end && at + GRAM <= text.size; at++) {
        struct gram *gram = slot_of(index, gram_at(text.data + at));
        if (gram->bytes) {
            gram->start = (uint32_t)(gram->end ? least(gram->start, piece) : piece);
            gram->end = (uint32_t)most(gram->end, piece + 1);
        }
    }
}

static void fill_piece(struct index *index, size_t piece, struct document *document, size_t start,
                       size_t end) {
    struct document *to = &index->pieces[piece];
    to->text.size = to->had_cr.size = 0;
    files_document_copy(to, document, start, end);
    document->text.failed |= to->text.failed;
}

void files_index_begin(struct index *index, struct document *document) {
    tenon_string text = files_document_text(document);
    for (index->slot_bits = 10; index->expected.size / GRAM * 4 >> index->slot_bits;)
        index->slot_bits++;
    index->grams = calloc((size_t)1 << index->slot_bits, sizeof *index->grams);
    index->pieces = calloc(text.size / PIECE + 1, sizeof *index->pieces);
    document->text.failed |= !index->grams || !index->pieces;
    if (document->text.failed)
        return;

    for (size_t at = 0; at < index->expected.size; at += GRAM)
        slot_of(index, gram_at(index->expected.data + at))->bytes =
            gram_at(index->expected.data + at);
    for (size_t start = 0; start < text.size; start += PIECE, index->count++) {
        size_t end = least(start + PIECE, text.size);
        fill_piece(index, index->count, document, start, end);
        note(index, text, start, end, index->count);
    }
}

static void gather(struct index *index, size_t start, size_t end, struct document *document) {
    document->text.size = document->had_cr.size = 0;
    for (size_t i = start; i < end; i++)
        files_document_copy(document, &index->pieces[i], 0, index->pieces[i].text.size);
    index->start = start;
    index->end = end;
}

static size_t newlines_in(const struct document *piece) {
    return files_count_newlines(files_document_text(piece).data, piece->text.size);
}

void files_index_narrow(struct index *index, tenon_string old, struct document *document) {
    if (!index->count)
        return;
    index->expected.size = 0;
    list_grams(old, &index->expected);

    /* Every match has a part in piece `low` or after it, and one before piece `high`. */
    size_t low = 0, high = index->count;
    for (size_t at = 0; at < index->expected.size; at += GRAM) {
        const struct gram *gram = slot_of(index, gram_at(index->expected.data + at));
        if (gram->bytes) {
            low = most(low, gram->start);
            high = least(high, gram->end);
        }
    }

    size_t start = least(low, high), end = most(low + 1, high);
    size_t lines = files_count_newlines(old.data, old.size) + 1;
    for (size_t passed = 0; start && passed <= lines;)
        passed += newlines_in(&index->pieces[--start]);
    for (size_t passed = 0; end < index->count && passed <= lines;)
        passed += newlines_in(&index->pieces[end++]);
    gather(index, start, end, document);
}

/* Each piece keeps the bytes that the splice left, and the last one that it touched takes what the
 * others have no room for. The byte after a splice counts as touched, as its flag may change. */
void files_index_update(struct index *index, struct document *document, struct splice splice) {
    size_t old_stop = splice.start + splice.removed, new_stop = splice.start + splice.added;
    for (size_t i = index->start, old_end = 0, end = 0; i < index->end && old_end <= old_stop;
         i++) {
        size_t start = end;
        old_end += index->pieces[i].text.size;
        end = old_end < old_stop ? least(old_end, new_stop) : old_end - old_stop + new_stop;
        if (old_end <= splice.start)
            continue;
        fill_piece(index, i, document, start, end);
        note(index, files_document_text(document), most(start, splice.start), least(end, new_stop),
             i);
    }
}

void files_index_end(struct index *index, struct document *document) {
    if (index->count)
        gather(index, 0, index->count, document);
    files_index_free(index);
}

void files_index_free(struct index *index) {
    for (size_t i = 0; i < index->count; i++)
        files_document_free(&index->pieces[i]);
    free(index->pieces);
    free(index->grams);
    tenon_buffer_free(&index->expected);
    *index = (struct index){0};
}
