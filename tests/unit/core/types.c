/* types.c - recursive types, strings with a range or a format, bound enums, and base64. */
#include <stdio.h>

#include "unit.h"

static void expect(const tenon_tool *tool, const char *arguments, tenon_outcome outcome,
                   const char *part) {
    tenon_answer *answer = tenon_invoke_tool(tool, NULL, arguments);
    ck_assert_msg(answer->result.outcome == outcome && strstr(answer->text, part),
                  "%.300s gave %.600s", arguments ? arguments : "nothing", answer->text);
    tenon_answer_free(answer);
}

static void expect_export(const tenon_tool *tool, tenon_export_format format, const char *part) {
    const tenon_toolset toolset = {.name = "one", .tools = &tool, .tool_count = 1};
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(toolset), NULL);
    tenon_buffer out = {0};
    ck_assert(registry && tenon_export(&out, registry, format, 0, NULL));
    ck_assert_msg(strstr(tenon_buffer_string(&out).data, part), "%s", out.data);
    tenon_buffer_free(&out);
    tenon_registry_free(registry);
}

static const char *nest(tenon_buffer *text, const char *open, size_t times, const char *leaf,
                        const char *close) {
    for (size_t i = 0; i < times; i++)
        tenon_buffer_puts(text, open);
    tenon_buffer_puts(text, leaf);
    for (size_t i = 0; i < times; i++)
        tenon_buffer_puts(text, close);
    return tenon_buffer_string(text).data;
}

/* Recursive types */

TENON_STRUCT(node,
    required(id, integer, "Its number"),
    optional(under, array(struct(node)), "Its children"));

static tenon_result copy_tree(tenon_call *call, const struct node *in, struct node *out) {
    (void)call;
    *out = *in;
    if (in->id < 0)
        *out = (struct node){.has_under = true, .under = {out, 1}};
    return tenon_done();
}
TENON_TOOL(copy_tree, (reads, takes(node), gives(node)), "Copies a tree.");

START_TEST(a_recursive_struct_goes_in_and_out_at_the_depth_limit) {
    tenon_buffer text = {0};
    const char *tree = nest(&text, "{\"id\":1,\"under\":[", TENON_JSON_MAX_DEPTH / 2, "", "]}");
    expect(TENON_TOOL_OF(copy_tree), tree, TENON_OK, tree);
    tenon_buffer_free(&text);
}
END_TEST

START_TEST(a_problem_deep_in_a_tree_has_its_path) {
    expect(TENON_TOOL_OF(copy_tree), "{\"id\":1,\"under\":[{\"id\":2,\"under\":[{\"id\":3},{}]}]}",
           TENON_INVALID_ARGUMENTS, "'under[0].under[1].id' (type: integer) is missing");
}
END_TEST

START_TEST(json_in_a_string_does_not_pass_the_depth_limit) {
    tenon_buffer inner = {0}, quoted = {0}, text = {0};
    nest(&inner, "{\"id\":1,\"under\":[", 100, "", "]}");
    tenon_json_write_string(&quoted, tenon_buffer_string(&inner));
    expect(TENON_TOOL_OF(copy_tree),
           nest(&text, "{\"id\":1,\"under\":[", 100, tenon_buffer_string(&quoted).data, "]}"),
           TENON_INVALID_ARGUMENTS, "nested too deeply");
    tenon_buffer_free(&inner);
    tenon_buffer_free(&quoted);
    tenon_buffer_free(&text);
}
END_TEST

START_TEST(a_result_with_a_cycle_fails_the_call) {
    expect(TENON_TOOL_OF(copy_tree), "{\"id\":-1}", TENON_FAILED, "a value in 'under'");
}
END_TEST

START_TEST(each_format_refers_to_a_recursive_struct) {
    const tenon_tool *tool = TENON_TOOL_OF(copy_tree);
    for (tenon_export_format format = 0; format <= TENON_EXPORT_MCP; format++) {
        expect_export(tool, format, "\"items\":{\"$ref\":\"#/$defs/node\"}");
        expect_export(tool, format, ",\"$defs\":{\"node\":{\"type\":\"object\",\"properties\":{");
    }
    expect_export(tool, TENON_EXPORT_MARKDOWN, "array of object (node, which is recursive)");
}
END_TEST

