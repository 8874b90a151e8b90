/* embed.c - a server inside an application, and what a program can set for its calls. */
#include <math.h>

#include "host.h"

static struct host host;
static uv_thread_t main_thread;
static uv_sem_t begun, released;
static int closings;

static tenon_result where(tenon_call *call) {
    uv_thread_t self = uv_thread_self();
    tenon_warn(call, "%d warning", 1);
    return tenon_text(call, "on the %s", uv_thread_equal(&self, &main_thread) ? "host" : "worker");
}
TENON_TOOL(where, (reads), "Names its thread.");

static tenon_result hang(tenon_call *call) {
    uv_sem_post(&begun);
    uv_sem_wait(&released);
    tenon_warn(call, "released");
    return tenon_text(call, "released");
}
TENON_TOOL(hang, (writes), "Waits, whatever it is asked.");

static tenon_result doze(tenon_call *call) {
    uv_sem_post(&begun);
    return tenon_sleep(call, INFINITY) ? tenon_text(call, "woke") : tenon_stopped(call);
}
TENON_TOOL(doze, (reads), "Waits until it should stop.");

TENON_STRUCT(dig_args, required(mebibytes, integer, "How much stack to use"));

static __attribute__((noinline)) int descend(int64_t frames) {
    volatile char frame[1024];
    frame[frames % 1024] = 1;
    return frames ? descend(frames - 1) + frame[frames % 1024] : 0;
}

static tenon_result dig(tenon_call *call, const struct dig_args *args) {
    return tenon_text(call, "%d frames", descend(args->mebibytes * 1024));
}
TENON_TOOL(dig, (reads, takes(dig_args)), "Uses the stack.");

struct nothing {
    int unused;
};
TENON_STRUCT(plain_options, defaulted(unused, boolean, false, "Nothing"));
TENON_STRUCT(keyed_options, required(key, cstring, "A key"));

static bool open_plain(tenon_setup *setup, struct nothing *state,
                       const struct plain_options *options) {
    return setup && state && options;
}

static bool open_keyed(tenon_setup *setup, struct nothing *state,
                       const struct keyed_options *options) {
    return setup && state && options;
}

static void close_nothing(struct nothing *state) {
    (void)state;
    closings++;
}

TENON_TOOLSET(plain, (opens(nothing, plain_options, open_plain, close_nothing)), "Tools",
    tool(where), tool(hang), tool(doze), tool(dig));

static tenon_result unlock(tenon_call *call) {
    return tenon_text(call, "unlocked");
}
TENON_TOOL(unlock, (reads), "Needs a key.");
TENON_TOOLSET(keyed, (opens(nothing, keyed_options, open_keyed, close_nothing)), "Needs a key",
    tool(unlock));

static void start(tenon_program program, tenon_host settings) {
    const tenon_toolset plain = plain_toolset();
    program.toolsets = program.toolsets.count ? program.toolsets : (tenon_toolsets){&plain, 1};
    main_thread = uv_thread_self();
    closings = 0;
    uv_sem_init(&begun, 0);
    uv_sem_init(&released, 0);
    host_open(&host, program, settings);
}

START_TEST(handlers_run_where_the_host_chose_and_warn_through_it) {
    start((tenon_program){0}, (tenon_host){.runs_handlers = _i});
    host_call(host.client, 1, "where", "");
    host_await(&host, _i ? "on the host" : "on the worker");
    ck_assert_str_eq(tenon_buffer_string(&host.log).data, "1 warning\n");
    host_close(&host);
    ck_assert_int_eq(closings, 1);
}
END_TEST

START_TEST(input_can_be_cut_anywhere_and_is_answered_after_its_end) {
    start((tenon_program){0}, (tenon_host){0});
    for (const char *at = "{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"ping\"}"; *at; at++) {
        ck_assert(tenon_connection_wants_input(host.client));
        ck_assert(tenon_connection_feed(host.client, (tenon_string){at, 1}));
        ck_assert(isinf(tenon_embed_run(host.server)));
    }
    tenon_connection_end_input(host.client);
    tenon_embed_run(host.server);
    ck_assert(!tenon_connection_wants_input(host.client));
    ck_assert(!tenon_connection_is_finished(host.client));
    ck_assert_str_eq(host_run(&host), "{\"jsonrpc\":\"2.0\",\"id\":7,\"result\":{}}\n");
    ck_assert(tenon_connection_is_finished(host.client));
    host_close(&host);
}
END_TEST

START_TEST(the_deadline_is_the_programs_unless_an_option_gives_one) {
    const char *const options[] = {_i ? "--timeout=0.02" : NULL, NULL};
    start((tenon_program){.timeout = 0.01}, (tenon_host){.options = options});
    host_call(host.client, 1, "hang", "");
    host_await(&host, _i ? "timed out after 0.02 seconds" : "timed out after 0.01 seconds");
    uv_sem_post(&released);
    host_close(&host);
}
END_TEST

START_TEST(closing_stops_a_handler_that_listens) {
    start((tenon_program){0}, (tenon_host){0});
    host_call(host.client, 1, "doze", "");
    host_run(&host);
    uv_sem_wait(&begun);
    const double began = tenon_clock();
    host_close(&host);
    ck_assert_double_lt(tenon_clock() - began, 50); /* its own deadline is 55 */
    ck_assert_int_eq(closings, 1);
}
END_TEST

