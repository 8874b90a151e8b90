/* basics.c - the five tools. Names and fields follow llm4s, and convert_time MCP's time server. */
#include "basics.h"

#include <errno.h>
#include <math.h>
#include <sys/random.h>
#include <unistd.h>

#include "decimal.h"
#include "expression.h"
#include "json_path.h"
#include "json_text.h"
#include "wall_clock.h"
#include "zone.h"

/* Some clients send an empty string for an option that is not set. */
static const char *given_or(const char *text, const char *otherwise) {
    return text && *text ? text : otherwise;
}

TENON_ENUM(datetime_format, value(ISO, "iso"), value(HUMAN, "human"));

TENON_STRUCT(now_args,
    defaulted(timezone, cstring, "UTC",
              "A tzdata name (Europe/Oslo), UTC, an offset (+05:30), or local"),
    defaulted(format, enum(datetime_format), ISO, "How to write datetime"));

TENON_STRUCT(components,
    required(year, integer, "Year"),
    required(month, integer, "1 to 12"),
    required(day, integer, "1 to 31"),
    required(hour, integer, "0 to 23"),
    required(minute, integer, "0 to 59"),
    required(second, integer, "0 to 59"),
    required(day_of_week, cstring, "Such as MONDAY", .key = "dayOfWeek"));

TENON_STRUCT(now,
    required(datetime, cstring, "As asked for"),
    required(timezone, cstring, "Zone"),
    required(timestamp, integer, "Unix milliseconds"),
    required(iso8601, cstring, "With its offset"),
    required(components, struct(components), "In that zone"));

static const char *in_capitals(tenon_call *call, const char *word) {
    tenon_buffer *capitals = tenon_call_buffer(call);
    for (; *word; word++)
        tenon_buffer_putc(capitals, (char)(*word & ~' '));
    return tenon_buffer_string(capitals).data;
}