/* Both variants read `of` before they can tell which they are. */
TENON_FORWARD(union(term));
TENON_STRUCT(sum,
    required(of, array(union(term)), "The terms"),
    required(plus, boolean, "Marks a sum"));
TENON_STRUCT(product,
    required(of, array(union(term)), "The factors"),
    required(times, boolean, "Marks a product"));
TENON_UNION(term,
    variant(TERM_SUM, sum, struct(sum), "A sum"),
    variant(TERM_PRODUCT, product, struct(product), "A product"),
    variant(TERM_NUMBER, number, number, "A number"));

static double value_of(const struct term *term) {
    if (term->tag == TERM_NUMBER)
        return term->number;
    double total = term->tag == TERM_PRODUCT;
    for (size_t i = 0; term->tag == TERM_SUM && i < term->sum.of.count; i++)
        total += value_of(&term->sum.of.items[i]);
    for (size_t i = 0; term->tag == TERM_PRODUCT && i < term->product.of.count; i++)
        total *= value_of(&term->product.of.items[i]);
    return total;
}

static tenon_result evaluate(tenon_call *call, const struct sum *sum) {
    return tenon_text(call, "= %g", value_of(&(struct term){TERM_SUM, .sum = *sum}));
}
TENON_TOOL(evaluate, (reads, takes(sum)), "Works a sum out.");

START_TEST(a_deep_union_is_not_read_twice_at_each_level) {
    const char *leaves[] = {"3", "null"}, *answers[] = {"= 3.80295e+30", "of[1]' (type: object or"};
    tenon_buffer product = {0}, text = {0};
    nest(&product, "{\"times\":true,\"of\":[2,", 100, leaves[_i], "]}");
    expect(TENON_TOOL_OF(evaluate),
           nest(&text, "{\"plus\":true,\"of\":[", 1, tenon_buffer_string(&product).data, "]}"),
           _i ? TENON_INVALID_ARGUMENTS : TENON_OK, answers[_i]);
    tenon_buffer_free(&product);
    tenon_buffer_free(&text);
}
END_TEST

START_TEST(types_that_hold_each_other_have_one_definition) {
    expect_export(TENON_TOOL_OF(evaluate), TENON_EXPORT_OPENAI, "\"$defs\":{\"term\":{\"anyOf\":[");
}
END_TEST

TENON_FORWARD(struct(ghost));
TENON_STRUCT(haunted, required(ghosts, array(struct(ghost)), "Never defined"));
TENON_STRUCT(dated_number, required(day, formatted(integer, "date"), "No string"));

static tenon_result haunt(tenon_call *call, const struct haunted *args) {
    return tenon_text(call, "%zu", args->ghosts.count);
}
TENON_TOOL(haunt, (reads, takes(haunted)), "Counts ghosts.");

static tenon_result misdate(tenon_call *call, const struct dated_number *args) {
    return tenon_text(call, "%d", (int)args->day);
}
TENON_TOOL(misdate, (reads, takes(dated_number)), "Shows a day.");

START_TEST(registration_finds_what_the_compiler_cannot) {
    expect(TENON_TOOL_OF(haunt), NULL, TENON_FAILED, "'ghosts' has a type that TENON_FORWARD");
    expect(TENON_TOOL_OF(misdate), NULL, TENON_FAILED, "'day' has a format, which only a string");
}
END_TEST

/* Strings and enums */

typedef enum { QUIET = -1, NORMAL = 7, UNLISTED, LOUD = 1 << 30 } volume;
TENON_ENUM_OF(volume, volume, value(QUIET, "quiet"), value(NORMAL, "normal"), value(LOUD, "loud"));

