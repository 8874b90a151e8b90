/* The parser judges the syntax. It does not tell of a decimal that it rounds, and it stops at a
 * number or key that is valid but that it cannot hold, so those are looked for in the text. */
#include "json_text.h"

#include <math.h>

#include "decimal.h"

enum { INDENT = 2 };

/* The first digit outside a string, or NULL. */
static const char *next_number(const char *at) {
    for (; *at; at++) {
        if (*at >= '0' && *at <= '9')
            return at;
        if (*at != '"')
            continue;
        while (*(at += 1 + strcspn(at + 1, "\"\\")) == '\\' && at[1])
            at++;
        if (*at != '"')
            break;
    }
    return NULL;
}

/* Whether `value`, the double nearest to `number`, is written as that number again.
 * 0.10000000000000001 passes too: it is how programs that print 17 digits spell the double 0.1. */
static bool round_trips(const basics_decimal *number, double value, tenon_buffer *scratch) {
    if (!number->count || (number->count <= BASICS_SAFE_DIGITS && isnormal(value)))
        return true;
    if (number->count > BASICS_DOUBLE_DIGITS)
        return false;
    /* This size is written as a whole number, whose last digits a reader takes at their word. */
    bool looks_exact = fabs(value) >= 0x1p53 && fabs(value) < 1e21;
    if (!looks_exact && basics_decimal_is_rounded(number, value))
        return true;

    /* Next to a power of two, the shortest text need not be the nearest of its length. */
    basics_decimal again;
    scratch->size = 0;
    tenon_buffer_number(scratch, fabs(value));
    basics_decimal_read(tenon_buffer_string(scratch).data, &again);
    return basics_decimal_equal(number, &again);
}

/* Keys keep their order and none is repeated, so a tree has its numbers in the order of its text.
 */
struct comparison {
    const json_t *part;      /* the numbers within this are compared */
    const char *start, *end; /* the text of the number that was reached last */
    tenon_buffer *scratch;
};

/* The first number within the part that differs from its text, or NULL. */
static const json_t *first_changed(struct comparison *comparison, json_t *value, bool is_within) {
    is_within |= value == comparison->part;
    if (json_is_number(value)) {
        basics_decimal number;
        comparison->start = next_number(comparison->end);
        comparison->end = basics_decimal_read(comparison->start, &number);
        bool is_at_risk = is_within && json_is_real(value);
        return is_at_risk && !round_trips(&number, json_real_value(value), comparison->scratch)
                   ? value
                   : NULL;
    }

    const json_t *changed = NULL;
    for (size_t i = 0, count = json_array_size(value); i < count && !changed; i++)
        changed = first_changed(comparison, json_array_get(value, i), is_within);
    for (void *entry = json_object_iter(value); entry && !changed;
         entry = json_object_iter_next(value, entry))
        changed = first_changed(comparison, json_object_iter_value(entry), is_within);
    return changed;
}

tenon_result basics_json_check_numbers(tenon_call *call, tenon_string text, json_t *whole,
                                       const json_t *part) {
    if (!json_is_real(part) && !json_is_array(part) && !json_is_object(part))
        return tenon_done();
    struct comparison comparison = {part, text.data, text.data, tenon_call_buffer(call)};
    const json_t *changed = first_changed(&comparison, whole, false);
    if (!changed)
        return tenon_done();

    const char *start = comparison.start - !!signbit(json_real_value(changed));
    return tenon_refuse(
        call,
        "The number %s would change to %s, the nearest that a double holds. Put it "
        "in quotes to keep it.",
        tenon_excerpt(call, (tenon_string){start, (size_t)(comparison.end - start)}),
        basics_number_text(call, json_real_value(changed)));
}

/* JSON allows an escaped NUL in a key, where the parser does not. This copy has none. */
static tenon_string without_escaped_nuls(tenon_call *call, tenon_string text) {
    char *copy = tenon_alloc(call, text.size + 1, 1);
    if (!copy)
        return tenon_string_of("");
    memcpy(copy, text.data, text.size);

    for (char *nul = copy; (nul = strstr(nul, "\\u0000")); nul++)
        nul[5] = '1';
    return (tenon_string){copy, text.size};
}

