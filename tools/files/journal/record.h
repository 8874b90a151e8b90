/* record.h - one change as the journal has it, and its text. tenon-undo(7) gives the format. */
#ifndef FILES_RECORD_H
#define FILES_RECORD_H

#include "version.h"

enum step_kind {
    STEP_CREATE,
    STEP_REPLACE,   /* one regular file takes the name of another */
    STEP_OVERWRITE, /* a file's bytes from `offset` on are changed where they lie */
    STEP_REMOVE,
    STEP_MOVE,
};

struct step {
    enum step_kind kind;
    const char *path;   /* real and absolute */
    const char *source; /* of a move */
    int64_t offset;
    struct version before, after;
    tenon_string diff;

    /* Names in the journal's folder: where the old goes, and where the new comes from. */
    const char *outgoing, *incoming;
    int64_t completes; /* the change that is undone once this step is done, or 0 */
    bool undoes_move;  /* the source is where move_file put it; this is not recorded */
};

struct record {
    int64_t id;
    struct timespec time;
    const char *action;
    const char *temporary; /* the name of what is half made or half removed, in any folder */
    bool is_undo;          /* and so no change to go further back through; a redo is none */
    struct step *steps;
    size_t count, done;
};

/* The first line of a record, and the lines that say that a step is done and that it is not. */
void files_write_record(const struct record *record, tenon_buffer *out);
void files_write_step_done(const struct step *step, tenon_buffer *out);
#define FILES_STEP_TAKEN_BACK "null\n"

/* A record that was read, with the memory that it points into. */
struct loaded_record {
    struct record record;
    json_t *lines;
    tenon_buffer steps, paths;
};

/* Returns 0, ENOMEM, or EINVAL if the text is damaged. Free it in any case. */
int files_parse_record(tenon_string text, struct loaded_record *loaded);
void files_free_record(struct loaded_record *loaded);

#endif
