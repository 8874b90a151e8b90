/* children.c - functions that run in a limited child, in a program that tenon_main did not start.
 */
#include "unit.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

enum { HOARD = 256 << 20 };

static bool act(const char *argument, tenon_file input, tenon_file output, tenon_error *error) {
    if (!strcmp(argument, "fail"))
        return tenon_error_set(error, "it is no good");
    tenon_buffer bytes = {0};
    char *hoard = strcmp(argument, "hoard") ? NULL : tenon_buffer_reserve(&bytes, HOARD);
    for (size_t at = 0; hoard && at < HOARD; at += 4096)
        ((volatile char *)hoard)[at] = 1;
    if (hoard || !strcmp(argument, "hang"))
        uv_sleep(1000000);

    bool is_fine = !tenon_file_read_all(input, 100, &bytes);
    do
        is_fine &= !tenon_file_write(output, TENON_AT_POSITION, tenon_buffer_string(&bytes));
    while (is_fine && !strcmp(argument, "repeat"));
    tenon_buffer_free(&bytes);
    return is_fine;
}

TENON_CHILD_FUNCTION(actor, act);

static bool take_some(void *output, tenon_string bytes) {
    tenon_buffer_append(output, bytes.data, bytes.size);
    return ((tenon_buffer *)output)->size < 100;
}

static const struct {
    const char *argument;
    double seconds;
    size_t memory;
    int fault;
    const char *said; /* how the output starts, or part of the error */
} cases[] = {
    {NULL, 0, 0, 0, "input"},
    {"repeat", 0, 0, 0, "inputinput"},
    {"fail", 0, 0, EINVAL, "it is no good"},
    {"hang", 0.25, 0, ETIMEDOUT, "0.25 seconds"},
    {"hoard", 0, HOARD / 2, EFBIG, "128 MiB"},
};

static int run(tenon_child child, tenon_buffer *output, tenon_error *error) {
    ck_assert_int_eq(tenon_file_create_scratch(&child.input), 0);
    ck_assert_int_eq(tenon_file_write(child.input, TENON_AT_POSITION, tenon_string_of("input")), 0);
    child.function = &actor;
    child.receive = take_some;
    child.context = output;
    int fault = tenon_child_run(NULL, &child, error);
    tenon_file_close(&child.input);
    return fault;
}

START_TEST(a_child_ends_as_it_should) {
    tenon_buffer output = {0};
    tenon_error error = {""};
    tenon_child child = {
        .argument = cases[_i].argument, .seconds = cases[_i].seconds, .memory = cases[_i].memory};
    ck_assert_int_eq(run(child, &output, &error), cases[_i].fault);
    if (cases[_i].fault)
        ck_assert_ptr_nonnull(strstr(error.message, cases[_i].said));
    else
        ck_assert(tenon_ascii_starts_with(tenon_buffer_string(&output), cases[_i].said));
    tenon_buffer_free(&output);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_loop_test(tests, a_child_ends_as_it_should, 0, TENON_COUNT(cases));
}
