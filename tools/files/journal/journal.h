/* journal.h - the folder in which changes are recorded, and what they took away is kept.
 *
 * Whoever has it open holds its lock, so all servers that share it change files in turn. An int is
 * 0 or an errno.
 */
#ifndef FILES_JOURNAL_H
#define FILES_JOURNAL_H

#include "record.h"

/* Past this the oldest changes go, and more is never copied in for one. */
#define FILES_JOURNAL_BYTES ((int64_t)2 << 30)

enum { FILES_MAX_UNFINISHED = 64 };

struct journal {
    tenon_file folder, lock;
    tenon_file record; /* the one that is being written */
    bool record_is_synced;

    /* What the lock file says. */
    int64_t next_id, last_expiry;
    int64_t unfinished[FILES_MAX_UNFINISHED];
    size_t unfinished_count;
};

#define FILES_NO_JOURNAL                                                                           \
    ((struct journal){.folder = TENON_NO_FILE, .lock = TENON_NO_FILE, .record = TENON_NO_FILE})

/* Waits for the lock of an open file, for at most `seconds`: then it fails with EAGAIN. */
int files_wait_for_lock(tenon_call *call, tenon_file file, double seconds);

/* Without `create`, fails with ENOENT if there is none yet. */
int files_open_journal(struct journal *journal, tenon_call *call, const char *path, bool create);
void files_close_journal(struct journal *journal);

static inline bool files_is_open(const struct journal *journal) {
    return journal->folder != TENON_NO_FILE;
}

void files_sort_ids(int64_t *ids, size_t count);

/* Fills `ids` with the int64_t of each record, in rising order. */
int files_list_records(const struct journal *journal, tenon_buffer *ids);

/* Of a finished record, only the steps that were done count. EINVAL means that it is damaged. */
int files_load_record(const struct journal *journal, int64_t id, struct loaded_record *loaded);

bool files_is_unfinished(const struct journal *journal, int64_t id);

/* Writing one record. Its id is the journal's next. A journal that is not open takes no notes. */

int files_begin_record(struct journal *journal, const struct record *record);
int files_resume_record(struct journal *journal, const struct record *record);

/* Makes the record, and the names of what was kept, durable. */
int files_sync_journal(struct journal *journal);

/* Notes that one more step is done, or one fewer. */
int files_note_done(struct journal *journal, struct record *record);
int files_note_taken_back(struct journal *journal, struct record *record);

/* A record with no step done is dropped. */
void files_finish_record(struct journal *journal, const struct record *record);

/* Removes the changes that are too old or too many, if that was not done in the last hour. */
void files_expire_changes(struct journal *journal, const tenon_call *call);

/* Removes every change, and counts them and their bytes. */
int files_empty_journal(struct journal *journal, int64_t *changes, int64_t *bytes);

/* For the two above. */
int files_save_journal_state(const struct journal *journal);

#endif
