#include "json/raw.h"

#include "json/strings.h"

/* Room for any key that is looked for, with each of its letters written as \uXXXX. */
enum { LONGEST_NAME = 128 };

static void keep(tenon_member_finder *finder, const char *from, const char *to) {
    size_t size = (size_t)(to - from);
    if (finder->in_value && size > finder->limit - finder->value.size) {
        finder->value.size = 0;
        finder->in_value = false;
    } else if (finder->in_value) {
        tenon_buffer_append(&finder->value, from, size);
    } else if (finder->depth == 1 && finder->in_string) {
        size_t room = LONGEST_NAME - finder->name.size;
        tenon_buffer_append(&finder->name, from, size < room ? size : room);
    }
}

static bool name_is_key(tenon_member_finder *finder) {
    tenon_buffer name = {0};
    tenon_string raw = tenon_buffer_string(&finder->name);
    bool same = raw.size && tenon_json_string_decode(raw.data + 1, raw.data + raw.size, &name) &&
                tenon_string_is(tenon_buffer_string(&name), finder->key);
    finder->name.failed |= name.failed;
    tenon_buffer_free(&name);
    return same;
}

/* A byte of the outermost object itself, outside any string. */
static void see_member_byte(tenon_member_finder *finder, char byte) {
    bool begun = finder->value.size > 0;
    if (byte == ',' || byte == '}' || (begun && (byte == '"' || tenon_ascii_is_blank(byte))))
        finder->in_value = false;
    if (byte == ':') {
        finder->in_value = name_is_key(finder);
        if (finder->in_value)
            finder->value.size = 0;
    }
    if (!tenon_ascii_is_blank(byte))
        finder->name.size = 0;
}

static void see_byte(tenon_member_finder *finder, const char *at) {
    if (finder->depth == 1)
        see_member_byte(finder, *at);
    if (tenon_ascii_is_blank(*at) || (finder->depth == 1 && *at == ':'))
        return;
    finder->in_string = *at == '"';
    keep(finder, at, at + 1);

    if (*at == '{' || (*at == '[' && finder->depth))
        finder->depth++;
    else if ((*at == '}' || *at == ']') && finder->depth)
        finder->depth--;
    finder->done = finder->depth == 0;
}

void tenon_member_finder_feed(tenon_member_finder *finder, tenon_string piece) {
    const char *at = piece.data, *end = piece.data + piece.size;
    while (at < end && !finder->done) {
        if (!finder->in_string) {
            see_byte(finder, at++);
            continue;
        }
        const char *close = tenon_json_string_end(at, end, &finder->escaped);
        keep(finder, at, close + (close < end));
        finder->in_string = close == end;
        at = close + (close < end);
    }
}

void tenon_member_finder_free(tenon_member_finder *finder) {
    tenon_buffer_free(&finder->value);
    tenon_buffer_free(&finder->name);
}

tenon_string tenon_json_next_item(tenon_string *array) {
    const char *start = array->data + 1, *end = array->data + array->size, *at = start;
    bool escaped = false;
    for (size_t depth = 0; depth || (*at != ',' && *at != ']' && *at != '}'); at++) {
        if (*at == '"')
            at = tenon_json_string_end(at + 1, end, &escaped);
        else
            depth = depth + (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    *array = (tenon_string){at, (size_t)(end - at)};
    return (tenon_string){start, (size_t)(at - start)};
}