START_TEST(a_hung_handler_keeps_its_state_and_the_host_hears_no_more) {
    start((tenon_program){0}, (tenon_host){0});
    host_call(host.client, 1, "hang", "");
    host_run(&host);
    uv_sem_wait(&begun);
    ck_assert(!tenon_embed_close(host.server, 0));
    ck_assert(!tenon_embed_close(host.server, 0.01));
    ck_assert_int_eq(closings, 0);

    uv_sem_post(&released);
    ck_assert(tenon_embed_close(host.server, INFINITY));
    ck_assert_int_eq(closings, 1);
    ck_assert_uint_eq(host.wakes + host.log.size, 0);
}
END_TEST

START_TEST(a_write_outlives_its_connection_and_others_wait_for_it) {
    start((tenon_program){0}, (tenon_host){0});
    tenon_connection *other = tenon_connection_open(host.server);
    host_call(other, 1, "hang", "");
    host_run(&host);
    uv_sem_wait(&begun);
    tenon_connection_close(other);
    host_call(host.client, 1, "where", "");
    host_run(&host);
    uv_sem_post(&released);
    ck_assert_ptr_null(strstr(host_await(&host, "on the worker"), "released"));
    ck_assert_str_eq(tenon_buffer_string(&host.log).data, "released\n1 warning\n");
    host_close(&host);
}
END_TEST

START_TEST(a_swap_wakes_the_host) {
    tenon_live *live = tenon_live_create();
    start((tenon_program){.live = live}, (tenon_host){0});
    tenon_registry *keyed = tenon_registry_open(TENON_TOOLSETS(keyed_toolset()),
                                                (const char *const[]){"--key=k", NULL}, NULL);
    ck_assert(tenon_live_swap(live, &keyed, 1, NULL));
    ck_assert_uint_eq(host.wakes, 1);
    host_call(host.client, 1, "unlock", "");
    host_await(&host, "unlocked");
    host_close(&host);
    tenon_registry_free(keyed);
    tenon_live_free(live);
}
END_TEST

START_TEST(bad_options_are_an_error_and_missing_ones_a_warning) {
    const tenon_program program = {.toolsets = TENON_TOOLSETS(keyed_toolset())};
    static const char *const cases[][2] = {{"--kye", "unknown option --kye"},
                                           {"--watch", "an embedded server takes no"},
                                           {"--tools=keyed", "the keyed toolset needs --key"}};
    for (size_t i = 0; i < TENON_COUNT(cases); i++) {
        tenon_error error;
        const tenon_host settings = {.options = (const char *const[]){cases[i][0], NULL}};
        ck_assert_ptr_null(tenon_embed_open(&program, &settings, &error));
        assert_holds(error.message, cases[i][1]);
    }
    start(program, (tenon_host){0});
    ck_assert_str_eq(tenon_buffer_string(&host.log).data,
                     "no tool is served: the keyed toolset needs --key\n");
    host_close(&host);
}
END_TEST

START_TEST(a_worker_has_a_main_threads_stack_or_what_the_program_asks) {
    start((tenon_program){.worker_stack = _i ? 32 << 20 : 0}, (tenon_host){0});
    host_call(host.client, 1, "dig", _i ? "\"mebibytes\":12" : "\"mebibytes\":4");
    host_await(&host, _i ? "12288 frames" : "4096 frames");
    host_close(&host);
}
END_TEST

static tenon_result news(tenon_call *call) {
    return tenon_text(call, "none");
}
TENON_RESOURCE(news, (reads), "news:today", "The news.");
TENON_TOOLSET(press, (stateless), "News", resource(news));

START_TEST(a_client_that_does_not_read_delays_only_its_own_change_notices) {
    const tenon_string subscribe =
        tenon_string_of("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"resources/subscribe\","
                        "\"params\":{\"uri\":\"news:today\"}}\n");
    const tenon_string ping =
        tenon_string_of("{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"ping\"}\n");
    start((tenon_program){.toolsets = TENON_TOOLSETS(press_toolset())}, (tenon_host){0});
    tenon_connection *slow = tenon_connection_open(host.server);
    tenon_connection_feed(host.client, subscribe);
    tenon_connection_feed(slow, subscribe);
    for (int i = 0; i < 40000; i++)
        tenon_connection_feed(slow, ping);
    host_run(&host);
    size_t unread = tenon_connection_output(slow).size;

    tenon_resource_changed("news:today");
    assert_holds(host_run(&host), "resources/updated");
    ck_assert_uint_eq(tenon_connection_output(slow).size, unread);
    tenon_connection_note_sent(slow, unread);
    host_run(&host);
    tenon_buffer notice = {0};
    tenon_string output = tenon_connection_output(slow);
    tenon_buffer_append(&notice, output.data, output.size);
    assert_holds(tenon_buffer_string(&notice).data, "resources/updated");
    tenon_buffer_free(&notice);
    host_close(&host);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_loop_test(tests, handlers_run_where_the_host_chose_and_warn_through_it, 0, 2);
    tcase_add_test(tests, input_can_be_cut_anywhere_and_is_answered_after_its_end);
    tcase_add_loop_test(tests, the_deadline_is_the_programs_unless_an_option_gives_one, 0, 2);
    tcase_add_test(tests, closing_stops_a_handler_that_listens);
    tcase_add_test(tests, a_hung_handler_keeps_its_state_and_the_host_hears_no_more);
    tcase_add_test(tests, a_write_outlives_its_connection_and_others_wait_for_it);
    tcase_add_test(tests, a_swap_wakes_the_host);
    tcase_add_test(tests, a_client_that_does_not_read_delays_only_its_own_change_notices);
    tcase_add_test(tests, bad_options_are_an_error_and_missing_ones_a_warning);
    tcase_add_loop_test(tests, a_worker_has_a_main_threads_stack_or_what_the_program_asks, 0, 2);
}
