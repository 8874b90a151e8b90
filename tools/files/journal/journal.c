#include "journal.h"

#include "target.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FORMAT_FOLDER "v1"

enum { MAX_RECORD = 1 << 30, STATE_SIZE = 21 * (2 + FILES_MAX_UNFINISHED) };

struct record_name {
    char text[32];
};

static struct record_name name_of(int64_t id) {
    struct record_name name;
    (void)snprintf(name.text, sizeof name.text, "%" PRId64 ".json", id);
    return name;
}

/* A blocking lock could not be given up when the call is cancelled. */
int files_wait_for_lock(tenon_call *call, tenon_file file, double seconds) {
    double until = tenon_clock() + seconds;
    int error;
    while ((error = tenon_file_lock(file)) == EAGAIN && tenon_clock() < until)
        if (!tenon_sleep(call, 0.001))
            return ECANCELED;
    return error;
}

static int add_id(void *ids, const tenon_folder_entry *entry) {
    int64_t id = strtoll(entry->name.data, NULL, 10);
    if (id > 0 && tenon_string_is(entry->name, name_of(id).text))
        tenon_buffer_append(ids, &id, sizeof id);
    return ((tenon_buffer *)ids)->failed ? ENOMEM : 0;
}

static int by_value(const void *one, const void *other) {
    const int64_t *a = one, *b = other;
    return (*a > *b) - (*a < *b);
}

void files_sort_ids(int64_t *ids, size_t count) {
    if (count)
        qsort(ids, count, sizeof *ids, by_value);
}

int files_list_records(const struct journal *journal, tenon_buffer *ids) {
    int error = tenon_folder_each(journal->folder, add_id, ids);
    files_sort_ids((int64_t *)ids->data, ids->size / sizeof(int64_t));
    return error;
}

/* Padded to one size and written at once, so that it is never a mixture of two states. */
int files_save_journal_state(const struct journal *journal) {
    char text[STATE_SIZE];
    int used =
        snprintf(text, sizeof text, "%" PRId64 " %" PRId64, journal->next_id, journal->last_expiry);
    for (size_t i = 0; i < journal->unfinished_count; i++)
        used += snprintf(text + used, sizeof text - used, " %" PRId64, journal->unfinished[i]);
    memset(text + used, ' ', sizeof text - used);
    return tenon_file_write(journal->lock, 0, (tenon_string){text, sizeof text});
}

/* The state is seldom synced, so after a power cut the records may be ahead of it. */
static int load_state(struct journal *journal) {
    SCOPED(tenon_buffer_free) tenon_buffer text = {0};
    int error = tenon_file_read(journal->lock, 0, STATE_SIZE, &text);
    char *rest = (char *)tenon_buffer_string(&text).data;
    if (error || text.failed)
        return error ? error : ENOMEM;
    journal->next_id = strtoll(rest, &rest, 10);
    journal->last_expiry = strtoll(rest, &rest, 10);
    for (int64_t id;
         journal->unfinished_count < FILES_MAX_UNFINISHED && (id = strtoll(rest, &rest, 10)) > 0;)
        journal->unfinished[journal->unfinished_count++] = id;

    tenon_file_info info;
    error = tenon_entry_describe(journal->folder, name_of(journal->next_id).text, &info);
    if (error && (error != ENOENT || journal->next_id > 0))
        return error == ENOENT ? 0 : error;
    SCOPED(tenon_buffer_free) tenon_buffer ids = {0};
    error = files_list_records(journal, &ids);
    journal->next_id = ids.size ? ((int64_t *)(ids.data + ids.size))[-1] + 1 : 1;
    return error;
}

int files_open_journal(struct journal *journal, tenon_call *call, const char *path, bool create) {
    *journal = FILES_NO_JOURNAL;
    path = tenon_format(call, "%s/" FORMAT_FOLDER, path);
    if (!*path)
        return ENOMEM;
    int error = tenon_path_open(path, TENON_OPEN_FOLDER, &journal->folder);
    if (error == ENOENT && create && !(error = tenon_path_make_folders(path)))
        error = tenon_path_open(path, TENON_OPEN_FOLDER, &journal->folder);
    if (!error)
        error = tenon_entry_open(journal->folder, "lock",
                                 TENON_OPEN_READ | TENON_OPEN_WRITE | TENON_OPEN_CREATE |
                                     TENON_OPEN_PRIVATE,
                                 &journal->lock);
    if (!error)
        error = files_wait_for_lock(call, journal->lock, INFINITY);
    if (!error)
        error = load_state(journal);
    if (error)
        files_close_journal(journal);
    return error;
}

void files_close_journal(struct journal *journal) {
    tenon_file_close(&journal->record);
    tenon_file_close(&journal->folder);
    tenon_file_close(&journal->lock);
}

