/* decode.c - the decoder against the schema that is published for the same type. What fits the
 * schema is taken as it is, and whatever is taken fits it once encoded.
 * A case is a call's arguments. */
#include "schema/decode.h"
#include "fuzz.h"
#include "schema/encode.h"
#include "schema/type.h"

#include <math.h>

TENON_ENUM(colour, value(RED, "red"), value(DARK_BLUE, "dark blue"));

TENON_STRUCT(point,
    required(x, number_in(-1.5, 100), "A number"),
    defaulted(max_y, integer_in(0, 9), 4, "An integer", .key = "maxY"));

TENON_UNION(shape,
    variant(AS_POINT, point, struct(point), "A struct"),
    variant(AS_FLAGS, flags, array_in(boolean, 1, 3), "An array"),
    variant(AS_COLOUR, colour, enum(colour), "An enum"));

TENON_TYPE(row, array(nullable(integer)));

TENON_STRUCT(everything,
    required(text, string, "A string"),
    optional(path, cstring, "A string without NUL"),
    optional(shape, union(shape), "A union"),
    defaulted(colour, enum(colour), RED, "An enum"),
    defaulted(rows, array(type(row)), empty, "Nested arrays"),
    optional(places, map(struct(point)), "A map"),
    optional(extra, object, "Any object"),
    optional(any, json, "Any value"));

static bool is_of_type(json_t *value, const char *name) {
    static const char *const names[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "null"};
    double number = json_number_value(value);
    if (!strcmp(name, "integer"))
        return json_is_number(value) && number == floor(number);
    return !strcmp(name, names[json_typeof(value)]);
}

static bool has_type(json_t *value, json_t *name) {
    return is_of_type(value, json_string_value(name));
}

/* True too if there are no `choices` to meet. */
static bool meets_any(json_t *value, json_t *choices, bool (*meets)(json_t *, json_t *)) {
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (meets(value, json_array_get(choices, i)))
            return true;
    return json_is_string(choices) ? meets(value, choices) : !choices;
}

static bool is_within(double number, json_t *schema, const char *least, const char *most) {
    json_t *low = json_object_get(schema, least), *high = json_object_get(schema, most);
    return (!low || number >= json_number_value(low)) &&
           (!high || number <= json_number_value(high));
}

static bool fits(json_t *value, json_t *schema);

/* Stricter than the schema in one way: a struct may have no key but its own. */
static bool members_fit(json_t *object, json_t *schema) {
    json_t *properties = json_object_get(schema, "properties");
    json_t *required = json_object_get(schema, "required"), *value;
    for (size_t i = 0; i < json_array_size(required); i++)
        if (!json_object_get(object, json_string_value(json_array_get(required, i))))
            return false;
    const char *key;
    json_object_foreach(object, key, value) {
        json_t *own = json_object_get(properties, key);
        if (json_object_size(properties) && !own)
            return false;
        if (!fits(value, own ? own : json_object_get(schema, "additionalProperties")))
            return false;
    }
    return true;
}

static bool fits(json_t *value, json_t *schema) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!fits(json_array_get(value, i), json_object_get(schema, "items")))
            return false;
    double length = (double)json_array_size(value), number = json_number_value(value);
    return meets_any(value, json_object_get(schema, "type"), has_type) &&
           meets_any(value, json_object_get(schema, "enum"), fuzz_same_json) &&
           meets_any(value, json_object_get(schema, "anyOf"), fits) &&
           (!json_is_number(value) || is_within(number, schema, "minimum", "maximum")) &&
           (!json_is_array(value) || is_within(length, schema, "minItems", "maxItems")) &&
           (!json_is_object(value) || members_fit(value, schema));
}

/* Whether it has none of what the decoder treats apart from the schema. */
static bool is_ordinary(json_t *value) {
    const char *key;
    json_t *inner;
    json_object_foreach(value, key, inner)
        if (!strcmp(key, TENON_BOX_KEY) || !is_ordinary(inner))
            return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_ordinary(json_array_get(value, i)))
            return false;
    return !fuzz_has_nul(tenon_json_string(value)) && fabs(json_number_value(value)) < 0x1p63;
}

/* Defaults may have been added, and a null may have gone. */
static bool is_kept(json_t *sent, json_t *kept) {
    const char *key;
    json_t *inner;
    json_object_foreach(sent, key, inner)
        if (!json_is_null(inner) && !is_kept(inner, json_object_get(kept, key)))
            return false;
    return json_is_object(sent) ? json_is_object(kept) : fuzz_same_json(sent, kept);
}

static const tenon_type *const type = &tenon__struct_everything;

static json_t *schema_for(enum tenon_direction direction) {
    static json_t *schemas[TENON_OUTPUT + 1];
    if (!schemas[direction]) {
        tenon_buffer *text = fuzz_buffer();
        tenon_describe(text, type, direction);
        schemas[direction] = json_incref(fuzz_load(tenon_buffer_string(text), 0));
    }
    REQUIRE(schemas[direction]);
    return schemas[direction];
}

/* NULL for arguments that are refused. */
static json_t *decoded_and_encoded(json_t *arguments, bool refuses_unknown_keys) {
    tenon_arena arena = {0};
    tenon_decoder decoder = {.refuses_unknown_keys = refuses_unknown_keys,
                             .problems.arena = &arena};
    void *decoded = tenon_decode(&decoder, type, arguments);
    json_t *encoded = NULL;
    if (decoder.problems.count) {
        tenon_result refusal = tenon_problems_result(&decoder.problems);
        REQUIRE(refusal.outcome == TENON_INVALID_ARGUMENTS && refusal.problem_count);
        REQUIRE(fuzz_is_message(refusal));
    } else {
        tenon_buffer *text = fuzz_buffer();
        REQUIRE(!tenon_encode(text, type, decoded));
        REQUIRE(encoded = fuzz_load_any_number(tenon_buffer_string(text)));
    }
    REQUIRE(!tenon_arena_failed(&arena));
    tenon_arena_free(&arena);
    return encoded;
}

void fuzz_one(tenon_string input) {
    json_t *sent = fuzz_keep(tenon_json_parse(input, 0, NULL));
    if (!json_is_object(sent))
        return;
    json_t *taken = decoded_and_encoded(sent, false), *strictly = decoded_and_encoded(sent, true);
    REQUIRE(!strictly || taken);
    if (is_ordinary(sent) && fits(sent, schema_for(TENON_INPUT)))
        REQUIRE(strictly && is_kept(sent, strictly));
    if (!taken)
        return;
    REQUIRE(fits(taken, schema_for(TENON_OUTPUT)));
    if (is_ordinary(taken))
        REQUIRE(is_kept(taken, decoded_and_encoded(taken, true)));
}
