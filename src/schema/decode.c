#include "schema/decode.h"

#include "schema/type.h"
#include "json/parse.h"

static bool decode_if_typed(tenon_decoder *decoder, const struct place *place,
                            const tenon_type *type, json_t *value, void *to);

static void decode_value(tenon_decoder *decoder, const struct place *place, const tenon_type *type,
                         json_t *value, void *to) {
    if (!decode_if_typed(decoder, place, type, value, to))
        tenon_problem_wrong_type(&decoder->problems, place, type, value);
}

static bool has_json_type(const tenon_type *type, const json_t *value) {
    switch (type->kind) {
    case TENON_KIND_STRING:
    case TENON_KIND_CSTRING:
    case TENON_KIND_ENUM: return json_is_string(value);
    case TENON_KIND_INTEGER: return tenon_json_is_whole(value);
    case TENON_KIND_NUMBER: return json_is_number(value);
    case TENON_KIND_BOOLEAN: return json_is_boolean(value);
    case TENON_KIND_ARRAY: return json_is_array(value);
    case TENON_KIND_STRUCT:
    case TENON_KIND_MAP:
    case TENON_KIND_OBJECT: return json_is_object(value);
    case TENON_KIND_UNION:
    case TENON_KIND_NULLABLE:
    case TENON_KIND_JSON: break;
    }
    return true;
}

size_t tenon_count_values(json_t *value) {
    size_t count = 1;
    for (size_t i = 0; i < json_array_size(value); i++)
        count += tenon_count_values(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        count += tenon_count_values(json_object_iter_value(at));
    return count;
}

/* Each variant of a union reads the same values again. Where the union is recursive that would
 * double the work at every level, so what was made of a value as a type is remembered. */
struct memo_key {
    const tenon_type *type; /* NULL for a string read as JSON */
    const json_t *value;
};

static void *recall(const tenon_decoder *decoder, struct memo_key key) {
    json_t *entry = json_object_getn(decoder->memo, (const char *)&key, sizeof key);
    return (void *)(intptr_t)json_integer_value(entry);
}

static void remember(tenon_decoder *decoder, struct memo_key key, void *outcome) {
    tenon_arena *arena = decoder->problems.arena;
    if (!decoder->memo)
        decoder->memo = tenon_arena_json_take(arena, json_object());
    arena->failed |= json_object_setn_new_nocheck(decoder->memo, (const char *)&key, sizeof key,
                                                  json_integer((intptr_t)outcome)) < 0;
}

/* Some clients send every value as a string. All of a call's strings share one limit on values, or
 * many strings could each hold a full tree. */
static json_t *unquote(tenon_decoder *decoder, const tenon_type *type, const json_t *string,
                       tenon_json_error *error) {
    tenon_string text = tenon_json_string(string);
    if (!text.size || tenon_ascii_is_blank(text.data[0]) ||
        tenon_ascii_is_blank(text.data[text.size - 1]))
        return NULL;
    json_t *known = recall(decoder, (struct memo_key){NULL, string});
    if (known)
        return has_json_type(type, known) ? known : NULL;
    if (decoder->unquoted_values > TENON_JSON_MAX_VALUES) {
        *error = (tenon_json_error){.fault = TENON_JSON_OVER_LIMIT,
                                    .message = "the strings before it hold too many values"};
        return NULL;
    }

    json_t *value = tenon_json_parse(text, 0, error);
    if (value ? !has_json_type(type, value) : error->fault != TENON_JSON_NO_MEMORY) {
        json_decref(value);
        return NULL;
    }
    if (!tenon_arena_json_take(decoder->problems.arena, value))
        return NULL;
    decoder->unquoted_values += tenon_count_values(value);
    if (decoder->problems.only_count && (json_is_array(value) || json_is_object(value)))
        remember(decoder, (struct memo_key){NULL, string}, value);
    return value;
}

static size_t index_of_name(const tenon_type *type, tenon_string text) {
    size_t index = 0;
    while (index < type->count && !tenon_string_is(text, type->names[index]))
        index++;
    return index;
}

static bool takes_text(const tenon_type *type, tenon_string text) {
    switch (type->kind) {
    case TENON_KIND_STRING: return tenon_type_allows(type, &text);
    case TENON_KIND_CSTRING: return tenon_type_allows(type, &text.data);
    case TENON_KIND_JSON: return true;
    case TENON_KIND_ENUM: return index_of_name(type, text) < type->count;
    case TENON_KIND_NULLABLE: return takes_text(type->of, text);
    case TENON_KIND_UNION:
        for (size_t i = 0; i < type->count; i++)
            if (takes_text(type->fields[i].type, text))
                return true;
        return false;
    default: return false;
    }
}

/* The ways in which clients say that an option is not set. */
static bool is_unset(const tenon_field *field, const json_t *value) {
    if (!json_is_string(value))
        return !value || json_is_null(value);
    tenon_string text = tenon_json_string(value);
    return (!text.size || tenon_string_is(text, "null")) &&
           (field->blank_is_absent || !takes_text(field->type, text));
}

static bool is_misspelling(const char *sent, const char *declared) {
    for (;; sent++, declared++) {
        sent += strspn(sent, "_-");
        declared += strspn(declared, "_-");
        if (tenon_ascii_lower(*sent) != tenon_ascii_lower(*declared))
            return false;
        if (!*sent)
            return true;
    }
}

/* Whether a key is neither declared nor one that clients add to every call. */
static bool is_unknown_key(const tenon_decoder *decoder, const tenon_type *type, const char *key) {
    for (size_t i = 0; i < type->count; i++)
        if (strcmp(key, tenon_field_key(&type->fields[i])) == 0)
            return false;
    for (size_t i = 0; i < decoder->ignored_key_count; i++)
        if (strcmp(key, decoder->ignored_keys[i]) == 0)
            return false;
    return key[0] != '_' && strcmp(key, "toolCallId") != 0 && strcmp(key, "wait_for_previous") != 0;
}

static bool report_misspellings(tenon_decoder *decoder, const struct place *place,
                                const tenon_type *owner, const tenon_field *field, json_t *object) {
    size_t before = decoder->problems.count;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (is_misspelling(key, place->key) && is_unknown_key(decoder, owner, key))
            tenon_problem_misspelling(&decoder->problems, place, field->type, key, value);
    }
    return decoder->problems.count > before;
}

