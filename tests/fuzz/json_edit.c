/* json_edit.c - editing the text of a JSON file, against the same edit of jansson's tree.
 * A case is a line of keys with dots between them, a line of JSON for the value, and the file. */
#include "fuzz.h"
#include "json/edit.h"

enum { MOST_KEYS = 4 };

/* False if something on the way is no object. */
static bool set_in_tree(json_t *object, const char *const *path, json_t *value) {
    if (!json_is_object(object))
        return false;
    if (!path[1])
        return json_object_set(object, *path, value) == 0;
    if (!json_object_get(object, *path))
        json_object_set_new(object, *path, json_object());
    return set_in_tree(json_object_get(object, *path), path + 1, value);
}

static tenon_string edited(tenon_string text, const char *const *path, json_t *value) {
    tenon_buffer *out = fuzz_buffer();
    tenon_json_edit(out, text, path, value);
    return fuzz_copy(tenon_buffer_string(out));
}

void fuzz_one(tenon_string input) {
    tenon_string keys = fuzz_take(&input, '\n');
    json_t *value = fuzz_load(fuzz_take(&input, '\n'), JSON_DECODE_INT_AS_REAL);
    tenon_string text = fuzz_copy(input);
    if (!value || !keys.size || !fuzz_is_utf8(keys))
        return;
    const char *path[MOST_KEYS + 1] = {0};
    for (size_t i = 0; i < MOST_KEYS && keys.size; i++)
        path[i] = fuzz_take(&keys, '.').data;
    json_t *tree = fuzz_keep(tenon_json_parse(text, 0, NULL));
    if (!set_in_tree(tree, path, value))
        return;

    tenon_string result = edited(text, path, value);
    REQUIRE(fuzz_same_json(fuzz_load(result, JSON_DECODE_INT_AS_REAL), tree));
    REQUIRE(fuzz_same_text(edited(result, path, value), result));

    /* Another value, and then this one again, leave no trace. */
    REQUIRE(fuzz_same_text(edited(edited(result, path, json_null()), path, value), result));
}
