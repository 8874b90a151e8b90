/* write.c - write_file: keep the file's encoding, and destroy nothing that the model has not seen.
 */
#include "diff.h"
#include "lines.h"
#include "media/media.h"
#include "parameters.h"
#include "rewrite.h"
#include "text_checks.h"

TENON_STRUCT(files_write_args,
    required(path, cstring, "The file" FILES_PATH),
    required(content, string, "The whole new text of the file"),
    optional(encoding, cstring, "Only to choose or change it, such as utf-8 or windows-1252",
             .blank_is_absent = true));

enum { MAX_SHOWN_DIFF = 16 << 10 };

struct writing {
    struct seen *seen;
    const struct files_write_args *args;
    struct recalled recalled;
    const char *label; /* of the encoding that is written, or empty */
    tenon_string bytes;
};

/* A file's bytes as lines of UTF-8, whatever they are. */
static tenon_string readable(tenon_call *call, const char *label, tenon_string bytes) {
    tenon_buffer *text = tenon_call_buffer(call);
    struct encoding encoding;
    size_t replaced;
    if (files_choose_encoding(call, label, bytes, &encoding).outcome != TENON_OK ||
        tenon_buffer_decode(text, encoding.name ? encoding.name : "UTF-8", bytes, &replaced))
        return (tenon_string){0};
    if (files_has_cr_lines(tenon_buffer_string(text)))
        files_cr_to_lf(text->data, text->size);
    return text->failed ? (tenon_string){0} : tenon_utf8_skip_bom(tenon_buffer_string(text));
}

static tenon_result refuse_changed(const struct target *target, const struct recalled *recalled) {
    tenon_call *call = target->call;
    tenon_string before = {0}, now = {0};
    if (recalled->now.data && (int64_t)recalled->before.size == recalled->size_before) {
        before = readable(call, recalled->encoding, recalled->before);
        now = readable(call, recalled->encoding, recalled->now);
    }

    tenon_buffer *how = tenon_call_buffer(call);
    size_t most = tenon_max_result(call) < MAX_SHOWN_DIFF ? tenon_max_result(call) : MAX_SHOWN_DIFF;
    if (before.data && now.data)
        files_diff(before, now, most, how);
    else
        tenon_buffer_printf(how,
                            "It had %jd bytes, and now has %jd and a new time of modification. "
                            "Its earlier text was too much to keep for comparing.",
                            (intmax_t)recalled->size_before, (intmax_t)target->place.info.size);
    if (!how->size)
        tenon_buffer_puts(how, "It differs in its encoding or its line endings.");
    if (how->size > most) {
        how->size = tenon_utf8_start(how->data, most);
        tenon_buffer_puts(how, "\n[There is more.]");
    }
    for (size_t i = 0; i < how->size; i++)
        how->data[i] = how->data[i] ? how->data[i] : '?';
    return files_refuse(target,
                        "has changed since you last read or wrote it, so nothing was written. Read "
                        "it again and keep that change in what you write, or use edit_file.\n\n%s",
                        tenon_buffer_string(how).data);
}

/* Some encodings spell a character in two ways, and converting back would pick one for all. So
 * text that the file has already keeps the bytes that it has. */
static void keep_spelling(tenon_call *call, const char *name, tenon_string old,
                          tenon_string *bytes) {
    tenon_buffer *was = tenon_call_buffer(call), *is = tenon_call_buffer(call);
    tenon_string old_rest = old, new_rest = *bytes;
    if (!tenon_buffer_convert(was, "UTF-8", name, &old_rest) &&
        !tenon_buffer_convert(is, "UTF-8", name, &new_rest) &&
        tenon_string_equal(tenon_buffer_string(was), tenon_buffer_string(is)) && !was->failed)
        *bytes = old;
}

/* A PDF can be typed as text, and may then be typed again. */
static bool is_typed_again(tenon_string head, tenon_string content) {
    const media_format *format = media_format_of(content);
    return format && format == media_format_of(head) && tenon_utf8_prefix(head) == head.size;
}

static tenon_result plan_write(const struct target *target, void *context,
                               struct rewrite *rewrite) {
    struct writing *writing = context;
    const struct files_write_args *args = writing->args;
    struct recalled *recalled = &writing->recalled;
    tenon_call *call = target->call;
    files_seen_recall(writing->seen, target, recalled);

    tenon_string head;
    struct encoding encoding;
    writing->label = args->encoding ? args->encoding : recalled->encoding;
    TENON_STEP(files_read_head(target, &head));
    TENON_STEP(files_choose_encoding(call, writing->label, head, &encoding));
    if (!args->encoding)
        encoding.needs_mark = false;
    if (!is_typed_again(head, args->content))
        TENON_STEP(files_need_text(target, head, &encoding, recalled->encoding));
    TENON_STEP(files_need_uncut(target, args->content, recalled));

    tenon_string *bytes = &writing->bytes;
    TENON_STEP(files_encode(target, &encoding, args->content, bytes));
    TENON_STEP(files_put_mark(target, &encoding, head, bytes));
    if (encoding.name && encoding.unit == 1 && recalled->now.data)
        keep_spelling(call, encoding.name, recalled->now, bytes);
    if (recalled->changed && !(recalled->now.data && tenon_string_equal(recalled->now, *bytes))) {
        files_seen_told(writing->seen, target);
        return refuse_changed(target, recalled);
    }

    /* What was written as text can be written again, though NUL makes it look binary. */
    if (!*writing->label && !encoding.name && memchr(bytes->data, '\0', bytes->size))
        writing->label = "UTF-8";
    *rewrite = (struct rewrite){REWRITE_REPLACE, *bytes, recalled->now};
    return files_success(call, "Successfully wrote to %s", args->path);
}

static tenon_result files_write(tenon_call *call, struct files_state *state,
                                const struct files_write_args *args) {
    TARGET(target, call, args->path);
    target.verb = "write";
    struct writing writing = {.seen = state->seen, .args = args};
    tenon_result answer =
        files_rewrite(state, "write_file", &target, TENON_FIND_NEW, plan_write, &writing);
    if (answer.outcome == TENON_OK)
        files_seen_written(state->seen, &target, writing.bytes, writing.label);
    return answer;
}

TENON_EXTERN_TOOL(files_write, (writes, uses(files_state), takes(files_write_args)),
    "Creates a text file, or replaces all of its text. Its directory must exist. A new file is "
    "UTF-8, and one that you have read keeps its encoding. To change part of a file use edit_file, "
    "and to add to its end use append_file.",
    .key = "write_file", .title = "Write a file", .idempotent = true);