bool files_is_unfinished(const struct journal *journal, int64_t id) {
    for (size_t i = 0; i < journal->unfinished_count; i++)
        if (journal->unfinished[i] == id)
            return true;
    return false;
}

int files_load_record(const struct journal *journal, int64_t id, struct loaded_record *loaded) {
    *loaded = (struct loaded_record){0};
    SCOPED(tenon_file_close) tenon_file file;
    SCOPED(tenon_buffer_free) tenon_buffer text = {0};
    int error = tenon_entry_open(journal->folder, name_of(id).text, TENON_OPEN_READ, &file);
    if (!error)
        error = tenon_file_read_all(file, MAX_RECORD, &text);
    if (!error)
        error = files_parse_record((tenon_string){text.data, text.size}, loaded);
    struct record *record = &loaded->record;
    record->id = id;
    /* The note that a change's only step is done is not synced, so a power cut can lose it. */
    if (!error && !files_is_unfinished(journal, id))
        record->count = record->done = record->count == 1 ? 1 : record->done;
    return error ? error : record->count ? 0 : EINVAL;
}

static int append_take(struct journal *journal, tenon_buffer *text) {
    tenon_string bytes = tenon_buffer_string(text);
    int error = text->failed ? ENOMEM : tenon_file_write(journal->record, TENON_AT_POSITION, bytes);
    tenon_buffer_free(text);
    return error;
}

/* Whether a power cut could leave it half made, which only the lock file would then tell. */
static bool can_tear(const struct record *record) {
    const struct step *step = record->steps;
    return record->count > 1 || (step->kind == STEP_OVERWRITE && step->offset < step->before.size);
}

int files_begin_record(struct journal *journal, const struct record *record) {
    if (!files_is_open(journal))
        return 0;
    /* So many are those of folders that no server has now. The oldest then stands as it is. */
    if (journal->unfinished_count == FILES_MAX_UNFINISHED)
        memmove(journal->unfinished, journal->unfinished + 1,
                --journal->unfinished_count * sizeof *journal->unfinished);
    journal->unfinished[journal->unfinished_count++] = journal->next_id++;
    int error = files_save_journal_state(journal);
    if (!error && can_tear(record) && !tenon_file_sync(journal->lock))
        error = errno;
    if (!error)
        error = tenon_entry_open(journal->folder, name_of(record->id).text,
                                 TENON_OPEN_APPEND | TENON_OPEN_NEW | TENON_OPEN_PRIVATE,
                                 &journal->record);
    if (error)
        return error;
    tenon_buffer text = {0};
    files_write_record(record, &text);
    journal->record_is_synced = false;
    error = append_take(journal, &text);
    tenon_file_start_sync(journal->record);
    return error;
}

int files_resume_record(struct journal *journal, const struct record *record) {
    journal->record_is_synced = true;
    return tenon_entry_open(journal->folder, name_of(record->id).text, TENON_OPEN_APPEND,
                            &journal->record);
}

int files_sync_journal(struct journal *journal) {
    if (!files_is_open(journal))
        return 0;
    if (!journal->record_is_synced && !tenon_file_sync(journal->record))
        return errno;
    journal->record_is_synced = true;
    return tenon_file_sync(journal->folder) ? 0 : errno;
}

/* Recovery can tell by itself whether one step happened, but not which of several. */
static int note_take(struct journal *journal, const struct record *record, tenon_buffer *text) {
    int error = append_take(journal, text);
    return error || record->count == 1 || tenon_file_sync(journal->record) ? error : errno;
}

int files_note_done(struct journal *journal, struct record *record) {
    const struct step *step = &record->steps[record->done++];
    if (!files_is_open(journal))
        return 0;
    tenon_buffer text = {0};
    files_write_step_done(step, &text);
    return note_take(journal, record, &text);
}

int files_note_taken_back(struct journal *journal, struct record *record) {
    record->done--;
    tenon_buffer text = {0};
    tenon_buffer_puts(&text, FILES_STEP_TAKEN_BACK);
    return note_take(journal, record, &text);
}

/* What fails here leaves the change unfinished, for the next one to settle. */
void files_finish_record(struct journal *journal, const struct record *record) {
    tenon_file_close(&journal->record);
    if (!files_is_open(journal))
        return;
    int error = record->done ? 0 : tenon_entry_remove(journal->folder, name_of(record->id).text);
    if (error && error != ENOENT)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < journal->unfinished_count; i++)
        if (journal->unfinished[i] != record->id)
            journal->unfinished[kept++] = journal->unfinished[i];
    journal->unfinished_count = kept;
    if (!record->done && record->id + 1 == journal->next_id)
        journal->next_id--;
    files_save_journal_state(journal);
}