static void report_unknown_keys(tenon_decoder *decoder, const struct place *parent,
                                const tenon_type *type, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        bool reported = !is_unknown_key(decoder, type, key);
        for (size_t i = 0; i < type->count && !reported; i++)
            reported = is_misspelling(key, tenon_field_key(&type->fields[i]));
        if (!reported)
            tenon_problem_unknown_key(&decoder->problems, &(struct place){parent, key, 0}, type,
                                      value);
    }
}

static void set_flag_after(const tenon_type *type, void *value) {
    ((bool *)value)[type->size] = true;
}

static void leave_unset(const tenon_field *field, void *to) {
    if (field->fallback)
        memcpy(to, field->fallback, field->type->size);
    else if (field->type->kind == TENON_KIND_STRING)
        *(tenon_string *)to = tenon_string_of("");
    else if (field->type->kind == TENON_KIND_NULLABLE)
        set_flag_after(field->type->of, to);
}

static void decode_struct(tenon_decoder *decoder, const struct place *parent,
                          const tenon_type *type, json_t *object, char *to) {
    size_t declared = 0;
    for (size_t i = 0; i < type->count; i++)
        declared += json_object_get(object, tenon_field_key(&type->fields[i])) != NULL;
    bool has_other_keys = declared < json_object_size(object);

    for (size_t i = 0; i < type->count; i++) {
        const tenon_field *field = &type->fields[i];
        const struct place place = {parent, tenon_field_key(field), 0};
        json_t *value = json_object_get(object, place.key);
        bool misnamed = has_other_keys && report_misspellings(decoder, &place, type, field, object);

        if (field->presence != TENON_REQUIRED && is_unset(field, value)) {
            leave_unset(field, to + field->offset);
        } else if (value) {
            decode_value(decoder, &place, field->type, value, to + field->offset);
            if (field->presence == TENON_OPTIONAL)
                set_flag_after(field->type, to + field->offset);
        } else if (!misnamed) {
            tenon_problem_missing(&decoder->problems, &place, field->type, object);
        }
    }
    if (has_other_keys && decoder->refuses_unknown_keys)
        report_unknown_keys(decoder, parent, type, object);
}

