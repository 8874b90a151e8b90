/* What <tenon/process.h> offers beyond what run_command uses, on Windows. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <uv.h>

#include "unit.h"

static tenon_buffer heard[3];

/* With a context, it has had enough at once. */
static bool hear(void *context, enum tenon_process_stream stream, tenon_string bytes) {
    tenon_buffer_append(&heard[stream], bytes.data, bytes.size);
    return !context;
}

static tenon_process *start_helper(const char *what, tenon_process_options options) {
    char own[TENON_PATH_MAX], helper[TENON_PATH_MAX + 32];
    ck_assert_int_eq(uv_exepath(own, &(size_t){sizeof own}), 0);
    snprintf(helper, sizeof helper, "%s/../../../helper.exe", own);
    for (size_t i = 0; i < TENON_COUNT(heard); i++)
        heard[i].size = 0;
    options.program = helper;
    options.arguments = (const char *[]){"helper", what, "3", NULL};
    options.receive = hear;
    tenon_process *process;
    ck_assert_int_eq(tenon_process_start(&options, &process), 0);
    return process;
}

static int finish(tenon_process *process) {
    ck_assert_int_eq(tenon_process_wait(process, NULL, INFINITY), 0);
    int code = tenon_process_get_status(process)->code;
    tenon_process_free(process);
    return code;
}

START_TEST(variables_go_over_those_of_this_process_in_any_case) {
    uv_os_setenv("KEPT", "old");
    uv_os_setenv("KEPT_NOT", "old");
    const tenon_process_options options = {.variables = (const char *[]){"kept_not=new", NULL}};
    ck_assert_int_eq(finish(start_helper("env", options)), 0);
    tenon_buffer kept = {0};
    tenon_string all = tenon_buffer_string(&heard[TENON_STDOUT]);
    for (const char *at = all.data; at < all.data + all.size; at += strlen(at) + 1)
        if (tenon_ascii_starts_with(tenon_string_of(at), "kept"))
            tenon_buffer_printf(&kept, "%s ", at);
    ck_assert_str_eq(tenon_buffer_string(&kept).data, "KEPT=old kept_not=new ");
    tenon_buffer_free(&kept);
}
END_TEST

START_TEST(a_file_can_be_a_stream) {
    tenon_file file;
    ck_assert_int_eq(tenon_file_create_scratch(&file), 0);
    const tenon_process_options options = {.streams[TENON_STDOUT] = {TENON_REDIRECT_FILE, file}};
    ck_assert_int_eq(finish(start_helper("exit", options)), 3);
    tenon_buffer written = {0};
    ck_assert_int_eq(tenon_file_read_all(file, SIZE_MAX, &written), 0);
    ck_assert_str_eq(tenon_buffer_string(&written).data, "out\n");
    ck_assert_str_eq(tenon_buffer_string(&heard[TENON_STDERR]).data, "err\n");
    tenon_buffer_free(&written);
    tenon_file_close(&file);
}
END_TEST

START_TEST(a_channel_stays_open_and_a_wait_leaves_the_child_running) {
    const tenon_process_options options = {.streams[TENON_STDIN].kind = TENON_REDIRECT_CHANNEL,
                                           .context = "enough"};
    tenon_process *process = start_helper("reply", options);
    ck_assert_int_eq(tenon_process_wait(process, NULL, INFINITY), 0);
    ck_assert_str_eq(tenon_buffer_string(&heard[TENON_STDIN]).data, "back\n");
    ck_assert_int_eq(tenon_process_wait(process, NULL, 0), ETIMEDOUT);
    ck_assert_int_eq(tenon_process_wait(process, NULL, 0.02), ETIMEDOUT);
    ck_assert(!tenon_process_get_status(process)->has_ended);

    tenon_process_stop(process, INFINITY);
    ck_assert_str_eq(tenon_process_get_status(process)->signal_name, "SIGKILL");
    tenon_process_free(process);
}
END_TEST

START_TEST(a_failed_start_says_why) {
    tenon_process_options options = {.program = "C:/no/such/program.cmd",
                                     .arguments = (const char *[]){"program", NULL}};
    tenon_process *process;
    ck_assert_int_eq(tenon_process_start(&options, &process), ENOENT);
    ck_assert_ptr_null(process);
}
END_TEST

START_TEST(a_batch_file_is_known_however_its_name_ends) {
    static const char *const names[] = {"unit.cmd", "unit.CMD.", "unit.cmd . "};
    ck_assert_int_eq(tenon_path_replace(names[0], tenon_string_of("@exit /b 4")), 0);
    const char *words[] = {"unit", "\"&exit 5", NULL};
    const tenon_process_options options = {.program = names[_i], .arguments = words};
    tenon_process *process;
    ck_assert_int_eq(tenon_process_start(&options, &process), EINVAL);
    words[1] = "harmless";
    ck_assert_int_eq(tenon_process_start(&options, &process), 0);
    ck_assert_int_eq(finish(process), 4);
    remove(names[0]);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, variables_go_over_those_of_this_process_in_any_case);
    tcase_add_test(tests, a_file_can_be_a_stream);
    tcase_add_test(tests, a_channel_stays_open_and_a_wait_leaves_the_child_running);
    tcase_add_test(tests, a_failed_start_says_why);
    tcase_add_loop_test(tests, a_batch_file_is_known_however_its_name_ends, 0, 3);
}
