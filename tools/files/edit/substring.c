/* substring.c - the method of Knuth, Morris and Pratt, with a leap over text where nothing starts.
 */
#include "substring.h"

#include <stdlib.h>

typedef char block __attribute__((vector_size(16)));

bool files_substring_begin(struct substring_search *search, tenon_string text,
                           tenon_string needle) {
    /* Blanks are too common to rule places out. */
    size_t first = 0, last = needle.size - 1;
    while (first < last && tenon_ascii_is_blank(needle.data[first]))
        first++;
    while (first < last && tenon_ascii_is_blank(needle.data[last]))
        last--;

    uint32_t *borders = calloc(needle.size + 1, sizeof *borders);
    for (uint32_t i = 1, matched = 0; borders && i < needle.size; borders[++i] = matched) {
        while (matched && needle.data[i] != needle.data[matched])
            matched = borders[matched];
        matched += needle.data[i] == needle.data[matched];
    }
    *search = (struct substring_search){text, needle, borders, {first, last}, 0, 0};
    return borders;
}

void files_substring_free(struct substring_search *search) {
    free(search->borders);
}

/* The first place from `at` on where a match may start. */
static size_t leap(const struct substring_search *search, size_t at) {
    const char *text = search->text.data, *needle = search->needle.data;
    size_t first = search->probes[0], last = search->probes[1];
    for (; at + last + sizeof(block) < search->text.size; at += sizeof(block)) {
        block one, other;
        memcpy(&one, text + at + first, sizeof one);
        memcpy(&other, text + at + last, sizeof other);
        block agree = (block)((one == needle[first]) & (other == needle[last]));
        uint64_t halves[2];
        memcpy(halves, &agree, sizeof halves);
        if (halves[0] | halves[1]) {
            while (text[at + first] != needle[first] || text[at + last] != needle[last])
                at++;
            break;
        }
    }
    return at;
}

size_t files_substring_next(struct substring_search *search) {
    tenon_string text = search->text, needle = search->needle;
    for (size_t at = search->at, matched = search->matched; at < text.size; at++) {
        if (!matched)
            at = leap(search, at);
        while (matched && text.data[at] != needle.data[matched])
            matched = search->borders[matched];
        matched += text.data[at] == needle.data[matched];
        if (matched == needle.size) {
            search->at = at + 1;
            search->matched = search->borders[matched];
            return search->at - needle.size;
        }
    }
    search->at = text.size;
    return SIZE_MAX;
}
