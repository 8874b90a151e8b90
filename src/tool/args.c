/* args.c - reading decoded arguments by path, for a handler that has no struct for them. */
#include "schema/problems.h"
#include "schema/type.h"
#include "tool/call.h"
#include "tool/result.h"

/* What a getter can read: a bit for each kind. */
struct reading {
    unsigned kinds;
    const char *words;
};

#define KIND(name) (1u << TENON_KIND_##name)
static const struct reading as_string = {KIND(STRING) | KIND(CSTRING) | KIND(ENUM), "a string"};
static const struct reading as_integer = {KIND(INTEGER) | KIND(ENUM), "an integer"};
static const struct reading as_number = {KIND(NUMBER) | KIND(INTEGER), "a number"};
static const struct reading as_boolean = {KIND(BOOLEAN), "a boolean"};
static const struct reading as_json = {KIND(OBJECT) | KIND(JSON), "JSON"};
static const struct reading as_items = {KIND(ARRAY) | KIND(MAP), "a list of items"};
static const struct reading as_anything = {~0u, "a parameter"};

/* A value is NULL where it is absent, and its type too where it was not declared. */
struct found {
    const tenon_type *type;
    const char *value;
};

static void note_misreading(tenon_call *call, const char *path, const char *how) {
    if (call->misreading.outcome == TENON_OK)
        call->misreading = tenon_fail(
            call, "its handler reads '%s' as %s, which it does not declare.%s",
            tenon_excerpt(call, tenon_string_of(path)), how, tenon_caveat_for(call->tool));
}

static void note_absence(tenon_call *call, const char *path, const tenon_type *type) {
    if (call->misreading.outcome != TENON_OK)
        return;
    tenon_problems problems = {.arena = &call->arena};
    const struct place root = {0};
    tenon_problem_missing(&problems, &(struct place){&root, path, 0}, type, NULL);
    call->misreading = tenon_problems_result(&problems);
}

static struct found inside_nullable(struct found at) {
    for (; at.type && at.type->kind == TENON_KIND_NULLABLE; at.type = at.type->of)
        if (at.value && tenon_flag_after(at.type->of, at.value))
            at.value = NULL;
    return at;
}

static bool is_present(struct found owner, const tenon_field *field) {
    if (!owner.value)
        return false;
    if (field->presence == TENON_VARIANT)
        return field == &owner.type->fields[tenon_choice_of(owner.value)];
    return field->presence != TENON_OPTIONAL ||
           tenon_flag_after(field->type, owner.value + field->offset);
}

static struct found find(const tenon_args *args, const char *path, const struct reading *reading) {
    struct found at = inside_nullable((struct found){args->type, args->value});
    for (const char *rest = path; *rest && at.type;) {
        const tenon_field *field = tenon_field_at_path(at.type, &rest);
        const char *value = field && is_present(at, field) ? at.value + field->offset : NULL;
        at = inside_nullable((struct found){field ? field->type : NULL, value});
    }
    if (at.type && reading->kinds >> at.type->kind & 1)
        return at;
    note_misreading(args->call, path, reading->words);
    return (struct found){0};
}

static struct found require(const tenon_args *args, const char *path,
                            const struct reading *reading) {
    struct found found = find(args, path, reading);
    if (found.type && !found.value)
        note_absence(args->call, path, found.type);
    return found;
}

static tenon_string string_in(struct found found, const char *fallback) {
    if (!found.value)
        return fallback ? tenon_string_of(fallback) : (tenon_string){0};
    if (found.type->kind == TENON_KIND_ENUM)
        return tenon_string_of(found.type->names[tenon_choice_of(found.value)]);
    return tenon_text_in(found.type, found.value);
}

static int64_t integer_in(struct found found, int64_t fallback) {
    if (!found.value)
        return fallback;
    return found.type->kind == TENON_KIND_ENUM ? (int64_t)tenon_choice_of(found.value)
                                               : *(const int64_t *)found.value;
}

static double number_in(struct found found, double fallback) {
    if (!found.value)
        return fallback;
    return found.type->kind == TENON_KIND_INTEGER ? (double)integer_in(found, 0)
                                                  : *(const double *)found.value;
}

static bool boolean_in(struct found found, bool fallback) {
    return found.value ? *(const bool *)found.value : fallback;
}

static struct mapping items_in(struct found found) {
    struct mapping items = {0};
    if (found.value)
        memcpy(&items, found.value, found.type->size);
    return items;
}

tenon_string tenon_args_string(const tenon_args *args, const char *path) {
    return string_in(require(args, path, &as_string), "");
}

int64_t tenon_args_integer(const tenon_args *args, const char *path) {
    return integer_in(require(args, path, &as_integer), 0);
}

double tenon_args_number(const tenon_args *args, const char *path) {
    return number_in(require(args, path, &as_number), 0);
}

bool tenon_args_boolean(const tenon_args *args, const char *path) {
    return boolean_in(require(args, path, &as_boolean), false);
}

json_t *tenon_args_json(const tenon_args *args, const char *path) {
    struct found found = require(args, path, &as_json);
    return found.value ? *(json_t *const *)found.value : json_null();
}

bool tenon_args_has(const tenon_args *args, const char *path) {
    return find(args, path, &as_anything).value;
}

tenon_string tenon_args_string_or(const tenon_args *args, const char *path, const char *fallback) {
    return string_in(find(args, path, &as_string), fallback);
}

int64_t tenon_args_integer_or(const tenon_args *args, const char *path, int64_t fallback) {
    return integer_in(find(args, path, &as_integer), fallback);
}

double tenon_args_number_or(const tenon_args *args, const char *path, double fallback) {
    return number_in(find(args, path, &as_number), fallback);
}

bool tenon_args_boolean_or(const tenon_args *args, const char *path, bool fallback) {
    return boolean_in(find(args, path, &as_boolean), fallback);
}

tenon_args tenon_args_at(const tenon_args *args, const char *path) {
    struct found found = find(args, path, &as_anything);
    return (tenon_args){.call = args->call, .type = found.type, .value = found.value};
}

size_t tenon_args_count(const tenon_args *args, const char *path) {
    return items_in(find(args, path, &as_items)).values.count;
}

tenon_args tenon_args_item(const tenon_args *args, const char *path, size_t index) {
    struct found found = find(args, path, &as_items);
    struct mapping items = items_in(found);
    tenon_args item = {.call = args->call};
    if (index < items.values.count) {
        item.key = items.keys ? items.keys[index] : NULL;
        item.type = found.type->of;
        item.value = (const char *)items.values.items + index * item.type->size;
    } else if (found.type) {
        note_absence(args->call, tenon_format(args->call, "%s[%zu]", path, index), found.type->of);
    }
    return item;
}

tenon_result tenon_args_check(const tenon_args *args) {
    return tenon_call_settle(args->call, tenon_done());
}
