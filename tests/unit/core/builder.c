/* builder.c - tools that are made at run time, beside the same tools declared. */
#include <math.h>

#include "unit.h"

#ifdef _WIN32 /* where only tenon_main can isolate a call */
#define MOST_APART TENON_WORKER
#else
#define MOST_APART TENON_ISOLATED
#endif

static void expect(const tenon_tool *tool, const char *arguments, tenon_outcome outcome,
                   const char *text) {
    tenon_answer *answer = tenon_invoke_tool(tool, NULL, arguments);
    ck_assert_msg(answer->result.outcome == outcome && strstr(answer->text, text), "%s gave %s",
                  arguments, answer->text);
    tenon_answer_free(answer);
}

TENON_ENUM(unit, value(CELSIUS, "celsius"), value(KELVIN, "kelvin"));
TENON_STRUCT(location,
    required(city, string_in(1, 20), "The city"),
    optional(height, number_in(0, INFINITY), "In metres"));
TENON_UNION(station,
    variant(BY_NUMBER, number, integer, "By number"),
    variant(BY_NAME, name, cstring, "By name"));
TENON_STRUCT(weather_args,
    required(location, struct(location), "Where"),
    defaulted(unit, enum(unit), KELVIN, "The scale"),
    defaulted(days, integer_in(1, 7), 3, "How long"),
    optional(hourly, boolean, "By the hour"),
    optional(dates, array_in(formatted(string, "date"), 0, 2), "Which days"),
    optional(station, union(station), "Which station"),
    optional(limits, map(nullable(integer)), "Alarms"),
    optional(dotted, integer, "A key with a dot", .key = "location.id"),
    optional(extra, object, "The rest"));

static tenon_result weather(tenon_call *call, const struct weather_args *args) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, "%s %g %s/%d %d %d %d", args->location.city.data,
                        args->location.has_height ? args->location.height : -1,
                        args->unit == KELVIN ? "kelvin" : "celsius", (int)args->unit,
                        (int)args->days, args->has_hourly ? args->hourly : true,
                        args->has_dotted ? (int)args->dotted : -1);
    for (size_t i = 0; i < args->dates.count; i++)
        tenon_buffer_printf(text, " %s", args->dates.items[i].data);
    if (args->has_station && args->station.tag == BY_NUMBER)
        tenon_buffer_printf(text, " #%d", (int)args->station.number);
    tenon_buffer_printf(text, " @%s", args->station.tag == BY_NAME ? args->station.name : "-");
    for (size_t i = 0; i < args->limits.count; i++)
        tenon_buffer_printf(text, " %s=%d", args->limits.keys[i],
                            args->limits.values[i].is_null ? -1
                                                           : (int)args->limits.values[i].value);
    tenon_buffer_printf(text, " %zu", json_object_size(args->extra));
    return tenon_text_of(call, tenon_buffer_string(text));
}
TENON_TOOL(weather, (writes, takes(weather_args)), "Orders a forecast.", .title = "Weather",
    .idempotent = true);

static tenon_result weather_by_path(tenon_call *call, void *data, const tenon_args *args) {
    (void)data;
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_args location = tenon_args_at(args, "location");
    tenon_buffer_printf(text, "%s %g %s/%d %g %d %d", tenon_args_string(args, "location.city").data,
                        tenon_args_number_or(&location, "height", -1),
                        tenon_args_string(args, "unit").data, (int)tenon_args_integer(args, "unit"),
                        tenon_args_number(args, "days"),
                        tenon_args_boolean_or(args, "hourly", true),
                        (int)tenon_args_integer_or(args, "location.id", -1));
    for (size_t i = 0; i < tenon_args_count(args, "dates"); i++) {
        tenon_args date = tenon_args_item(args, "dates", i);
        tenon_buffer_printf(text, " %s", tenon_args_string(&date, "").data);
    }
    if (tenon_args_has(args, "station.number"))
        tenon_buffer_printf(text, " #%d", (int)tenon_args_integer(args, "station.number"));
    tenon_buffer_printf(text, " @%s", tenon_args_string_or(args, "station.name", "-").data);
    for (size_t i = 0; i < tenon_args_count(args, "limits"); i++) {
        tenon_args limit = tenon_args_item(args, "limits", i);
        tenon_buffer_printf(text, " %s=%d", limit.key, (int)tenon_args_integer_or(&limit, "", -1));
    }
    json_t *extra = tenon_args_has(args, "extra") ? tenon_args_json(args, "extra") : NULL;
    tenon_buffer_printf(text, " %zu", json_object_size(extra));
    return tenon_text_of(call, tenon_buffer_string(text));
}

