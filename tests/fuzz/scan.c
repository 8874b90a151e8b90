/* scan.c - the parser, its scan and the finder of raw text, against jansson alone.
 * A case is any text. */
#include "json/scan.h"
#include "fuzz.h"
#include "schema/decode.h"
#include "json/raw.h"

static size_t depth_of(tenon_string text) {
    size_t depth = 0, deepest = 0;
    bool in_string = false;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        in_string ^= byte == '"';
        if (in_string)
            i += byte == '\\';
        else if (byte == '[' || byte == '{')
            deepest = ++depth > deepest ? depth : deepest;
        else if (depth && (byte == ']' || byte == '}'))
            depth--;
    }
    return deepest;
}

static json_t *check_parse(tenon_string text, int flags, json_t *expected) {
    tenon_json_error error;
    json_t *value = fuzz_keep(tenon_json_parse(text, flags, &error));
    if (expected && !fuzz_has_nul(text) && depth_of(text) <= TENON_JSON_MAX_DEPTH) {
        REQUIRE(value && fuzz_same_json(value, expected));
    } else {
        REQUIRE(!value && error.message[0] && error.fault != TENON_JSON_NO_MEMORY);
        REQUIRE(fuzz_is_utf8(tenon_string_of(error.message)));
        REQUIRE(error.fault != TENON_JSON_INEXACT || flags == TENON_JSON_EXACT);
        REQUIRE(error.fault != TENON_JSON_OVER_LIMIT || depth_of(text) > TENON_JSON_MAX_DEPTH);
    }
    return value;
}

static void check_measures(tenon_string text, json_t *value) {
    tenon_scan scan = {0};
    REQUIRE(tenon_scan_text(&scan, text, true));
    REQUIRE(scan.depth == depth_of(text) && scan.values == tenon_count_values(value));
    tenon_scan_free(&scan);
}

static tenon_string find_id(tenon_string text, size_t piece) {
    tenon_member_finder finder = {.key = "id", .limit = SIZE_MAX};
    for (size_t at = 0; at < text.size; at += piece)
        tenon_member_finder_feed(
            &finder,
            (tenon_string){text.data + at, piece < text.size - at ? piece : text.size - at});
    tenon_string found = fuzz_copy(tenon_buffer_string(&finder.value));
    tenon_member_finder_free(&finder);
    return found;
}

static bool spells(tenon_string text, json_t *value) {
    return fuzz_same_json(fuzz_load(text, JSON_DECODE_INT_AS_REAL), value);
}

static void check_items(tenon_string text, json_t *array) {
    const char *bracket = memchr(text.data, '[', text.size);
    text = (tenon_string){bracket, text.size - (size_t)(bracket - text.data)};
    for (size_t i = 0; i < json_array_size(array); i++)
        REQUIRE(spells(tenon_json_next_item(&text), json_array_get(array, i)));
}

void fuzz_one(tenon_string input) {
    json_t *expected = fuzz_load(input, 0);
    json_t *value = check_parse(input, 0, fuzz_load_any_number(input));
    REQUIRE(!value || !expected || json_equal(value, expected));
    if (check_parse(input, TENON_JSON_EXACT, fuzz_load(input, JSON_REJECT_DUPLICATES)))
        check_measures(input, value);

    tenon_string id = find_id(input, input.size);
    REQUIRE(fuzz_same_text(id, find_id(input, 1 + input.size % 23)));
    if (json_object_get(value, "id"))
        REQUIRE(spells(id, json_object_get(value, "id")));
    else if (value)
        REQUIRE(!id.size);
    if (json_is_array(value))
        check_items(input, value);
}
