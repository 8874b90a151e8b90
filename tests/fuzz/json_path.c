/* json_path.c - json_tool: every value has a path that leads to it, and jansson agrees on what is
 * valid. A case is a line for the path, and then the JSON. */
#include "json_tool/json_path.h"

#include "fuzz.h"
#include "json_tool/json_text.h"

enum { DEEPEST_VISITED = 6 };

static json_t *follow(const char *path, json_t *value) {
    tenon_result result = basics_json_follow(fuzz_call(), path, &value);
    REQUIRE(!result.outcome || fuzz_is_message(result));
    return result.outcome ? NULL : value;
}

static const char *quoted(const char *key) {
    tenon_buffer *text = fuzz_buffer();
    tenon_json_write_string(text, tenon_string_of(key));
    return tenon_buffer_string(text).data;
}

/* `path` leads from `root` to `value`. Each way to write one more step must go one step down. */
static void visit(json_t *root, const char *path, json_t *value, int depth) {
    tenon_call *call = fuzz_call();
    REQUIRE(follow(path, root) == value);
    if (depth == DEEPEST_VISITED)
        return;
    size_t count = json_array_size(value);
    REQUIRE(!follow(tenon_format(call, "%s[%zu]", path, count), root));
    for (size_t i = 0; i < count; i++)
        visit(root, tenon_format(call, "%s[%zu]", path, i), json_array_get(value, i), depth + 1);

    const char *key;
    json_t *inner;
    json_object_foreach(value, key, inner) {
        visit(root, tenon_format(call, "%s[%s]", path, quoted(key)), inner, depth + 1);
        if (!strchr(key, '\''))
            REQUIRE(follow(tenon_format(call, "%s['%s']", path, key), root) == inner);
        if (*key && !strpbrk(key, ".[]"))
            REQUIRE(follow(tenon_format(call, "%s.%s", path, key), root) == inner);
    }
}

static void check_validity(tenon_string text) {
    const char *fault;
    tenon_result checked = basics_json_check_syntax(fuzz_call(), text, &fault);
    if (checked.outcome) {
        REQUIRE(fuzz_is_message(checked) && text.size > TENON_JSON_MAX_DEPTH);
        return;
    }
    size_t mark = strncmp(text.data, "\xEF\xBB\xBF", 3) ? 0 : 3;
    json_error_t error;
    json_t *value =
        fuzz_keep(json_loadb(text.data + mark, text.size - mark,
                             JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error));
    bool is_undecided = !value && (json_error_code(&error) == json_error_numeric_overflow ||
                                   json_error_code(&error) == json_error_null_byte_in_key);
    REQUIRE(is_undecided || !fault == (value && !fuzz_has_nul(text)));
}

static void check_shown(tenon_string text, json_t *whole, json_t *part) {
    tenon_string shown;
    tenon_result result = basics_json_check_numbers(fuzz_call(), text, whole, part);
    if (!result.outcome)
        result = basics_json_show(fuzz_call(), part, false, &shown);
    REQUIRE(result.outcome ? fuzz_is_message(result)
                           : fuzz_same_json(fuzz_load_any_number(shown), part));
}

void fuzz_one(tenon_string input) {
    tenon_string path = fuzz_take(&input, '\n'), text = fuzz_copy(input);
    if (!fuzz_is_utf8(path) || !fuzz_is_utf8(text))
        return;
    check_validity(text);
    json_t *whole;
    tenon_result read = basics_json_read(fuzz_call(), text, &whole);
    if (read.outcome) {
        REQUIRE(fuzz_is_message(read));
        return;
    }
    visit(whole, "$", whole, 0);
    json_t *part = follow(path.data, whole);
    if (part && *path.data)
        visit(whole, path.data, part, DEEPEST_VISITED - 1);
    check_shown(text, whole, part ? part : whole);
}