#define ADD(parent, presence, key, kind, doc)                                                      \
    tenon_builder_add(builder, parent, TENON_##presence, key, TENON_KIND_##kind, doc)

static tenon_builder *weather_builder(tenon_handler *handler, void *data, void (*release)(void *)) {
    char name[] = "weather", title[] = "Weather";
    tenon_builder *builder =
        tenon_builder_create(name, TENON_WRITES, "Orders a forecast.",
                             &(tenon_tool){.title = title, .idempotent = true});
    name[0] = title[0] = '?';
    tenon_builder_handler(builder, handler, data, release);
    tenon_parameter *location = ADD(NULL, REQUIRED, "location", STRUCT, "Where");
    tenon_parameter *unit = ADD(NULL, DEFAULTED, "unit", ENUM, "The scale");
    tenon_parameter_range(ADD(location, REQUIRED, "city", STRING, "The city"), 1, 20);
    tenon_parameter_range(ADD(location, OPTIONAL, "height", NUMBER, "In metres"), 0, INFINITY);
    tenon_parameter_default_take(unit, json_string("kelvin"));
    tenon_parameter_value(unit, "celsius");
    tenon_parameter_value(unit, "kelvin");
    tenon_parameter *days = ADD(NULL, DEFAULTED, "days", INTEGER, "How long");
    tenon_parameter_range(days, 1, 7);
    tenon_parameter_default_take(days, json_integer(3));
    ADD(NULL, OPTIONAL, "hourly", BOOLEAN, "By the hour");
    tenon_parameter *dates = ADD(NULL, OPTIONAL, "dates", ARRAY, "Which days");
    tenon_parameter_range(dates, 0, 2);
    tenon_parameter_format(tenon_parameter_of(dates, TENON_KIND_STRING), "date");
    tenon_parameter *station = ADD(NULL, OPTIONAL, "station", UNION, "Which station");
    ADD(station, VARIANT, "number", INTEGER, "By number");
    ADD(station, VARIANT, "name", CSTRING, "By name");
    tenon_parameter *limits = ADD(NULL, OPTIONAL, "limits", MAP, "Alarms");
    tenon_parameter_of(tenon_parameter_of(limits, TENON_KIND_NULLABLE), TENON_KIND_INTEGER);
    ADD(NULL, OPTIONAL, "location.id", INTEGER, "A key with a dot");
    ADD(NULL, OPTIONAL, "extra", OBJECT, "The rest");
    return builder;
}

static tenon_tool *finished(tenon_builder *builder) {
    tenon_error error;
    tenon_tool *tool = tenon_builder_finish_take(builder, &error);
    ck_assert_msg(tool, "%s", error.message);
    return tool;
}

static const char *exported(tenon_buffer *out, const tenon_tool *tool, tenon_export_format format) {
    const tenon_toolset toolset = {.name = "one", .tools = &tool, .tool_count = 1};
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(toolset), NULL);
    ck_assert(registry && tenon_export(out, registry, format, 0, NULL));
    tenon_registry_free(registry);
    return tenon_buffer_string(out).data;
}

START_TEST(it_is_described_as_the_declared_tool_is) {
    tenon_tool *built = finished(weather_builder(weather_by_path, NULL, NULL));
    tenon_buffer one = {0}, other = {0};
    ck_assert_str_eq(exported(&one, built, _i), exported(&other, TENON_TOOL_OF(weather), _i));
    tenon_buffer_free(&one);
    tenon_buffer_free(&other);
    tenon_tool_free(built);
}
END_TEST

