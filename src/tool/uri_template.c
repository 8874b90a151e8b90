#include "tool/uri_template.h"

#include "schema/type.h"

/* What stands between a pair of braces, and the text from there to the next pair. */
struct expression {
    char sign; /* '+', '?' or none */
    tenon_string names, literal;
    const char *next;
};

static struct expression expression_at(const char *brace) {
    struct expression expression = {0};
    const char *at = brace + 1;
    if (*at == '+' || *at == '?')
        expression.sign = *at++;
    expression.names = (tenon_string){at, strcspn(at, "}")};
    at += expression.names.size + (at[expression.names.size] == '}');
    expression.literal = (tenon_string){at, strcspn(at, "{")};
    expression.next = at + expression.literal.size;
    return expression;
}

static bool is_last_of_path(const struct expression *expression) {
    return !expression->next[0] || expression->next[1] == '?';
}

/* Takes from `text` what comes before the first `separator`, and that too. */
static tenon_string take_until(tenon_string *text, char separator) {
    const char *end = memchr(text->data, separator, text->size);
    tenon_string taken = {text->data, end ? (size_t)(end - text->data) : text->size};
    text->data += taken.size + (end != NULL);
    text->size -= taken.size + (end != NULL);
    return taken;
}

static size_t count_named(tenon_string names, tenon_string name) {
    size_t count = 0;
    while (names.size)
        count += tenon_string_equal(take_until(&names, ','), name);
    return count;
}

static const char *fault_of(const struct expression *expression) {
    if (expression->names.data[expression->names.size] != '}')
        return "a { is not closed";
    if (expression->sign == '?')
        return *expression->literal.data ? "a query must come last" : NULL;
    if (memchr(expression->names.data, ',', expression->names.size))
        return "only a query has several variables in one pair of braces";
    if (is_last_of_path(expression))
        return NULL;
    if (expression->sign == '+')
        return "only a query can follow a variable with a +";
    return expression->literal.size ? NULL : "two variables need some text between them";
}

bool tenon_uri_template_check(const tenon_tool *resource, tenon_error *error) {
    const char *name = tenon_tool_key(resource), *uri = resource->uri ? resource->uri : "";
    const char *first = uri + strcspn(uri, "{");
    const tenon_type *input = tenon_tool_input(resource);
    if (!tenon_ascii_is_letter(*uri) || uri[strcspn(uri, ":/?#{")] != ':' || strchr(uri, ' '))
        return tenon_error_set(error, "%s: '%s' must start with a scheme, and hold no space", name,
                               uri);
    size_t variables = 0;
    for (const char *at = first; *at; at = expression_at(at).next) {
        struct expression expression = expression_at(at);
        if (fault_of(&expression))
            return tenon_error_set(error, "%s: in '%s', %s", name, uri, fault_of(&expression));
        do {
            take_until(&expression.names, ',');
            variables++;
        } while (expression.names.size);
    }
    for (size_t i = 0; i < input->count; i++) {
        const char *key = tenon_field_key(&input->fields[i]);
        size_t count = 0;
        for (const char *at = first; *at; at = expression_at(at).next)
            count += count_named(expression_at(at).names, tenon_string_of(key));
        if (count != 1)
            return tenon_error_set(error, "%s: '%s' must have the variable {%s} once", name, uri,
                                   key);
    }
    return variables == input->count ||
           tenon_error_set(error, "%s: '%s' has a variable that the handler does not take", name,
                           uri);
}

static void decode_percents(tenon_buffer *out, tenon_string text) {
    for (size_t i = 0; i < text.size; i++) {
        bool may_be_escape = text.data[i] == '%' && i + 2 < text.size;
        int high = may_be_escape ? tenon_ascii_hex_value(text.data[i + 1]) : -1;
        int low = may_be_escape ? tenon_ascii_hex_value(text.data[i + 2]) : -1;
        if (high >= 0 && low >= 0) {
            tenon_buffer_putc(out, (char)(high * 16 + low));
            i += 2;
        } else {
            tenon_buffer_putc(out, text.data[i]);
        }
    }
}

struct match {
    json_t *variables;
    tenon_buffer decoded; /* fails, too, when the variables cannot grow */
};

static bool set_variable(struct match *match, tenon_string name, tenon_string escaped) {
    match->decoded.size = 0;
    decode_percents(&match->decoded, escaped);
    tenon_string value = tenon_buffer_string(&match->decoded);
    if (match->decoded.failed)
        return true;
    if (tenon_utf8_prefix(value) < value.size)
        return false;
    if (json_object_setn_new_nocheck(match->variables, name.data, name.size,
                                     json_stringn_nocheck(value.data, value.size)) < 0)
        match->decoded.failed = true;
    return true;
}

static bool match_query(struct match *match, tenon_string names, tenon_string query) {
    while (query.size) {
        tenon_string value = take_until(&query, '&'), name = take_until(&value, '=');
        if (!count_named(names, name) || json_object_getn(match->variables, name.data, name.size) ||
            !set_variable(match, name, value))
            return false;
    }
    return true;
}

/* The size of the value that `path` starts with, or 0 if it has none. */
static size_t value_size(const struct expression *expression, tenon_string path) {
    tenon_string literal = expression->literal;
    for (size_t size = 1; size + literal.size <= path.size; size++) {
        char last = path.data[size - 1];
        if (expression->sign != '+' && (last == '/' || last == '?' || last == '#'))
            break;
        if ((!is_last_of_path(expression) || size + literal.size == path.size) &&
            memcmp(path.data + size, literal.data, literal.size) == 0)
            return size;
    }
    return 0;
}

static bool match_expressions(struct match *match, const char *at, tenon_string rest) {
    tenon_string path = strstr(at, "{?") ? take_until(&rest, '?') : rest;
    for (struct expression expression; *at; at = expression.next) {
        expression = expression_at(at);
        if (expression.sign == '?')
            return !path.size && match_query(match, expression.names, rest);
        size_t size = value_size(&expression, path);
        if (!size || !set_variable(match, expression.names, (tenon_string){path.data, size}))
            return false;
        size += expression.literal.size;
        path = (tenon_string){path.data + size, path.size - size};
    }
    return !path.size;
}

bool tenon_uri_template_match(const char *pattern, tenon_string uri, json_t **variables) {
    size_t start = strcspn(pattern, "{");
    if (uri.size < start || memcmp(uri.data, pattern, start) != 0)
        return false;
    struct match match = {.variables = json_object()};
    bool fits = match_expressions(&match, pattern + start,
                                  (tenon_string){uri.data + start, uri.size - start});
    *variables = fits && !match.decoded.failed ? json_incref(match.variables) : NULL;
    json_decref(match.variables);
    tenon_buffer_free(&match.decoded);
    return fits;
}
