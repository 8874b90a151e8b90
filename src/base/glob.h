/* glob.h - a compiled glob: glob.c writes its steps, and glob_match.c follows them. */
#ifndef TENON_SRC_GLOB_H
#define TENON_SRC_GLOB_H

#include <tenon/tenon.h>

struct glob_step {
    enum glob_kind {
        GLOB_BYTE,
        GLOB_ONE,     /* ? */
        GLOB_CLASS,   /* whose opening bracket is at `at` in the pattern */
        GLOB_STAR,    /* any characters within a component */
        GLOB_FOLDERS, /* any number of components, each with its slash */
        GLOB_REST,    /* at least one component, to the end */
        GLOB_GROUP,   /* is followed by its choices, up to the step `at` */
        GLOB_CHOICE,  /* is followed by its steps, up to the step `at` */
    } kind;
    unsigned char byte;
    size_t at;
};

struct tenon_glob {
    int flags;
    bool negated;
    const char *pattern;
    size_t count;
    size_t suffix; /* how many of the last steps are bytes that every match ends in */
    struct glob_step steps[];
};

static inline unsigned char tenon_glob_fold(int flags, unsigned char byte) {
    return flags & TENON_GLOB_ANY_CASE ? (unsigned char)tenon_ascii_lower((char)byte) : byte;
}

/* Room for a text in its usual spelling, and for working that out. */
typedef int32_t glob_spelling[TENON_GLOB_MAX_BYTES + 1];

/* `text` with its accents composed and its no-break spaces plain, and a NUL after it; or `text`
 * itself, if that is ASCII or not UTF-8. */
tenon_string tenon_glob_respell(tenon_string text, glob_spelling room);

/* Reads the class that opens at `bracket`, and notes whether it holds `character`. Returns where
 * the pattern goes on, or NULL if the class never closes. */
const char *tenon_glob_class(const char *bracket, int flags, uint32_t character, bool *holds);

#endif
