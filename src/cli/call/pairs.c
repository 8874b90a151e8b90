#include "cli/call/pairs.h"

#include <stdlib.h>

#include "cli/call/value.h"
#include "cli/options/nearest.h"
#include "schema/type.h"

/* One word. Its key is followed down the type and the JSON together. */
struct pair {
    tenon_arena *arena;
    const char *key;
    tenon_string text;
    bool repeated; /* another word has the same key */
    bool clashed;  /* its place already has a value */
    size_t depth;  /* of arrays, which a recursive union can open with no end */
    tenon_error error;
};

/* Puts the pair's value at `path`, the rest of its key, within `*value`, which may be NULL so far.
 */
static bool place(struct pair *pair, const tenon_type *type, const char *path, json_t **value);

/* The arena holds every value, and notes a lack of memory for the check at the end. */
static json_t *keep(struct pair *pair, json_t *value) {
    return tenon_arena_json_take(pair->arena, value);
}

static bool clash(struct pair *pair) {
    pair->clashed = true;
    return tenon_error_set(&pair->error, "it is given twice, and only an array's key can be");
}

static const char *after_step(const char *path, size_t size) {
    return path + size + (path[size] == '.');
}

static bool place_in_object(struct pair *pair, const tenon_type *type, const char *path,
                            size_t key_size, json_t **object) {
    if (!*object && !(*object = keep(pair, json_object())))
        return false;
    if (!json_is_object(*object))
        return clash(pair);
    json_t *member = json_object_getn(*object, path, key_size);
    return place(pair, type, after_step(path, key_size), &member) &&
           (json_object_setn_nocheck(*object, path, key_size, member) == 0 ||
            tenon_error_set(&pair->error, "out of memory"));
}

static bool place_in_struct(struct pair *pair, const tenon_type *type, const char *path,
                            json_t **object) {
    if (!type->count)
        return tenon_error_set(&pair->error, "this tool takes no parameters");
    const tenon_field *field = tenon_field_at_path(type, &(const char *){path});
    if (field)
        return place_in_object(pair, field->type, path, strlen(tenon_field_key(field)), object);

    struct nearest nearest = {
        .word = tenon_arena_copy(pair->arena, (tenon_string){path, strcspn(path, ".")}).data};
    for (size_t i = 0; i < type->count; i++)
        nearest_consider(&nearest, tenon_field_key(&type->fields[i]));
    return tenon_error_set(&pair->error, "there is no such parameter; the nearest is %.*s%s",
                           (int)(path - pair->key), pair->key, nearest.name);
}

static bool has_keys(const tenon_type *type) {
    return type->kind == TENON_KIND_STRUCT || type->kind == TENON_KIND_UNION ||
           tenon_type_is_free(type) || (type->of && has_keys(type->of));
}

static const tenon_type *variant_at(const tenon_type *type, const char *path) {
    const tenon_type *fallback = type->fields[0].type;
    for (size_t i = 0; i < type->count; i++) {
        const tenon_type *variant = type->fields[i].type;
        if (variant->kind == TENON_KIND_ARRAY && variant->of == type &&
            !tenon_ascii_is_digit(*path))
            continue; /* it would only lead back here */
        if (variant->kind == TENON_KIND_STRUCT
                ? tenon_field_at_path(variant, &(const char *){path}) != NULL
                : has_keys(variant))
            return variant;
        fallback = has_keys(fallback) ? fallback : variant;
    }
    return fallback;
}

static bool place_in_item(struct pair *pair, const tenon_type *type, const char *path,
                          json_t *array, size_t index) {
    json_t *item = json_array_get(array, index);
    bool is_new = !item;
    if (pair->depth == TENON_JSON_MAX_DEPTH)
        return tenon_error_set(&pair->error, "no value can have that key; give the whole as JSON");
    pair->depth++;
    bool placed = place(pair, type, path, &item);
    pair->depth--;
    return placed && (!is_new || json_array_append(array, item) == 0 ||
                      tenon_error_set(&pair->error, "out of memory"));
}

