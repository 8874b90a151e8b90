/* roles.c - resources and prompts with no server, and the declarations that are refused. */
#include "unit.h"

TENON_STRUCT(cell,
    required(row, integer, "Its row"),
    required(column, string, "Its column"));

static tenon_result cell(tenon_call *call, const struct cell *args) {
    return tenon_text(call, "%d %s", (int)args->row, args->column.data);
}

static tenon_result corner(tenon_call *call) {
    return tenon_text(call, "the corner");
}

static tenon_result explain(tenon_call *call, const struct cell *args) {
    return tenon_as_assistant(call, cell(call, args));
}

static tenon_result list_cells(tenon_call *call, struct tenon_resources *out) {
    tenon_resources_add(call, out, &(tenon_resource){.uri = "sheet://1-a", .name = "a"});
    return tenon_done();
}

TENON_LISTER(list_cells, (reads), "Names the cells.");
TENON_RESOURCE(cell, (reads, takes(cell)), "sheet://{row}-{column}", "A cell.");
TENON_EXTERN_RESOURCE(corner, (reads), "sheet://0-a", "The corner.");
TENON_EXTERN_PROMPT(explain, (reads, takes(cell)), "Explains a cell.");
TENON_TOOLSET(sheet, (stateless), "A sheet",
    resource(cell), extern_resource(corner), extern_prompt(explain));

static void assert_answer_take(tenon_answer *answer, tenon_outcome outcome, const char *text) {
    ck_assert_msg(strstr(answer->text, text), "%s", answer->text);
    ck_assert_int_eq(answer->result.outcome, outcome);
    tenon_answer_free(answer);
}

START_TEST(a_resource_is_read_by_its_uri) {
    tenon_registry *sheet = tenon_registry_create(TENON_TOOLSETS(sheet_toolset()), NULL);
    assert_answer_take(tenon_invoke_resource(sheet, "sheet://2-b-c"), TENON_OK, "2 b-c");
    assert_answer_take(tenon_invoke_resource(sheet, "sheet://0-a"), TENON_OK, "the corner");
    assert_answer_take(tenon_invoke_resource(sheet, "sheet://x-a"), TENON_INVALID_ARGUMENTS, "row");
    assert_answer_take(tenon_invoke_resource(sheet, "sheet://2"), TENON_UNKNOWN_TOOL, "not found");
    assert_answer_take(tenon_invoke(sheet, "corner", NULL), TENON_UNKNOWN_TOOL, "no tools");
    ck_assert_uint_eq(tenon_registry_count(sheet), 0);
    tenon_registry_free(sheet);
}
END_TEST

START_TEST(a_handler_of_any_role_runs_alone) {
    tenon_answer *answer =
        tenon_invoke_tool(TENON_TOOL_OF(explain), NULL, "{\"row\":\"3\",\"column\":\"c\"}");
    ck_assert(answer->result.blocks[0].from_assistant);
    assert_answer_take(answer, TENON_OK, "3 c");
    assert_answer_take(tenon_invoke_tool(TENON_TOOL_OF(list_cells), NULL, NULL), TENON_OK,
                       "\"uri\":\"sheet://1-a\"");
}
END_TEST

static void assert_refused(tenon_tool changed, const char *why) {
    const tenon_tool *tools[] = {TENON_TOOL_OF(corner), &changed};
    const tenon_toolset toolset = {.name = "two", .tools = tools, .tool_count = 2};
    tenon_error error;
    ck_assert_ptr_null(tenon_registry_create((tenon_toolsets){&toolset, 1}, &error));
    ck_assert_msg(strstr(error.message, why), "%s", error.message);
}

START_TEST(a_template_must_be_one_that_can_be_matched) {
    static const char *const cases[][2] = {
        {"{row}://{column}", "must start with a scheme"},
        {"s://{row} {column}", "no space"},
        {"s://{row}/{column", "not closed"},
        {"s://{row}{column}", "text between"},
        {"s://{row,column}", "several variables"},
        {"s://{+row}/{column}", "can follow a variable with a +"},
        {"s://a{?row}/{column}", "query must come last"},
        {"s://a{?row}{column}", "query must come last"},
        {"s://{row}", "{column} once"},
        {"s://{row}/{#column}", "{column} once"},
        {"s://{row}/{column}{?row}", "{row} once"},
        {"s://{row}/{column}/{}", "does not take"},
    };
    for (size_t i = 0; i < TENON_COUNT(cases); i++) {
        tenon_tool changed = *TENON_TOOL_OF(cell);
        changed.uri = cases[i][0];
        assert_refused(changed, cases[i][1]);
    }
}
END_TEST

#define ASSERT_REFUSED(handler, member, value, why)                                                \
    do {                                                                                           \
        tenon_tool changed = *TENON_TOOL_OF(handler);                                              \
        changed.member = value;                                                                    \
        assert_refused(changed, why);                                                              \
    } while (0)

START_TEST(settings_must_fit_the_role) {
    ASSERT_REFUSED(corner, key, "other", "two resources are named 'sheet://0-a'");
    ASSERT_REFUSED(explain, key, "corner", "two handlers are named 'corner'");
    ASSERT_REFUSED(explain, effect, TENON_WRITES, "a prompt cannot write");
    ASSERT_REFUSED(explain, lister, TENON_TOOL_OF(list_cells), ".lister is for a resource");
    ASSERT_REFUSED(cell, completer, TENON_TOOL_OF(list_cells), "takes a TENON_COMPLETER");
    ASSERT_REFUSED(cell, ttl, -1, ".ttl must be");
    ASSERT_REFUSED(cell, meta, "[]", ".meta must be a JSON object");
    ASSERT_REFUSED(cell, meta, "{", ".meta must be a JSON object");
    ASSERT_REFUSED(cell, input_schema, "true", ".input_schema must be a JSON object");
    ASSERT_REFUSED(cell, icons, TENON_ICONS({.src = "data:,", .theme = "red"}), "light or dark");
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, a_resource_is_read_by_its_uri);
    tcase_add_test(tests, a_handler_of_any_role_runs_alone);
    tcase_add_test(tests, a_template_must_be_one_that_can_be_matched);
    tcase_add_test(tests, settings_must_fit_the_role);
}
