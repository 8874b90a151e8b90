/* later.c - calls that are finished from a callback: in a server, and under tenon_invoke. */
#include <stdio.h>

#include "host.h"

enum { MOST = 33000 };

static struct host host;
static _Atomic(tenon_call *) parked[MOST];
static atomic_int parked_count, stops, closings;

TENON_STRUCT(ticket, required(number, integer, "Which one"));

static void note_stop(void *unused) {
    (void)unused;
    stops++;
}

static struct ticket *tickets[MOST];

static tenon_result park(tenon_call *call, const struct ticket *args, struct ticket *out) {
    tickets[args->number] = out;
    parked[args->number] = call;
    parked_count++;
    return tenon_later(call, note_stop, NULL);
}
TENON_TOOL(park, (reads, takes(ticket), gives(ticket)), "Waits for the test.");

#define LIKE_PARK(name, effect, ...)                                                               \
    static tenon_result name(tenon_call *call, const struct ticket *args, struct ticket *out) {    \
        return park(call, args, out);                                                              \
    }                                                                                              \
    TENON_TOOL(name, (effect, takes(ticket), gives(ticket)), "Waits too.", __VA_ARGS__)

LIKE_PARK(park_inline, reads, .run = TENON_INLINE);
LIKE_PARK(park_writer, writes, .run = TENON_INLINE);
LIKE_PARK(park_briefly, reads, .run = TENON_INLINE, .timeout = 0.3);

static void finish(int number) {
    tenon_call *call = parked[number];
    tenon_progress(call, 1, 2, "half");
    tickets[number]->number = number;
    tenon_finish(call, tenon_done());
}

static tenon_result hasty(tenon_call *call) {
    tenon_finish(call, tenon_refuse(call, "at once."));
    return tenon_later(call, note_stop, NULL);
}
TENON_TOOL(hasty, (reads), "Finishes before it returns.");

static void give_up(void *call) {
    tenon_finish(call, tenon_stopped(call));
}

static tenon_result obedient(tenon_call *call) {
    parked_count++;
    return tenon_later(call, give_up, call);
}
TENON_TOOL(obedient, (writes), "Finishes when it is stopped.");

struct lot {
    int unused;
};
TENON_STRUCT(lot_options, defaulted(unused, boolean, false, "Nothing"));

static bool open_lot(tenon_setup *setup, struct lot *lot, const struct lot_options *options) {
    parked_count = stops = closings = 0;
    for (int i = 0; i < MOST; i++)
        parked[i] = NULL;
    return setup && lot && options;
}

static void close_lot(struct lot *lot) {
    (void)lot;
    closings++;
}

TENON_TOOLSET(lot, (opens(lot, lot_options, open_lot, close_lot)), "Waiting",
    tool(park), tool(park_inline), tool(park_writer), tool(park_briefly), tool(hasty),
    tool(obedient));

static void start(tenon_toolset toolset) {
    host_open(&host, (tenon_program){.toolsets = {&toolset, 1}, .timeout = 250}, (tenon_host){0});
}

static void call_ticket(const char *tool, int number) {
    char arguments[32];
    snprintf(arguments, sizeof arguments, "\"number\":%d", number);
    host_call(host.client, number, tool, arguments);
}

static void await_parked(int count) {
    while (host_run(&host), parked_count < count)
        uv_sleep(1);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0, size = strlen(part);
    for (; *text; text++)
        count += *text == *part && strncmp(text, part, size) == 0;
    return count;
}

/* Finishes the first so many, each as soon as it is parked: so perhaps before its handler returns.
 */
static void finish_all(void *count) {
    for (int i = 0; i < *(int *)count; i++) {
        while (!parked[i])
            uv_sleep(0);
        finish(i);
    }
}

static const char *const readers[] = {"park", "park_inline"};

START_TEST(ten_thousand_wait_at_once) {
    int count = 10000;
    start(lot_toolset());
    for (int i = 0; i < count; i++)
        call_ticket(readers[_i], i);
    await_parked(count);
    ck_assert_str_eq(host_run(&host), "");
    ck_assert(tenon_connection_wants_input(host.client));

    uv_thread_t thread;
    uv_thread_create(&thread, finish_all, &count);
    uv_thread_join(&thread);
    call_ticket("park_writer", count);
    await_parked(count + 1);
    ck_assert_uint_eq(count_of(host_run(&host), "{\\\"number\\\":"), count);
    finish(count);
    host_close(&host);
}
END_TEST

START_TEST(a_finish_can_race_with_the_handler_a_cancellation_and_the_close) {
    int count = 2000;
    start(lot_toolset());
    uv_thread_t thread;
    uv_thread_create(&thread, finish_all, &count);
    for (int i = 0; i < count; i++) {
        call_ticket(readers[_i], i);
        while (host_run(&host), parked_count <= i)
            uv_sleep(0);
        if (i % 2)
            host_cancel(host.client, i);
    }
    host_close(&host);
    ck_assert_int_eq(closings, 1);
    ck_assert_int_le(stops, count);
    uv_thread_join(&thread);
}
END_TEST

START_TEST(progress_comes_before_the_result) {
    start(lot_toolset());
    call_ticket(readers[_i], 5);
    await_parked(1);
    finish(5);
    const char *output = host_await(&host, "{\\\"number\\\":5}");
    assert_holds(output, "\"progress\":1,\"total\":2");
    ck_assert(strstr(output, "\"progress\"") < strstr(output, "\"result\""));
    host_call(host.client, 6, "hasty", "");
    host_await(&host, "at once.");
    ck_assert_int_eq(stops, 0);
    host_close(&host);
}
END_TEST