/* With no index, a key goes to the last item, and starts a new one if that has it already. */
static bool place_in_array(struct pair *pair, const tenon_type *type, const char *path,
                           json_t **array) {
    if (!*array && !*path && !pair->repeated &&
        (*array = tenon_value_as_array(pair->arena, type, pair->text)))
        return true;
    if (!*array && !(*array = keep(pair, json_array())))
        return false;
    if (!json_is_array(*array))
        return clash(pair);

    size_t count = json_array_size(*array), digits = strspn(path, "0123456789");
    if (digits && (!path[digits] || path[digits] == '.')) {
        size_t index = strtoul(path, NULL, 10);
        return index > count
                   ? tenon_error_set(&pair->error, "items go in order, and the next is %zu", count)
                   : place_in_item(pair, type->of, after_step(path, digits), *array, index);
    }
    if (*path && count) {
        pair->clashed = false;
        if (place_in_item(pair, type->of, path, *array, count - 1))
            return true;
        if (!pair->clashed)
            return false;
    }
    /* Where the key repeats for the sake of this array, the item itself is given once. */
    pair->repeated &= *path != '\0';
    return place_in_item(pair, type->of, path, *array, count);
}

static bool place(struct pair *pair, const tenon_type *type, const char *path, json_t **value) {
    static const tenon_type any = {.kind = TENON_KIND_JSON};
    bool is_null = !*path && tenon_string_is(pair->text, "null");
    if (type->kind == TENON_KIND_NULLABLE && !is_null)
        return place(pair, type->of, path, value);
    if (type->kind == TENON_KIND_ARRAY)
        return place_in_array(pair, type, path, value);
    if (!*path && *value)
        return clash(pair);
    if (!*path)
        return (*value = tenon_value_create(type, pair->text, &pair->error)) && keep(pair, *value);

    size_t step = strcspn(path, ".");
    switch (type->kind) {
    case TENON_KIND_STRUCT: return place_in_struct(pair, type, path, value);
    case TENON_KIND_UNION: return place(pair, variant_at(type, path), path, value);
    case TENON_KIND_MAP:
        return place_in_object(pair, type->of, path, has_keys(type->of) ? step : strlen(path),
                               value);
    case TENON_KIND_OBJECT:
    case TENON_KIND_JSON: return place_in_object(pair, &any, path, step, value);
    default:
        return tenon_error_set(&pair->error, "%.*s is a single %s, with no keys",
                               (int)(path - pair->key - 1), pair->key, tenon_type_json_name(type));
    }
}

/* From each key to whether several words have it. NULL without memory. */
static json_t *find_repeats(tenon_arena *arena, const char *const *words, size_t count) {
    json_t *repeats = tenon_arena_json_take(arena, json_object());
    for (size_t i = 0; repeats && i < count; i++) {
        size_t size = strcspn(words[i], "=");
        json_t *seen = json_boolean(json_object_getn(repeats, words[i], size));
        arena->failed |= json_object_setn_nocheck(repeats, words[i], size, seen) < 0;
    }
    return repeats;
}

static bool read_word(struct pair *pair, const tenon_type *input, const char *word,
                      bool *stdin_read, json_t **arguments) {
    tenon_string key = tenon_string_of(pair->key);
    const char *written = word + key.size + 1;
    if (!key.size || word[key.size] != '=')
        return tenon_error_set(&pair->error, "an argument is written KEY=VALUE");
    if (tenon_utf8_prefix(key) < key.size)
        return tenon_error_set(&pair->error, "the key is not UTF-8");
    if (strcmp(written, "@-") == 0) {
        if (*stdin_read)
            return tenon_error_set(&pair->error, "only one value can come from stdin");
        *stdin_read = true;
    }
    return tenon_value_text(pair->arena, written, &pair->text, &pair->error) &&
           place(pair, input, pair->key, arguments);
}

json_t *tenon_pairs_read(tenon_arena *arena, const tenon_type *input, const char *const *words,
                         size_t count, tenon_error *error) {
    json_t *arguments = tenon_arena_json_take(arena, json_object());
    const json_t *repeats = find_repeats(arena, words, count);
    bool stdin_read = false;
    for (size_t i = 0; i < count && arguments; i++) {
        tenon_string key = {words[i], strcspn(words[i], "=")};
        struct pair pair = {.arena = arena,
                            .key = tenon_arena_copy(arena, key).data,
                            .repeated =
                                json_is_true(json_object_getn(repeats, key.data, key.size))};
        if (read_word(&pair, input, words[i], &stdin_read, &arguments))
            continue;
        tenon_buffer *shown = tenon_arena_buffer(arena);
        tenon_buffer_excerpt(shown, key.size ? key : tenon_string_of(words[i]));
        tenon_error_set(error, "'%s': %s", tenon_buffer_string(shown).data, pair.error.message);
        arguments = NULL;
    }
    if (!tenon_arena_failed(arena))
        return arguments;
    tenon_error_set(error, "out of memory");
    return NULL;
}