START_TEST(it_answers_as_the_declared_tool_does) {
    static const char *const members[][4] = {
        {"'location':{'city':'Oslo'}", "'location':{'city':'Bern','height':540}",
         "'location':'{\\'city\\':\\'Rome\\'}'", "'location':{'City':'Oslo','height':-1}"},
        {"'unit':'celsius'", "'unit':null", "'days':'7'", "'days':8"},
        {"'hourly':false", "'location.id':9", "'dates':['2026-01-31','2026-02-01']", "'dates':[1]"},
        {"'station':4", "'station':'Blindern'", "'extra':{'a':1}", "'station':[]"},
        {"'limits':{'low':-5,'high':null}", "'limits':{}", "'hourly':true", "'wind':1"},
    };
    tenon_tool *built = finished(weather_builder(weather_by_path, NULL, NULL));
    uint64_t seed = 15;
    int successes = 0;
    for (int round = 0; round < 400; round++) {
        tenon_buffer text = {0};
        for (size_t i = 0; i < TENON_COUNT(members); i++)
            tenon_buffer_printf(&text, "%s%s", i ? "," : "{", members[i][unit_below(&seed, 4)]);
        tenon_buffer_putc(&text, '}');
        for (size_t i = 0; i < text.size; i++)
            text.data[i] = text.data[i] == '\'' ? '"' : text.data[i];
        const char *arguments = tenon_buffer_string(&text).data;
        tenon_answer *declared = tenon_invoke_tool(TENON_TOOL_OF(weather), NULL, arguments);
        tenon_answer *answer = tenon_invoke_tool(built, NULL, arguments);
        ck_assert_str_eq(answer->text, declared->text);
        ck_assert_int_eq(answer->result.outcome, declared->result.outcome);
        successes += answer->result.outcome == TENON_OK;
        tenon_answer_free(declared);
        tenon_answer_free(answer);
        tenon_buffer_free(&text);
    }
    ck_assert(successes > 50 && successes < 350);
    tenon_tool_free(built);
}
END_TEST

static tenon_result read_number(tenon_call *call, void *path, const tenon_args *args) {
    return tenon_text(call, "%g", tenon_args_number(args, path));
}

START_TEST(a_path_that_cannot_be_read_fails_the_call) {
    static const struct {
        char *path;
        tenon_outcome outcome;
        const char *text;
    } cases[] = {
        {"days", TENON_OK, "3"},
        {"day", TENON_FAILED, "its handler reads 'day' as a number, which it does not declare."},
        {"days.0", TENON_FAILED, "reads 'days.0' as"},
        {"location.city", TENON_FAILED, "reads 'location.city' as a number"},
        {"station.numbr", TENON_FAILED, "reads 'station.numbr' as"},
        {"location.height", TENON_INVALID_ARGUMENTS,
         "required parameter 'location.height' (type: number) is missing"},
    };
    tenon_tool *tool = finished(weather_builder(read_number, cases[_i].path, NULL));
    expect(tool, "{\"location\":{\"city\":\"Oslo\"}}", cases[_i].outcome, cases[_i].text);
    tenon_tool_free(tool);
}
END_TEST

static tenon_result act_on_first_date(tenon_call *call, void *acted, const tenon_args *args) {
    tenon_args first = tenon_args_item(args, "dates", 0);
    tenon_string date = tenon_args_string(&first, "");
    TENON_STEP(tenon_args_check(args));
    ++*(int *)acted;
    return tenon_text_of(call, date);
}

START_TEST(a_writer_can_check_before_it_acts) {
    int acted = 0;
    tenon_tool *tool = finished(weather_builder(act_on_first_date, &acted, NULL));
    expect(tool, "{\"location\":{\"city\":\"a\"}}", TENON_INVALID_ARGUMENTS, "'dates[0]'");
    expect(tool, "{\"location\":{\"city\":\"a\"},\"dates\":[\"2026-01-31\"]}", TENON_OK, "01-31");
    ck_assert_int_eq(acted, 1);
    tenon_tool_free(tool);
}
END_TEST

static void count_release(void *count) {
    ++*(int *)count;
}

