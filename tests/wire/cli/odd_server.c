/* odd_server.c - an author's server, with the declarations that the built-in tools do not have. */
#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>

#define TIMES_4(text) text text text text
#define OVER_1024 TIMES_4(TIMES_4(TIMES_4("Describes a lot. ")))

static tenon_result nothing(tenon_call *call) {
    return tenon_text(call, "nothing");
}

#define IDLE_TOOL(name, args, ...)                                                                 \
    static tenon_result name(tenon_call *call, const struct args *ignored) {                       \
        (void)ignored;                                                                             \
        return nothing(call);                                                                      \
    }                                                                                              \
    TENON_TOOL(name, (reads, takes(args)), __VA_ARGS__)

/* Careless */

TENON_STRUCT(vague_args, required(x, string, "the input"));
IDLE_TOOL(tool1, vague_args, "Does stuff");

TENON_STRUCT(fine_args, optional(city, string, "The name of a city"));
IDLE_TOOL(wordy, fine_args, OVER_1024, .key = "fetch_the_weather_forecast_of_a_named_city");
IDLE_TOOL(dotted, fine_args, "Finds a city's weather.", .key = "weather.find");
IDLE_TOOL(numbered, fine_args, "Draws a city in three dimensions.", .key = "3d_view");
IDLE_TOOL(tenki, fine_args, "都市の天気を返します");

TENON_STRUCT(loose_args,
    optional(kind, string, "The media type", .key = "content-type"),
    optional(payload, json, "The document to keep"));
IDLE_TOOL(keep_document, loose_args, "Keeps a document for later.");

TENON_UNION(amount,
    variant(AMOUNT_FEW, few, integer_in(0, 9), "From 0 to 9"),
    variant(AMOUNT_MANY, many, integer_in(100, 999), "From 100 to 999"));
TENON_STRUCT(stock_args,
    optional(amount, union(amount), OVER_1024),
    optional(first, nullable(json), "The newest batch", .key = "1st"),
    optional(size, integer, "1-9", .key = "size2"));
IDLE_TOOL(stock, stock_args, "Counts the goods in stock.", .key = "-" TIMES_4("count_the_goods_"));

#define NEST(outer, inner) TENON_STRUCT(outer, optional(part, array(struct(inner)), "Its parts"))
NEST(level_3, fine_args);
NEST(level_5, level_3);
NEST(level_7, level_5);
NEST(level_9, level_7);
NEST(level_11, level_9);
IDLE_TOOL(nest_deep, level_9, "Takes nine levels of parts.");
IDLE_TOOL(nest_deeper, level_11, "Takes eleven levels of parts.");

TENON_TOOLSET(careless, (stateless), "One mistake after another", tool(tool1), tool(wordy),
    tool(dotted), tool(numbered), tool(tenki), tool(keep_document), tool(nest_deep),
    tool(nest_deeper), tool(stock));

/* Careful */

TENON_UNION(label,
    variant(LABEL_TEXT, text, string, "As one line"),
    variant(LABEL_PARTS, parts, map(integer), "As counts by name"));
TENON_STRUCT(parcel,
    optional(label, union(label), "What the parcel says"),
    optional(weight, nullable(number), "In kilograms | *net*", .key = "weight.net"),
    optional(notes, array(json), "Remarks on the parcel"),
    optional(stamps, array(map(string)), "Each country's marks"));

static tenon_result weigh(tenon_call *call, const struct parcel *args, struct parcel *out) {
    (void)call;
    *out = *args;
    return tenon_done();
}
TENON_TOOL(weigh, (reads, takes(parcel), gives(parcel)), "Returns the parcel it is given.");

static tenon_result result_limit(tenon_call *call) {
    return tenon_text(call, "%zu", tenon_max_result(call));
}
TENON_TOOL(result_limit, (reads), "Returns the size that answers keep within.");

TENON_TOOL(nothing, (reads), "Is turned down by the middleware.");
TENON_TOOLSET(careful, (stateless), "No mistakes", tool(weigh), tool(result_limit), tool(nothing));

/* The same name in a toolset that is an alternative to that one. */
static tenon_result other_limit(tenon_call *call) {
    return tenon_text(call, "none");
}
TENON_TOOL(other_limit, (reads), "Returns no limit at all.", .key = "result_limit");

enum { CROWD = 41 };

static tenon_toolset crowd_toolset(void) {
    static char names[CROWD][24];
    static tenon_tool tools[CROWD];
    static const tenon_tool *table[CROWD];
    for (int i = 0; i < CROWD; i++) {
        snprintf(names[i], sizeof names[i], "limit_%d", i);
        tools[i] = *TENON_TOOL_OF(other_limit);
        tools[i].key = i ? names[i] : tools[i].key;
        table[i] = &tools[i];
    }
    return (tenon_toolset){.name = "crowd", .doc = "Many", .tools = table, .tool_count = CROWD};
}

static bool admit(void *state, const tenon_tool *tool) {
    (void)state;
    return tool != TENON_TOOL_OF(nothing);
}

static bool guard(void *state, const tenon_request *request, tenon_call *call, void **note,
                  tenon_result *answer) {
    (void)state, (void)note;
    bool refused =
        tenon_string_is(tenon_json_string(json_object_get(request->arguments, "label")), "secret");
    if (refused)
        *answer = tenon_refuse(call, "the guard forbids it.");
    return refused;
}

int main(int argc, char **argv) {
    const tenon_program program = {
        .name = "odd-server",
        .instructions = getenv("INSTRUCTIONS"),
        .toolsets = TENON_TOOLSETS(tenon_on_request(crowd_toolset()), careful_toolset(),
                                   tenon_on_request(careless_toolset())),
        .middleware = &(tenon_middleware){.admit = admit, .before = guard},
        .middleware_count = 1,
    };
    return tenon_main(&program, argc, argv);
}
