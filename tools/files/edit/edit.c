/* edit.c - edit_file: decode, replace, show the difference, and write back only what changed. */
#include "bytes/bytes.h"
#include "diff.h"
#include "document/document.h"
#include "encoding.h"
#include "index.h"
#include "lines.h"
#include "nearest.h"
#include "parameters.h"
#include "replace.h"
#include "write/rewrite.h"
#include "write/text_checks.h"

TENON_STRUCT(files_change,
    required(old_text, string, "The text to replace, with enough around it to occur only once",
             .key = "oldText"),
    required(new_text, string, "The text to put in its place, taken literally", .key = "newText"),
    defaulted(replace_all, boolean, false, "Replace every occurrence", .key = "replaceAll"));

TENON_STRUCT(files_edit_args,
    required(path, cstring, "The file"),
    required(edits, array(struct(files_change)),
             "The replacements, each applied to the result of the one before"),
    defaulted(dry_run, boolean, false, "Return the diff and change nothing", .key = "dryRun"),
    optional(encoding, cstring, FILES_ENCODING, .blank_is_absent = true));

enum {
    /* A byte of a file can take three in UTF-8, so this has room for any that can be loaded. */
    MAX_TEXT = 4 * FILES_MAX_LOADED,
    FEWEST_INDEXED = 48, /* fewer edits are quicker done by searching all of the text */
};

struct editor {
    tenon_call *call;
    const struct target *target;
    const struct files_edit_args *args;
    struct document document;
    struct index index;
    struct style style;
    bool cr_lines;
    size_t size;                   /* of the whole text */
    size_t idle_count, first_idle; /* the edits that changed nothing */
};

static void free_editor(struct editor *editor) {
    files_document_free(&editor->document);
    files_index_free(&editor->index);
}

static const char *field_name(const struct editor *editor, size_t number, const char *field) {
    return editor->args->edits.count == 1
               ? field
               : tenon_format(editor->call, "edits[%zu].%s", number, field);
}

static const char *line_numbering(size_t number) {
    return number ? " Lines are numbered as the edits before it leave them." : "";
}

/* A refusal quotes two texts, so each gets half of the cap on results. */
static const char *quoted(tenon_call *call, tenon_string text) {
    size_t room = tenon_max_result(call) / 2;
    if (text.size <= room)
        return tenon_copy(call, text).data;
    text.size = tenon_utf8_start(text.data, room);
    return tenon_format(call, "%s\n[Cut here, as it is too long to show.]",
                        tenon_copy(call, text).data);
}

static tenon_result refuse_miss(const struct editor *editor, size_t number, tenon_string old,
                                const struct outcome *outcome) {
    tenon_call *call = editor->call;
    tenon_string text = files_document_text(&editor->document), near = outcome->matched;
    if (outcome->kind == REPLACE_NO_MATCH && !files_nearest(text, old, &near))
        return tenon_no_memory(call);

    tenon_buffer *why = tenon_call_buffer(call);
    size_t line = near.size ? files_count_newlines(text.data, (size_t)(near.data - text.data)) : 0;
    if (!near.size) {
        tenon_buffer_puts(why, " No text in the file is much like it. Read the file again, and "
                               "copy the text from it.]");
    } else if (outcome->kind == REPLACE_NO_MATCH) {
        files_name_lookalikes(why, "The file", near, "oldText", old);
        files_name_lookalikes(why, "oldText", old, "the file", near);
        tenon_buffer_printf(why, "%s The nearest text, from line %zu, is:]\n%s",
                            line_numbering(number), line + 1, quoted(call, near));
    } else {
        tenon_buffer_printf(why,
                            " It matches but for indentation, and the lines nest differently in "
                            "the edit and in the file.%s Indent oldText and newText as the file "
                            "is, from line %zu:]\n%s",
                            line_numbering(number), line + 1, quoted(call, near));
    }
    return tenon_refuse(
        call, "Could not find exact match for edit:\n%s\n\n[That was %s. Nothing was written.%s",
        quoted(call, editor->args->edits.items[number].old_text),
        field_name(editor, number, "oldText"), tenon_buffer_string(why).data);
}

