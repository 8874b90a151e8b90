/* traits.c - toolsets that span files, strict toolsets, and texts for which a blank is no value. */
#include "extern_tools.h"
#include "unit.h"

static void assert_call(tenon_toolset toolset, const char *name, const char *arguments,
                        const char *expected) {
    tenon_registry *registry = tenon_registry_create((tenon_toolsets){&toolset, 1}, NULL);
    tenon_answer *answer = tenon_invoke(registry, name, arguments);
    ck_assert_str_eq(answer->text, expected);
    tenon_answer_free(answer);
    tenon_registry_free(registry);
}

static tenon_result tally_show(tenon_call *call, const struct tally *tally) {
    return tenon_text(call, "at %d", tally->count);
}
TENON_TOOL(tally_show, (reads, uses(tally)), "Shows the count.");
TENON_TOOLSET(tallies, (uses(tally)), "Counts",
    extern_tool(tally_up), tool(tally_show), extern_command(tally_reset));

START_TEST(tools_from_another_file_share_the_state) {
    struct tally tally = {6};
    tenon_toolset toolset = tallies_toolset(&tally);
    assert_call(toolset, "up", NULL, "7");
    assert_call(toolset, "tally_show", NULL, "at 7");

    ck_assert_uint_eq(toolset.tool_count, 2);
    ck_assert_uint_eq(toolset.command_count, 1);
    tenon_answer_free(tenon_invoke_tool(toolset.commands[0], &tally, NULL));
    ck_assert_int_eq(tally.count, 0);
}
END_TEST

struct ledger {
    double sum;
};

/* The compiler cannot see these mistakes, as it never sees both files. */
TENON_TOOLSET(ledgers, (uses(ledger)), "Has another state", extern_tool(tally_peek));
TENON_TOOLSET(forgetful, (stateless), "Has no state", extern_command(tally_print));

START_TEST(a_tool_from_another_file_must_use_its_toolsets_state) {
    struct ledger ledger = {0};
    tenon_error error;
    ck_assert_ptr_null(tenon_registry_create(TENON_TOOLSETS(ledgers_toolset(&ledger)), &error));
    ck_assert_str_eq(error.message,
                     "tally_peek: the tool uses struct tally, but its toolset has ledger");
    ck_assert_ptr_null(tenon_registry_create(TENON_TOOLSETS(forgetful_toolset()), &error));
    ck_assert_str_eq(error.message, "tally_print: the tool uses a state, and was given none");
}
END_TEST

TENON_STRUCT(range,
    optional(from, integer, "The least"));
TENON_STRUCT(look_args,
    optional(zone, cstring, "A zone", .blank_is_absent = true),
    defaulted(glob, string, "*", "A glob", .blank_is_absent = true),
    optional(note, cstring, "Any text"),
    optional(range, struct(range), "Which sizes"));

static tenon_result look(tenon_call *call, const struct look_args *args) {
    return tenon_text(call, "%s|%s|%s", args->has_zone ? args->zone : "-", args->glob.data,
                      args->has_note ? args->note : "-");
}
TENON_TOOL(look, (reads, takes(look_args)), "Shows its arguments.");

static tenon_result greet(tenon_call *call) {
    return tenon_text(call, "hello");
}
TENON_TOOL(greet, (reads), "Greets.");

TENON_TOOLSET(lenient, (stateless), "Looks", tool(look));
TENON_TOOLSET(exacting, (stateless, strict), "Looks", tool(look), tool(greet));

START_TEST(only_a_strict_toolsets_reader_refuses_an_unknown_parameter) {
    assert_call(lenient_toolset(), "look", "{\"owner\":1,\"range\":{\"to\":2}}", "-|*|-");
    assert_call(exacting_toolset(), "look", "{\"owner\":1}",
                "unknown parameter 'owner' - the parameters here are zone, glob, note, range");
    assert_call(exacting_toolset(), "look", "{\"range\":{\"to\":2}}",
                "unknown parameter 'range.to' - the parameters here are from");
}
END_TEST

START_TEST(a_strict_toolset_passes_what_clients_add) {
    assert_call(exacting_toolset(), "greet", "{\"random_string\":\"x\"}", "hello");
    assert_call(exacting_toolset(), "look",
                "{\"_meta\":{},\"toolCallId\":\"1\",\"wait_for_previous\":true,\"note\":\"n\"}",
                "-|*|n");
}
END_TEST

START_TEST(a_blank_text_is_absent_only_where_it_is_declared_so) {
    tenon_toolset toolset = lenient_toolset();
    assert_call(toolset, "look", "{\"zone\":\"\",\"glob\":\"\",\"note\":\"\"}", "-|*|");
    assert_call(toolset, "look", "{\"zone\":\"null\",\"glob\":\"null\",\"note\":\"null\"}",
                "-|*|null");
    assert_call(toolset, "look", "{\"zone\":\"Null\",\"glob\":\" \"}", "Null| |-");
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, tools_from_another_file_share_the_state);
    tcase_add_test(tests, a_tool_from_another_file_must_use_its_toolsets_state);
    tcase_add_test(tests, only_a_strict_toolsets_reader_refuses_an_unknown_parameter);
    tcase_add_test(tests, a_strict_toolset_passes_what_clients_add);
    tcase_add_test(tests, a_blank_text_is_absent_only_where_it_is_declared_so);
}
