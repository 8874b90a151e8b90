/* edit.c - edit_file: decode, replace, show the difference, and write back only what changed. */
#include "diff.h"
#include "encoding.h"
#include "io.h"
#include "replace.h"
#include "write/change.h"

static bool has_only_cr_endings(const tenon_buffer *text) {
    return text->size && !memchr(text->data, '\n', text->size) &&
           memchr(text->data, '\r', text->size);
}

static tenon_result refuse_no_match(tenon_call *call, const struct document *document,
                                    const struct files_change *change, const char *which) {
    tenon_buffer *old = tenon_call_buffer(call);
    tenon_buffer_append(old, change->old_text.data, change->old_text.size);
    if (files_fit(call, old))
        files_note_cut(call, old, "Send a shorter oldText.");
    return tenon_refuse(call,
                        "Could not find exact match for edit:\n%s\n\n[That was %s. Nothing was "
                        "written. Read the file again, and copy the text from it.%s]",
                        tenon_buffer_string(old).data, which,
                        has_only_cr_endings(&document->text)
                            ? " Its lines end in CR alone, so write each line break as \\r."
                            : "");
}

static tenon_result apply(tenon_call *call, struct document *document,
                          const struct files_edit_args *args, size_t index) {
    const struct files_change *change = &args->edits.items[index];
    size_t count = 0;
    enum replaced outcome =
        change->old_text.size ? files_replace(document, change, &count) : REPLACE_NO_MATCH;
    if (outcome == REPLACED)
        return tenon_should_stop(call) ? tenon_stopped(call) : tenon_done();

    const char *which =
        args->edits.count == 1 ? "oldText" : tenon_format(call, "edits[%zu].oldText", index);
    if (!change->old_text.size)
        return tenon_refuse(call,
                            "%s is empty. To insert text, give a line beside the place as oldText "
                            "and repeat it in newText; or use append_file or write_file.",
                            which);
    if (outcome == REPLACE_NO_MATCH)
        return refuse_no_match(call, document, change, which);
    if (outcome == REPLACE_SEVERAL)
        return tenon_refuse(call,
                            "%s matches %zu places, so nothing was written. Add lines around it "
                            "until it matches one, or set replaceAll to change them all.",
                            which, count);
    if (outcome == REPLACE_TOO_LARGE)
        return tenon_refuse(call, "The edits would make the text larger than 256 MiB. Replace "
                                  "fewer places, or with a shorter newText.");
    return tenon_no_memory(call);
}

static size_t longest_backtick_run(const tenon_buffer *text) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text->size; i++) {
        run = text->data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void put_fence(tenon_buffer *text, size_t longest_run, const char *after) {
    for (size_t i = 0; i < 3 || i <= longest_run; i++)
        tenon_buffer_putc(text, '`');
    tenon_buffer_puts(text, after);
}

static tenon_result show_diff(const struct target *target, tenon_string old, tenon_string new,
                              bool dry_run) {
    tenon_call *call = target->call;
    tenon_buffer *name = tenon_call_buffer(call), *diff = tenon_call_buffer(call);
    tenon_buffer_name(name, tenon_string_of(target->place.path));
    const char *path = tenon_buffer_string(name).data;
    tenon_buffer_printf(diff,
                        "Index: %s\n"
                        "===================================================================\n"
                        "--- %s\toriginal\n+++ %s\tmodified\n",
                        path, path, path);
    files_diff(old, new, tenon_max_result(call), diff);

    tenon_buffer *text = tenon_call_buffer(call);
    size_t run = longest_backtick_run(diff);
    put_fence(text, run, "diff\n");
    tenon_buffer_append(text, diff->data, diff->size);
    put_fence(text, run, "\n\n");
    text->failed |= name->failed || diff->failed;
    return files_answer(call, text,
                        dry_run ? "To see the rest, preview fewer edits at a time."
                                : "Every edit was applied; read_text_file shows the rest.");
}

/* Some encodings spell a character in two ways, and converting back would pick one for all. */
static tenon_result need_round_trip(const struct target *target, const struct encoding *encoding,
                                    tenon_string bytes, tenon_string text) {
    tenon_string again;
    TENON_STEP(files_encode(target, encoding, text, &again));
    if (!encoding->name || tenon_string_equal(bytes, again))
        return tenon_done();
    return files_refuse(target,
                        "would not convert back to the same bytes in the encoding %s, so an edit "
                        "would change other text too. Check the encoding, or use write_file.",
                        encoding->name);
}

static tenon_result plan_edit(const struct target *target, void *context, struct rewrite *rewrite) {
    const struct files_edit_args *args = context;
    tenon_call *call = target->call;
    tenon_string bytes, text;
    struct encoding encoding;
    TENON_STEP(files_load_whole(target, &bytes));
    TENON_STEP(files_choose_encoding(call, args->encoding, bytes, &encoding));
    TENON_STEP(files_decode(target, &encoding, bytes, &text));
    TENON_STEP(need_round_trip(target, &encoding, bytes, text));

    size_t mark = files_mark_size(text);
    SCOPED(files_document_free) struct document document = {0};
    files_document_read(&document, (tenon_string){text.data + mark, text.size - mark});
    tenon_string before = {text.data + mark, text.size - mark};
    if (document.had_cr.data)
        before = tenon_copy(call, tenon_buffer_string(&document.text));
    if (document.text.failed || before.size != document.text.size)
        return tenon_no_memory(call);
    files_sieve_begin(&document.sieve, args, before);
    for (size_t i = 0; i < args->edits.count; i++)
        TENON_STEP(apply(call, &document, args, i));

    tenon_buffer *edited = tenon_call_buffer(call);
    tenon_buffer_append(edited, text.data, mark);
    files_document_write(&document, edited);
    tenon_string new_bytes, new_text = tenon_buffer_string(edited);
    if (edited->failed)
        return tenon_no_memory(call);
    TENON_STEP(files_encode(target, &encoding, new_text, &new_bytes));

    if (!args->dry_run && !tenon_string_equal(bytes, new_bytes))
        *rewrite = (struct rewrite){REWRITE_REPLACE, new_bytes, bytes};
    return show_diff(target, before, tenon_buffer_string(&document.text), args->dry_run);
}

static tenon_result files_edit(tenon_call *call, struct files_state *state,
                               const struct files_edit_args *args) {
    TARGET(target, call, args->path);
    return files_rewrite(state, "edit_file", &target, 0, plan_edit, (void *)args);
}

TENON_EXTERN_TOOL(files_edit, (writes, uses(files_state), takes(files_edit_args)),
    "Replaces pieces of text in an existing file and returns a diff. Each oldText must occur "
    "exactly once, unless replaceAll is set; whole lines that differ only in indentation match "
    "too. If any edit fails, the file stays as it was. Line endings and encoding are kept.",
    .key = "edit_file", .title = "Edit a file");