/* Makes one mistake, and returns what the last step must say of it; NULL if there are no more. */
static const char *spoil(tenon_builder *builder, int which) {
    tenon_parameter *count = ADD(NULL, OPTIONAL, "count", INTEGER, "How many");
    switch (which) {
    case 0: ADD(NULL, OPTIONAL, "days", STRING, "Again"); return "the key 'days' is declared twice";
    case 1: ADD(NULL, OPTIONAL, "a", STRING, NULL); return "weather: 'a' needs a description";
    case 2: ADD(NULL, OPTIONAL, "\xff", STRING, "Latin"); return "is not UTF-8";
    case 3: ADD(count, OPTIONAL, "a", STRING, "Inside"); return "'count' is no struct";
    case 4: ADD(NULL, OPTIONAL, "a", ENUM, "Empty"); return "'a' needs a value";
    case 5: ADD(NULL, OPTIONAL, "a", ARRAY, "Of what"); return "'a' needs what it holds";
    case 6: ADD(NULL, OPTIONAL, "a", UNION, "Of what"); return "'a' needs a variant";
    case 7: ADD(NULL, DEFAULTED, "a", STRING, "To what"); return "'a' needs a default";
    case 8: ADD(NULL, VARIANT, "a", STRING, "Of what"); return "must be a TENON_VARIANT in a union";
    case 9: tenon_parameter_range(count, 2, 1); return "the range of 'count' is empty";
    case 10: tenon_parameter_range(count, 0.5, 1); return "'count' needs whole numbers";
    case 11: tenon_parameter_format(count, "date"); return "'count' has a format";
    case 12: tenon_parameter_value(count, "one"); return "'count' is no enum";
    case 13: tenon_parameter_of(count, TENON_KIND_STRING); return "'count' is no array";
    case 14: tenon_parameter_default_take(count, json_integer(1)); return "must be TENON_DEFAULTED";
    case 15:
        tenon_parameter_default_take(ADD(NULL, DEFAULTED, "a", INTEGER, "Whole"), json_real(0.5));
        return "'a' has a default that is not of its type";
    case 16: tenon_builder_handler(builder, NULL, NULL, NULL); return "the tool needs a handler";
    default: return NULL;
    }
}

START_TEST(the_last_step_names_the_mistake_and_releases_the_data) {
    const char *complaint = "";
    for (int which = 0; complaint; which++) {
        int released = 0;
        tenon_error error = {""};
        tenon_builder *builder = weather_builder(read_number, &released, count_release);
        complaint = spoil(builder, which);
        tenon_tool *tool = tenon_builder_finish_take(builder, &error);
        ck_assert_msg(complaint ? !tool && strstr(error.message, complaint) : !!tool, "%d: %s",
                      which, error.message);
        tenon_tool_free(tool);
        ck_assert_int_eq(released, 1);
    }
}
END_TEST

START_TEST(a_tool_needs_a_legal_name_and_a_description) {
    const char *cases[][3] = {{"a b", "Does.", "'a b' is not a legal name"},
                              {NULL, "Does.", "'' is not a legal name"},
                              {"a", "", "a: the tool needs a description"}};
    tenon_error error;
    tenon_builder *builder = tenon_builder_create(cases[_i][0], TENON_READS, cases[_i][1], NULL);
    tenon_builder_handler(builder, read_number, NULL, NULL);
    ck_assert_ptr_null(tenon_builder_finish_take(builder, &error));
    ck_assert_ptr_nonnull(strstr(error.message, cases[_i][2]));
}
END_TEST

START_TEST(a_long_enum_is_checked_for_repeats) {
    tenon_error error;
    tenon_builder *builder = weather_builder(read_number, NULL, NULL);
    tenon_parameter *code = ADD(NULL, OPTIONAL, "code", ENUM, "One of many");
    for (int i = 0; i <= 26 * 26; i++)
        tenon_parameter_value(code, (char[]){(char)('a' + i / 26 % 26), (char)('a' + i % 26), 0});
    ck_assert_ptr_null(tenon_builder_finish_take(builder, &error));
    ck_assert_str_eq(error.message, "weather: 'code' has the value 'aa' twice");
}
END_TEST

/* A toolset that makes its tools as it opens */

struct shelf {
    int unused;
};
static int released, released_at_close;

TENON_STRUCT(shelf_options, defaulted(item, array(cstring), empty, "A tool to make"));

static tenon_result name_item(tenon_call *call, void *name, const tenon_args *args) {
    (void)args;
    return tenon_text(call, "this is %s", (const char *)name);
}

