/* list_changes.c - the latest changes, or what one of them did. */
#include "answer.h"
#include "journal/history.h"

#include <inttypes.h>

TENON_STRUCT(files_list_changes_args,
    optional(path, cstring, "Only the changes to this file or directory, or below it",
             .blank_is_absent = true),
    defaulted(limit, integer_in(1, 10000), 20, "How many changes to list"),
    optional(id, integer_in(1, INT64_MAX), "Show this one change, with its diff"));

static bool is_related(const char *changed, const char *path) {
    return changed && (tenon_path_is_within(changed, path) || tenon_path_is_within(path, changed));
}

static bool touches(const struct record *record, const char *path) {
    for (size_t i = 0; i < record->count; i++)
        if (is_related(record->steps[i].path, path) || is_related(record->steps[i].source, path))
            return true;
    return false;
}

static void put_step(tenon_call *call, const struct step *step, tenon_buffer *text) {
    static const char *const verbs[] = {[STEP_CREATE] = "Created",
                                        [STEP_REPLACE] = "Changed",
                                        [STEP_OVERWRITE] = "Changed",
                                        [STEP_REMOVE] = "Deleted",
                                        [STEP_MOVE] = "Moved"};
    bool is_folder =
        step->before.type == TENON_FILE_FOLDER || step->after.type == TENON_FILE_FOLDER;
    tenon_buffer_printf(text, "\n%s %s", verbs[step->kind], is_folder ? "the directory " : "");
    if (step->source) {
        tenon_buffer_name(text, tenon_string_of(step->source));
        tenon_buffer_puts(text, " to ");
    }
    tenon_buffer_name(text, tenon_string_of(step->path));
    tenon_buffer_putc(text, '\n');
    /* A server with other settings may have recorded what is a secret to this one. */
    if (tenon_folders_access(tenon_call_folders(call), step->path) > TENON_ACCESS_SECRET)
        tenon_buffer_append(text, step->diff.data, step->diff.size);
    else
        tenon_buffer_puts(text, "[The content is a secret.]\n");
}

static tenon_result show_change(struct history *history, int64_t id) {
    tenon_call *call = history->change->call;
    do
        TENON_STEP(files_go_back(history));
    while (history->record && history->record->id > id);
    const struct record *record = history->record;
    if (!record || record->id != id)
        return tenon_refuse(call,
                            "There is no change %" PRId64 " in the allowed directories. "
                            "Without id, list_changes gives those that there are.",
                            id);

    tenon_buffer *text = tenon_call_buffer(call);
    files_describe_change(record, history->undone_by, text);
    tenon_buffer_putc(text, '\n');
    for (size_t i = 0; i < record->count && text->size <= tenon_max_result(call); i++)
        put_step(call, &record->steps[i], text);
    return files_answer(call, text, "Ask the user to raise --max-result.");
}

static tenon_result files_list_changes(tenon_call *call, const struct files_state *state,
                                       const struct files_list_changes_args *args) {
    CHANGE(change, call, state, NULL);
    TENON_STEP(files_begin_with_journal(&change));
    HISTORY(history, &change);
    if (args->has_id)
        return show_change(&history, args->id);

    /* A link may be what was changed, or the way to it. */
    TARGET(entry, call, args->path);
    TARGET(linked, call, args->path);
    int flags = TENON_FIND_NEW_PARENTS | TENON_FIND_LISTING;
    if (args->path)
        TENON_STEP(files_find(&entry, flags | TENON_FIND_LINK));
    bool is_link =
        entry.place.info.type == TENON_FILE_LINK && files_find(&linked, flags).outcome == TENON_OK;

    tenon_buffer *text = tenon_call_buffer(call);
    for (int64_t count = 0; count <= args->limit && text->size <= tenon_max_result(call);) {
        TENON_STEP(files_go_back(&history));
        if (!history.record)
            break;
        if (args->path && !touches(history.record, entry.place.path) &&
            !(is_link && touches(history.record, linked.place.path)))
            continue;
        tenon_buffer_puts(text, count ? "\n" : "");
        if (count++ < args->limit)
            files_describe_change(history.record, history.undone_by, text);
        else
            tenon_buffer_puts(text, "[There are earlier changes. Raise limit, or give a path.]");
    }
    tenon_buffer_puts(text, text->size ? "" : "No changes found");
    return files_answer(call, text, "Lower limit, or give a path.");
}

TENON_EXTERN_TOOL(files_list_changes, (reads, uses(files_state), takes(files_list_changes_args)),
    "Lists the changes that the file tools have made, latest first, a line each: id, time, action "
    "and paths. With id it shows that change's diff. undo_changes takes them back.",
    .key = "list_changes", .title = "List recent changes");
