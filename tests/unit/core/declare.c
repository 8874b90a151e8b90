/* declare.c - what a handler gets and gives, as an author sees it with no server. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <uv.h>

#include "unit.h"

static void assert_answer_take(tenon_answer *answer, tenon_outcome outcome, const char *text) {
    ck_assert_str_eq(answer->text, text);
    ck_assert_int_eq(answer->result.outcome, outcome);
    tenon_answer_free(answer);
}

#define ASSERT_CALL(handler, state, arguments, outcome, text)                                      \
    assert_answer_take(tenon_invoke_tool(TENON_TOOL_OF(handler), state, arguments), outcome, text)

TENON_ENUM(size, value(SMALL, "small"), value(LARGE, "large"));
TENON_UNION(label,
    variant(LABEL_NUMBER, number, integer, "By number"),
    variant(LABEL_NAME, name, cstring, "By name"));
TENON_TYPE(row, array(number));
TENON_STRUCT(order,
    defaulted(size, enum(size), LARGE, "How big"),
    defaulted(note, string, "none", "A note", .key = "theNote"),
    defaulted(labels, array(union(label)), empty, "Labels"),
    defaulted(prices, map(number), empty, "Prices"),
    optional(grid, array(type(row)), "Rows"),
    optional(urgent, boolean, "Whether it is urgent"),
    required(limit, nullable(integer), "A limit, or null"),
    optional(extra, json, "Anything"));

static tenon_result summarise(tenon_call *call, const struct order *order) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, "%d %s", (int)order->size, order->note.data);
    for (size_t i = 0; i < order->labels.count; i++) {
        const struct label *label = &order->labels.items[i];
        if (label->tag == LABEL_NUMBER)
            tenon_buffer_printf(text, " #%d", (int)label->number);
        else
            tenon_buffer_printf(text, " @%s", label->name);
    }
    for (size_t i = 0; i < order->prices.count; i++)
        tenon_buffer_printf(text, " %s=%g", order->prices.keys[i], order->prices.values[i]);
    if (order->has_grid)
        tenon_buffer_printf(text, " grid=%g", order->grid.items[1].items[0]);
    if (order->has_urgent)
        tenon_buffer_printf(text, " urgent=%d", order->urgent);
    if (!order->limit.is_null)
        tenon_buffer_printf(text, " limit=%d", (int)order->limit.value);
    if (order->has_extra)
        tenon_buffer_printf(text, " extra=%zu", json_array_size(order->extra));
    return tenon_text_of(call, tenon_buffer_string(text));
}
TENON_TOOL(summarise, (reads, takes(order)), "Sums an order up.");

START_TEST(a_handler_gets_defaults) {
    ASSERT_CALL(summarise, NULL, "{\"limit\":null}", TENON_OK, "1 none");
}
END_TEST

START_TEST(a_handler_gets_each_type_in_its_c_form) {
    ASSERT_CALL(summarise, NULL,
                "{\"size\":\"small\",\"theNote\":\"hi\",\"labels\":[7,\"x\"],\"urgent\":false,"
                "\"prices\":{\"b\":2,\"a\":0.5},\"grid\":[[],[9]],\"limit\":3,\"extra\":[1,2]}",
                TENON_OK, "0 hi #7 @x b=2 a=0.5 grid=9 urgent=0 limit=3 extra=2");
}
END_TEST

START_TEST(the_problems_are_data_too) {
    tenon_answer *answer = tenon_invoke_tool(TENON_TOOL_OF(summarise), NULL, "{\"labels\":[1,[]]}");
    const tenon_problem *problems = answer->result.problems;
    ck_assert_uint_eq(answer->result.problem_count, 2);
    ck_assert_str_eq(problems[0].path, "labels[1]");
    ck_assert_str_eq(problems[0].kind, "type_mismatch");
    ck_assert_str_eq(problems[0].received_type, "array");
    ck_assert_ptr_null(problems[1].received_type);
    ck_assert_str_eq(problems[1].available[0], "labels");
    assert_answer_take(
        answer, TENON_INVALID_ARGUMENTS,
        "parameter 'labels[1]' has wrong type - expected integer or string but got array\n"
        "required parameter 'limit' (type: integer or null) is missing (available: labels)");
}
END_TEST

START_TEST(arguments_must_be_a_json_object) {
    const char *const wrong[] = {"{\"limit\":", "[]", "7"};
    for (size_t i = 0; i < TENON_COUNT(wrong); i++) {
        tenon_answer *answer = tenon_invoke_tool(TENON_TOOL_OF(summarise), NULL, wrong[i]);
        ck_assert_int_eq(answer->result.outcome, TENON_INVALID_ARGUMENTS);
        ck_assert_ptr_nonnull(strstr(answer->text, "JSON"));
        tenon_answer_free(answer);
    }
}
END_TEST

struct shelf {
    int64_t stock;
};
enum shelf_error { SHELF_OK, SHELF_SHORT };

static enum shelf_error shelf_take(struct shelf *shelf, int64_t count, int64_t *left) {
    if (count > shelf->stock)
        return SHELF_SHORT;
    *left = shelf->stock -= count;
    return SHELF_OK;
}

static tenon_result explain_shelf(tenon_call *call, enum shelf_error error) {
    TENON_SWITCH(error) {
    case SHELF_SHORT: return tenon_refuse(call, "there are too few.");
    case SHELF_OK: break;
    }
    return tenon_fail(call, "the shelf is fine.");
}
TENON_ERROR_RENDERER(explain_shelf, enum shelf_error, error != SHELF_OK);

static tenon_result show_count(tenon_call *call, int64_t count) {
    return tenon_text(call, "%d left", (int)count);
}
TENON_RENDERER(show_count, int64_t);

TENON_STRUCT(amount, required(count, integer, "How many"));
TENON_STRUCT(share, required(ratio, number, "What was taken, over what is left"));

static tenon_result take(tenon_call *call, struct shelf *shelf, const struct amount *amount) {
    TENON_ANSWER(call, shelf_take(shelf, amount->count, TENON_OUT), show_count, explain_shelf);
}
TENON_TOOL(take, (writes, uses(shelf), takes(amount)), "Takes some.");

static tenon_result weigh(tenon_call *call, struct shelf *shelf, const struct amount *amount,
                          struct share *share) {
    int64_t left = 0;
    TENON_TRY(call, shelf_take(shelf, amount->count, &left), explain_shelf);
    share->ratio = left ? (double)amount->count / (double)left : INFINITY;
    return amount->count ? tenon_text(call, "weighed") : tenon_done_as(TENON_FAILED);
}
TENON_TOOL(weigh, (writes, uses(shelf), takes(amount), gives(share)), "Takes some, and weighs.");

START_TEST(a_fallible_call_runs_once_and_is_rendered) {
    struct shelf shelf = {5};
    ASSERT_CALL(take, &shelf, "{\"count\":2}", TENON_OK, "3 left");
    ASSERT_CALL(take, &shelf, "{\"count\":4}", TENON_REFUSED,
                "Tool call 'take' failed with error: there are too few.");
    ck_assert_int_eq(shelf.stock, 3);
}
END_TEST

START_TEST(a_typed_result_is_structure_and_text) {
    struct shelf shelf = {5};
    tenon_answer *answer = tenon_invoke_tool(TENON_TOOL_OF(weigh), &shelf, "{\"count\":1}");
    ck_assert(tenon_string_is(answer->result.structured, "{\"ratio\":0.25}"));
    assert_answer_take(answer, TENON_OK, "{\"ratio\":0.25}\nweighed");

    ASSERT_CALL(weigh, &shelf, "{\"count\":9}", TENON_REFUSED,
                "Tool call 'weigh' failed with error: there are too few.");
    ASSERT_CALL(weigh, &shelf, "{\"count\":0}", TENON_FAILED, "{\"ratio\":0}");
    ASSERT_CALL(weigh, &shelf, "{\"count\":4}", TENON_FAILED,
                "Tool call 'weigh' failed with error: its result has a value in 'ratio' that its "
                "schema does not allow.");
}
END_TEST

START_TEST(a_tool_without_its_state_is_not_run) {
    ASSERT_CALL(take, NULL, "{\"count\":1}", TENON_FAILED,
                "Tool call 'take' failed with error: take: the tool uses a state, and was given "
                "none");
}
END_TEST

static tenon_result hoard(tenon_call *call) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_result result = tenon_text(call, "all is well");
    tenon_buffer_reserve(text, SIZE_MAX / 2);
    return result;
}
TENON_TOOL(hoard, (reads), "Overlooks a lack of memory.");

START_TEST(a_lack_of_memory_fails_the_call_whatever_the_handler_says) {
    ASSERT_CALL(hoard, NULL, NULL, TENON_FAILED,
                "Tool call 'hoard' failed with error: out of memory.");
}
END_TEST

static tenon_result doze(tenon_call *call) {
    return tenon_sleep(call, 3600) ? tenon_text(call, "rested") : tenon_stopped(call);
}
TENON_TOOL(doze, (reads), "Sleeps for an hour.", .timeout = 0.02);

START_TEST(a_tools_own_limit_holds_without_a_server) {
    ASSERT_CALL(doze, NULL, NULL, TENON_TIMED_OUT,
                "Tool call 'doze' failed with error: it timed out after 0.02 seconds.");
}
END_TEST

static tenon_result meddle(tenon_call *call, const struct amount *amount) {
    if (amount->count) {
        signal(SIGABRT, SIG_DFL);
        abort();
    }
    uv_os_setenv("MEDDLED", "yes");
    return tenon_text(call, "%s", getenv("MEDDLED"));
}
TENON_TOOL(meddle, (reads, takes(amount)), "Changes its process.", .run = TENON_ISOLATED);

START_TEST(an_isolated_tool_is_isolated_without_a_server) {
#ifdef _WIN32
    ASSERT_CALL(meddle, NULL, "{\"count\":1}", TENON_FAILED,
                "Tool call 'meddle' failed with error: it runs in a process of its own, which on "
                "this system only a program that serves through tenon_main can start.");
#else
    ASSERT_CALL(meddle, NULL, "{\"count\":0}", TENON_OK, "yes");
    ck_assert_ptr_null(getenv("MEDDLED"));
    ASSERT_CALL(meddle, NULL, "{\"count\":1}", TENON_FAILED,
                "Tool call 'meddle' failed with error: its process crashed with SIGABRT: it "
                "aborted.");
#endif
}
END_TEST

static tenon_result count_out(tenon_call *call, const struct amount *amount) {
    tenon_result *parts = tenon_alloc(call, (size_t)amount->count, sizeof *parts);
    for (int i = 0; parts && i < amount->count; i++)
        parts[i] = tenon_text(call, "%d", i);
    return parts ? tenon_join(call, parts, (size_t)amount->count) : tenon_no_memory(call);
}
TENON_TOOL(count_out, (reads, takes(amount)), "Gives a block for each number.");

/* At a cost for each block that grew with those before it, this would pass the deadline. */
START_TEST(a_result_may_have_very_many_blocks) {
    tenon_answer *answer = tenon_invoke_tool(TENON_TOOL_OF(count_out), NULL, "{\"count\":300000}");
    ck_assert_uint_eq(answer->result.block_count, 300000);
    ck_assert_str_eq(answer->result.blocks[299999].data.data, "299999");
    tenon_answer_free(answer);
}
END_TEST

