#include "cli/call/value.h"

#include <errno.h>
#include <stdio.h>

#include "base/text.h"
#include "schema/type.h"
#include "json/parse.h"

/* Returns an errno, or 0. Stdin may be a file of which the shell has read a part, so this goes on
 * from where the stream is. */
static int read_rest(FILE *stream, tenon_buffer *bytes) {
    enum { READ_SIZE = 64 << 10 };
    while (!feof(stream) && bytes->size <= TENON_JSON_MAX_BYTES) {
        char *room = tenon_buffer_reserve(bytes, READ_SIZE);
        if (!room)
            return ENOMEM;
        bytes->size += fread(room, 1, READ_SIZE, stream);
        if (ferror(stream))
            return errno;
    }
    return bytes->size > TENON_JSON_MAX_BYTES ? EFBIG : 0;
}

/* It may be the FIFO of a shell's <(command). */
static int read_path(const char *path, tenon_buffer *bytes) {
    tenon_file file;
    int fault = tenon_path_open(path, TENON_OPEN_READ | TENON_OPEN_BLOCKING, &file);
    if (!fault)
        fault = tenon_file_read_all(file, TENON_JSON_MAX_BYTES, bytes);
    tenon_file_close(&file);
    return fault;
}

static bool read_file(const char *path, tenon_buffer *bytes, tenon_error *error) {
    int fault = strcmp(path, "-") == 0 ? read_rest(stdin, bytes) : read_path(path, bytes);
    if (fault == EFBIG)
        return tenon_error_set(error, "'%s' is over the limit of %d MiB", path,
                               TENON_JSON_MAX_BYTES >> 20);
    return !fault ||
           tenon_error_set(error, "cannot read '%s': %s%s", path, strerror(fault),
                           fault == ENOENT ? "; write @@ for a value that starts with @" : "");
}

static bool starts_with(tenon_string text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

bool tenon_value_text(tenon_arena *arena, const char *written, tenon_string *text,
                      tenon_error *error) {
    if (written[0] == '@' && written[1] != '@') {
        tenon_buffer *bytes = tenon_arena_buffer(arena);
        if (!read_file(written + 1, bytes, error))
            return false;
        *text = tenon_buffer_string(bytes);
    } else {
        *text = tenon_string_of(written + (written[0] == '@'));
    }
    size_t valid = tenon_utf8_prefix(*text);
    const tenon_bom *bom = tenon_bom_find(*text);
    if (bom && bom->unit > 1)
        return tenon_error_set(error, "the value is %s; convert it to UTF-8, as iconv does",
                               bom->encoding);
    return valid == text->size ||
           tenon_error_set(error,
                           "the value is not UTF-8, from byte %zu on; convert it, as iconv does",
                           valid + 1);
}

/* People also write +5, 007 and .5, which JSON does not allow. */
static json_t *parse_number(tenon_string text, tenon_json_error *why) {
    tenon_buffer strict = {0};
    size_t at = starts_with(text, "+") || starts_with(text, "-");
    tenon_buffer_puts(&strict, starts_with(text, "-") ? "-" : "");
    while (at + 1 < text.size && text.data[at] == '0' && tenon_ascii_is_digit(text.data[at + 1]))
        at++;
    bool has_digits =
        at < text.size && (tenon_ascii_is_digit(text.data[at]) || text.data[at] == '.');
    tenon_buffer_puts(&strict, has_digits && text.data[at] == '.' ? "0" : "");
    tenon_buffer_append(&strict, text.data + at, text.size - at);
    json_t *number = has_digits ? tenon_json_parse(tenon_buffer_string(&strict), 0, why) : NULL;
    if (strict.failed)
        why->fault = TENON_JSON_NO_MEMORY;
    tenon_buffer_free(&strict);
    return number;
}

static bool holds_values(const tenon_type *type) {
    if (type->kind == TENON_KIND_NULLABLE)
        return holds_values(type->of);
    for (size_t i = 0; type->kind == TENON_KIND_UNION && i < type->count; i++)
        if (holds_values(type->fields[i].type))
            return true;
    return type->kind == TENON_KIND_STRUCT || type->kind == TENON_KIND_ARRAY ||
           tenon_type_is_free(type);
}

json_t *tenon_value_create(const tenon_type *type, tenon_string text, tenon_error *error) {
    tenon_string bare = string_trim(tenon_utf8_skip_bom(text));
    tenon_json_error why = {.message = ""};
    json_t *value = NULL;
    switch (type->kind) {
    case TENON_KIND_STRING:
    case TENON_KIND_CSTRING: break;
    case TENON_KIND_ENUM: text = bare; break;
    case TENON_KIND_INTEGER:
    case TENON_KIND_NUMBER: value = parse_number(bare, &why); break;
    case TENON_KIND_BOOLEAN:
    case TENON_KIND_JSON: value = tenon_json_parse(bare, 0, &why); break;
    case TENON_KIND_NULLABLE:
        return tenon_string_is(bare, "null") ? json_null()
                                             : tenon_value_create(type->of, text, error);
    case TENON_KIND_UNION: /* the decoder reads any other variant out of a string */
        if (holds_values(type) && (starts_with(bare, "{") || starts_with(bare, "[")))
            value = tenon_json_parse(bare, 0, &why);
        break;
    case TENON_KIND_STRUCT:
    case TENON_KIND_ARRAY:
    case TENON_KIND_MAP:
    case TENON_KIND_OBJECT:
        value = tenon_json_parse(bare, 0, &why);
        if (!value && why.fault != TENON_JSON_NO_MEMORY && !tenon_json_is_too_large(&why)) {
            tenon_error_set(error,
                            "it takes an %s, as JSON or by dotted keys; this is not JSON: %s",
                            tenon_type_json_name(type), why.message);
            return NULL;
        }
        break;
    }
    if (!value && tenon_json_is_too_large(&why))
        tenon_error_set(error, "%s", why.message);
    else if (!value && (why.fault == TENON_JSON_NO_MEMORY ||
                        !(value = json_stringn_nocheck(text.data, text.size))))
        tenon_error_set(error, "out of memory");
    return value;
}

json_t *tenon_value_as_array(tenon_arena *arena, const tenon_type *type, tenon_string text) {
    tenon_string bare = string_trim(tenon_utf8_skip_bom(text));
    tenon_json_error why = {.fault = TENON_JSON_INVALID};
    json_t *array = starts_with(bare, "[") ? tenon_json_parse(bare, 0, &why) : NULL;
    /* A glob such as [1] is text, where only text is wanted. */
    bool of_text = type->of->kind == TENON_KIND_STRING || type->of->kind == TENON_KIND_CSTRING;
    if (!array &&
        (why.fault == TENON_JSON_INVALID || (of_text && why.fault == TENON_JSON_HUGE_NUMBER)))
        return NULL;
    if (!array && tenon_json_is_too_large(&why)) /* the decoder says which limit */
        return tenon_arena_json_take(arena, json_stringn_nocheck(bare.data, bare.size));
    array = tenon_arena_json_take(arena, array);
    for (size_t i = 0; of_text && i < json_array_size(array); i++)
        if (!json_is_string(json_array_get(array, i)))
            return NULL;
    return array;
}
