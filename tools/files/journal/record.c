#include "record.h"

#include "lines.h"

#include <errno.h>
#include <inttypes.h>

static const char *const kind_names[] = {[STEP_CREATE] = "create",
                                         [STEP_REPLACE] = "replace",
                                         [STEP_OVERWRITE] = "overwrite",
                                         [STEP_REMOVE] = "remove",
                                         [STEP_MOVE] = "move"};
static const char *const type_names[] = {
    [TENON_FILE_MISSING] = "missing", [TENON_FILE_REGULAR] = "file", [TENON_FILE_FOLDER] = "folder",
    [TENON_FILE_LINK] = "link",       [TENON_FILE_FIFO] = "fifo",    [TENON_FILE_SOCKET] = "socket",
    [TENON_FILE_DEVICE] = "device"};

static void put_text(tenon_buffer *out, const char *key, tenon_string text) {
    tenon_buffer_printf(out, ",\"%s\":", key);
    tenon_json_write_string(out, text);
}

/* A name need not be UTF-8, so all that is not printable ASCII goes as %XX. */
static void put_name(tenon_buffer *out, const char *key, const char *name) {
    if (!name)
        return;
    tenon_buffer_printf(out, ",\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("%\"\\", *at))
            tenon_buffer_printf(out, "%%%02X", *at);
        else
            tenon_buffer_putc(out, (char)*at);
    }
    tenon_buffer_putc(out, '"');
}

static void put_time(tenon_buffer *out, const char *key, struct timespec time) {
    tenon_buffer_printf(out, ",\"%s\":[%" PRId64 ",%ld]", key, (int64_t)time.tv_sec, time.tv_nsec);
}

static void put_version(tenon_buffer *out, const struct version *version) {
    tenon_buffer_printf(out, "{\"type\":\"%s\",\"size\":%" PRId64 ",\"sha256\":\"%s\"",
                        type_names[version->type], version->size, version->hash);
    put_time(out, "modified", version->modified);
    tenon_buffer_putc(out, '}');
}

static void put_step(tenon_buffer *out, const struct step *step) {
    tenon_buffer_printf(out, "{\"kind\":\"%s\",\"offset\":%" PRId64 ",\"completes\":%" PRId64,
                        kind_names[step->kind], step->offset, step->completes);
    put_name(out, "path", step->path);
    put_name(out, "source", step->source);
    put_name(out, "outgoing", step->outgoing);
    put_name(out, "incoming", step->incoming);
    put_text(out, "diff", step->diff.size ? step->diff : tenon_string_of(""));
    tenon_buffer_puts(out, ",\"before\":");
    put_version(out, &step->before);
    tenon_buffer_puts(out, ",\"after\":");
    put_version(out, &step->after);
    tenon_buffer_putc(out, '}');
}

void files_write_record(const struct record *record, tenon_buffer *out) {
    tenon_buffer_printf(out, "{\"id\":%" PRId64 ",\"isUndo\":%s,\"count\":%zu", record->id,
                        record->is_undo ? "true" : "false", record->count);
    put_time(out, "time", record->time);
    put_name(out, "action", record->action);
    put_name(out, "temporary", record->temporary);
    tenon_buffer_puts(out, "}\n");
    for (size_t i = 0; i < record->count; i++) {
        put_step(out, &record->steps[i]);
        tenon_buffer_putc(out, '\n');
    }
}

void files_write_step_done(const struct step *step, tenon_buffer *out) {
    put_version(out, &step->after);
    tenon_buffer_putc(out, '\n');
}

static int64_t get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static struct timespec get_time(const json_t *object, const char *key) {
    const json_t *pair = json_object_get(object, key);
    return (struct timespec){.tv_sec = (time_t)json_integer_value(json_array_get(pair, 0)),
                             .tv_nsec = (long)json_integer_value(json_array_get(pair, 1))};
}

/* The index of the value among `names`, or `count`. */
static size_t get_choice(const json_t *object, const char *key, const char *const *names,
                         size_t count) {
    size_t index = 0;
    while (index < count &&
           !tenon_string_is(tenon_json_string(json_object_get(object, key)), names[index]))
        index++;
    return index;
}

static enum tenon_file_type get_type(const json_t *object) {
    return get_choice(object, "type", type_names, TENON_COUNT(type_names)) %
           TENON_COUNT(type_names);
}

