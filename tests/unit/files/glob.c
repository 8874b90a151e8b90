/* glob.c - globs, against a table and against libc's fnmatch. */
#include "unit.h"

#ifndef _WIN32 /* which has none */
#include <fnmatch.h>
#endif

static bool matches(const char *pattern, int flags, const char *path) {
    tenon_error error;
    tenon_glob *glob = tenon_glob_create(pattern, flags, &error);
    ck_assert_msg(glob, "%s: %s", pattern, error.message);
    bool found = tenon_glob_matches(glob, tenon_string_of(path));
    tenon_glob_free(glob);
    return found;
}

static const struct {
    const char *pattern, *yes, *no;
} cases[] = {
    {"*.c", ".c", "a/b.c"},
    {"?", "é", "ab"},
    {"*??", "aé", "😀"},
    {"**", "a/b", ""},
    {"**/a", "a", "ba"},
    {"a/**", "a/b/c", "a"},
    {"a/**/b", "a/b", "ab"},
    {"a/**/**/b", "a/x/y/b", "a/xb"},
    {"a**", "abc", "a/b"},
    {"**a", "ba", "b/a"},
    {"[à-ÿ]", "é", "e"},
    {"a[!b]c", "aéc", "a/c"},
    {"[]a]", "]", "b"},
    {"[[:upper:][:digit:]]", "7", "a"},
    {"[a", "[a", "a"},
    {"\\[id\\]/\\*", "[id]/*", "i/x"},
    {"(group)/x", "(group)/x", "group/x"},
    {"*.{c,h{,pp}}", "a.hpp", "a.cpp"},
    {"{a}", "{a}", "a"},
    {"{a,b", "{a,b", "a"},
    {"{a\\,b,c}", "a,b", "a"},
    {"{x{a,b}}", "{xa}", "xa"},
    {"{**/*.c,*.h}", "a/b/c.c", "a/b.h"},
    {"{a,**}/b", "b", "ab"},
    {"{a,b}/**", "b/c/d", "b"},
    {"x/{a,**}", "x/y/z", "x"},
    {"!*.c", "a/b.c", "b.c"},
    {"!!a", "a", "b"},
    {"./a//b", "a/b", "./a/b"},
    {"a", "a", "A"},
    {"[^a]", "b", "a"},
    {"[a-]", "-", "b"},
    {"[a-", "[a-", "a"},
    {"[a\\", "[a\\", "a"},
    {"a\\", "a\\", "a"},
    {"{1..", "{1..", "1"},
    {"{a..b,c}", "a..b", "b"},
    {"*(a/b)", "x(a/b)", "a/b"},
};

START_TEST(follows_the_table) {
    ck_assert_msg(matches(cases[_i].pattern, 0, cases[_i].yes), "%s", cases[_i].pattern);
    ck_assert_msg(!matches(cases[_i].pattern, 0, cases[_i].no), "%s", cases[_i].pattern);
}
END_TEST

START_TEST(can_ignore_case) {
    ck_assert(matches("*.PEm", TENON_GLOB_ANY_CASE, "a.peM"));
    ck_assert(matches("[a-c]*", TENON_GLOB_ANY_CASE, "B"));
    ck_assert(!matches("[!a]", TENON_GLOB_ANY_CASE, "A"));
}
END_TEST

#ifndef _WIN32
static const char *random_text(uint64_t *seed, const char *const *pieces, size_t count,
                               tenon_buffer *text) {
    text->size = 0;
    for (size_t left = unit_below(seed, 7); left; left--)
        tenon_buffer_puts(text, pieces[unit_below(seed, count)]);
    return tenon_buffer_string(text).data;
}

START_TEST(agrees_with_fnmatch) {
    static const char *const parts[] = {"a", "b", "*a", "*?", "?", "a/", "[ab]", "[!a]", "\\b"};
    static const char *const letters[] = {"a", "a", "b", "b", "c", "a/"};
    uint64_t seed = 1;
    tenon_buffer one = {0}, other = {0};
    for (int round = 0; round < 20000; round++) {
        const char *pattern = random_text(&seed, parts, TENON_COUNT(parts), &one);
        const char *path = random_text(&seed, letters, TENON_COUNT(letters), &other);
        if (matches(pattern, 0, path) == !!fnmatch(pattern, path, FNM_PATHNAME))
            ck_abort_msg("%s against %s", pattern, path);
    }
    tenon_buffer_free(&one);
    tenon_buffer_free(&other);
}
END_TEST
#endif

START_TEST(never_backtracks) {
    static const char *const units[][2] = {{"*a", "aaa"}, {"{a,a,aa}", "aa"}, {"**/a/", "a/a/"}};
    tenon_buffer pattern = {0}, path = {0};
    for (int i = 0; i < 200; i++) {
        tenon_buffer_puts(&pattern, units[_i][0]);
        tenon_buffer_puts(&path, units[_i][1]);
    }
    tenon_buffer_puts(&pattern, "[b]");
    ck_assert(!matches(tenon_buffer_string(&pattern).data, 0, tenon_buffer_string(&path).data));
    tenon_buffer_putc(&path, 'b');
    ck_assert(matches(pattern.data, 0, tenon_buffer_string(&path).data));
    tenon_buffer_free(&pattern);
    tenon_buffer_free(&path);
}
END_TEST

static const char *const refused[] = {
    "@(a|b)", "!(a)",        "x*(a)",       "**/+(a)",
    "{1..3}", "a{b,{a..z}}", "{-1..10..2}", "{,{,{,{,{,{,{,{,{,{,{,{,{,{,{,{,{,}}}}}}}}}}}}}}}}}",
};

START_TEST(refuses_what_it_lacks) {
    ck_assert_ptr_null(tenon_glob_create(refused[_i], 0, NULL));
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_loop_test(tests, follows_the_table, 0, TENON_COUNT(cases));
    tcase_add_test(tests, can_ignore_case);
#ifndef _WIN32
    tcase_add_test(tests, agrees_with_fnmatch);
#endif
    tcase_add_loop_test(tests, never_backtracks, 0, 3);
    tcase_add_loop_test(tests, refuses_what_it_lacks, 0, TENON_COUNT(refused));
}