static tenon_result get_current_datetime(tenon_call *call, const struct now_args *args,
                                         struct now *out) {
    basics_zone zone;
    TENON_STEP(basics_zone_find(call, given_or(args->timezone, "UTC"), &zone));
    TENON_STEP(basics_zone_enter(call, &zone));

    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    basics_moment now = basics_moment_at(call, time.tv_sec);
    *out = (struct now){
        .datetime = args->format == HUMAN ? now.human : now.iso8601,
        .timezone = zone.name,
        .timestamp = (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000,
        .iso8601 = now.iso8601,
        .components = {now.clock.tm_year + 1900, now.clock.tm_mon + 1, now.clock.tm_mday,
                       now.clock.tm_hour, now.clock.tm_min, now.clock.tm_sec,
                       in_capitals(call, now.weekday)},
    };
    return tenon_done();
}

TENON_TOOL(get_current_datetime, (reads, takes(now_args), gives(now)),
    "Returns the current date and time. Pass the timezone \"local\" for the user's own time.",
    .title = "Current date and time", .run = TENON_ISOLATED);

TENON_STRUCT(conversion_args,
    required(source_timezone, cstring,
             "A tzdata name (Europe/Oslo), UTC, an offset (+05:30), or local for the user's"),
    required(time, cstring, "24-hour HH:MM or HH:MM:SS"),
    required(target_timezone, cstring, "In the same forms"),
    optional(date, cstring, "YYYY-MM-DD; by default today at the source"));

TENON_STRUCT(zoned_time,
    required(timezone, cstring, "Zone"),
    required(datetime, cstring, "ISO 8601"),
    required(day_of_week, cstring, "Weekday"),
    required(is_dst, boolean, "Summer time"));

#define CONVERSION_FIELDS                                                                          \
    required(source, struct(zoned_time), "As given"),                                              \
        required(target, struct(zoned_time), "Converted"),                                         \
        required(time_difference, cstring, "Target minus source")

TENON_STRUCT(alternative, CONVERSION_FIELDS);

TENON_STRUCT(conversion, CONVERSION_FIELDS,
    optional(note, cstring, "If the time occurs twice"),
    optional(alternative, struct(alternative), "The later of the two"));

static struct zoned_time zoned(const basics_zone *zone, const basics_moment *moment) {
    return (struct zoned_time){zone->name, moment->iso8601, moment->weekday, moment->is_dst};
}

static tenon_result convert_time(tenon_call *call, const struct conversion_args *args,
                                 struct conversion *out) {
    basics_zone source, target;
    TENON_STEP(basics_zone_find(call, args->source_timezone, &source));
    TENON_STEP(basics_zone_find(call, args->target_timezone, &target));

    basics_occurrences found;
    const char *date = given_or(args->date, NULL);
    TENON_STEP(basics_zone_enter(call, &source));
    TENON_STEP(basics_occurrences_of(call, source.name, date, args->time, &found));

    struct alternative both[2] = {0};
    TENON_STEP(basics_zone_enter(call, &target));
    for (size_t i = 0; i < found.count; i++) {
        basics_moment here = found.moments[i], there = basics_moment_at(call, here.instant);
        both[i] = (struct alternative){zoned(&source, &here), zoned(&target, &there),
                                       basics_hours_between(call, &here, &there)};
    }

    *out = (struct conversion){both[0].source, both[0].target, both[0].time_difference,
                               .alternative = both[1]};
    out->has_note = out->has_alternative = found.count > 1;
    if (out->has_note)
        out->note = tenon_format(call,
                                 "%s occurs twice on this date in %s, as the clocks go back. This "
                                 "is the earlier one, and alternative is the later.",
                                 args->time, source.name);
    return tenon_done();
}

TENON_TOOL(convert_time, (reads, takes(conversion_args), gives(conversion)),
    "Converts a time from one zone to another.",
    .title = "Convert a time", .run = TENON_ISOLATED);

TENON_ENUM(operation,
    value(ADD, "add"), value(SUBTRACT, "subtract"), value(MULTIPLY, "multiply"),
    value(DIVIDE, "divide"), value(POWER, "power"), value(MODULO, "modulo"),
    value(PERCENTAGE, "percentage"), value(MINIMUM, "min"), value(MAXIMUM, "max"),
    value(SQRT, "sqrt"), value(ABS, "abs"));

TENON_STRUCT(calculator_args,
    optional(expression, cstring,
             "Such as (2 + 3) * sqrt(16). Has + - * / ^, % (remainder), pi, e, and sqrt abs min "
             "max floor ceil round exp ln log2 log10 sin cos tan asin acos atan, in radians"),
    optional(operation, enum(operation), "In place of expression; percentage is a percent of b"),
    optional(a, number, "First operand"),
    optional(b, number, "Second operand, if any"));

TENON_STRUCT(calculated,
    required(expression, cstring, "What was computed"),
    required(result, cstring, "The double, exactly"),
    required(formatted, cstring, "Rounded for people"),
    optional(note, cstring, "If digits may be lost"));

/* An operation is the expression that it stands for. Multiplying first makes 7% of 100 be 7. */
static const char *expression_of(tenon_call *call, enum operation operation, double a, double b) {
    switch (operation) {
    case ADD: return basics_operation_text(call, a, '+', b);
    case SUBTRACT: return basics_operation_text(call, a, '-', b);
    case MULTIPLY: return basics_operation_text(call, a, '*', b);
    case DIVIDE: return basics_operation_text(call, a, '/', b);
    case POWER: return basics_operation_text(call, a, '^', b);
    case MODULO: return basics_operation_text(call, a, '%', b);
    case PERCENTAGE:
        if (isfinite(a * b))
            return tenon_format(call, "%s / 100", basics_operation_text(call, a, '*', b));
        return tenon_format(call, "%s * %s", basics_operation_text(call, a, '/', 100),
                            basics_number_text(call, b));
    case MINIMUM:
    case MAXIMUM:
        return tenon_format(call, "%s(%s, %s)", operation == MINIMUM ? "min" : "max",
                            basics_number_text(call, a), basics_number_text(call, b));
    case SQRT: return tenon_format(call, "sqrt(%s)", basics_number_text(call, a));
    case ABS: break;
    }
    return tenon_format(call, "abs(%s)", basics_number_text(call, a));
}

static tenon_result check_operands(tenon_call *call, const struct calculator_args *args) {
    if (!args->has_operation)
        return tenon_refuse(call, "Nothing to calculate. Give an expression such as 2 + 3, or an "
                                  "operation with a and b.");
    bool needs_b = args->operation != SQRT && args->operation != ABS;
    if (args->has_a && (args->has_b || !needs_b))
        return tenon_done();
    return tenon_refuse(call, "The operand '%s' is missing. This operation needs %s.",
                        args->has_a ? "b" : "a", needs_b ? "the numbers a and b" : "the number a");
}

static tenon_result calculator(tenon_call *call, const struct calculator_args *args,
                               struct calculated *out) {
    const char *expression = out->expression = given_or(args->expression, NULL);
    if (!expression) {
        TENON_STEP(check_operands(call, args));
        expression = out->expression = expression_of(call, args->operation, args->a, args->b);
        if (args->operation == PERCENTAGE)
            out->expression = tenon_format(call, "%s%% of %s", basics_number_text(call, args->a),
                                           basics_number_text(call, args->b));
    }

    basics_calculation calculation = {.call = call};
    double result = basics_evaluate(&calculation, expression);
    TENON_STEP(calculation.refusal);

    out->result = basics_number_text(call, result);
    out->formatted =
        strlen(out->result) <= BASICS_SAFE_DIGITS ? out->result : basics_rounded_text(call, result);
    out->has_note = calculation.passed_exact || calculation.underflowed;
    out->note = calculation.underflowed
                    ? "A step came nearer to 0 than 2.2e-308, where doubles lose digits or become "
                      "0, so the result may be wrong. Work with logarithms."
                    : "An operand or result passed 2^53, beyond which doubles skip whole numbers, "
                      "so the result may be rounded.";
    return tenon_done();
}

TENON_TOOL(calculator, (reads, takes(calculator_args), gives(calculated)),
    "Calculates an expression, or one operation on a and b, in double precision.",
    .title = "Calculator", .run = TENON_INLINE);

enum { MAX_UUIDS = 10, UUID_BYTES = 16 };

TENON_ENUM(uuid_format, value(STANDARD, "standard"), value(COMPACT, "compact"));

TENON_STRUCT(uuid_args,
    defaulted(count, integer_in(1, MAX_UUIDS), 1, "How many"),
    defaulted(format, enum(uuid_format), STANDARD, "compact has no dashes"));

TENON_STRUCT(uuid,
    required(uuid, cstring, "In lower case"),
    required(version, integer, "Always 4"),
    required(variant, cstring, "Its layout"));

TENON_STRUCT(uuids,
    required(uuids, array(struct(uuid)), "The new UUIDs"));

/* RFC 9562, section 5.4. */
static const char *uuid_text(tenon_call *call, uint8_t *bits, enum uuid_format format) {
    bits[6] = (bits[6] & 0x0F) | 0x40;
    bits[8] = (bits[8] & 0x3F) | 0x80;

    char text[2 * UUID_BYTES + 4];
    size_t size = 0;
    for (int i = 0; i < UUID_BYTES; i++) {
        if (format == STANDARD && (i == 4 || i == 6 || i == 8 || i == 10))
            text[size++] = '-';
        text[size++] = "0123456789abcdef"[bits[i] >> 4];
        text[size++] = "0123456789abcdef"[bits[i] & 0x0F];
    }
    return tenon_copy(call, (tenon_string){text, size}).data;
}

static tenon_result generate_uuid(tenon_call *call, const struct uuid_args *args,
                                  struct uuids *out) {
    size_t count = (size_t)args->count;
    uint8_t bits[MAX_UUIDS][UUID_BYTES];
    if (getentropy(bits, count * UUID_BYTES))
        return tenon_fail(call, "The kernel gave no random bits: %s.", strerror(errno));

    struct uuid *uuids = tenon_alloc(call, count, sizeof *uuids);
    if (!uuids)
        return tenon_no_memory(call);
    for (size_t i = 0; i < count; i++)
        uuids[i] =
            (struct uuid){uuid_text(call, bits[i], args->format), 4, "Leach-Salz (standard)"};
    out->uuids.items = uuids;
    out->uuids.count = count;
    return tenon_done();
}

TENON_TOOL(generate_uuid, (reads, takes(uuid_args), gives(uuids)),
    "Generates random (version 4) UUIDs.",
    .title = "Generate UUIDs", .run = TENON_INLINE);

TENON_ENUM(json_operation,
    value(PARSE, "parse"), value(FORMAT, "format"), value(QUERY, "query"),
    value(VALIDATE, "validate"));

TENON_STRUCT(json_args,
    required(operation, enum(json_operation), "What to do"),
    required(json, string, "The JSON, as text"),
    optional(path, cstring, "For query: such as data.users[0].name, or [\"a.b\"] for an odd key"));

TENON_STRUCT(json_answer,
    required(success, boolean, "False if invalid"),
    required(result, json, "The value, or whether it is valid"),
    required(formatted, string, "The same as text"));

static tenon_result validate(tenon_call *call, tenon_string text, struct json_answer *out) {
    const char *fault;
    TENON_STEP(basics_json_check(call, text, &fault));
    *out = (struct json_answer){!fault, json_boolean(!fault),
                                tenon_string_of(fault ? fault : "Valid JSON")};
    return tenon_done();
}

static tenon_result json_tool(tenon_call *call, const struct json_args *args,
                              struct json_answer *out) {
    const char *path = given_or(args->path, NULL);
    if (args->operation == VALIDATE)
        return validate(call, args->json, out);
    if (args->operation == QUERY && !path)
        return tenon_refuse(call, "The operation 'query' needs a path, such as data.users[0].name, "
                                  "or $ for the whole value.");

    json_t *whole;
    TENON_STEP(basics_json_read(call, args->json, &whole));
    out->result = whole;
    if (args->operation == QUERY)
        TENON_STEP(basics_json_follow(call, path, &out->result));
    TENON_STEP(basics_json_vouch(call, args->json, whole, out->result));

    out->success = true;
    return basics_json_show(call, out->result, args->operation == QUERY, &out->formatted);
}

TENON_TOOL(json_tool, (reads, takes(json_args), gives(json_answer)),
    "Parses, pretty-prints, queries or validates JSON text, keeping key order and numbers.",
    .title = "JSON");

TENON_TOOLSET(basics, (stateless, independent), "Time, arithmetic, UUIDs and JSON",
    tool(get_current_datetime), tool(convert_time), tool(calculator), tool(generate_uuid),
    tool(json_tool));
