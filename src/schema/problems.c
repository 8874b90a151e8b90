#include "schema/problems.h"

#include "schema/type.h"

/* Past these, a reply would drown the model or make the client hang up. */
enum { MOST_TEXT = 128 << 10, MOST_KEYS = 200 };

static const char *received_name(const json_t *value) {
    static const char *const names[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "null",
    };
    return value ? names[json_typeof(value)] : NULL;
}

static void write_path(tenon_buffer *out, const struct place *place) {
    if (!place->parent)
        return;
    write_path(out, place->parent);
    if (place->key) {
        tenon_buffer_puts(out, place->parent->parent ? "." : "");
        tenon_buffer_excerpt(out, tenon_string_of(place->key));
    } else {
        tenon_buffer_putc(out, '[');
        tenon_buffer_integer(out, (int64_t)place->index);
        tenon_buffer_putc(out, ']');
    }
}

/* Moves what was written after `start` out of the text, which served as scratch paper. */
static const char *cut_from(tenon_problems *problems, size_t start) {
    tenon_buffer *text = problems->text;
    if (text->size == start)
        return "";
    tenon_string piece = {text->data + start, text->size - start};
    text->size = start;
    return tenon_arena_copy(problems->arena, piece).data;
}

/* Counts a problem and starts its line. Returns NULL if it gets no line. */
static tenon_problem *begin(tenon_problems *problems, const char *kind, const struct place *place,
                            const tenon_type *type, const json_t *value) {
    problems->count++;
    if (problems->only_count)
        return NULL;
    if (!problems->text) {
        problems->text = tenon_arena_buffer(problems->arena);
        problems->list = tenon_arena_buffer(problems->arena);
    }
    size_t start = problems->text->size;
    tenon_problem *problem = (void *)tenon_buffer_reserve(problems->list, sizeof *problem);
    if (!problem || start > MOST_TEXT)
        return NULL;
    problems->list->size += sizeof *problem;

    *problem = (tenon_problem){.kind = kind, .received_type = received_name(value)};
    write_path(problems->text, place);
    problem->path = cut_from(problems, start);
    if (type)
        tenon_type_write_name(problems->text, type);
    problem->expected_type = type ? cut_from(problems, start) : "none";
    tenon_buffer_puts(problems->text, start ? "\n" : "");
    return problem;
}

static void write_available(tenon_problems *problems, tenon_problem *problem, json_t *object) {
    size_t sent = json_object_size(object), shown = sent < MOST_KEYS ? sent : MOST_KEYS;
    const char **keys = shown ? tenon_arena_alloc(problems->arena, shown, sizeof *keys) : NULL;
    if (!keys)
        return;
    problem->available = keys;
    problem->available_count = shown;

    void *at = json_object_iter(object);
    for (size_t i = 0; i < shown; i++, at = json_object_iter_next(object, at)) {
        size_t start = problems->text->size;
        tenon_buffer_excerpt(problems->text, tenon_string_of(json_object_iter_key(at)));
        keys[i] = cut_from(problems, start);
        tenon_buffer_puts(problems->text, i ? ", " : " (available: ");
        tenon_buffer_puts(problems->text, keys[i]);
    }
    tenon_buffer_puts(problems->text, shown < sent ? ", …)" : ")");
}

void tenon_problem_missing(tenon_problems *problems, const struct place *place,
                           const tenon_type *type, json_t *object) {
    tenon_problem *problem = begin(problems, "missing_parameter", place, type, NULL);
    if (!problem)
        return;
    tenon_buffer_printf(problems->text, "required parameter '%s' (type: %s) is missing",
                        problem->path, problem->expected_type);
    write_available(problems, problem, object);
}

void tenon_problem_wrong_type(tenon_problems *problems, const struct place *place,
                              const tenon_type *type, const json_t *value) {
    const char *kind = json_is_null(value) ? "null_parameter" : "type_mismatch";
    tenon_problem *problem = begin(problems, kind, place, type, value);
    if (problem && json_is_null(value))
        tenon_buffer_printf(problems->text,
                            "parameter '%s' (type: %s) is required but value was null",
                            problem->path, problem->expected_type);
    else if (problem)
        tenon_buffer_printf(problems->text,
                            "parameter '%s' has wrong type - expected %s but got %s", problem->path,
                            problem->expected_type, problem->received_type);
}

void tenon_problem_invalid(tenon_problems *problems, const struct place *place,
                           const tenon_type *type, const json_t *value) {
    tenon_problem *problem = begin(problems, "invalid_value", place, type, value);
    if (!problem)
        return;
    tenon_buffer *text = problems->text;
    tenon_buffer_printf(text, "parameter '%s' must ", problem->path);
    if (type->kind == TENON_KIND_CSTRING &&
        strlen(json_string_value(value)) < json_string_length(value))
        tenon_buffer_puts(text, "be text with no NUL character");
    else
        tenon_type_write_range(text, tenon_type_refusing(type, json_number_value(value)));

    tenon_buffer_puts(text, ", not ");
    if (json_is_string(value)) {
        tenon_buffer_putc(text, '\'');
        tenon_buffer_excerpt(text, tenon_json_string(value));
        tenon_buffer_putc(text, '\'');
    } else if (json_is_array(value)) {
        tenon_buffer_integer(text, (int64_t)json_array_size(value));
    } else {
        tenon_json_write(text, value, 0);
    }
}

void tenon_problem_unreadable(tenon_problems *problems, const struct place *place,
                              const tenon_type *type, const json_t *value, const char *why) {
    tenon_problem *problem = begin(problems, "invalid_value", place, type, value);
    if (problem)
        tenon_buffer_printf(problems->text, "parameter '%s' cannot be read - %s", problem->path,
                            why);
}

void tenon_problem_misspelling(tenon_problems *problems, const struct place *place,
                               const tenon_type *type, const char *sent, const json_t *value) {
    tenon_problem *problem = begin(problems, "misnamed_parameter", place, type, value);
    if (!problem)
        return;
    tenon_buffer_puts(problems->text, "unknown parameter '");
    tenon_buffer_excerpt(problems->text, tenon_string_of(sent));
    tenon_buffer_printf(problems->text, "' - it must be spelt '%s'", problem->path);
}

void tenon_problem_unknown_key(tenon_problems *problems, const struct place *place,
                               const tenon_type *owner, const json_t *value) {
    tenon_problem *problem = begin(problems, "misnamed_parameter", place, NULL, value);
    if (!problem)
        return;
    tenon_buffer_printf(problems->text, "unknown parameter '%s' - %s", problem->path,
                        owner->count ? "the parameters here are " : "this tool takes none");
    for (size_t i = 0; i < owner->count; i++) {
        tenon_buffer_puts(problems->text, i ? ", " : "");
        tenon_buffer_puts(problems->text, tenon_field_key(&owner->fields[i]));
    }
}

tenon_result tenon_problems_result(tenon_problems *problems) {
    size_t listed = problems->list->size / sizeof(tenon_problem);
    if (listed < problems->count)
        tenon_buffer_printf(problems->text, " (and %zu more problems)", problems->count - listed);

    tenon_block *block = tenon_arena_alloc(problems->arena, 1, sizeof *block);
    if (block)
        block->data = tenon_buffer_string(problems->text);
    return (tenon_result){.outcome = TENON_INVALID_ARGUMENTS,
                          .blocks = block,
                          .block_count = block != NULL,
                          .problems = (const void *)problems->list->data,
                          .problem_count = listed};
}
