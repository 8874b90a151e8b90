/* What <tenon/process.h> offers beyond what run_command uses. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/process.h"
#include "unit.h"

static char heard[3][256];
static bool wants_more = true;

static bool hear(void *context, enum tenon_process_stream stream, tenon_string bytes) {
    (void)context;
    size_t used = strlen(heard[stream]);
    snprintf(heard[stream] + used, sizeof *heard - used, "%.*s", (int)bytes.size, bytes.data);
    return wants_more;
}

static tenon_process *start_shell(const char *script, tenon_process_options options) {
    char shell[TENON_PATH_MAX];
    ck_assert_int_eq(tenon_process_find("sh", shell), 0);
    options.program = shell;
    options.arguments = (const char *[]){"sh", "-c", script, NULL};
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

START_TEST(variables_go_over_those_of_this_process) {
    setenv("KEPT", "old", true);
    setenv("KEPT_NOT", "old", true);
    const tenon_process_options options = {.variables = (const char *[]){"KEPT_NOT=new", NULL}};
    ck_assert_int_eq(finish(start_shell("echo $KEPT $KEPT_NOT; exit 3", options)), 3);
    ck_assert_str_eq(heard[TENON_STDOUT], "old new\n");
}
END_TEST

START_TEST(a_file_can_be_a_stream) {
    tenon_file file;
    ck_assert_int_eq(tenon_file_create_scratch(&file), 0);
    const tenon_process_options options = {.streams[TENON_STDOUT] = {TENON_REDIRECT_FILE, file}};
    ck_assert_int_eq(finish(start_shell("echo out; echo err >&2", options)), 0);
    tenon_buffer written = {0};
    ck_assert_int_eq(tenon_file_read_all(file, SIZE_MAX, &written), 0);
    ck_assert_str_eq(tenon_buffer_string(&written).data, "out\n");
    ck_assert_str_eq(heard[TENON_STDERR], "err\n");
    tenon_buffer_free(&written);
    tenon_file_close(&file);
}
END_TEST

START_TEST(a_channel_stays_open_and_a_wait_leaves_the_child_running) {
    wants_more = false;
    const tenon_process_options options = {.streams[TENON_STDIN].kind = TENON_REDIRECT_CHANNEL,
                                           .input = tenon_string_of("ping\n")};
    tenon_process *process = start_shell("read word; echo $word back >&0; read more", options);
    ck_assert_int_eq(tenon_process_wait(process, NULL, INFINITY), 0);
    ck_assert_str_eq(heard[TENON_STDIN], "ping back\n");
    ck_assert_int_eq(tenon_process_wait(process, NULL, 0), ETIMEDOUT);
    ck_assert_int_eq(tenon_process_wait(process, NULL, 0.02), ETIMEDOUT);
    ck_assert(!tenon_process_get_status(process)->has_ended);

    tenon_process_stop(process, _i ? INFINITY : 0);
    ck_assert_str_eq(tenon_process_get_status(process)->signal_name, _i ? "SIGTERM" : "SIGKILL");
    tenon_process_free(process);
}
END_TEST

START_TEST(a_failed_start_says_why) {
    tenon_process_options options = {.program = "/no/such/program",
                                     .arguments = (const char *[]){"program", NULL}};
    tenon_process *process;
    ck_assert_int_eq(tenon_process_start(&options, &process), ENOENT);
    ck_assert_ptr_null(process);
    options.folder = &(tenon_file){TENON_NO_FILE};
    ck_assert_int_eq(tenon_process_start(&options, &process), EBADF);
}
END_TEST

static void say(void *text) {
    tenon_file_write(TENON_STDOUT, TENON_AT_POSITION, tenon_string_of(text));
}

START_TEST(a_fork_runs_a_function) {
    const tenon_process_options options = {.own_group = true, .receive = hear, .context = "copy"};
    tenon_process *process;
    ck_assert_int_eq(tenon_process_fork(&options, say, &process), 0);
    ck_assert_int_eq(finish(process), 0);
    ck_assert_str_eq(heard[TENON_STDOUT], "copy");
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, variables_go_over_those_of_this_process);
    tcase_add_test(tests, a_file_can_be_a_stream);
    tcase_add_loop_test(tests, a_channel_stays_open_and_a_wait_leaves_the_child_running, 0, 2);
    tcase_add_test(tests, a_failed_start_says_why);
    tcase_add_test(tests, a_fork_runs_a_function);
}
