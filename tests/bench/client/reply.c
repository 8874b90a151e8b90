/* reply.c - whether a line is the right answer. */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool same_but_for_id(const reply *last, const char *line, size_t size) {
    size_t rest = last->id_offset + ID_DIGITS;
    return last->id_offset && size == last->line.size &&
           memcmp(line, last->line.data, last->id_offset) == 0 &&
           memcmp(line + rest, last->line.data + rest, size - rest) == 0;
}

long reply_read(reply *last, const char *line, size_t size) {
    if (same_but_for_id(last, line, size))
        return strtol(line + last->id_offset, NULL, 10);

    last->line.size = 0;
    bytes_append(&last->line, line, size);
    json_decref(last->message);
    last->message = json_loadb(line, size, JSON_ALLOW_NUL, NULL);
    long id = (long)json_integer_value(json_object_get(last->message, "id"));

    char digits[24];
    snprintf(digits, sizeof digits, "%ld", id);
    const char *place = id >= FIRST_ID ? strstr(last->line.data, digits) : NULL;
    bool certain = place && !strstr(place + 1, digits);
    last->id_offset = certain ? (size_t)(place - last->line.data) : 0;
    return id;
}

static const json_t *result_field(const reply *last, const char *key) {
    return json_object_get(json_object_get(last->message, "result"), key);
}

const json_t *reply_text(const reply *last) {
    const json_t *error = json_object_get(last->message, "error");
    return error ? json_object_get(error, "message")
                 : json_object_get(json_array_get(result_field(last, "content"), 0), "text");
}

bool reply_answers(const reply *last, const bench_call *call) {
    bool refused =
        json_object_get(last->message, "error") || json_is_true(result_field(last, "isError"));
    if (refused != call->refused || (!refused && !json_is_array(result_field(last, "content"))))
        return false;

    const json_t *string = reply_text(last);
    const char *text = json_is_string(string) ? json_string_value(string) : "";
    size_t size = json_string_length(string);
    if (call->equals && (size != strlen(call->equals) || memcmp(text, call->equals, size) != 0))
        return false;
    if (call->contains && !memmem(text, size, call->contains, strlen(call->contains)))
        return false;
    return !call->accepts || call->accepts(text, size, call->expected);
}

bool reply_lists_tools(const reply *last) {
    return json_array_size(result_field(last, "tools")) > 0;
}

void reply_free(reply *last) {
    free(last->line.data);
    json_decref(last->message);
}