static void decode_array(tenon_decoder *decoder, const struct place *parent, const tenon_type *type,
                         json_t *array, void *to) {
    size_t count = json_array_size(array);
    char *items = tenon_arena_alloc(decoder->problems.arena, count, type->of->size);
    if (!items)
        return;
    memcpy(to, &(struct sequence){items, count}, sizeof(struct sequence));
    if (!tenon_type_allows(type, to))
        tenon_problem_invalid(&decoder->problems, parent, type, array);
    for (size_t i = 0; i < count; i++)
        decode_value(decoder, &(struct place){parent, NULL, i}, type->of, json_array_get(array, i),
                     items + i * type->of->size);
}

static void decode_map(tenon_decoder *decoder, const struct place *parent, const tenon_type *type,
                       json_t *object, void *to) {
    size_t count = json_object_size(object);
    char *values = tenon_arena_alloc(decoder->problems.arena, count, type->of->size);
    const char **keys = tenon_arena_alloc(decoder->problems.arena, count, sizeof *keys);
    if (!values || !keys)
        return;
    memcpy(to, &(struct mapping){{values, count}, keys}, sizeof(struct mapping));

    void *at = json_object_iter(object);
    for (size_t i = 0; i < count; i++, at = json_object_iter_next(object, at)) {
        keys[i] = json_object_iter_key(at);
        decode_value(decoder, &(struct place){parent, keys[i], 0}, type->of,
                     json_object_iter_value(at), values + i * type->of->size);
    }
}

static void decode_contents(tenon_decoder *decoder, const struct place *place,
                            const tenon_type *type, json_t *value, void *to) {
    if (++decoder->depth > TENON_JSON_MAX_DEPTH)
        tenon_problem_unreadable(&decoder->problems, place, type, value, "it is nested too deeply");
    else if (type->kind == TENON_KIND_STRUCT)
        decode_struct(decoder, place, type, value, to);
    else if (type->kind == TENON_KIND_ARRAY)
        decode_array(decoder, place, type, value, to);
    else
        decode_map(decoder, place, type, value, to);
    decoder->depth--;
}

static void set_choice(void *to, size_t index) {
    memcpy(to, &(unsigned){(unsigned)index}, sizeof(unsigned));
}

static bool decode_enum(const tenon_type *type, const json_t *value, void *to) {
    size_t index = index_of_name(type, tenon_json_string(value));
    if (index < type->count)
        set_choice(to, type->values ? (unsigned)type->values[index] : index);
    return index < type->count;
}

/* The variant with the fewest problems, of those that have the value's JSON type. */
struct fit {
    const tenon_field *variant;
    size_t problems;
};

struct remembered_fit {
    struct fit fit;
    char decoded[];
};

static struct fit try_variants(tenon_decoder *decoder, const struct place *place,
                               const tenon_type *type, json_t *value, char *to) {
    const tenon_problems reported = decoder->problems;
    struct fit best = {NULL, SIZE_MAX};
    for (size_t i = 0; i < type->count && best.problems; i++) {
        if (reported.arena->failed) /* so there may be no memo */
            break;
        const tenon_field *variant = &type->fields[i];
        decoder->problems = (tenon_problems){.arena = reported.arena, .only_count = true};
        memset(to, 0, type->size);
        set_choice(to, i);
        if (decode_if_typed(decoder, place, variant->type, value, to + variant->offset) &&
            decoder->problems.count < best.problems)
            best = (struct fit){variant, decoder->problems.count};
    }
    decoder->problems = reported;
    return best;
}

