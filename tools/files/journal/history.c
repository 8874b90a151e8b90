#include "history.h"

#include <errno.h>
#include <inttypes.h>

void files_end_history(struct history *history) {
    files_free_record(&history->loaded);
    tenon_buffer_free(&history->ids);
    tenon_buffer_free(&history->undoers);
}

static int begin(struct history *history) {
    const struct journal *journal = &history->change->journal;
    int error = files_is_open(journal) ? files_list_records(journal, &history->ids) : 0;
    if (!error && !tenon_buffer_reserve(&history->undoers, history->ids.size))
        error = ENOMEM;
    if (!error)
        memset(history->undoers.data, 0, history->ids.size);
    history->left = error ? 0 : history->ids.size / sizeof(int64_t);
    return error;
}

/* An undo is later than what it undoes, so it is met first. */
static void note_undone(struct history *history, const struct record *record) {
    const int64_t *ids = (const int64_t *)history->ids.data;
    for (size_t i = 0, at = history->left; i < record->done; i++) {
        int64_t undone = record->steps[i].completes;
        while (undone && at && ids[at] > undone)
            at--;
        if (ids[at] == undone)
            ((int64_t *)history->undoers.data)[at] = record->id;
    }
}

tenon_result files_go_back(struct history *history) {
    tenon_call *call = history->change->call;
    const struct journal *journal = &history->change->journal;
    int error = history->left == SIZE_MAX ? begin(history) : 0;
    for (history->record = NULL; !error && !history->record && history->left;) {
        int64_t id = ((const int64_t *)history->ids.data)[--history->left];
        const struct record *record = &history->loaded.record;
        files_free_record(&history->loaded);
        error =
            tenon_should_stop(call) ? ECANCELED : files_load_record(journal, id, &history->loaded);
        if (!error)
            note_undone(history, record);
        if (!error && !files_is_unfinished(journal, id) && files_record_is_visible(call, record))
            history->record = record;
        history->undone_by = ((const int64_t *)history->undoers.data)[history->left];
        if (error == EINVAL) /* a power cut took it, before its change was made */
            error = 0;
    }
    return files_check_path(call, "read", "the undo journal", error);
}

static void put_path(tenon_buffer *out, const char *before, const char *path) {
    tenon_buffer_puts(out, before);
    tenon_buffer_name(out, tenon_string_of(path));
}

void files_describe_change(const struct record *record, int64_t undone_by, tenon_buffer *out) {
    enum { MOST_PATHS = 5 };
    char time[32] = "";
    struct tm parts;
    if (tenon_utc_time_of(record->time.tv_sec, &parts))
        (void)strftime(time, sizeof time, "%Y-%m-%dT%H:%M:%SZ", &parts);
    tenon_buffer_printf(out, "%" PRId64 " %s %s", record->id, time, record->action);
    for (size_t i = 0; i < record->count && i < MOST_PATHS; i++) {
        const struct step *step = &record->steps[i];
        put_path(out, i ? ", " : " ", step->source ? step->source : step->path);
        if (step->source)
            put_path(out, " -> ", step->path);
    }
    if (record->count > MOST_PATHS)
        tenon_buffer_printf(out, " and %zu more", record->count - MOST_PATHS);

    const char *lead = " (takes back ";
    for (size_t i = 0, shown = 0; i < record->count && shown <= MOST_PATHS; i++) {
        if (!record->steps[i].completes)
            continue;
        if (shown++ < MOST_PATHS)
            tenon_buffer_printf(out, "%s%" PRId64, lead, record->steps[i].completes);
        else
            tenon_buffer_puts(out, ", ...");
        lead = ", ";
    }
    tenon_buffer_puts(out, *lead == ',' ? ")" : "");
    if (undone_by)
        tenon_buffer_printf(out, " (undone by %" PRId64 ")", undone_by);
}
