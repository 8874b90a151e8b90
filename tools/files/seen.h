/* seen.h - each file as this server last showed or wrote it, so that write_file can tell when it
 * would destroy what the model has not seen.
 *
 * Any thread may call these. The record is bounded: the files used longest ago lose their bytes,
 * and then their place. It never fails a call; short of memory, it knows less.
 */
#ifndef FILES_SEEN_H
#define FILES_SEEN_H

#include "target.h"

enum { FILES_MAX_ENCODING_NAME = 64, FILES_CUT_ENDING = 64 };

/* Some bytes of a text, from `start` up to `end`. */
struct span {
    int64_t start, end;
};

/* What a read has shown of a file's text. */
struct showing {
    struct span span;
    int64_t text_size;
    tenon_string bytes;   /* of the whole file, or NULL if the read did not need them all */
    bool converted;       /* so that positions in the text are not those in the file */
    const char *encoding; /* as the caller named it, or NULL */
    tenon_string cut;     /* the text that was shown, if the cap cut it short */
};

/* What write_file needs to know of a file. All zero if it was never shown, or is missing. */
struct recalled {
    bool changed;
    tenon_string before, now; /* its bytes, or NULL where unknown; `before` only if changed */
    int64_t size_before;
    char encoding[FILES_MAX_ENCODING_NAME];

    /* Where an answer was cut, and the rest has not been read since. */
    struct cut {
        int64_t shown, text_size;
        size_t ending_size;
        char ending[FILES_CUT_ENDING];
    } cut;
};

struct seen *files_seen_create(void);
void files_seen_free(struct seen *seen);

/* After a read, with the file still open. Someone else's change counts as seen once reads have
 * shown all of it, or once the model has been told of it and has read again. */
void files_seen_read(struct seen *seen, const struct target *target, const struct showing *showing);

/* With the file open, if it may be read. */
void files_seen_recall(struct seen *seen, const struct target *target, struct recalled *recalled);

/* Only the encoding, which costs no read. */
void files_seen_encoding(struct seen *seen, const struct target *target,
                         char encoding[FILES_MAX_ENCODING_NAME]);

/* After a refusal that said that the file has changed. */
void files_seen_told(struct seen *seen, const struct target *target);

/* These three follow a files_rewrite that changed the file. An edit or an append does not make
 * seen what someone else had changed before it. `old` is a copy of the place's info as the plan
 * found it, and `before` and `after` are all of the file's bytes. */
void files_seen_written(struct seen *seen, const struct target *target, tenon_string bytes,
                        const char *encoding);
void files_seen_edited(struct seen *seen, const struct target *target, const tenon_file_info *old,
                       tenon_string before, tenon_string after, const char *encoding);
void files_seen_appended(struct seen *seen, const struct target *target, const tenon_file_info *old,
                         tenon_string added);

/* Forgets this real path and all below it, after a move, a delete or an undo. */
void files_seen_forget(struct seen *seen, const char *real_path);

#endif
