/* export.c - what an agent calls, with memory and without. */
#include <stdio.h>
#include <stdlib.h>

#include "examples.h"
#include "unit.h"

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

/* The allocation that brings this to 0 fails. */
static long countdown;

void *__wrap_malloc(size_t size) {
    return --countdown ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return --countdown ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return --countdown ? __real_realloc(old, size) : NULL;
}

TENON_STRUCT(report, required(code, integer, "How it ended"));

static tenon_result overrun(tenon_call *call, struct report *out) {
    (void)call;
    out->code = 9;
    return tenon_done_as(TENON_TIMED_OUT);
}
TENON_TOOL(overrun, (reads, gives(report)), "Fails with a report.");

static tenon_result garble(tenon_call *call) {
    return tenon_text_of(call, (tenon_string){"a\xff\0b", 4});
}
TENON_TOOL(garble, (reads), "Gives bytes that are no text.", .key = "garble.bytes");
TENON_TOOLSET(awkward, (stateless), "Awkward results", tool(overrun), tool(garble));

static tenon_registry *examples, *awkward;
static tenon_buffer out;

static void open_registries(void) {
    examples = tenon_registry_create(TENON_TOOLSETS(examples_toolset()), NULL);
    awkward = tenon_registry_create(TENON_TOOLSETS(awkward_toolset()), NULL);
    ck_assert(examples && awkward);
}

static void free_registries(void) {
    tenon_registry_free(examples);
    tenon_registry_free(awkward);
    tenon_buffer_free(&out);
}

START_TEST(openai_is_strict_unless_told_otherwise) {
    tenon_export_format format = _i ? TENON_EXPORT_OPENAI_RESPONSES : TENON_EXPORT_OPENAI;
    ck_assert(tenon_export(&out, examples, format, 0, NULL));
    ck_assert(strstr(tenon_buffer_string(&out).data, "\"strict\":true"));
    out.size = 0;
    ck_assert(tenon_export(&out, examples, format, TENON_EXPORT_NOT_STRICT, NULL));
    ck_assert(!strstr(tenon_buffer_string(&out).data, "\"strict\":true"));
}
END_TEST

START_TEST(a_refused_export_adds_nothing) {
    tenon_error error;
    tenon_buffer_puts(&out, "{\"tools\":");
    ck_assert(!tenon_export(&out, awkward, TENON_EXPORT_ANTHROPIC, 0, &error));
    ck_assert(strstr(error.message, "garble.bytes: "));
    ck_assert_str_eq(tenon_buffer_string(&out).data, "{\"tools\":");
}
END_TEST

static const struct {
    tenon_export_format format;
    int count;
    const char *refusal;
} counts[] = {
    {TENON_EXPORT_OPENAI, 128, NULL},
    {TENON_EXPORT_OPENAI, 129, "OpenAI refuses over 128 tools, and there are 129"},
    {TENON_EXPORT_OPENAI_RESPONSES, 128, NULL},
    {TENON_EXPORT_OPENAI_RESPONSES, 129, "OpenAI refuses over 128 tools, and there are 129"},
    {TENON_EXPORT_GEMINI, 512, NULL},
    {TENON_EXPORT_GEMINI, 513, "Gemini refuses over 512 tools, and there are 513"},
    {TENON_EXPORT_ANTHROPIC, 513, NULL},
};

START_TEST(each_provider_gets_no_more_tools_than_it_takes) {
    static tenon_tool copies[513];
    static const tenon_tool *tools[513];
    static char names[513][16];
    for (int i = 0; i < counts[_i].count; i++) {
        snprintf(names[i], sizeof *names, "t%d", i);
        copies[i] = *TENON_TOOL_OF(garble);
        copies[i].key = names[i];
        tools[i] = &copies[i];
    }
    tenon_toolset many = {.name = "many", .tools = tools, .tool_count = (size_t)counts[_i].count};
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(many), NULL);
    tenon_error error;
    bool written = tenon_export(&out, registry, counts[_i].format, 0, &error);
    ck_assert_pstr_eq(written ? NULL : error.message, counts[_i].refusal);
    tenon_registry_free(registry);
}
END_TEST

START_TEST(a_failure_that_is_a_report_says_that_it_failed) {
    ck_assert_int_eq(tenon_invoke_for_model(&out, awkward, "overrun", NULL), TENON_TIMED_OUT);
    ck_assert_str_eq(tenon_buffer_string(&out).data,
                     "Tool call 'overrun' failed with error: {\"code\":9}");
}
END_TEST

START_TEST(the_text_is_whole_and_valid) {
    ck_assert_int_eq(tenon_invoke_for_model(&out, awkward, "garble.bytes", ""), TENON_OK);
    ck_assert_uint_eq(out.size, 6);
    ck_assert_mem_eq(out.data, "a\xEF\xBF\xBD\0b", 6);

    out.size = 0;
    ck_assert_int_eq(tenon_invoke_for_model(&out, awkward, "\xff", ""), TENON_UNKNOWN_TOOL);
    ck_assert_uint_eq(tenon_utf8_prefix(tenon_buffer_string(&out)), out.size);
}
END_TEST

START_TEST(an_export_is_whole_or_fails) {
    ck_assert(tenon_export(&out, examples, _i, 0, NULL));
    const char *whole = tenon_buffer_string(&out).data;
    long step = 0;
    for (bool reached = true; reached;) {
        tenon_buffer text = {0};
        tenon_error error;
        countdown = ++step;
        bool done = tenon_export(&text, examples, _i, 0, &error);
        reached = countdown <= 0;
        countdown = 0;
        ck_assert_str_eq(done ? tenon_buffer_string(&text).data : error.message,
                         done ? whole : "out of memory");
        tenon_buffer_free(&text);
    }
    ck_assert_int_gt(step, 1);
}
END_TEST

START_TEST(an_answer_is_whole_or_fails) {
    long step = 0;
    for (bool reached = true; reached;) {
        countdown = ++step;
        tenon_outcome outcome = tenon_invoke_for_model(&out, examples, "add", "{\"a\":1}");
        reached = countdown <= 0;
        countdown = 0;
        if (!out.failed)
            ck_assert_str_eq(tenon_buffer_string(&out).data,
                             outcome == TENON_FAILED
                                 ? "Tool call 'add' failed with error: out of memory."
                                 : "Tool call 'add' failed with error: required parameter 'b' "
                                   "(type: number) is missing (available: a)");
        tenon_buffer_free(&out);
    }
    ck_assert_int_gt(step, 1);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, open_registries, free_registries);
    tcase_add_loop_test(tests, openai_is_strict_unless_told_otherwise, 0, 2);
    tcase_add_test(tests, a_refused_export_adds_nothing);
    tcase_add_loop_test(tests, each_provider_gets_no_more_tools_than_it_takes, 0,
                        TENON_COUNT(counts));
    tcase_add_test(tests, a_failure_that_is_a_report_says_that_it_failed);
    tcase_add_test(tests, the_text_is_whole_and_valid);
    tcase_add_loop_test(tests, an_export_is_whole_or_fails, 0, TENON_EXPORT_MARKDOWN + 1);
    tcase_add_test(tests, an_answer_is_whole_or_fails);
}
