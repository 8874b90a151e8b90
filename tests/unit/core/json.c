/* json.c - the scan and the writer, held against jansson on seeded texts. */
#include <stdio.h>
#include <stdlib.h>

#include "unit.h"

static const char *pick(uint64_t *seed, const char *const *choices, size_t count) {
    return choices[unit_below(seed, count)];
}
#define PICK(seed, ...)                                                                            \
    pick(seed, (const char *const[]){__VA_ARGS__},                                                 \
         TENON_COUNT(((const char *const[]){__VA_ARGS__})))

static void add_string(tenon_buffer *text, uint64_t *seed, bool is_key) {
    tenon_buffer_putc(text, '"');
    if (!is_key && unit_below(seed, 8) == 0)
        tenon_buffer_puts(text, PICK(seed, "\\u00000", "\\u0000", "\\u00008"));
    for (size_t left = unit_below(seed, unit_below(seed, 3) ? 4 : 60); left; left--)
        tenon_buffer_puts(text, PICK(seed, "a", "plain words ", "0123456789abcdef", "\\\"", "\\\\",
                                     "\\/", "\\n", "\\t\\r\\b\\f", "\\u00e9", "\\u2028", "\\u001F",
                                     "\\uD83D\\ude00", "é", "日本", "😀", "—", "\x7f", "{[,:]}"));
    tenon_buffer_putc(text, '"');
}

static void add_value(tenon_buffer *text, uint64_t *seed, int depth) {
    size_t kind = unit_below(seed, depth ? 5 : 3);
    tenon_buffer_puts(text, PICK(seed, "", "", " ", "\t\r\n", "\n    ", "\r\n\n\t"));
    if (kind == 0) {
        tenon_buffer_puts(text, PICK(seed, "true", "false", "null", "0", "-17", "0.1", "1.5e-9",
                                     "9223372036854775807", "-9223372036854775808"));
    } else if (kind < 3) {
        add_string(text, seed, false);
    } else {
        tenon_buffer_putc(text, kind == 3 ? '[' : '{');
        for (size_t left = unit_below(seed, 5); left; left--) {
            if (kind == 4) {
                add_string(text, seed, true);
                tenon_buffer_puts(text, PICK(seed, ":", " : "));
            }
            add_value(text, seed, depth - 1);
            tenon_buffer_puts(text, left > 1 ? "," : "");
        }
        tenon_buffer_putc(text, kind == 3 ? ']' : '}');
    }
}

static json_t *by_jansson(tenon_string text, json_error_t *error) {
    return json_loadb(text.data, text.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, error);
}

/* An exact copy on the heap, so that the sanitizer sees a read past either end. */
static tenon_string alone(const tenon_buffer *text) {
    char *copy = malloc(text->size + !text->size);
    ck_assert_ptr_nonnull(copy);
    if (text->size)
        memcpy(copy, text->data, text->size);
    return (tenon_string){copy, text->size};
}

START_TEST(reads_and_refuses_what_jansson_does) {
    uint64_t seed = 1;
    size_t read = 0, refused = 0;
    for (int round = 0; round < 20000; round++) {
        tenon_buffer made = {0};
        add_value(&made, &seed, 3);
        if (round % 2)
            made.data[unit_below(&seed, made.size)] =
                *PICK(&seed, "\"", "\\", "\x01", "\xff", "\xc0", "\xed", "d", "u", ":", "]", " ");
        if (round % 7 == 0)
            made.size = unit_below(&seed, made.size + 1);

        json_error_t expected_error;
        tenon_json_error error;
        tenon_string text = alone(&made);
        json_t *expected = by_jansson(text, &expected_error);
        /* The one intended difference, which has a test of its own. */
        bool too_big = !expected && strstr(expected_error.text, "too big");
        json_t *got = tenon_json_parse(text, 0, &error);
        bool same_refusal =
            !got && error.fault == TENON_JSON_INVALID && error.column == expected_error.column;
        if (expected ? !json_equal(expected, got) : !too_big && !same_refusal)
            ck_abort_msg("round %d differs", round);
        *(expected ? &read : &refused) += 1;
        json_decref(expected);
        json_decref(got);
        free((char *)text.data);
        tenon_buffer_free(&made);
    }
    ck_assert(read > 5000 && refused > 2000);
}
END_TEST