START_TEST(a_call_keeps_its_turn_until_it_is_finished_even_if_cancelled) {
    start(lot_toolset());
    call_ticket("park_inline", 0);
    call_ticket("park_writer", 1);
    call_ticket("park_inline", 2);
    host_cancel(host.client, 0);
    host_cancel(host.client, 0);
    for (int i = 0; i < 3; i++) {
        host_run(&host);
        ck_assert_int_eq(parked_count, i + 1);
        ck_assert_int_eq(tenon_should_stop(parked[i]), i == 0);
        finish(i);
    }
    ck_assert_uint_eq(count_of(host_run(&host), "\"result\""), 2);
    ck_assert_int_eq(stops, 1);
    host_close(&host);
}
END_TEST

START_TEST(the_readers_of_a_serial_toolset_take_turns) {
    tenon_toolset toolset = lot_toolset();
    toolset.serial = true;
    start(toolset);
    call_ticket("park_inline", 0);
    call_ticket("park_inline", 1);
    for (int i = 0; i < 2; i++) {
        host_run(&host);
        ck_assert_int_eq(parked_count, i + 1);
        finish(i);
    }
    host_close(&host);
}
END_TEST

START_TEST(past_the_limit_calls_wait_for_a_turn) {
    start(lot_toolset());
    for (int i = 0; i < 32769; i++)
        call_ticket("park_inline", i);
    host_run(&host);
    ck_assert_int_eq(parked_count, 32768);
    finish(0);
    await_parked(32769);
    for (int i = 1; i < 32769; i++)
        finish(i);
    host_close(&host);
}
END_TEST

START_TEST(a_callback_may_come_after_the_deadline_and_the_close) {
    start(lot_toolset());
    call_ticket("park_briefly", 0);
    host_await(&host, "timed out after 0.3 seconds.");
    ck_assert_int_eq(stops, 1);
    ck_assert(!tenon_embed_close(host.server, 0));
    ck_assert_int_eq(closings, 0);
    finish(0);
    host_close(&host);
    ck_assert_int_eq(stops, 1);
}
END_TEST

START_TEST(closing_asks_a_writer_to_stop) {
    start(lot_toolset());
    host_call(host.client, 1, "obedient", "");
    await_parked(1);
    host_close(&host);
}
END_TEST

START_TEST(invoke_waits_for_the_finish) {
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(lot_toolset()), NULL);
    uv_thread_t thread;
    uv_thread_create(&thread, finish_all, &(int){1});
    tenon_answer *answer = tenon_invoke(registry, "park", "{\"number\":0}");
    ck_assert_str_eq(answer->text, "{\"number\":0}");
    tenon_answer_free(answer);

    answer = tenon_invoke(registry, "hasty", NULL);
    ck_assert_int_eq(answer->result.outcome, TENON_REFUSED);
    tenon_answer_free(answer);
    tenon_registry_free(registry);
    uv_thread_join(&thread);
}
END_TEST

START_TEST(invoke_returns_at_the_deadline_and_the_call_outlives_it) {
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(lot_toolset()), NULL);
    tenon_answer *answer = tenon_invoke(registry, "park_briefly", "{\"number\":0}");
    ck_assert_int_eq(answer->result.outcome, TENON_TIMED_OUT);
    ck_assert_int_eq(stops, 1);
    tenon_answer_free(answer);
    tenon_registry_free(registry);

    finish(0);
    ck_assert_int_eq(closings, 0);
    tenon_answer_free(NULL);
    ck_assert_int_eq(closings, 1);
}
END_TEST

static const tenon_args *kept_args[2];

static tenon_result keep_args(tenon_call *call, void *data, const tenon_args *args) {
    (void)data;
    int64_t number = tenon_args_integer(args, "number");
    kept_args[number] = args;
    parked[number] = call;
    return tenon_later(call, NULL, NULL);
}

START_TEST(the_arguments_of_a_tool_made_at_run_time_last_until_it_is_finished) {
    tenon_builder *builder = tenon_builder_create("keep", TENON_READS, "Keeps them.", NULL);
    tenon_builder_add(builder, NULL, TENON_REQUIRED, "number", TENON_KIND_INTEGER, "Which one");
    tenon_builder_handler(builder, keep_args, NULL, NULL);
    tenon_tool *tool = tenon_builder_finish_take(builder, NULL);
    const tenon_toolset made = {
        .name = "made", .doc = "Made", .tools = &(const tenon_tool *){tool}, .tool_count = 1};
    host_open(&host, (tenon_program){.toolsets = {&made, 1}}, (tenon_host){.runs_handlers = true});
    host_call(host.client, 1, "keep", "\"number\":0");
    host_call(host.client, 2, "keep", "\"number\":1");
    host_run(&host);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(tenon_args_integer(kept_args[i], "number"), i);
        tenon_finish(parked[i], tenon_done());
    }
    host_close(&host);
    tenon_tool_free(tool);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, the_arguments_of_a_tool_made_at_run_time_last_until_it_is_finished);
    tcase_add_loop_test(tests, ten_thousand_wait_at_once, 0, 2);
    tcase_add_loop_test(tests, a_finish_can_race_with_the_handler_a_cancellation_and_the_close, 0,
                        2);
    tcase_add_loop_test(tests, progress_comes_before_the_result, 0, 2);
    tcase_add_test(tests, a_call_keeps_its_turn_until_it_is_finished_even_if_cancelled);
    tcase_add_test(tests, the_readers_of_a_serial_toolset_take_turns);
    tcase_add_test(tests, past_the_limit_calls_wait_for_a_turn);
    tcase_add_test(tests, a_callback_may_come_after_the_deadline_and_the_close);
    tcase_add_test(tests, closing_asks_a_writer_to_stop);
    tcase_add_test(tests, invoke_waits_for_the_finish);
    tcase_add_test(tests, invoke_returns_at_the_deadline_and_the_call_outlives_it);
}
