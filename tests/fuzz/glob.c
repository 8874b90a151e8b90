/* glob.c - globs, against writing out their braces and giving each component to fnmatch.
 * A case is a line for the pattern, and then a path. */
#include <errno.h>

#include "plain_glob.h"

/* 1 or 0; or -1 for a pattern that is refused. */
static int verdict(const char *pattern, int flags, tenon_string path) {
    tenon_error error = {{0}};
    tenon_glob *glob = tenon_glob_create(pattern, flags, &error);
    if (!glob) {
        REQUIRE(errno == EINVAL && error.message[0]);
        return -1;
    }
    bool matches = tenon_glob_matches(glob, path);
    tenon_glob_free(glob);
    return matches;
}

/* As verdict. The first closing brace ends an innermost group, which is written out first. */
static int expected_verdict(const char *pattern, tenon_string path) {
    const char *close = strchr(pattern, '}'), *open = close;
    if (!close)
        return strchr(pattern, '{') || plain_has_empty_component(pattern)
                   ? -1
                   : plain_matches(tenon_string_of(pattern), path);
    while (open > pattern && *open != '{')
        open--;
    if (*open != '{' || !memchr(open, ',', (size_t)(close - open)))
        return -1;

    bool any = false;
    for (const char *at = open + 1; at <= close; at += strcspn(at, ",}") + 1) {
        int size = (int)strcspn(at, ",}");
        bool joins_stars = (open > pattern && open[-1] == '*') || close[1] == '*' ||
                           (close[1] == '{' && strchr(pattern, '*'));
        const char *choice = tenon_format(fuzz_call(), "%.*s%.*s%s", (int)(open - pattern), pattern,
                                          size, at, close + 1);
        int one = joins_stars ? -1 : expected_verdict(choice, path);
        if (one < 0)
            return -1;
        any |= one;
    }
    return any;
}

static bool is_comparable(tenon_string pattern, tenon_string path) {
    return plain_is_pattern(pattern) && plain_is_path(path) && pattern.data[0] != '!' &&
           strncmp(pattern.data, "./", 2);
}

static const char *escaped(tenon_string path) {
    tenon_buffer *pattern = fuzz_buffer();
    for (size_t i = 0; i < path.size; i++) {
        tenon_buffer_putc(pattern, '\\');
        tenon_buffer_putc(pattern, path.data[i]);
    }
    return tenon_buffer_string(pattern).data;
}

void fuzz_one(tenon_string input) {
    tenon_string pattern = fuzz_take(&input, '\n'), path = input;
    int matches = verdict(pattern.data, 0, path);
    verdict(pattern.data, TENON_GLOB_GIT | TENON_GLOB_ANY_CASE, path);
    int in_any_case = verdict(pattern.data, TENON_GLOB_ANY_CASE, path);
    REQUIRE(matches != 1 || in_any_case == 1 || strpbrk(pattern.data, "!^"));

    if (!fuzz_has_nul(path) && 2 * path.size <= TENON_GLOB_MAX_BYTES)
        REQUIRE(verdict(escaped(path), 0, path) == 1 &&
                verdict(escaped(path), TENON_GLOB_GIT, path) == 1);
    if (matches < 0)
        return;
    int negated = verdict(tenon_format(fuzz_call(), "!%s", pattern.data), 0, path);
    REQUIRE(negated != matches);

    path = fuzz_copy(path);
    int expected = is_comparable(pattern, path) ? expected_verdict(pattern.data, path) : -1;
    REQUIRE(expected < 0 || matches == expected);
}