static tenon_result refuse_several(const struct editor *editor, size_t number,
                                   const struct outcome *outcome) {
    tenon_buffer *lines = tenon_call_buffer(editor->call);
    size_t listed = 0;
    for (size_t i = 0; i < outcome->count && i < FILES_MOST_PLACES; i++)
        if (!i || outcome->lines[i] != outcome->lines[i - 1])
            tenon_buffer_printf(lines, "%s%zu", listed++ ? ", " : "", outcome->lines[i]);
    return tenon_refuse(editor->call,
                        "%s matches %zu places (%s line%s %s), so nothing was written.%s Add lines "
                        "around it until it matches one, or set replaceAll to change them all.",
                        field_name(editor, number, "oldText"), outcome->count,
                        outcome->count > FILES_MOST_PLACES ? "the first few at" : "at",
                        listed > 1 ? "s" : "", tenon_buffer_string(lines).data,
                        line_numbering(number));
}

static tenon_result check_edit(const struct editor *editor, size_t number) {
    tenon_call *call = editor->call;
    const struct files_change *change = &editor->args->edits.items[number];
    if (!change->old_text.size)
        return tenon_refuse(call,
                            "%s is empty. To insert text, give a line beside the place as oldText "
                            "and repeat it in newText; or use append_file or write_file.",
                            field_name(editor, number, "oldText"));
    return files_need_uncut(editor->target, change->new_text, NULL);
}

/* With line breaks as the document has them; {0} without memory. */
static tenon_string plain(const struct editor *editor, tenon_string text) {
    if (!text.size || !memchr(text.data, '\r', text.size))
        return text;
    SCOPED(files_document_free) struct document document = {0};
    files_document_read(&document, text, editor->cr_lines);
    tenon_string copy = tenon_copy(editor->call, files_document_text(&document));
    return document.text.failed || !copy.size ? (tenon_string){0} : copy;
}

static tenon_result apply(struct editor *editor, size_t number) {
    TENON_STEP(check_edit(editor, number));
    const struct files_change *change = &editor->args->edits.items[number];
    struct document *document = &editor->document;
    struct edit edit = {plain(editor, change->old_text), plain(editor, change->new_text),
                        change->replace_all, editor->style, MAX_TEXT - editor->size};
    if (!edit.old.data || !edit.fresh.data)
        return tenon_no_memory(editor->call);

    struct outcome outcome;
    files_index_narrow(&editor->index, edit.old, document);
    files_replace(document, &edit, &outcome);
    if (outcome.kind != REPLACED && outcome.kind != REPLACE_NO_MEMORY && editor->index.count) {
        /* A refusal speaks of the whole text. */
        files_index_end(&editor->index, document);
        files_replace(document, &edit, &outcome);
    }

    switch (outcome.kind) {
    case REPLACED: break;
    case REPLACE_NO_MATCH:
    case REPLACE_NESTED_DIFFERENTLY: return refuse_miss(editor, number, edit.old, &outcome);
    case REPLACE_SEVERAL: return refuse_several(editor, number, &outcome);
    case REPLACE_TOO_LARGE:
        return tenon_refuse(editor->call,
                            "The edits would make the text larger than %d MiB. Replace fewer "
                            "places, or with a shorter newText.",
                            MAX_TEXT >> 20);
    case REPLACE_NO_MEMORY: return tenon_no_memory(editor->call);
    }
    files_index_update(&editor->index, document, outcome.splice);
    editor->size += outcome.splice.added - outcome.splice.removed;
    if (!outcome.changed && !editor->idle_count++)
        editor->first_idle = number;
    return tenon_should_stop(editor->call) ? tenon_stopped(editor->call) : tenon_done();
}

static tenon_result apply_all(struct editor *editor) {
    size_t count = editor->args->edits.count;
    editor->size = editor->document.text.size;
    editor->style = files_indent_style(files_document_text(&editor->document));
    if (count >= FEWEST_INDEXED) {
        for (size_t i = 0; i < count; i++)
            files_index_expect(&editor->index,
                               plain(editor, editor->args->edits.items[i].old_text));
        files_index_begin(&editor->index, &editor->document);
    }
    for (size_t i = 0; i < count; i++)
        TENON_STEP(apply(editor, i));
    files_index_end(&editor->index, &editor->document);
    return editor->document.text.failed ? tenon_no_memory(editor->call) : tenon_done();
}

static void put_diff(const struct target *target, tenon_string old, tenon_string fresh,
                     tenon_buffer *out) {
    tenon_call *call = target->call;
    tenon_buffer *name = tenon_call_buffer(call), *diff = tenon_call_buffer(call);
    tenon_buffer_name(name, tenon_string_of(target->place.path));
    const char *path = tenon_buffer_string(name).data;
    tenon_buffer_printf(diff,
                        "Index: %s\n"
                        "===================================================================\n"
                        "--- %s\toriginal\n+++ %s\tmodified\n",
                        path, path, path);
    files_diff(old, fresh, tenon_max_result(call), diff);

    size_t run = bytes_longest_run((tenon_string){diff->data, diff->size}, '`');
    size_t fence = run < 3 ? 3 : run + 1;
    files_repeat(out, '`', fence);
    tenon_buffer_puts(out, "diff\n");
    tenon_buffer_append(out, diff->data, diff->size);
    files_repeat(out, '`', fence);
    tenon_buffer_puts(out, "\n\n");
    out->failed |= name->failed || diff->failed;
}

