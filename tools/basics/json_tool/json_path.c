#include "json_path.h"

#include <stdlib.h>

enum { MAX_KEYS_LISTED = 40 };

struct step {
    tenon_string key; /* its data is NULL for an index */
    size_t index;
};

/* Each reader returns where its step ends, or NULL if that is malformed. */

static const char *read_key(const char *at, struct step *step) {
    step->key = (tenon_string){at, strcspn(at, ".[]")};
    return step->key.size ? at + step->key.size : NULL;
}

static const char *read_index(const char *at, struct step *step) {
    size_t digits = strspn(at, "0123456789");
    step->index = (size_t)strtoull(at, NULL, 10); /* one that overflows is past any array */
    return digits && at[digits] == ']' ? at + digits + 1 : NULL;
}

/* In double quotes a key is a JSON string. In single quotes it stands as it is. */
static const char *read_quoted_key(tenon_call *call, const char *at, struct step *step) {
    const char *end = at + 1;
    while (*end && *end != *at)
        end += *at == '"' && end[0] == '\\' && end[1] ? 2 : 1;
    if (!*end || end[1] != ']')
        return NULL;

    size_t size = (size_t)(end - at) - 1;
    step->key = (tenon_string){at + 1, size};
    if (*at == '"' && memchr(at + 1, '\\', size)) {
        tenon_json_error error;
        json_t *key = tenon_json_parse((tenon_string){at, size + 2}, 0, &error);
        if ((!key && error.fault != TENON_JSON_NO_MEMORY) || !tenon_json_take(call, key))
            return NULL;
        step->key = tenon_json_string(key);
    }
    return end + 2;
}

static const char *read_step(tenon_call *call, const char *path, const char *at,
                             struct step *step) {
    *step = (struct step){0};
    if (at[0] == '[' && (at[1] == '"' || at[1] == '\''))
        return read_quoted_key(call, at + 1, step);
    if (*at == '[')
        return read_index(at + 1, step);
    if (*at == '.')
        return read_key(at + 1, step);
    return at == path ? read_key(at, step) : NULL;
}

static const char *keys_text(tenon_call *call, json_t *object) {
    tenon_buffer *text = tenon_call_buffer(call);
    size_t listed = 0;
    void *entry = json_object_iter(object);
    for (; entry && listed < MAX_KEYS_LISTED; entry = json_object_iter_next(object, entry)) {
        tenon_buffer_puts(text, listed++ ? ", " : "");
        tenon_buffer_excerpt(text, tenon_string_of(json_object_iter_key(entry)));
    }
    if (entry)
        tenon_buffer_printf(text, " and %zu more", json_object_size(object) - listed);
    return tenon_buffer_string(text).data;
}

static const char *description_of(tenon_call *call, json_t *value) {
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        if (!json_object_size(value))
            return "an empty object";
        return tenon_format(call, "an object with the keys %s", keys_text(call, value));
    case JSON_ARRAY:
        return tenon_format(call, "an array of length %zu, indexed from [0]",
                            json_array_size(value));
    case JSON_STRING: return "a string";
    case JSON_INTEGER:
    case JSON_REAL: return "a number";
    case JSON_TRUE:
    case JSON_FALSE: return "a boolean";
    case JSON_NULL: break;
    }
    return "null";
}

static const char *part(tenon_call *call, const char *start, const char *end) {
    return tenon_excerpt(call, (tenon_string){start, (size_t)(end - start)});
}

tenon_result basics_json_follow(tenon_call *call, const char *path, json_t **value) {
    /* $schema is a key, not the root and then some. */
    const char *first = path + (path[0] == '$' && (!path[1] || path[1] == '.' || path[1] == '['));
    const char *end;
    struct step step;
    for (const char *at = first; *at; at = end)
        if (!(end = read_step(call, path, at, &step)))
            return tenon_refuse(call,
                                "The path '%s' is malformed from '%s' on. Write one like "
                                "data.users[0].name, with [\"a.b\"] for an awkward key. There are "
                                "no wildcards, slices or negative indexes.",
                                tenon_excerpt(call, tenon_string_of(path)),
                                tenon_excerpt(call, tenon_string_of(at)));

    for (const char *at = first; *at; at = end) {
        if (!(end = read_step(call, path, at, &step)))
            return tenon_no_memory(call); /* it was read once already */
        json_t *inner = step.key.data ? json_object_getn(*value, step.key.data, step.key.size)
                                      : json_array_get(*value, step.index);
        if (!inner)
            return tenon_refuse(call, "The step '%s' finds nothing: '%s' is %s.",
                                part(call, at + (*at == '.'), end),
                                at == path ? "$" : part(call, path, at),
                                description_of(call, *value));
        *value = inner;
    }
    return tenon_done();
}