TENON_STRUCT(card,
    optional(code, string_in(2, 3), "A code"),
    optional(initial, cstring_in(0, 1), "One letter"),
    optional(home, formatted(string_in(0, 20), "uri"), "A page"),
    optional(days, array(formatted(cstring, "date")), "Days"),
    optional(at, formatted(string, "date-time"), "An instant"),
    optional(hour, formatted(string, "time"), "A time of day"),
    optional(id, formatted(string, "uuid"), "A key"),
    optional(mail, formatted(string, "email"), "An address"),
    optional(four, formatted(string, "ipv4"), "An old address"),
    optional(six, formatted(string, "ipv6"), "A new address"),
    optional(shade, formatted(string, "color"), "A color"),
    defaulted(volume, enum(volume), NORMAL, "How loud"),
    optional(raw, integer, "The volume to give back"));

static tenon_result copy_card(tenon_call *call, const struct card *in, struct card *out) {
    *out = *in;
    if (in->has_raw)
        out->volume = (volume)in->raw;
    return tenon_text(call, "volume %d", (int)in->volume);
}
TENON_TOOL(copy_card, (reads, takes(card), gives(card)), "Copies a card.");

static const struct {
    const char *key, *good[4], *bad[6];
} texts[] = {
    {"code", {"ab", "åäö", "😀😀"}, {"a", "abcd", "😀"}},
    {"initial", {"é"}, {"ab"}},
    {"home",
     {"https://a.b/%20?x#y", "urn:isbn:1", "a:"},
     {"/path", "1a:b", "http://a b", "http://%2", "http://é", "https://example.com/long"}},
    {"at",
     {"2024-02-29T23:59:60Z", "2000-02-29t00:00:00.125+05:30"},
     {"1900-02-29T00:00:00Z", "2026-13-01T00:00:00Z", "2026-04-31T00:00:00Z", "2026-01-01T00:00:00",
      "2026-01-01 00:00:00Z", "2026-01-00T00:00:00Z"}},
    {"hour",
     {"09:30:00-08:00"},
     {"24:00:00Z", "09:60:00Z", "09:30:61Z", "09:30:00.Z", "09:30:00+24:00", "09:30:00Zx"}},
    {"id",
     {"123E4567-e89b-12d3-a456-426614174000"},
     {"123e4567-e89b-12d3-a456-42661417400g", "123e4567-e89b-12d3-a456-4266141740000"}},
    {"mail", {"a.b+c@d-e.org"}, {"a", "@b", "a@", "a..b@c", "a b@c", "a@b@c"}},
    {"four", {"192.0.2.1"}, {"192.0.2", "256.0.2.1", "192.0.2.1\\u0000", "::1"}},
    {"six", {"::1", "2001:db8::192.0.2.1"}, {"1::2::3", "fe80::1%eth0", "192.0.2.1"}},
    {"shade", {"anything"}, {0}},
};

START_TEST(a_string_keeps_to_its_length_and_format) {
    char arguments[200];
    for (const char *const *text = texts[_i].good; *text; text++) {
        snprintf(arguments, sizeof arguments, "{\"%s\":\"%s\"}", texts[_i].key, *text);
        expect(TENON_TOOL_OF(copy_card), arguments, TENON_OK, *text);
    }
    for (size_t i = 0; i < TENON_COUNT(texts[_i].bad) && texts[_i].bad[i]; i++) {
        snprintf(arguments, sizeof arguments, "{\"%s\":\"%s\"}", texts[_i].key, texts[_i].bad[i]);
        expect(TENON_TOOL_OF(copy_card), arguments, TENON_INVALID_ARGUMENTS, texts[_i].key);
    }
}
END_TEST

START_TEST(a_refused_string_is_told_what_would_do) {
    const tenon_tool *tool = TENON_TOOL_OF(copy_card);
    expect(tool, "{\"code\":\"a\"}", TENON_INVALID_ARGUMENTS,
           "parameter 'code' must have between 2 and 3 characters, not 'a'");
    expect(tool, "{\"initial\":\"ab\"}", TENON_INVALID_ARGUMENTS, "have at most 1 character, not");
    expect(tool, "{\"days\":[\"today\"]}", TENON_INVALID_ARGUMENTS,
           "parameter 'days[0]' must be a date such as 2026-01-31, not 'today'");
    expect(tool, "{\"code\":\"\",\"at\":\"null\"}", TENON_OK, "{\"volume\":\"normal\"}");
}
END_TEST