static tenon_result answer(const struct editor *editor, tenon_string before, bool changed) {
    tenon_buffer *text = tenon_call_buffer(editor->call);
    put_diff(editor->target, before, files_document_text(&editor->document), text);
    if (!changed)
        tenon_buffer_puts(text, "[Nothing changed: the edits leave the text as it was, so nothing "
                                "was written. An edit cannot change line endings.]");
    else if (editor->idle_count > 1)
        tenon_buffer_printf(text, "[%zu of the edits changed nothing; the first is edits[%zu].]",
                            editor->idle_count, editor->first_idle);
    else if (editor->idle_count)
        tenon_buffer_printf(text, "[edits[%zu] changed nothing.]", editor->first_idle);
    return files_answer(editor->call, text,
                        editor->args->dry_run
                            ? "To see the rest, preview fewer edits at a time."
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

struct editing {
    const struct files_edit_args *args;
    struct rewrite rewrite; /* as last planned, */
    tenon_file_info info;   /* for the file as it then was */
};

static tenon_result plan_edit(const struct target *target, void *context, struct rewrite *rewrite) {
    struct editing *editing = context;
    const struct files_edit_args *args = editing->args;
    tenon_call *call = target->call;
    tenon_string bytes, text;
    struct encoding encoding;
    TENON_STEP(files_load_whole(target, &bytes));
    if (document_kind_of(bytes))
        return files_refuse(target, "is a document, whose text can be read but not edited. Write "
                                    "the new text to another file, such as a .md or .txt.");
    TENON_STEP(files_choose_encoding(call, args->encoding, bytes, &encoding));
    TENON_STEP(files_decode(target, &encoding, bytes, &text));
    TENON_STEP(need_round_trip(target, &encoding, bytes, text));

    size_t mark = files_mark_size(text);
    tenon_string before = {text.data + mark, text.size - mark};
    SCOPED(free_editor)
    struct editor editor = {
        .call = call, .target = target, .args = args, .cr_lines = files_has_cr_lines(before)};
    files_document_read(&editor.document, before, editor.cr_lines);
    if (editor.cr_lines || editor.document.had_cr.size)
        before = tenon_copy(call, files_document_text(&editor.document));
    if (editor.document.text.failed || before.size != editor.document.text.size)
        return tenon_no_memory(call);
    TENON_STEP(apply_all(&editor));

    tenon_buffer *edited = tenon_call_buffer(call);
    tenon_buffer_append(edited, text.data, mark);
    files_document_write(&editor.document, editor.cr_lines, edited);
    tenon_string new_bytes, new_text = tenon_buffer_string(edited);
    if (edited->failed)
        return tenon_no_memory(call);
    TENON_STEP(files_encode(target, &encoding, new_text, &new_bytes));

    bool changed = !tenon_string_equal(before, files_document_text(&editor.document));
    if (changed && !args->dry_run)
        *rewrite = (struct rewrite){.kind = REWRITE_REPLACE, .bytes = new_bytes, .original = bytes};
    editing->rewrite = *rewrite;
    editing->info = target->place.info;
    return answer(&editor, before, changed);
}

static tenon_result files_edit(tenon_call *call, struct files_state *state,
                               const struct files_edit_args *args) {
    TARGET(target, call, args->path);
    target.verb = args->dry_run ? "preview an edit of" : "edit";
    struct editing editing = {.args = args};
    tenon_result result = files_rewrite(state, "edit_file", &target, 0, plan_edit, &editing);
    if (result.outcome == TENON_OK && editing.rewrite.kind == REWRITE_REPLACE)
        files_seen_edited(state->seen, &target, &editing.info, editing.rewrite.original,
                          editing.rewrite.bytes, args->encoding);
    return result;
}

TENON_EXTERN_TOOL(files_edit, (writes, uses(files_state), takes(files_edit_args)),
    "Replaces pieces of text in an existing file and returns a diff. Each oldText must occur "
    "exactly once, unless replaceAll is set; whole lines that differ only in indentation match "
    "too, if they nest alike. If any edit fails, the file stays as it was. Line endings and "
    "encoding are kept.",
    .key = "edit_file", .title = "Edit a file");