static const char *fault_text(tenon_call *call, const tenon_json_error *error) {
    if (!error->line)
        return tenon_format(call, ": %s", error->message);
    return tenon_format(call, " at line %d, column %d: %s", error->line,
                        error->column ? error->column : 1, error->message);
}

tenon_result basics_json_check_syntax(tenon_call *call, tenon_string text, const char **fault) {
    tenon_json_error error;
    text = tenon_utf8_skip_bom(text);
    json_t *value = tenon_json_parse(text, 0, &error);
    if (!value && error.fault == TENON_JSON_INVALID)
        value = tenon_json_parse(without_escaped_nuls(call, text), 0, &error);

    bool valid = value || error.fault == TENON_JSON_HUGE_NUMBER;
    *fault = valid ? NULL : tenon_format(call, "Invalid JSON%s", fault_text(call, &error));
    json_decref(value);
    if (!*fault || error.fault == TENON_JSON_INVALID)
        return tenon_done();
    if (error.fault == TENON_JSON_NO_MEMORY)
        return tenon_no_memory(call);
    return tenon_refuse(call, "The JSON is too large%s. Send it in parts.",
                        fault_text(call, &error));
}

tenon_result basics_json_read(tenon_call *call, tenon_string text, json_t **value) {
    tenon_json_error error;
    *value = tenon_json_parse(tenon_utf8_skip_bom(text), TENON_JSON_EXACT, &error);
    if (*value)
        return tenon_json_take(call, *value) ? tenon_done() : tenon_no_memory(call);
    if (error.fault == TENON_JSON_NO_MEMORY)
        return tenon_no_memory(call);

    const char *fault;
    TENON_STEP(basics_json_check_syntax(call, text, &fault));
    if (fault)
        return tenon_refuse(call, "%s", fault);
    return tenon_refuse(call,
                        "The JSON is valid, but part of it would be lost%s. Put such a number in "
                        "quotes, or rename such a key.",
                        fault_text(call, &error));
}

/* Deep nesting makes the indented text hundreds of times the input, so this is known first. */
static size_t indentation(json_t *value, size_t depth) {
    size_t spaces = depth * INDENT;
    for (size_t i = 0, count = json_array_size(value); i < count; i++)
        spaces += indentation(json_array_get(value, i), depth + 1);
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry))
        spaces += indentation(json_object_iter_value(entry), depth + 1);
    return spaces;
}

static bool fit_together(tenon_call *call, json_t *value, tenon_string text, size_t limit) {
    enum { FRAME = sizeof "{'success':true,'result':,'formatted':}" - 1, LONGEST_ESCAPE = 6 };
    if (FRAME + 2 * (LONGEST_ESCAPE * text.size + 2) <= limit)
        return true;
    if (text.size > limit)
        return false;

    tenon_buffer *both = tenon_call_buffer(call);
    tenon_json_write(both, value, 0);
    tenon_json_write_string(both, text);
    return FRAME + both->size <= limit;
}

tenon_result basics_json_show(tenon_call *call, json_t *value, bool unquote, tenon_string *text) {
    size_t limit = tenon_max_result(call);
    bool may_fit = indentation(value, 0) <= limit;
    if (unquote && json_is_string(value)) {
        *text = tenon_json_string(value);
    } else if (may_fit) {
        tenon_buffer *indented = tenon_call_buffer(call);
        tenon_json_write(indented, value, INDENT);
        *text = tenon_buffer_string(indented);
    }

    if (may_fit && fit_together(call, value, *text, limit))
        return tenon_done();
    return tenon_refuse(call,
                        "The result would be over the limit of %zu bytes (--max-result). Use query "
                        "with a path to get a part of it.",
                        limit);
}