START_TEST(a_schema_has_lengths_and_formats) {
    const tenon_tool *tool = TENON_TOOL_OF(copy_card);
    expect_export(tool, TENON_EXPORT_MCP, "\"type\":\"string\",\"minLength\":2,\"maxLength\":3");
    expect_export(tool, TENON_EXPORT_MCP, "\"format\":\"uri\",\"maxLength\":20");
    expect_export(tool, TENON_EXPORT_MCP, "\"format\":\"color\"");
    expect_export(tool, TENON_EXPORT_OPENAI, "{\"type\":\"string\",\"format\":\"date\"}");
    expect_export(tool, TENON_EXPORT_OPENAI,
                  "\"null\"],\"description\":\"A color (it must be in the format color)\"");
    expect_export(tool, TENON_EXPORT_MARKDOWN, "string (between 2 and 3 characters)");
}
END_TEST

START_TEST(a_bound_enum_has_the_authors_constants) {
    const tenon_tool *tool = TENON_TOOL_OF(copy_card);
    expect(tool, "{}", TENON_OK, "{\"volume\":\"normal\"}\nvolume 7");
    expect(tool, "{\"volume\":\"quiet\"}", TENON_OK, "{\"volume\":\"quiet\"}\nvolume -1");
    expect(tool, "{\"volume\":\"loud\"}", TENON_OK, "volume 1073741824");
    expect(tool, "{\"volume\":\"7\"}", TENON_INVALID_ARGUMENTS, "'quiet', 'normal' or 'loud'");
    expect(tool, "{\"raw\":8}", TENON_FAILED, "a value in 'volume'");
    expect(tool, "{\"raw\":1}", TENON_FAILED, "a value in 'volume'");
    expect_export(tool, TENON_EXPORT_MCP, "\"default\":\"normal\"");
}
END_TEST

