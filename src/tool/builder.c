/* builder.c - gathers parameters as a tree, and at the end lays them out as a compiler would. */
#include <math.h>
#include <stdalign.h>
#include <stdlib.h>

#include "schema/decode.h"
#include "schema/type.h"
#include "tool/call.h"
#include "tool/mount.h"

struct tenon_parameter {
    tenon_builder *builder;
    tenon_field field; /* what a holder holds uses only the name, for messages */
    tenon_type type;
    size_t depth;
    tenon_parameter *first, *last, *next; /* its fields, or the one thing that it holds */
    tenon_buffer *names;
    json_t *fallback;
};

/* It lives on as the tool. */
struct tenon_builder {
    tenon_tool tool;
    tenon_handler *handler;
    void *data;
    void (*release)(void *data);
    tenon_parameter root;
    tenon_arena arena;
    const char *key_at_fault, *mistake; /* the first */
};

static tenon_result invoke(tenon_call *call, void *state, const void *value, void *out) {
    (void)state, (void)out;
    const tenon_builder *builder = (const tenon_builder *)call->tool;
    tenon_args *args = tenon_alloc(call, 1, sizeof *args); /* a callback may read them later */
    if (!args)
        return tenon_no_memory(call);
    *args = (tenon_args){.call = call, .type = &builder->root.type, .value = value};
    return builder->handler(call, builder->data, args);
}

static const char *copy(tenon_builder *builder, const char *text) {
    return tenon_arena_copy(&builder->arena, tenon_string_of(text ? text : "")).data;
}

/* Notes a mistake unless `is_right`, and returns that. */
static bool expect(const tenon_parameter *parameter, bool is_right, const char *mistake) {
    tenon_builder *builder = parameter->builder;
    if (!is_right && !builder->mistake) {
        builder->key_at_fault = parameter->field.name;
        builder->mistake = mistake;
    }
    return is_right;
}

/* No client could send any other key or value. */
static bool is_utf8(const char *text) {
    return tenon_utf8_prefix(tenon_string_of(text)) == strlen(text);
}

tenon_builder *tenon_builder_create(const char *name, enum tenon_effect effect,
                                    const char *description, const tenon_tool *settings) {
    tenon_builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return NULL;
    tenon_tool *tool = &builder->tool;
    if (settings)
        *tool = (tenon_tool){.title = settings->title ? copy(builder, settings->title) : NULL,
                             .meta = settings->meta ? copy(builder, settings->meta) : NULL,
                             .icons = settings->icons,
                             .run = settings->run,
                             .timeout = settings->timeout,
                             .additive = settings->additive,
                             .idempotent = settings->idempotent,
                             .open_world = settings->open_world,
                             .pure = settings->pure};
    tool->name = copy(builder, name);
    tool->doc = copy(builder, description);
    tool->effect = effect;
    tool->invoke = invoke;
    builder->root = (tenon_parameter){.builder = builder, .type.kind = TENON_KIND_STRUCT};
    return builder;
}

void tenon_builder_handler(tenon_builder *builder, tenon_handler *handler, void *data,
                           void (*release)(void *data)) {
    if (!builder) {
        if (release)
            release(data);
        return;
    }
    if (builder->release)
        builder->release(builder->data);
    builder->handler = handler;
    builder->data = data;
    builder->release = release;
}

static tenon_parameter *add_child(tenon_parameter *parent, const char *key, enum tenon_kind kind) {
    tenon_parameter *child = tenon_arena_alloc(&parent->builder->arena, 1, sizeof *child);
    if (!child)
        return NULL;
    *child = (tenon_parameter){.builder = parent->builder,
                               .field = {.name = key, .type = &child->type},
                               .type.kind = kind,
                               .depth = parent->depth + 1};
    if (!expect(child, (unsigned)kind <= TENON_KIND_JSON, "is of no known kind") ||
        !expect(child, child->depth < TENON_JSON_MAX_DEPTH, "is nested too deeply"))
        return NULL;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return child;
}

