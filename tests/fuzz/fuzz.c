#include "fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tool/call.h"

static tenon_call call;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const tenon_tool tool = {.name = "fuzz"};
    static const tenon_settings settings = {
        .program = "fuzz", .timeout = INFINITY, .max_result = TENON_DEFAULT_MAX_RESULT};
    tenon_call_open(&call, &tool, NULL, &settings);
    fuzz_one((tenon_string){(const char *)data, size});
    REQUIRE(!tenon_arena_failed(&call.arena));
    tenon_call_close(&call);
    return 0;
}

void fuzz_fail(const char *file, int line, const char *promise) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, promise);
    abort();
}

tenon_call *fuzz_call(void) {
    return &call;
}

tenon_buffer *fuzz_buffer(void) {
    return tenon_call_buffer(&call);
}

json_t *fuzz_keep(json_t *value) {
    return value ? tenon_json_take(&call, value) : NULL;
}

tenon_string fuzz_copy(tenon_string text) {
    char *copy = calloc(text.size + 1, 1);
    REQUIRE(copy && tenon_defer(&call, free, copy));
    return (tenon_string){text.size ? memcpy(copy, text.data, text.size) : copy, text.size};
}

tenon_string fuzz_take(tenon_string *input, char separator) {
    const char *end = memchr(input->data, separator, input->size);
    tenon_string taken = {input->data, end ? (size_t)(end - input->data) : input->size};
    size_t passed = taken.size + (end != NULL);
    *input = (tenon_string){input->data + passed, input->size - passed};
    return fuzz_copy(taken);
}

json_t *fuzz_load(tenon_string text, size_t flags) {
    return fuzz_keep(
        json_loadb(text.data, text.size, flags | JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL));
}

json_t *fuzz_load_any_number(tenon_string text) {
    json_t *value = fuzz_load(text, 0);
    return value ? value : fuzz_load(text, JSON_DECODE_INT_AS_REAL);
}

static bool same_members(json_t *one, json_t *other) {
    void *at = json_object_iter(one), *other_at = json_object_iter(other);
    while (at && other_at && !strcmp(json_object_iter_key(at), json_object_iter_key(other_at)) &&
           fuzz_same_json(json_object_iter_value(at), json_object_iter_value(other_at))) {
        at = json_object_iter_next(one, at);
        other_at = json_object_iter_next(other, other_at);
    }
    return !at && !other_at;
}

static bool same_items(json_t *one, json_t *other) {
    for (size_t i = 0; i < json_array_size(one); i++)
        if (!fuzz_same_json(json_array_get(one, i), json_array_get(other, i)))
            return false;
    return json_array_size(one) == json_array_size(other);
}

bool fuzz_same_json(json_t *one, json_t *other) {
    if (json_is_object(one) && json_is_object(other))
        return same_members(one, other);
    if (json_is_array(one) && json_is_array(other))
        return same_items(one, other);
    if (json_is_number(one) && json_is_number(other) && json_typeof(one) != json_typeof(other))
        return json_number_value(one) == json_number_value(other);
    return json_equal(one, other);
}