#define TEN(t)                                                                                     \
    value(R##t##0, #t "0"), value(R##t##1, #t "1"), value(R##t##2, #t "2"),                        \
        value(R##t##3, #t "3"), value(R##t##4, #t "4"), value(R##t##5, #t "5"),                    \
        value(R##t##6, #t "6"), value(R##t##7, #t "7"), value(R##t##8, #t "8"),                    \
        value(R##t##9, #t "9")
TENON_ENUM(room, TEN(0), TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6));
TENON_STRUCT(visit_args, required(room, enum(room), "Where"));

static tenon_result visit(tenon_call *call, const struct visit_args *args) {
    return tenon_text(call, "room %d", (int)args->room);
}
TENON_TOOL(visit, (reads, takes(visit_args)), "Visits a room.");

START_TEST(an_enum_can_have_many_values) {
    expect(TENON_TOOL_OF(visit), "{\"room\":\"32\"}", TENON_OK, "room 32");
    expect(TENON_TOOL_OF(visit), "{\"room\":\"69\"}", TENON_OK, "room 69");
    expect(TENON_TOOL_OF(visit), "{\"room\":\"70\"}", TENON_INVALID_ARGUMENTS, "'68' or '69', not");
}
END_TEST

/* Base64 */

TENON_STRUCT(show_args,
    required(data, string, "The content"),
    defaulted(encode, boolean, false, "Whether it is bytes"),
    defaulted(kind, integer, 0, "An image, audio or a blob"));

static tenon_result show(tenon_call *call, const struct show_args *args) {
    tenon_string data = args->encode ? tenon_base64(call, args->data) : args->data;
    return TENON_JOIN(call, tenon_text(call, "<%s>", data.data),
                      args->kind == 0   ? tenon_image(call, "image/png", data)
                      : args->kind == 1 ? tenon_audio(call, "audio/wav", data)
                                        : tenon_blob_resource(call, "test://blob", NULL, data));
}
TENON_TOOL(show, (reads, takes(show_args)), "Shows some content.");

START_TEST(bytes_pass_as_base64_and_only_so) {
    const tenon_tool *tool = TENON_TOOL_OF(show);
    expect(tool, "{\"data\":\"\\u0000PNG\",\"encode\":true}", TENON_OK, "<AFBORw==>");
    expect(tool, "{\"data\":\"\"}", TENON_OK, "<>");
    expect(tool, "{\"data\":\"\\u0000PNG\"}", TENON_FAILED, "its image is not base64");
    expect(tool, "{\"data\":\"AFBORw\",\"kind\":1}", TENON_FAILED, "its audio is not base64");
    expect(tool, "{\"data\":\"AA==AAAA\",\"kind\":2}", TENON_FAILED, "its blob is not base64");
}
END_TEST

START_TEST(base64_is_that_of_rfc_4648) {
    const char *spelt[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    tenon_buffer out = {0};
    for (size_t size = 0; size < TENON_COUNT(spelt); size++, out.size = 0) {
        tenon_base64_encode(&out, (tenon_string){"foobar", size});
        ck_assert_str_eq(tenon_buffer_string(&out).data, spelt[size]);
    }
    const char *wrong[] = {"Zh==", "Zm9=", "Z===", "====", "Zg=", "Zg", "Zg=a", "Zm9v\n", "Z-_v"};
    for (size_t i = 0; i < TENON_COUNT(wrong); i++)
        ck_assert_msg(!tenon_base64_decode(&out, tenon_string_of(wrong[i])) && !out.size, "%zu", i);
    tenon_buffer_free(&out);
}
END_TEST

/* A text with one byte changed either is refused, or is the one spelling of other bytes. */
START_TEST(base64_has_one_spelling_for_any_bytes) {
    uint64_t seed = 64;
    for (int round = 0; round < 5000; round++) {
        char bytes[70];
        tenon_string given = {bytes, 1 + unit_below(&seed, sizeof bytes)};
        for (size_t i = 0; i < given.size; i++)
            bytes[i] = (char)unit_random(&seed);
        tenon_buffer text = {0}, back = {0}, again = {0};
        tenon_base64_encode(&text, given);
        bool holds = tenon_base64_decode(&back, tenon_buffer_string(&text)) &&
                     tenon_string_equal(tenon_buffer_string(&back), given);

        text.data[unit_below(&seed, text.size)] = (char)unit_random(&seed);
        back.size = 0;
        if (tenon_base64_decode(&back, tenon_buffer_string(&text))) {
            tenon_base64_encode(&again, tenon_buffer_string(&back));
            holds &= tenon_string_equal(tenon_buffer_string(&again), tenon_buffer_string(&text));
        }
        ck_assert_msg(holds, "round %d", round);
        tenon_buffer_free(&text);
        tenon_buffer_free(&back);
        tenon_buffer_free(&again);
    }
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, a_recursive_struct_goes_in_and_out_at_the_depth_limit);
    tcase_add_test(tests, a_problem_deep_in_a_tree_has_its_path);
    tcase_add_test(tests, json_in_a_string_does_not_pass_the_depth_limit);
    tcase_add_test(tests, a_result_with_a_cycle_fails_the_call);
    tcase_add_test(tests, each_format_refers_to_a_recursive_struct);
    tcase_add_loop_test(tests, a_deep_union_is_not_read_twice_at_each_level, 0, 2);
    tcase_add_test(tests, types_that_hold_each_other_have_one_definition);
    tcase_add_test(tests, registration_finds_what_the_compiler_cannot);
    tcase_add_loop_test(tests, a_string_keeps_to_its_length_and_format, 0, TENON_COUNT(texts));
    tcase_add_test(tests, a_refused_string_is_told_what_would_do);
    tcase_add_test(tests, a_schema_has_lengths_and_formats);
    tcase_add_test(tests, a_bound_enum_has_the_authors_constants);
    tcase_add_test(tests, an_enum_can_have_many_values);
    tcase_add_test(tests, bytes_pass_as_base64_and_only_so);
    tcase_add_test(tests, base64_is_that_of_rfc_4648);
    tcase_add_test(tests, base64_has_one_spelling_for_any_bytes);
}
