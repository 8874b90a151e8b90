/* examples.c - six small tools, two resources and a prompt that show how each is written. */
#include "examples.h"

#include <math.h>

/* A tool is three things: its arguments, a handler, and a declaration that ties them together. */

TENON_STRUCT(add_args,
    required(a, number, "The first number"),
    required(b, number, "The second number"));

static tenon_result add(tenon_call *call, const struct add_args *args) {
    tenon_buffer *sum = tenon_call_buffer(call);
    tenon_buffer_number(sum, args->a + args->b);
    return tenon_text_of(call, tenon_buffer_string(sum));
}

TENON_TOOL(add, (reads, takes(add_args)),
    "Adds two numbers and returns their sum.",
    .title = "Add", .run = TENON_INLINE);

/* An optional string that was not sent is empty; has_greeting would tell the two apart. */

TENON_STRUCT(greet_args,
    required(name, string, "Who to greet"),
    optional(greeting, string, "The word to greet them with; Hello if left out"));

static tenon_result greet(tenon_call *call, const struct greet_args *args) {
    tenon_string greeting = args->greeting.size ? args->greeting : tenon_string_of("Hello");
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_append(text, greeting.data, greeting.size);
    tenon_buffer_puts(text, ", ");
    tenon_buffer_append(text, args->name.data, args->name.size);
    tenon_buffer_puts(text, "!");
    return tenon_text_of(call, tenon_buffer_string(text));
}

TENON_TOOL(greet, (reads, takes(greet_args)),
    "Greets someone by name, as in \"Hello, Ada!\".",
    .title = "Greet", .run = TENON_INLINE);

/* Enums, ranges and defaults are checked before the handler runs. What is left, it can refuse. */

TENON_ENUM(unit, value(CELSIUS, "celsius"), value(FAHRENHEIT, "fahrenheit"));

TENON_STRUCT(temperature_args,
    required(value, number, "The temperature to convert"),
    required(unit, enum(unit), "The unit that value is in; the result is in the other one"),
    defaulted(precision, integer_in(0, 4), 1, "How many digits to give after the decimal point"));

static tenon_result convert_temperature(tenon_call *call, const struct temperature_args *args) {
    double converted =
        args->unit == CELSIUS ? args->value * 9 / 5 + 32 : (args->value - 32) * 5 / 9;
    if (!isfinite(converted))
        return tenon_refuse(call, "%g is too large to convert.", args->value);

    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_fixed(text, converted, (int)args->precision);
    return tenon_text_of(call, tenon_buffer_string(text));
}

TENON_TOOL(convert_temperature, (reads, takes(temperature_args)),
    "Converts a temperature from Celsius to Fahrenheit, or from Fahrenheit to Celsius.",
    .title = "Convert a temperature", .run = TENON_INLINE);

/* A result may borrow from the arguments, so nothing is copied here. */

TENON_STRUCT(echo_args,
    required(text, string, "The text to send back"));

static tenon_result echo(tenon_call *call, const struct echo_args *args) {
    return tenon_text_of(call, args->text);
}

TENON_TOOL(echo, (reads, takes(echo_args)),
    "Returns the text it is given, unchanged.",
    .title = "Echo", .run = TENON_INLINE);

/* Structs nest, and one that a tool gives() becomes its outputSchema and structured result. */

TENON_TYPE(tag_list, array(string));

TENON_STRUCT(location,
    required(city, string, "The name of the city"),
    optional(country, string, "The country that the city is in"));

TENON_STRUCT(place_args,
    required(location, struct(location), "Where the place is"),
    defaulted(tags, type(tag_list), empty, "Words that describe the place"));

TENON_STRUCT(place,
    required(city, string, "The name of the city"),
    optional(country, string, "The country, if one was given"),
    required(tags, type(tag_list), "Words that describe the place"));

static tenon_result describe_place(tenon_call *call, const struct place_args *args,
                                   struct place *out) {
    (void)call;
    out->city = args->location.city;
    out->country = args->location.country;
    out->has_country = args->location.has_country;
    out->tags = args->tags;
    return tenon_done();
}

TENON_TOOL(describe_place, (reads, takes(place_args), gives(place)),
    "Returns a place's city, country and tags as one structured record.",
    .title = "Describe a place", .run = TENON_INLINE);

/* Without .run a handler gets a worker thread, where it may block. */

TENON_STRUCT(wait_args,
    required(seconds, number_in(0, 3600), "How long to wait, in seconds"));

static tenon_result wait_seconds(tenon_call *call, const struct wait_args *args) {
    const double step = 0.125;
    for (int steps = 0; steps * step < args->seconds; steps++) {
        double left = args->seconds - steps * step;
        tenon_progress(call, steps * step, args->seconds, NULL);
        if (!tenon_sleep(call, left < step ? left : step))
            return tenon_stopped(call);
    }
    return tenon_text(call, "waited");
}

TENON_TOOL(wait_seconds, (reads, takes(wait_args)),
    "Waits for a number of seconds, reporting progress, and then returns \"waited\".",
    .key = "wait", .title = "Wait");

/* A resource is declared as a tool that reads is, with a URI. */

static tenon_result about(tenon_call *call) {
    return tenon_text(call, "These examples are for trying out a client. They change nothing.");
}

TENON_RESOURCE(about, (reads), "example://about",
    "What the examples are for.",
    .title = "About", .mime_type = "text/plain", .ttl = 3600, .run = TENON_INLINE);

/* A template's variables arrive as a struct. A client completes an enum with no more code. */

TENON_STRUCT(boiling_args,
    required(unit, enum(unit), "The unit to give it in"));

static tenon_result boiling_point(tenon_call *call, const struct boiling_args *args) {
    return tenon_text(call, "%d", args->unit == CELSIUS ? 100 : 212);
}

TENON_RESOURCE(boiling_point, (reads, takes(boiling_args)), "example://boiling-point/{unit}",
    "The temperature at which water boils at sea level.",
    .title = "Boiling point", .mime_type = "text/plain", .run = TENON_INLINE);

/* Any other field is completed by a handler. */

static tenon_result suggest_city(tenon_call *call, const struct tenon_partial *typed,
                                 struct tenon_suggestions *out) {
    static const char *const cities[] = {"Lagos", "Lima", "Lisbon", "Osaka", "Oslo"};
    for (size_t i = 0; i < TENON_COUNT(cities); i++)
        if (tenon_ascii_starts_with(tenon_string_of(cities[i]), typed->value.data))
            tenon_suggestions_add(call, out, cities[i]);
    return tenon_done();
}

TENON_COMPLETER(suggest_city, (reads), "Suggests cities.", .run = TENON_INLINE);

/* A prompt's arguments are sent as text, and arrive with their types. */

TENON_STRUCT(trip_args,
    required(city, cstring, "The city to visit"),
    defaulted(days, integer_in(1, 30), 3, "How many days the trip takes; 3 if left out"));

static tenon_result plan_trip(tenon_call *call, const struct trip_args *args) {
    return tenon_text(call, "Plan a %d-day trip to %s.", (int)args->days, args->city);
}

TENON_PROMPT(plan_trip, (reads, takes(trip_args)),
    "Asks for the plan of a trip to a city.",
    .title = "Plan a trip", .completer = TENON_TOOL_OF(suggest_city), .run = TENON_INLINE);

TENON_TOOLSET(examples, (stateless), "Small tools for trying out a client",
    tool(add), tool(greet), tool(convert_temperature), tool(echo), tool(describe_place),
    tool(wait_seconds), resource(about), resource(boiling_point), prompt(plan_trip));