TENON_STRUCT(remark, optional(text, string, "A remark"));

static tenon_result measure(tenon_call *call, const struct remark *remark) {
    return tenon_text(call, "%d %zu", remark->has_text, strlen(remark->text.data));
}
TENON_TOOL(measure, (reads, takes(remark)), "Measures a remark.");

START_TEST(a_string_that_was_not_sent_can_be_read) {
    ASSERT_CALL(measure, NULL, "{}", TENON_OK, "0 0");
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, a_handler_gets_defaults);
    tcase_add_test(tests, a_handler_gets_each_type_in_its_c_form);
    tcase_add_test(tests, the_problems_are_data_too);
    tcase_add_test(tests, arguments_must_be_a_json_object);
    tcase_add_test(tests, a_fallible_call_runs_once_and_is_rendered);
    tcase_add_test(tests, a_typed_result_is_structure_and_text);
    tcase_add_test(tests, a_tool_without_its_state_is_not_run);
    tcase_add_test(tests, a_lack_of_memory_fails_the_call_whatever_the_handler_says);
    tcase_add_test(tests, a_tools_own_limit_holds_without_a_server);
    tcase_add_test(tests, an_isolated_tool_is_isolated_without_a_server);
    tcase_add_test(tests, a_result_may_have_very_many_blocks);
    tcase_add_test(tests, a_string_that_was_not_sent_can_be_read);
}
