/* text.c - numbers as text, excerpts and buffers. The wire tests hold numbers against Python too.
 */
#include <errno.h>
#include <math.h>

#include "unit.h"

static void assert_holds_take(tenon_buffer *buffer, const char *expected) {
    ck_assert_str_eq(tenon_buffer_string(buffer).data, expected);
    tenon_buffer_free(buffer);
}

static const struct {
    double value;
    const char *text;
} numbers[] = {
    {5, "5"},
    {-0.0, "0"},
    {0.1 + 0.2, "0.30000000000000004"},
    {1e20, "100000000000000000000"},
    {1e21, "1e+21"},
    {1e23, "1e+23"},
    {1e-6, "0.000001"},
    {-1.5e-7, "-1.5e-7"},
    {5e-324, "5e-324"},
    {0x1p-44, "5.684341886080802e-14"},
    {0x1p976, "6.386688990511104e+293"},
    {1.7976931348623157e308, "1.7976931348623157e+308"},
    {-INFINITY, "-Infinity"},
    {NAN, "NaN"},
};

START_TEST(prints_a_number_as_javascript_does) {
    tenon_buffer text = {0};
    tenon_buffer_number(&text, numbers[_i].value);
    assert_holds_take(&text, numbers[_i].text);
}
END_TEST

static const struct {
    double value;
    int places;
    const char *text;
} roundings[] = {
    {1.005, 2, "1.01"}, {-2.5, 0, "-3"},     {-0.04, 1, "0.0"},
    {0.05, 1, "0.1"},   {99.96, 1, "100.0"}, {1e-9, 4, "0.0000"},
    {0, 0, "0"},        {0.004, 1, "0.0"},   {1e22, 1, "10000000000000000000000.0"},
};

START_TEST(rounds_the_shortest_text_half_away_from_zero) {
    tenon_buffer text = {0};
    tenon_buffer_fixed(&text, roundings[_i].value, roundings[_i].places);
    assert_holds_take(&text, roundings[_i].text);
}
END_TEST

START_TEST(prints_the_extreme_integers) {
    tenon_buffer text = {0};
    tenon_buffer_integer(&text, INT64_MIN);
    tenon_buffer_integer(&text, 0);
    assert_holds_take(&text, "-92233720368547758080");
}
END_TEST

START_TEST(an_excerpt_is_one_short_valid_line) {
    tenon_buffer text = {0}, long_text = {0};
    tenon_buffer_excerpt(&text, (tenon_string){"a\nb\0é\xff\xc3", 8});
    assert_holds_take(&text, "a\\nb\\x00é\\xff\\xc3");

    for (int i = 0; i < 500; i++)
        tenon_buffer_puts(&long_text, "日");
    tenon_buffer_excerpt(&text, tenon_buffer_string(&long_text));
    long_text.size = 201;
    tenon_buffer_puts(&long_text, "…");
    assert_holds_take(&text, tenon_buffer_string(&long_text).data);
    tenon_buffer_free(&long_text);
}
END_TEST

START_TEST(a_failed_buffer_gives_no_part_of_its_text) {
    tenon_buffer text = {0};
    tenon_buffer_puts(&text, "the start");
    ck_assert_ptr_null(tenon_buffer_reserve(&text, SIZE_MAX - 2));
    tenon_buffer_puts(&text, "the end");
    assert_holds_take(&text, "");
}
END_TEST

START_TEST(converting_stops_at_a_bad_byte_and_decoding_goes_on) {
    tenon_buffer text = {0};
    tenon_string rest = {"\xe9\0\0\xd8z\0", 6};
    size_t replaced;
    ck_assert_int_eq(tenon_buffer_decode(&text, "utf-16le", rest, &replaced), 0);
    ck_assert_uint_eq(replaced, 1);
    assert_holds_take(&text, "\u00e9\ufffdz");

    ck_assert_int_eq(tenon_buffer_convert(&text, "UTF-8", "UTF-16LE", &rest), EILSEQ);
    ck_assert_uint_eq(rest.size, 4);
    assert_holds_take(&text, "\u00e9");

    static const char *const unknown[] = {"klingon", "latin1//IGNORE", "", "?"};
    for (size_t i = 0; i < TENON_COUNT(unknown); i++)
        ck_assert_int_eq(tenon_buffer_decode(&text, unknown[i], rest, &replaced), EINVAL);
}
END_TEST

START_TEST(counts_edits) {
    ck_assert_uint_eq(tenon_edit_distance("kitten", "Sitting"), 3);
    ck_assert_uint_eq(tenon_edit_distance("", "abc"), 3);
    ck_assert_uint_eq(tenon_edit_distance("READ", "read"), 0);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_loop_test(tests, prints_a_number_as_javascript_does, 0, TENON_COUNT(numbers));
    tcase_add_loop_test(tests, rounds_the_shortest_text_half_away_from_zero, 0,
                        TENON_COUNT(roundings));
    tcase_add_test(tests, prints_the_extreme_integers);
    tcase_add_test(tests, an_excerpt_is_one_short_valid_line);
    tcase_add_test(tests, a_failed_buffer_gives_no_part_of_its_text);
    tcase_add_test(tests, converting_stops_at_a_bad_byte_and_decoding_goes_on);
    tcase_add_test(tests, counts_edits);
}