static struct fit try_variants_once(tenon_decoder *decoder, const struct place *place,
                                    const tenon_type *type, json_t *value, char *to) {
    const struct memo_key key = {type, value};
    struct remembered_fit *known = recall(decoder, key);
    if (known) {
        memcpy(to, known->decoded, type->size);
        return known->fit;
    }
    const struct fit fit = try_variants(decoder, place, type, value, to);
    known = tenon_arena_alloc(decoder->problems.arena, 1, sizeof *known + type->size);
    if (known) {
        known->fit = fit;
        memcpy(known->decoded, to, type->size);
        remember(decoder, key, known);
    }
    return fit;
}

/* The first variant that fits wins. If none does, the problems are those of the nearest. */
static bool decode_union(tenon_decoder *decoder, const struct place *place, const tenon_type *type,
                         json_t *value, char *to) {
    bool is_trial = decoder->problems.only_count;
    const struct fit fit =
        is_trial && (json_is_object(value) || json_is_array(value) || json_is_string(value))
            ? try_variants_once(decoder, place, type, value, to)
            : try_variants(decoder, place, type, value, to);
    if (fit.variant && is_trial)
        decoder->problems.count += fit.problems;
    else if (fit.variant && fit.problems)
        decode_value(decoder, place, fit.variant->type, value, to + fit.variant->offset);
    return fit.variant;
}

static bool decode_integer(const json_t *value, int64_t *to) {
    double real = json_real_value(value);
    if (real <= -0x1p63 || real >= 0x1p63)
        return false;
    *to = json_is_real(value) ? (int64_t)real : json_integer_value(value);
    return true;
}

static json_t *boxed_text(const tenon_type *type, const json_t *value) {
    return tenon_type_is_free(type) && json_object_size(value) == 1
               ? json_object_get(value, TENON_BOX_KEY)
               : NULL;
}

/* Returns false, and reports nothing, only if the value has the wrong JSON type. */
static bool decode_if_typed(tenon_decoder *decoder, const struct place *place,
                            const tenon_type *type, json_t *value, void *to) {
    const json_t *boxed = boxed_text(type, value);
    if (boxed || !has_json_type(type, value)) {
        const json_t *quoted = boxed ? boxed : value;
        tenon_json_error why = {0};
        value = unquote(decoder, type, quoted, &why);
        if (!value && tenon_json_is_too_large(&why))
            tenon_problem_unreadable(&decoder->problems, place, type, quoted, why.message);
        else if (!value && boxed)
            tenon_problem_invalid(&decoder->problems, place, type, boxed);
        if (!value)
            return boxed || tenon_json_is_too_large(&why);
    }

    bool valid = true;
    switch (type->kind) {
    case TENON_KIND_STRING: *(tenon_string *)to = tenon_json_string(value); break;
    case TENON_KIND_CSTRING:
        *(const char **)to = json_string_value(value);
        valid = strlen(json_string_value(value)) == json_string_length(value);
        break;
    case TENON_KIND_INTEGER: valid = decode_integer(value, to); break;
    case TENON_KIND_NUMBER: *(double *)to = json_number_value(value); break;
    case TENON_KIND_BOOLEAN: *(bool *)to = json_is_true(value); break;
    case TENON_KIND_ENUM: valid = decode_enum(type, value, to); break;
    case TENON_KIND_OBJECT:
    case TENON_KIND_JSON: *(json_t **)to = value; break;
    case TENON_KIND_STRUCT:
    case TENON_KIND_ARRAY:
    case TENON_KIND_MAP: decode_contents(decoder, place, type, value, to); return true;
    case TENON_KIND_UNION: return decode_union(decoder, place, type, value, to);
    case TENON_KIND_NULLABLE:
        if (!json_is_null(value))
            return decode_if_typed(decoder, place, type->of, value, to);
        set_flag_after(type->of, to);
        break;
    }
    if (!valid || !tenon_type_allows(type, to))
        tenon_problem_invalid(&decoder->problems, place, type, value);
    return true;
}

void *tenon_decode(tenon_decoder *decoder, const tenon_type *type, json_t *value) {
    const struct place root = {0};
    void *decoded = tenon_arena_alloc(decoder->problems.arena, 1, type->size);
    if (decoded && value)
        decode_value(decoder, &root, type, value, decoded);
    else if (decoded)
        decode_struct(decoder, &root, type, NULL, decoded);
    return decoded;
}
