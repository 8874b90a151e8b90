#include "plain_glob.h"

#include <fnmatch.h>

enum { MOST_BYTES = 48, MOST_BRACES = 5, MOST_STARS = 8 };

static bool is_short_ascii(tenon_string text) {
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' || text.data[i] > '~')
            return false;
    return text.size <= MOST_BYTES;
}

static size_t count_of(const char *text, char byte) {
    size_t count = 0;
    while (*text)
        count += *text++ == byte;
    return count;
}

/* Leaves out what POSIX leaves open, and what fnmatch has no word for. */
static bool has_plain_classes(const char *pattern) {
    for (const char *at = pattern; (at = strchr(at, '[')); at++) {
        const char *first = at + 1 + (at[1] == '!' || at[1] == '^');
        if (!*first || strchr("[/{},", *first) || first[1 + strcspn(first + 1, "[]/{},")] != ']')
            return false;
        for (const char *member = first + 1; *member != ']'; member++)
            if (*member == '-' && member[1] != ']' && member[-1] > member[1])
                return false;
    }
    return true;
}

bool plain_has_empty_component(const char *path) {
    return !*path || *path == '/' || path[strlen(path) - 1] == '/' || strstr(path, "//");
}

bool plain_is_pattern(tenon_string pattern) {
    return is_short_ascii(pattern) && !strchr(pattern.data, '\\') &&
           has_plain_classes(pattern.data) && count_of(pattern.data, '{') <= MOST_BRACES &&
           count_of(pattern.data, '*') <= MOST_STARS;
}

bool plain_is_path(tenon_string path) {
    return is_short_ascii(path) && !plain_has_empty_component(path.data);
}

bool plain_matches(tenon_string pattern, tenon_string path) {
    if (!pattern.size || !path.size)
        return !pattern.size && !path.size;
    tenon_string whole_pattern = pattern, whole_path = path;
    tenon_string wanted = fuzz_take(&pattern, '/'), name = fuzz_take(&path, '/');
    if (!tenon_string_is(wanted, "**"))
        return fnmatch(wanted.data, name.data, 0) == 0 && plain_matches(pattern, path);
    return !pattern.size || plain_matches(pattern, whole_path) ||
           plain_matches(whole_pattern, path);
}