static void release_item(void *name) {
    (void)name;
    released++;
}

static bool open_shelf(tenon_setup *setup, struct shelf *shelf,
                       const struct shelf_options *options) {
    (void)shelf;
    released = released_at_close = 0;
    for (size_t i = 0; i < options->item.count; i++) {
        const char *name = options->item.items[i];
        tenon_builder *builder = tenon_builder_create(name, TENON_READS, "Names itself.",
                                                      &(tenon_tool){.run = MOST_APART});
        tenon_builder_handler(builder, name_item, (void *)name, release_item);
        if (!tenon_setup_add_take(setup, builder))
            return false;
        tenon_setup_describe(setup, name, "It is number %zu.", i);
    }
    return true;
}

static void close_shelf(struct shelf *shelf) {
    (void)shelf;
    released_at_close = released;
}

TENON_TOOLSET(bare, (opens(shelf, shelf_options, open_shelf, close_shelf), adds_tools), "Items");
TENON_TOOLSET(mixed, (opens(shelf, shelf_options, open_shelf, close_shelf), adds_tools), "Items",
    tool(weather));
TENON_TOOLSET(fixed, (opens(shelf, shelf_options, open_shelf, close_shelf)), "No items",
    tool(weather));

START_TEST(a_toolset_adds_tools_after_those_that_it_lists) {
    enum { COUNT = 26 };
    char words[COUNT][16];
    const char *options[COUNT + 1] = {0};
    for (int i = 0; i < COUNT; i++) {
        strcpy(words[i], "--item=?");
        words[i][7] = (char)('a' + i);
        options[i] = words[i];
    }
    tenon_registry *registry =
        tenon_registry_open(TENON_TOOLSETS(_i ? mixed_toolset() : bare_toolset()), options, NULL);
    ck_assert_uint_eq(tenon_registry_count(registry), COUNT + (size_t)_i);
    ck_assert_str_eq(tenon_registry_tool(registry, 0)->name, _i ? "weather" : "a");
    tenon_buffer out = {0};
    tenon_invoke_for_model(&out, registry, "z", NULL);
    ck_assert_str_eq(tenon_buffer_string(&out).data, "this is z");
    tenon_export(&out, registry, TENON_EXPORT_MCP, 0, NULL);
    ck_assert_ptr_nonnull(strstr(tenon_buffer_string(&out).data, "Names itself. It is number 25."));
    tenon_buffer_free(&out);
    tenon_registry_free(registry);
    ck_assert_int_eq(released_at_close, COUNT);
}
END_TEST

START_TEST(a_tool_that_cannot_be_added_stops_the_start) {
    const char *cases[][2] = {{"--item=a b", "'a b' is not a legal name"},
                              {"--item=weather", "two tools are named 'weather'"},
                              {NULL, "the fixed toolset needs the trait adds_tools"}};
    tenon_error error;
    ck_assert_ptr_null(
        tenon_registry_open(TENON_TOOLSETS(_i == 2 ? fixed_toolset() : mixed_toolset()),
                            (const char *[]){"--item=a", cases[_i][0], NULL}, &error));
    ck_assert_msg(strstr(error.message, cases[_i][1]), "%s", error.message);
    ck_assert_int_eq(released, _i == 2 ? 1 : 2);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_loop_test(tests, it_is_described_as_the_declared_tool_is, 0,
                        TENON_EXPORT_MARKDOWN + 1);
    tcase_add_test(tests, it_answers_as_the_declared_tool_does);
    tcase_add_loop_test(tests, a_path_that_cannot_be_read_fails_the_call, 0, 6);
    tcase_add_test(tests, a_writer_can_check_before_it_acts);
    tcase_add_test(tests, the_last_step_names_the_mistake_and_releases_the_data);
    tcase_add_loop_test(tests, a_tool_needs_a_legal_name_and_a_description, 0, 3);
    tcase_add_test(tests, a_long_enum_is_checked_for_repeats);
    tcase_add_loop_test(tests, a_toolset_adds_tools_after_those_that_it_lists, 0, 2);
    tcase_add_loop_test(tests, a_tool_that_cannot_be_added_stops_the_start, 0, 3);
}
