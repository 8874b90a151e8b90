/* nearest.h - which of some names a misspelt word stands for. */
#ifndef TENON_CLI_NEAREST_H
#define TENON_CLI_NEAREST_H

#include <tenon/tenon.h>

/* Starts as {word}. Of names that are equally near, the first stays. */
struct nearest {
    const char *word, *name;
    size_t distance;
};

static inline bool differs_by_a_swap(const char *one, const char *other) {
    while (*one && *one == *other)
        one++, other++;
    return *one && *other && one[0] == other[1] && one[1] == other[0] &&
           !strcmp(one + 2, other + 2);
}

/* A word is also near a name that has it as a part: grep_files for `grep`. */
static inline void nearest_consider(struct nearest *nearest, const char *name) {
    enum { PART = 2, SHORTEST_PART = 3 };
    size_t distance =
        differs_by_a_swap(nearest->word, name) ? 1 : tenon_edit_distance(nearest->word, name);
    if (distance > PART && strlen(nearest->word) >= SHORTEST_PART && strstr(name, nearest->word))
        distance = PART;
    if (!nearest->name || distance < nearest->distance)
        *nearest = (struct nearest){nearest->word, name, distance};
}

#endif