START_TEST(jansson_reads_back_what_is_written) {
    uint64_t seed = 2;
    for (int round = 0; round < 5000; round++) {
        tenon_buffer text = {0}, written = {0};
        add_value(&text, &seed, 3);
        json_t *value = by_jansson(tenon_buffer_string(&text), NULL);
        tenon_json_write(&written, value, round % 3);
        json_t *again = by_jansson(tenon_buffer_string(&written), NULL);
        if (!json_equal(value, again) || strstr(written.data, "\xe2\x80\xa8") ||
            (round % 3 == 0 && strchr(written.data, '\n')))
            ck_abort_msg("round %d differs", round);
        json_decref(value);
        json_decref(again);
        tenon_buffer_free(&text);
        tenon_buffer_free(&written);
    }
}
END_TEST

static size_t prefix_by_jansson(tenon_string text) {
    for (size_t size = text.size;; size--) {
        json_t *valid = json_stringn(text.data, size);
        json_decref(valid);
        if (valid)
            return size;
    }
}

START_TEST(judges_utf8_as_jansson_does_and_writes_no_other) {
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        tenon_buffer made = {0}, written = {0};
        size_t pieces = unit_below(&seed, 24), bad = unit_below(&seed, 30);
        for (size_t i = 0; i < pieces; i++)
            tenon_buffer_puts(
                &made, i == bad ? PICK(&seed, "\x80", "\xc0\x80", "\xc1\xbf", "\xc3", "\xe2\x80",
                                       "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf", "\xff",
                                       "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xf0\x9f\x98")
                                : PICK(&seed, "a", "\xc2\x80", "\xe0\xa0\x80", "\xed\x9f\xbf",
                                       "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf", "\xe2\x80\xa9",
                                       "a stretch of ASCII that is longer than two vectors are"));
        tenon_string text = alone(&made);
        tenon_json_write_string(&written, text);
        json_t *again = by_jansson(tenon_buffer_string(&written), NULL);
        size_t valid = prefix_by_jansson(text);
        if (tenon_utf8_prefix(text) != valid || !again ||
            memcmp(json_string_value(again), text.data, valid) != 0)
            ck_abort_msg("round %d differs", round);
        json_decref(again);
        free((char *)text.data);
        tenon_buffer_free(&made);
        tenon_buffer_free(&written);
    }
}
END_TEST

START_TEST(escapes_a_separator_wherever_it_falls) {
    for (size_t before = 4070; before < 4110; before++) {
        tenon_buffer text = {0}, written = {0};
        tenon_buffer_printf(&text, "%*s\xe2\x80\xa8\xe2\x80\xa9%20s", (int)before, "", "");
        tenon_json_write_string(&written, tenon_buffer_string(&text));
        ck_assert_mem_eq(written.data + 1 + before, "\\u2028\\u2029 ", 13);
        tenon_buffer_free(&text);
        tenon_buffer_free(&written);
    }
}
END_TEST

static void assert_rewritten(const char *text, int indent, const char *expected) {
    tenon_buffer written = {0};
    json_t *value = tenon_json_parse(tenon_string_of(text), 0, NULL);
    tenon_json_write(&written, value, indent);
    ck_assert_str_eq(tenon_buffer_string(&written).data, expected);
    json_decref(value);
    tenon_buffer_free(&written);
}

START_TEST(a_huge_integer_costs_its_neighbours_nothing) {
    assert_rewritten("[100000000000000000000,9007199254740993,-9223372036854775809]", 0,
                     "[100000000000000000000,9007199254740993,-9223372036854776000]");
}
END_TEST

START_TEST(indents_as_javascript_does) {
    assert_rewritten("{\"b\":[0.1,[],{}],\"a\":null}", 2,
                     "{\n  \"b\": [\n    0.1,\n    [],\n    {}\n  ],\n  \"a\": null\n}");
}
END_TEST

/* -1 if the text is read. */
static int fault_of(tenon_string text, int flags) {
    tenon_json_error error;
    json_t *value = tenon_json_parse(text, flags, &error);
    json_decref(value);
    return value ? -1 : (int)error.fault;
}

