/* registry.c - composing toolsets, and the mistakes that only registration can find. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "unit.h"

static void assert_text(tenon_registry *registry, const char *name, const char *expected) {
    tenon_answer *answer = tenon_invoke(registry, name, NULL);
    ck_assert_str_eq(answer->text, expected);
    tenon_answer_free(answer);
}

struct counter {
    int count;
};

static tenon_result count_up(tenon_call *call, struct counter *counter) {
    return tenon_text(call, "%d", ++counter->count);
}
TENON_TOOL(count_up, (writes, uses(counter)), "Counts.");
TENON_TOOLSET(counting, (uses(counter)), "Counts", tool(count_up));

TENON_STRUCT(sign_options,
    defaulted(word, cstring, "open", "What the sign says"));

struct sign {
    const char *word;
};
static int signs_open;

static bool open_sign(tenon_setup *setup, struct sign *sign, const struct sign_options *options) {
    if (!*options->word)
        return tenon_setup_fail(setup, "a sign needs a word");
    if (strcmp(options->word, "silence") == 0)
        return false;
    if (strcmp(options->word, "describe") == 0)
        tenon_setup_describe(setup, "read_sing", "It is misspelt.");
    if (strcmp(options->word, "hide") == 0)
        tenon_setup_hide(setup, "");
    sign->word = options->word;
    signs_open++;
    return true;
}

static void close_sign(struct sign *sign) {
    (void)sign;
    signs_open--;
}

static tenon_result read_sign(tenon_call *call, const struct sign *sign) {
    return tenon_text(call, "%s", sign->word);
}
TENON_TOOL(read_sign, (reads, uses(sign)), "Reads the sign.");
TENON_TOOLSET(signs, (opens(sign, sign_options, open_sign, close_sign)), "Signs", tool(read_sign));

START_TEST(merged_registries_share_state_and_close_it_once) {
    struct counter counter = {0};
    tenon_registry *parts[] = {
        tenon_registry_create(TENON_TOOLSETS(counting_toolset(&counter)), NULL),
        tenon_registry_open(TENON_TOOLSETS(signs_toolset()),
                            (const char *const[]){"--word", "shut", NULL}, NULL)};
    tenon_registry *both = tenon_registry_merge(parts, 2, NULL);
    assert_text(parts[0], "count_up", "1");
    tenon_registry_free(parts[0]);
    tenon_registry_free(parts[1]);

    assert_text(both, "count_up", "2");
    assert_text(both, "read_sign", "shut");
    ck_assert_ptr_eq(tenon_registry_tool(both, 1), TENON_TOOL_OF(read_sign));
    ck_assert_ptr_null(tenon_registry_tool(both, 2));
    ck_assert_int_eq(signs_open, 1);
    tenon_registry_free(both);
    ck_assert_int_eq(signs_open, 0);
}
END_TEST

START_TEST(an_unknown_name_lists_the_tools_that_the_options_left) {
    struct counter counter = {0};
    tenon_registry *registry =
        tenon_registry_open(TENON_TOOLSETS(counting_toolset(&counter), signs_toolset()),
                            (const char *const[]){"--read-only", NULL}, NULL);
    tenon_answer *answer = tenon_invoke(registry, "count_up", "{}");
    ck_assert_int_eq(answer->result.outcome, TENON_UNKNOWN_TOOL);
    ck_assert_ptr_nonnull(
        strstr(answer->text, "Unknown tool 'count_up'. The tools are: read_sign"));
    tenon_answer_free(answer);
    tenon_registry_free(registry);
}
END_TEST

static void assert_refused(const tenon_registry *registry, const tenon_error *error,
                           const char *part) {
    ck_assert_ptr_null(registry);
    ck_assert_msg(strstr(error->message, part), "%s", error->message);
}

START_TEST(a_toolset_can_refuse_its_options) {
    tenon_error error;
    assert_refused(tenon_registry_open(TENON_TOOLSETS(signs_toolset()),
                                       (const char *const[]){"--word=", NULL}, &error),
                   &error, "a sign needs a word");
    ck_assert_int_eq(signs_open, 0);
}
END_TEST

TENON_STRUCT(demanding_options,
    required(word, cstring, "What the sign says"));

START_TEST(a_toolset_is_created_with_its_defaults_unless_it_requires_an_option) {
    tenon_error error;
    tenon_toolset signs = signs_toolset();
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(signs), &error);
    tenon_answer *answer = tenon_invoke(registry, "read_sign", NULL);
    ck_assert_str_eq(answer->text, "open");
    tenon_answer_free(answer);
    tenon_registry_free(registry);

    signs.options = &tenon__struct_demanding_options;
    assert_refused(tenon_registry_create(TENON_TOOLSETS(signs), &error), &error,
                   "requires an option: use tenon_registry_open");
    ck_assert_int_eq(signs_open, 0);
}
END_TEST

static const struct {
    const char *option, *message;
} bad_openings[] = {
    {"--word=silence", "the signs toolset could not be opened"},
    {"--word=describe", "has no tool 'read_sing' to describe"},
    {"--word=hide", "cannot hide ''"},
    {"--deny=nothing", "matches no tool"},
    {"--nonsense", "--nonsense"},
};

START_TEST(a_bad_opening_is_named_and_undone) {
    tenon_error error;
    const char *const options[] = {bad_openings[_i].option, NULL};
    assert_refused(tenon_registry_open(TENON_TOOLSETS(signs_toolset()), options, &error), &error,
                   bad_openings[_i].message);
    ck_assert_int_eq(signs_open, 0);
}
END_TEST

START_TEST(two_toolsets_cannot_declare_one_option) {
    tenon_error error;
    tenon_toolset twin = signs_toolset();
    twin.name = "twin";
    assert_refused(tenon_registry_open(TENON_TOOLSETS(signs_toolset(), twin), NULL, &error), &error,
                   "--word is declared twice");
}
END_TEST

static tenon_result wait_on_many(tenon_call *call) {
#ifdef _WIN32
    return tenon_refuse(call, "there is no tenon_wait.");
#else
    struct pollfd many[16] = {0};
    ck_assert(tenon_wait(call, many, TENON_COUNT(many) - 1, 0) != TENON_WAKE_FAILED);
    bool refused = tenon_wait(call, many, TENON_COUNT(many), 0) == TENON_WAKE_FAILED;
    return tenon_text(call, "%s", refused && errno == EINVAL ? "refused" : "taken");
#endif
}
TENON_TOOL(wait_on_many, (reads), "Waits on more descriptors than it may.");

static tenon_result join_a_refusal(tenon_call *call) {
    return TENON_JOIN(call, tenon_text(call, "fine"), tenon_refuse(call, "the first."),
                      tenon_refuse(call, "the second."));
}
TENON_TOOL(join_a_refusal, (reads), "Joins a text and two refusals.");

TENON_STRUCT(bag, required(count, integer_in(0, 1), "At most 1"), required(rest, object, "Any"));
TENON_STRUCT(bags, required(all, array(struct(bag)), "Some bags"));

static tenon_result forget_an_object(tenon_call *call, struct bags *out) {
    (void)call;
    static struct bag two[2];
    out->all.items = two;
    out->all.count = TENON_COUNT(two);
    return tenon_done();
}
TENON_TOOL(forget_an_object, (reads, gives(bags)), "Leaves an object unset.");

TENON_TOOLSET(slips, (stateless), "An author's slips", tool(wait_on_many), tool(join_a_refusal),
    tool(forget_an_object));

START_TEST(a_handlers_slip_is_an_error_and_no_crash) {
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(slips_toolset()), NULL);
#ifndef _WIN32
    assert_text(registry, "wait_on_many", "refused");
#endif
    assert_text(registry, "join_a_refusal",
                "Tool call 'join_a_refusal' failed with error: the first.");
    tenon_answer *answer = tenon_invoke(registry, "forget_an_object", "null");
    ck_assert_int_ne(answer->result.outcome, TENON_OK);
    ck_assert_msg(strstr(answer->text, "'rest'"), "%s", answer->text);
    tenon_answer_free(answer);
    tenon_registry_free(registry);
}
END_TEST

START_TEST(a_repeated_name_is_an_error) {
    tenon_error error;
    struct counter one, other;
    assert_refused(tenon_registry_create(
                       TENON_TOOLSETS(counting_toolset(&one), counting_toolset(&other)), &error),
                   &error, "two tools are named 'count_up'");
}
END_TEST

TENON_ENUM(echoing, value(ONCE, "same"), value(TWICE, "same"));
TENON_ENUM(side, value(LEFT, "left"), value(RIGHT, "right"));
TENON_STRUCT(high, defaulted(depth, integer_in(0, 4), 5, "Too high"));
TENON_STRUCT(nested, required(inner, array(struct(high)), "Holds a fault"));
TENON_STRUCT(few, defaulted(items, array_in(string, 1, 3), empty, "Too few"));
TENON_STRUCT(no_side, defaulted(side, enum(side), 2, "Neither"));
TENON_STRUCT(backwards, required(ratio, number_in(1, 0), "Nothing fits"));
TENON_STRUCT(twins, required(a, string, "One"), required(b, string, "Other", .key = "a"));
TENON_STRUCT(echoes, required(which, enum(echoing), "Either"));

#define LETTERS_32 "abcdefghijklmnopqrstuvwxyzabcdef"

static const struct {
    tenon_tool tool;
    const char *message;
} mistakes[] = {
    {{.name = "two words"}, "'two words' is not a legal name"},
    {{.name = "fine", .key = ""}, "'' is not a legal name"},
    {{.name = "t", .input = &tenon__struct_high}, "default of 'depth' is outside its range"},
    {{.name = "t", .output = &tenon__struct_nested}, "must be between 0 and 4"},
    {{.name = "t", .input = &tenon__struct_few}, "must have between 1 and 3 items"},
    {{.name = "t", .input = &tenon__struct_no_side}, "must be 'left' or 'right'"},
    {{.name = "t", .input = &tenon__struct_backwards}, "the range of 'ratio' is empty"},
    {{.name = "t", .input = &tenon__struct_twins}, "the key 'a' is declared twice"},
    {{.name = "t", .input = &tenon__struct_echoes}, "has the value 'same' twice"},
    {{.name = LETTERS_32 LETTERS_32 LETTERS_32 LETTERS_32 "a"}, "is not a legal name"},
    {{.name = "t", .open_world = true, .pure = true}, "is not pure"},
    {{.name = "t", .effect = TENON_WRITES, .pure = true}, "is not pure"},
};

START_TEST(a_faulty_declaration_is_an_error) {
    tenon_error error;
    const tenon_tool *tool = &mistakes[_i].tool;
    const tenon_toolset toolset = {.name = "faulty", .tools = &tool, .tool_count = 1};
    assert_refused(tenon_registry_create(TENON_TOOLSETS(toolset), &error), &error,
                   mistakes[_i].message);
}
END_TEST

START_TEST(finds_each_of_ten_thousand_tools) {
    enum { COUNT = 10000 };
    static tenon_tool tools[COUNT];
    static const tenon_tool *pointers[COUNT];
    static char names[COUNT][16];
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof names[i], "%d", i + 1);
        tools[i] = *TENON_TOOL_OF(count_up);
        tools[i].key = names[i];
        pointers[i] = &tools[i];
    }
    struct counter counter = {0};
    const tenon_toolset many = {
        .name = "many", .tools = pointers, .tool_count = COUNT, .state = &counter};
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(many), NULL);
    for (int i = 0; i < COUNT; i++)
        assert_text(registry, names[i], names[i]);
    tenon_registry_free(registry);
}
END_TEST

TENON_TOOLSET(filing, (uses(counter), needs_folders), "Uses folders", tool(count_up));

START_TEST(a_swap_refuses_folders_that_the_server_would_ignore) {
    tenon_error error;
    struct counter counter = {0};
    tenon_live *live = tenon_live_create();
    const char *const *options[] = {NULL, (const char *const[]){"--root", ".", NULL}};
    for (size_t i = 0; i < TENON_COUNT(options); i++) {
        tenon_registry *registry =
            tenon_registry_open(TENON_TOOLSETS(filing_toolset(&counter)), options[i], NULL);
        ck_assert_int_eq(tenon_live_swap(live, &registry, 1, &error), options[i] == NULL);
        tenon_registry_free(registry);
    }
    ck_assert_ptr_nonnull(strstr(error.message, "filing was opened with folders of its own"));
    tenon_live_free(live);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, merged_registries_share_state_and_close_it_once);
    tcase_add_test(tests, an_unknown_name_lists_the_tools_that_the_options_left);
    tcase_add_test(tests, a_toolset_can_refuse_its_options);
    tcase_add_test(tests, a_toolset_is_created_with_its_defaults_unless_it_requires_an_option);
    tcase_add_loop_test(tests, a_bad_opening_is_named_and_undone, 0, TENON_COUNT(bad_openings));
    tcase_add_test(tests, two_toolsets_cannot_declare_one_option);
    tcase_add_test(tests, a_handlers_slip_is_an_error_and_no_crash);
    tcase_add_test(tests, a_repeated_name_is_an_error);
    tcase_add_loop_test(tests, a_faulty_declaration_is_an_error, 0, TENON_COUNT(mistakes));
    tcase_add_test(tests, finds_each_of_ten_thousand_tools);
    tcase_add_test(tests, a_swap_refuses_folders_that_the_server_would_ignore);
}
