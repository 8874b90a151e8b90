#include "json/edit.h"

#include "base/text.h"
#include "json/raw.h"
#include "json/strings.h"
#include "json/write.h"

struct editor {
    tenon_buffer *out;
    tenon_string text;
    const char *line_end; /* empty where the text is all on one line */
    tenon_string step;    /* of indentation */
};

static tenon_string trimmed(const char *start, const char *end) {
    return string_trim((tenon_string){start, (size_t)(end - start)});
}

static const char *end_of(tenon_string text) {
    return text.data + text.size;
}

static void copy_between(const struct editor *editor, const char *start, const char *end) {
    tenon_buffer_append(editor->out, start, (size_t)(end - start));
}

/* The text of the value, or {0}. Of duplicate keys the last counts, as for the file's readers. */
static tenon_string find_member(const struct editor *editor, tenon_string object, const char *key) {
    tenon_string found = {0};
    tenon_buffer name = {0};
    while (*object.data != '}') {
        tenon_string item = tenon_json_next_item(&object);
        tenon_string member = trimmed(item.data, end_of(item));
        if (!member.size)
            break;
        name.size = 0;
        const char *close = tenon_json_string_decode(member.data + 1, end_of(member), &name);
        if (close && tenon_string_is(tenon_buffer_string(&name), key))
            found = trimmed(strchr(close, ':') + 1, end_of(member));
    }
    editor->out->failed |= name.failed;
    tenon_buffer_free(&name);
    return found;
}

static void start_line(const struct editor *editor, size_t depth) {
    tenon_buffer_puts(editor->out, editor->line_end);
    while (depth--)
        tenon_buffer_append(editor->out, editor->step.data, editor->step.size);
}

/* Laid out with one space for each level, and then again in the file's own way. */
static void write_value(const struct editor *editor, const json_t *value, size_t depth) {
    tenon_buffer plain = {0};
    tenon_json_write(&plain, value, *editor->line_end ? 1 : 0);
    for (const char *at = tenon_buffer_string(&plain).data; *at; at++) {
        if (*at != '\n') {
            tenon_buffer_putc(editor->out, *at);
            continue;
        }
        size_t level = strspn(at + 1, " ");
        start_line(editor, depth + level);
        at += level;
    }
    editor->out->failed |= plain.failed;
    tenon_buffer_free(&plain);
}

static json_t *nest_create(const char *const *path, json_t *value) {
    return *path ? json_pack("{s:o}", *path, nest_create(path + 1, value)) : json_incref(value);
}

/* These two append all of the text. `depth` is that of the member. */
static void add_member(const struct editor *editor, tenon_string object, const char *key,
                       const json_t *value, size_t depth) {
    const char *brace = end_of(object) - 1, *last = end_of(trimmed(object.data, brace));
    bool is_empty = last == object.data + 1;
    copy_between(editor, editor->text.data, last);
    tenon_buffer_puts(editor->out, is_empty ? "" : ",");
    start_line(editor, depth);
    json_write_text(editor->out, key);
    tenon_buffer_puts(editor->out, *editor->line_end ? ": " : ":");
    write_value(editor, value, depth);
    if (is_empty)
        start_line(editor, depth - 1);
    copy_between(editor, is_empty ? brace : last, end_of(editor->text));
}

static void replace_value(const struct editor *editor, tenon_string old, const json_t *value,
                          size_t depth) {
    copy_between(editor, editor->text.data, old.data);
    write_value(editor, value, depth);
    copy_between(editor, end_of(old), end_of(editor->text));
}

static void learn_layout(struct editor *editor, tenon_string root) {
    const char *first = trimmed(root.data + 1, end_of(root)).data, *margin = first;
    while (margin[-1] == ' ' || margin[-1] == '\t')
        margin--;
    const char *feed = strchr(editor->text.data, '\n');
    editor->line_end = feed && feed > editor->text.data && feed[-1] == '\r' ? "\r\n" : "\n";
    if (*first == '}')
        editor->step = tenon_string_of("  ");
    else if (margin[-1] == '\n')
        editor->step = (tenon_string){margin, (size_t)(first - margin)};
    else
        editor->line_end = "";
}

void tenon_json_edit(tenon_buffer *out, tenon_string text, const char *const *path, json_t *value) {
    struct editor editor = {.out = out, .text = text};
    tenon_string object = trimmed(text.data, end_of(text)), found;
    learn_layout(&editor, object);

    size_t depth = 1;
    for (; (found = find_member(&editor, object, *path)).data && path[1]; path++, depth++)
        object = found;
    json_t *rest = nest_create(path + 1, value);
    if (!rest)
        out->failed = true;
    else if (found.data)
        replace_value(&editor, found, rest, depth);
    else
        add_member(&editor, object, *path, rest, depth);
    json_decref(rest);
}
