/* walk.h - the entries below a folder: depth first, in byte order, through no symlink.
 *
 *     WALK(walk);
 *     TENON_STEP(files_begin_walk(&walk, &target, 0));
 *     while (files_walk_on(&walk))
 *         files_walk_in(&walk);       without this, the entries of one folder
 *     TENON_STEP(files_walk_outcome(&walk));
 *
 * Going on and in use no memory of the call, so threads may take turns at one walk.
 */
#ifndef FILES_WALK_H
#define FILES_WALK_H

#include "answer.h"

enum {
    WALK_SKIP_IGNORED = 1,  /* leaves out .git and what .gitignore files exclude */
    WALK_LEAVING = 2,       /* comes to each folder that was entered once more, after its entries */
    WALK_HIDDEN = 4,        /* comes to hidden entries too */
    WALK_STRICT = 8,        /* fails at a folder that cannot be read, rather than pass it by */
    WALK_MARK_IGNORED = 16, /* comes to what WALK_SKIP_IGNORED leaves out, and marks it */
    WALK_SECRETS = 32,      /* sets near_secret */
};

struct walk {
    /* The present entry. */
    tenon_file folder;
    const char *name;
    enum tenon_file_type type;
    size_t depth; /* 1 at the top */
    bool leaving, hidden, ignored;
    int unreadable;   /* the errno, once it could not be entered or described for want of a right */
    bool near_secret; /* it may be a secret by another name, which only finding it can tell */
    size_t visit;     /* the same for entries of a folder with no other folder's between them */
    size_t size;      /* of the path */
    char path[TENON_PATH_MAX + TENON_NAME_MAX];

    int error; /* the errno that ended the walk */

    const struct target *top;
    int flags;
    size_t top_size; /* of the path, with its slash */
    struct level *level;
    struct ignore_rule *rules;
};

#define WALK(name) SCOPED(files_end_walk) struct walk name = {.folder = TENON_NO_FILE}

/* `top` has been found, and is refused unless it is a folder that can be read. */
tenon_result files_begin_walk(struct walk *walk, const struct target *top, int flags);
void files_end_walk(struct walk *walk);

/* Goes to the next entry. False at the end, after an error, and once the call should stop. */
bool files_walk_on(struct walk *walk);

/* If the present entry is a folder that can be read, its entries come next. */
bool files_walk_in(struct walk *walk);

tenon_result files_walk_outcome(const struct walk *walk);

static inline tenon_string files_walk_relative(const struct walk *walk) {
    return (tenon_string){walk->path + walk->top_size, walk->size - walk->top_size};
}

/* Whether `error`, an errno or a place's fault, only says that an entry is closed to this user, or
 * has changed since it was listed. Such an entry is passed by; any other error must not go
 * unnoticed. */
bool files_is_out_of_reach(int error);

/* Of those errors, whether it says that the entry is still there. */
bool files_is_unreadable(int error);

/* Describes the present entry, or a link's target. False if that is not to be had. */
bool files_walk_describe(struct walk *walk, tenon_file_info *info);

/* False for a link that leads to nothing that may be seen. */
static inline bool files_walk_finds_target(struct walk *walk) {
    return walk->type != TENON_FILE_LINK || files_walk_describe(walk, &(tenon_file_info){0});
}

#endif
