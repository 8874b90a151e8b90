/* write.c - what the writer writes, jansson and strtod read back.
 * A case is any bytes, taken as a string, as a double and as JSON. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

static bool jansson_takes(const char *bytes, size_t size) {
    return fuzz_keep(json_stringn(bytes, size)) != NULL;
}

static tenon_string with_bad_bytes_replaced(tenon_string text) {
    tenon_buffer *clean = fuzz_buffer();
    for (size_t at = 0; at < text.size;) {
        unsigned char lead = (unsigned char)text.data[at];
        size_t size = 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
        bool valid = lead < 0x80 || (size <= text.size - at && jansson_takes(text.data + at, size));
        tenon_buffer_append(clean, valid ? text.data + at : "\xEF\xBF\xBD", valid ? size : 3);
        at += valid ? size : 1;
    }
    return tenon_buffer_string(clean);
}

static bool is_one_line(tenon_string text) {
    return !fuzz_has_nul(text) && !strpbrk(text.data, "\r\n") &&
           !strstr(text.data, "\xE2\x80\xA8") && !strstr(text.data, "\xE2\x80\xA9");
}

static void check_string(tenon_string text) {
    tenon_buffer *out = fuzz_buffer();
    tenon_json_write_string(out, text);
    json_t *read = fuzz_load(tenon_buffer_string(out), 0);
    REQUIRE(read && is_one_line(tenon_buffer_string(out)));
    REQUIRE(fuzz_same_text(tenon_json_string(read), with_bad_bytes_replaced(text)));
    REQUIRE(fuzz_is_utf8(text) == jansson_takes(text.data, text.size));

    out->size = 0;
    tenon_buffer_excerpt(out, text);
    tenon_string excerpt = tenon_buffer_string(out);
    REQUIRE(jansson_takes(excerpt.data, excerpt.size) && excerpt.size < 1024);
    REQUIRE(!fuzz_has_nul(excerpt) && !strpbrk(excerpt.data, "\r\n"));
}

static int significant_digits(const char *number) {
    int count = 0, last_nonzero = 0;
    for (; *number && *number != 'e'; number++) {
        count += *number >= (count ? '0' : '1') && *number <= '9';
        last_nonzero = *number >= '1' && *number <= '9' ? count : last_nonzero;
    }
    return last_nonzero;
}

static void check_number(double value) {
    if (!isfinite(value))
        return;
    tenon_buffer *out = fuzz_buffer();
    tenon_buffer_number(out, value);
    tenon_string text = tenon_buffer_string(out);
    json_t *read = fuzz_load(text, JSON_DECODE_INT_AS_REAL);
    REQUIRE(read && json_real_value(read) == value);

    char shorter[32];
    int digits = significant_digits(text.data);
    if (digits > 1) {
        snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
        REQUIRE(strtod(shorter, NULL) != value);
    }

    out->size = 0;
    tenon_buffer_fixed(out, value, 2);
    text = tenon_buffer_string(out);
    REQUIRE(text.size > 3 && text.data[text.size - 3] == '.' && !tenon_string_is(text, "-0.00"));
    REQUIRE(fabs(strtod(text.data, NULL) - value) <= 0.005 + fabs(value) * 0x1p-51 + 1e-17);
}

static void check_value(json_t *value, int indent) {
    tenon_buffer *out = fuzz_buffer();
    tenon_json_write(out, value, indent);
    tenon_string text = tenon_buffer_string(out);
    REQUIRE(fuzz_same_json(fuzz_load_any_number(text), value));
    REQUIRE(indent || is_one_line(text));
}

void fuzz_one(tenon_string input) {
    check_string(input);
    double bits = 0;
    memcpy(&bits, input.data, input.size < sizeof bits ? input.size : sizeof bits);
    check_number(bits);

    json_t *value = fuzz_load(input, 0);
    if (!value)
        return;
    check_number(json_number_value(value));
    check_value(value, 0);
    check_value(value, 1 + (int)(input.size % 4));
}