tenon_parameter *tenon_builder_add(tenon_builder *builder, tenon_parameter *parent,
                                   enum tenon_presence presence, const char *key,
                                   enum tenon_kind kind, const char *description) {
    if (!builder)
        return NULL;
    parent = parent ? parent : &builder->root;
    if (!expect(parent, tenon_type_has_fields(&parent->type), "is no struct, and has no fields"))
        return NULL;
    tenon_parameter *added = add_child(parent, copy(parent->builder, key), kind);
    if (!added)
        return NULL;
    parent->type.count++;
    added->field.presence = presence;
    added->field.doc = copy(parent->builder, description);
    expect(added, *added->field.name && is_utf8(added->field.name), "is empty, or is not UTF-8");
    expect(added, *added->field.doc, "needs a description");
    expect(added, (presence == TENON_VARIANT) == (parent->type.kind == TENON_KIND_UNION),
           "must be a TENON_VARIANT in a union, and nowhere else");
    return added;
}

static bool is_holder(const tenon_type *type) {
    return type->kind == TENON_KIND_ARRAY || type->kind == TENON_KIND_MAP ||
           type->kind == TENON_KIND_NULLABLE;
}

tenon_parameter *tenon_parameter_of(tenon_parameter *holder, enum tenon_kind kind) {
    if (!holder || !expect(holder, is_holder(&holder->type), "is no array, map or nullable") ||
        !expect(holder, !holder->first, "can hold only one type"))
        return NULL;
    return add_child(holder, holder->field.name, kind);
}

void tenon_parameter_value(tenon_parameter *parameter, const char *value) {
    if (!parameter || !expect(parameter, parameter->type.kind == TENON_KIND_ENUM, "is no enum") ||
        !expect(parameter, value && is_utf8(value), "has a value that is not UTF-8"))
        return;
    if (!parameter->names)
        parameter->names = tenon_arena_buffer(&parameter->builder->arena);
    const char *name = copy(parameter->builder, value);
    tenon_buffer_append(parameter->names, &name, sizeof name);
}

static int64_t whole_limit(const tenon_parameter *parameter, double limit) {
    if (limit <= -0x1p63 || limit >= 0x1p63)
        return limit < 0 ? INT64_MIN : INT64_MAX;
    bool is_whole = !isnan(limit) && limit == (double)(int64_t)limit;
    return expect(parameter, is_whole, "needs whole numbers for its range") ? (int64_t)limit : 0;
}

void tenon_parameter_range(tenon_parameter *parameter, double min, double max) {
    if (!parameter)
        return;
    tenon_type *type = &parameter->type;
    bool is_whole = type->kind == TENON_KIND_INTEGER || type->kind == TENON_KIND_ARRAY ||
                    tenon_type_is_text(type);
    if (!expect(parameter, is_whole || type->kind == TENON_KIND_NUMBER, "can have no range"))
        return;
    type->bounded = min != -INFINITY || max != INFINITY;
    if (is_whole)
        type->integer =
            (struct tenon_integer_range){whole_limit(parameter, min), whole_limit(parameter, max)};
    else
        type->number = (struct tenon_number_range){min, max};
}

void tenon_parameter_format(tenon_parameter *parameter, const char *format) {
    if (parameter)
        parameter->type.format = format ? copy(parameter->builder, format) : NULL;
}

void tenon_parameter_default_take(tenon_parameter *parameter, json_t *value) {
    if (parameter &&
        expect(parameter, value, "has NULL as its default: out of memory, or not UTF-8"))
        parameter->fallback = tenon_arena_json_take(&parameter->builder->arena, value);
    else
        json_decref(value);
}