START_TEST(refuses_what_would_be_lost_only_when_asked) {
    const char *const lossy[] = {"{\"a\":1,\"a\":2}", "[9223372036854775808]"};
    for (size_t i = 0; i < TENON_COUNT(lossy); i++) {
        ck_assert_int_eq(fault_of(tenon_string_of(lossy[i]), 0), -1);
        ck_assert_int_eq(fault_of(tenon_string_of(lossy[i]), TENON_JSON_EXACT), TENON_JSON_INEXACT);
    }
    ck_assert_int_eq(fault_of(tenon_string_of("9223372036854775808x"), 0), TENON_JSON_INVALID);
}
END_TEST

START_TEST(blames_a_huge_number_only_in_valid_text) {
    static const struct {
        const char *text;
        enum tenon_json_fault fault;
        int line, column;
    } cases[] = {
        {"1e999", TENON_JSON_HUGE_NUMBER, 1, 5},
        {"[\"1e999\",\n \"é\", -2.5E+400, 1e999]", TENON_JSON_HUGE_NUMBER, 2, 15},
        {"[1e999,]", TENON_JSON_INVALID, 1, 8},
        {"[12e4567] fix", TENON_JSON_INVALID, 1, 13},
        {"1e999.5", TENON_JSON_INVALID, 1, 6},
    };
    for (size_t i = 0; i < TENON_COUNT(cases); i++) {
        tenon_json_error error;
        ck_assert_ptr_null(tenon_json_parse(tenon_string_of(cases[i].text), _i, &error));
        ck_assert_int_eq(error.fault, cases[i].fault);
        ck_assert_int_eq(error.line, cases[i].line);
        ck_assert_int_eq(error.column, cases[i].column);
    }
}
END_TEST

START_TEST(refuses_a_bare_nul_even_after_a_number) {
    ck_assert_int_eq(fault_of((tenon_string){"[1\0]", 4}, 0), TENON_JSON_INVALID);
}
END_TEST

static long allocations_left;
static bool failure_lasts;

static void *failing_malloc(size_t size) {
    bool fails = allocations_left == 0 || (allocations_left < 0 && failure_lasts);
    allocations_left--;
    return fails ? NULL : malloc(size);
}

/* Tokens of these lengths make jansson's buffer grow on a letter, a backslash and a comma. */
START_TEST(a_lack_of_memory_never_changes_a_text_or_passes_for_bad_syntax) {
    const char *text = "[123456789012345,\"thirty letters and a backslash\\n\",{\"a key that is so "
                       "long that it needs a third and larger buffer to hold it\":1}]";
    json_t *expected = by_jansson(tenon_string_of(text), NULL);
    failure_lasts = _i;
    json_t *got = NULL;
    for (long survivors = 0; !got; survivors++) {
        tenon_json_error error;
        allocations_left = survivors;
        got = tenon_json_parse(tenon_string_of(text), 0, &error);
        ck_assert(got ? json_equal(got, expected) && survivors > 5
                      : error.fault == TENON_JSON_NO_MEMORY);
    }
    allocations_left = INT32_MAX;
    json_decref(got);
    json_decref(expected);
}
END_TEST

void unit_suite(TCase *tests) {
    json_set_alloc_funcs(failing_malloc, free); /* before any text is parsed */
    allocations_left = INT32_MAX;
    tcase_add_test(tests, reads_and_refuses_what_jansson_does);
    tcase_add_test(tests, jansson_reads_back_what_is_written);
    tcase_add_test(tests, judges_utf8_as_jansson_does_and_writes_no_other);
    tcase_add_test(tests, escapes_a_separator_wherever_it_falls);
    tcase_add_test(tests, a_huge_integer_costs_its_neighbours_nothing);
    tcase_add_test(tests, indents_as_javascript_does);
    tcase_add_test(tests, refuses_what_would_be_lost_only_when_asked);
    tcase_add_loop_test(tests, blames_a_huge_number_only_in_valid_text, 0, TENON_JSON_EXACT + 1);
    tcase_add_test(tests, refuses_a_bare_nul_even_after_a_number);
    tcase_add_loop_test(tests, a_lack_of_memory_never_changes_a_text_or_passes_for_bad_syntax, 0,
                        2);
}