/* `names` has room for all of a record's, so those that were returned stay where they are. */
static const char *get_name(const json_t *object, const char *key, tenon_buffer *names) {
    const char *at = json_string_value(json_object_get(object, key));
    const char *name = at ? names->data + names->size : NULL;
    for (; at && *at; at++) {
        bool escaped =
            *at == '%' && tenon_ascii_hex_value(at[1]) >= 0 && tenon_ascii_hex_value(at[2]) >= 0;
        tenon_buffer_putc(names, escaped ? (char)(tenon_ascii_hex_value(at[1]) << 4 |
                                                  tenon_ascii_hex_value(at[2]))
                                         : *at);
        at += escaped ? 2 : 0;
    }
    if (name)
        tenon_buffer_putc(names, '\0');
    return name;
}

static struct version get_version(const json_t *object) {
    struct version version = {get_type(object), get_integer(object, "size"),
                              .modified = get_time(object, "modified")};
    tenon_string hash = tenon_json_string(json_object_get(object, "sha256"));
    if (hash.size == sizeof version.hash - 1)
        memcpy(version.hash, hash.data, hash.size);
    return version;
}

static bool is_plain_name(const char *name) {
    return name && *name && !strpbrk(name, "/\\") && strspn(name, ".") < strlen(name);
}

static bool get_step(const json_t *object, struct step *step, tenon_buffer *names) {
    size_t kind = get_choice(object, "kind", kind_names, TENON_COUNT(kind_names));
    *step = (struct step){.kind = kind,
                          .offset = get_integer(object, "offset"),
                          .before = get_version(json_object_get(object, "before")),
                          .after = get_version(json_object_get(object, "after")),
                          .diff = tenon_json_string(json_object_get(object, "diff")),
                          .completes = get_integer(object, "completes")};
    step->path = get_name(object, "path", names);
    step->source = get_name(object, "source", names);
    step->outgoing = get_name(object, "outgoing", names);
    step->incoming = get_name(object, "incoming", names);
    return kind < TENON_COUNT(kind_names) && step->path && (kind == STEP_MOVE) == !!step->source &&
           step->offset >= 0 && is_plain_name(step->outgoing) && is_plain_name(step->incoming);
}

/* Stops at a line that a crash cut short. */
static int parse_lines(tenon_string text, json_t *lines) {
    while (text.size) {
        tenon_json_error why;
        json_t *line = tenon_json_parse(files_take_line(&text), 0, &why);
        if (!line)
            return why.fault == TENON_JSON_NO_MEMORY ? ENOMEM : 0;
        if (json_array_append_new(lines, line) < 0)
            return ENOMEM;
    }
    return 0;
}

int files_parse_record(tenon_string text, struct loaded_record *loaded) {
    *loaded = (struct loaded_record){.lines = json_array()};
    int error = loaded->lines ? parse_lines(text, loaded->lines) : ENOMEM;
    const json_t *head = json_array_get(loaded->lines, 0);
    size_t count = (size_t)get_integer(head, "count"), lines = json_array_size(loaded->lines);
    if (error || !count || count >= lines)
        return error ? error : EINVAL;
    if (!tenon_buffer_reserve(&loaded->steps, count * sizeof(struct step)) ||
        !tenon_buffer_reserve(&loaded->paths, text.size))
        return ENOMEM;

    struct record *record = &loaded->record;
    *record = (struct record){.id = get_integer(head, "id"),
                              .time = get_time(head, "time"),
                              .is_undo = json_is_true(json_object_get(head, "isUndo")),
                              .steps = (struct step *)loaded->steps.data,
                              .count = count};
    record->action = get_name(head, "action", &loaded->paths);
    record->temporary = get_name(head, "temporary", &loaded->paths);
    for (size_t i = 0; i < count; i++)
        if (!get_step(json_array_get(loaded->lines, 1 + i), &record->steps[i], &loaded->paths))
            return EINVAL;
    for (size_t i = 1 + count; i < lines; i++) {
        const json_t *mark = json_array_get(loaded->lines, i);
        if (json_is_null(mark) ? !record->done : record->done == count)
            return EINVAL;
        if (json_is_null(mark))
            record->done--;
        else
            record->steps[record->done++].after = get_version(mark);
    }
    return record->action && is_plain_name(record->temporary) ? 0 : EINVAL;
}

void files_free_record(struct loaded_record *loaded) {
    json_decref(loaded->lines);
    tenon_buffer_free(&loaded->steps);
    tenon_buffer_free(&loaded->paths);
    *loaded = (struct loaded_record){0};
}