/* Every value starts where any could, which spares knowing each type's alignment. */
static size_t aligned(size_t size) {
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

/* The decoder reads a default, so that it is checked as an argument would be. */
static void decode_default(tenon_parameter *parameter) {
    tenon_arena *arena = &parameter->builder->arena;
    bool is_defaulted = parameter->field.presence == TENON_DEFAULTED;
    if (!expect(parameter, is_defaulted == (parameter->fallback != NULL),
                is_defaulted ? "needs a default" : "has a default, so must be TENON_DEFAULTED") ||
        !is_defaulted || parameter->builder->mistake || arena->failed)
        return;
    tenon_decoder decoder = {.refuses_unknown_keys = true,
                             .problems = {.arena = arena, .only_count = true}};
    parameter->field.fallback = tenon_decode(&decoder, &parameter->type, parameter->fallback);
    expect(parameter, !decoder.problems.count, "has a default that is not of its type or range");
}

static void lay_out_fields(tenon_parameter *parent) {
    tenon_type *type = &parent->type;
    tenon_field *field = tenon_arena_alloc(&parent->builder->arena, type->count, sizeof *field);
    type->fields = field;
    for (const tenon_parameter *child = parent->first; field && child; child = child->next) {
        size_t offset = type->kind == TENON_KIND_UNION ? aligned(sizeof(unsigned)) : type->size;
        size_t end = aligned(offset + child->type.size + sizeof(bool));
        type->size = end > type->size ? end : type->size;
        *field = child->field;
        field++->offset = offset;
    }
}

static void lay_out(tenon_parameter *parameter) {
    static const size_t sizes[TENON_KIND_JSON + 1] = {
        [TENON_KIND_STRING] = sizeof(tenon_string),   [TENON_KIND_CSTRING] = sizeof(char *),
        [TENON_KIND_INTEGER] = sizeof(int64_t),       [TENON_KIND_NUMBER] = sizeof(double),
        [TENON_KIND_BOOLEAN] = sizeof(bool),          [TENON_KIND_ENUM] = sizeof(unsigned),
        [TENON_KIND_ARRAY] = sizeof(struct sequence), [TENON_KIND_MAP] = sizeof(struct mapping),
        [TENON_KIND_OBJECT] = sizeof(json_t *),       [TENON_KIND_JSON] = sizeof(json_t *),
    };
    tenon_type *type = &parameter->type;
    type->size = sizes[type->kind];
    for (tenon_parameter *child = parameter->first; child; child = child->next)
        lay_out(child);

    if (tenon_type_has_fields(type)) {
        expect(parameter, type->count || type->kind == TENON_KIND_STRUCT, "needs a variant");
        lay_out_fields(parameter);
    } else if (type->kind == TENON_KIND_ENUM) {
        if (!expect(parameter, parameter->names, "needs a value, from tenon_parameter_value"))
            return;
        type->names = (const void *)parameter->names->data;
        type->count = parameter->names->size / sizeof *type->names;
    } else if (is_holder(type)) {
        type->of = parameter->first ? &parameter->first->type : NULL;
        expect(parameter, type->of, "needs what it holds, from tenon_parameter_of");
        if (type->of && type->kind == TENON_KIND_NULLABLE)
            type->size = aligned(type->of->size + sizeof(bool));
    }
    decode_default(parameter);
}

static bool finish(tenon_builder *builder, tenon_error *error) {
    tenon_tool *tool = &builder->tool;
    if (!builder->mistake && !tenon_arena_failed(&builder->arena))
        lay_out(&builder->root);
    if (tenon_arena_failed(&builder->arena))
        return tenon_error_set(error, "out of memory");
    if (builder->mistake)
        return tenon_error_set(error, "%s: '%s' %s", tool->name, builder->key_at_fault,
                               builder->mistake);
    tool->input = builder->root.first ? &builder->root.type : NULL;
    if (!tenon_tool_check(tool, error))
        return false;
    if (!builder->handler)
        return tenon_error_set(error, "%s: the tool needs a handler", tool->name);
    return *tool->doc || tenon_error_set(error, "%s: the tool needs a description", tool->name);
}

tenon_tool *tenon_builder_finish_take(tenon_builder *builder, tenon_error *error) {
    if (!builder) {
        tenon_error_set(error, "out of memory");
        return NULL;
    }
    if (finish(builder, error))
        return &builder->tool;
    tenon_tool_free(&builder->tool);
    return NULL;
}

void tenon_tool_free(tenon_tool *tool) {
    tenon_builder *builder = (tenon_builder *)tool;
    if (!builder)
        return;
    if (builder->release)
        builder->release(builder->data);
    tenon_arena_free(&builder->arena);
    free(builder);
}
