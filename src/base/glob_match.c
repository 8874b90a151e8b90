/* glob_match.c - following a glob's steps along a path.
 *
 * Each step turns the set of positions that the steps before it can reach into the next such set.
 * Nothing is ever tried twice, so no pattern can make a match slow.
 */
#include "base/text.h"
#include "glob.h"

#include <ctype.h>
#include <utf8proc.h>

typedef uint64_t positions[TENON_GLOB_MAX_BYTES / 64 + 1];

struct match {
    const tenon_glob *glob;
    const char *path;
    size_t size, words;
};

/* A character's bytes packed into a number, which sorts as its code point does. */
static uint32_t take_character(const char **at, size_t left, int flags) {
    uint32_t packed = (unsigned char)*(*at)++;
    bool long_form = packed >= 0xc0 && !(flags & TENON_GLOB_GIT);
    for (size_t i = 1; long_form && i < 4 && i < left && tenon_utf8_is_continuation(**at); i++)
        packed = packed << 8 | (unsigned char)*(*at)++;
    return packed;
}

static uint32_t take_member(const char **at, int flags) {
    *at += **at == '\\' && (*at)[1];
    return take_character(at, SIZE_MAX, flags);
}

static bool take_named_class(const char **at, uint32_t one, uint32_t other, bool *holds) {
    static const struct {
        const char *name;
        int (*test)(int);
    } classes[] = {
        {"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
        {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
        {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
        {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit},
    };
    for (size_t i = 0; **at == '[' && i < TENON_COUNT(classes); i++) {
        size_t size = strlen(classes[i].name);
        if (!strncmp(*at, classes[i].name, size)) {
            *holds |= one < 0x80 && (classes[i].test((int)one) || classes[i].test((int)other));
            *at += size;
            return true;
        }
    }
    return false;
}

const char *tenon_glob_class(const char *bracket, int flags, uint32_t character, bool *holds) {
    bool letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    uint32_t other = letter && (flags & TENON_GLOB_ANY_CASE) ? character ^ 0x20 : character;
    bool negated = bracket[1] == '!' || bracket[1] == '^';
    const char *first = bracket + 1 + negated, *at = first;

    *holds = false;
    while (*at != ']' || at == first) {
        if (!*at)
            return NULL;
        if (take_named_class(&at, character, other, holds))
            continue;
        uint32_t low = take_member(&at, flags), high = low;
        if (at[0] == '-' && at[1] && at[1] != ']') {
            at++;
            high = take_member(&at, flags);
        }
        *holds |= (character >= low && character <= high) || (other >= low && other <= high);
        *holds |= (flags & TENON_GLOB_GIT) && character == low; /* even of a backward range */
    }
    *holds ^= negated;
    return at + 1;
}

static void mark(uint64_t *set, size_t position) {
    set[position / 64] |= (uint64_t)1 << position % 64;
}

/* Marks where `step` can end if it starts at `at`. Returns the first later start that could reach
 * anything new. */
static size_t advance(const struct match *match, const struct glob_step *step, size_t at,
                      uint64_t *reached) {
    const char *path = match->path;
    int flags = match->glob->flags;
    switch (step->kind) {
    case GLOB_BYTE:
        if (at < match->size && tenon_glob_fold(flags, (unsigned char)path[at]) == step->byte)
            mark(reached, at + 1);
        return at + 1;
    case GLOB_STAR:
        for (; at < match->size && path[at] != '/'; at++)
            if (!tenon_utf8_is_continuation(path[at]) || (flags & TENON_GLOB_GIT) || !at ||
                path[at - 1] == '/')
                mark(reached, at);
        mark(reached, at);
        return at + 1;
    case GLOB_FOLDERS:
        mark(reached, at);
        for (; at < match->size; at++)
            if (path[at] == '/')
                mark(reached, at + 1);
        return SIZE_MAX;
    case GLOB_REST:
        if (at < match->size)
            mark(reached, match->size);
        return SIZE_MAX;
    default: break;
    }

    if (at < match->size && path[at] != '/') {
        const char *next = path + at;
        uint32_t character = take_character(&next, match->size - at, flags);
        bool holds = true;
        if (step->kind == GLOB_CLASS)
            tenon_glob_class(match->glob->pattern + step->at, flags, character, &holds);
        if (holds)
            mark(reached, (size_t)(next - path));
    }
    return at + 1;
}

static void follow_step(const struct match *match, const struct glob_step *step,
                        const uint64_t *set, uint64_t *reached) {
    size_t useful = 0;
    for (size_t word = 0; word < match->words; word++)
        for (uint64_t bits = set[word]; bits; bits &= bits - 1) {
            size_t at = word * 64 + (size_t)__builtin_ctzll(bits);
            if (at >= useful)
                useful = advance(match, step, at, reached);
        }
}

static void follow(const struct match *match, size_t index, size_t end, uint64_t *set);

static void follow_group(const struct match *match, size_t group, const uint64_t *set,
                         uint64_t *reached) {
    const struct glob_step *steps = match->glob->steps;
    for (size_t choice = group + 1; choice < steps[group].at; choice = steps[choice].at) {
        positions own;
        memcpy(own, set, match->words * sizeof *own);
        follow(match, choice + 1, steps[choice].at, own);
        for (size_t word = 0; word < match->words; word++)
            reached[word] |= own[word];
    }
}

static void follow(const struct match *match, size_t index, size_t end, uint64_t *set) {
    positions reached;
    memset(reached, 0, match->words * sizeof *reached);
    for (uint64_t alive = 1; alive && index < end;) {
        const struct glob_step *step = &match->glob->steps[index];
        if (step->kind == GLOB_GROUP)
            follow_group(match, index, set, reached);
        else
            follow_step(match, step, set, reached);
        index = step->kind == GLOB_GROUP ? step->at : index + 1;

        alive = 0;
        for (size_t word = 0; word < match->words; word++) {
            alive |= set[word] = reached[word];
            reached[word] = 0;
        }
    }
}

static bool matches(const tenon_glob *glob, tenon_string path) {
    if (path.size > TENON_GLOB_MAX_BYTES || path.size < glob->suffix)
        return false;

    /* Most paths differ in their ending, which needs no search. */
    for (size_t i = 1; i <= glob->suffix; i++)
        if (tenon_glob_fold(glob->flags, (unsigned char)path.data[path.size - i]) !=
            glob->steps[glob->count - i].byte)
            return false;

    struct match match = {glob, path.data, path.size, path.size / 64 + 1};
    positions set;
    memset(set, 0, match.words * sizeof *set);
    set[0] = 1;
    follow(&match, 0, glob->count - glob->suffix, set);
    size_t goal = path.size - glob->suffix;
    return set[goal / 64] >> goal % 64 & 1;
}

tenon_string tenon_glob_respell(tenon_string text, glob_spelling room) {
    const utf8proc_option_t options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    if (string_is_ascii(text))
        return text;
    utf8proc_ssize_t size =
        utf8proc_decompose_custom((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size,
                                  room, TENON_GLOB_MAX_BYTES, options, plain_space, NULL);
    if (size < 0 || size > TENON_GLOB_MAX_BYTES ||
        (size = utf8proc_reencode(room, size, options)) < 0)
        return text;
    return (tenon_string){(const char *)room, (size_t)size};
}

static bool matches_respelt(const tenon_glob *glob, tenon_string path) {
    glob_spelling spelling;
    tenon_string respelt = tenon_glob_respell(path, spelling);
    return respelt.data != path.data && matches(glob, respelt);
}

bool tenon_glob_matches(const tenon_glob *glob, tenon_string path) {
    return (matches(glob, path) ||
            (!(glob->flags & TENON_GLOB_GIT) && matches_respelt(glob, path))) != glob->negated;
}
