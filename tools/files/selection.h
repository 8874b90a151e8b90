/* selection.h - the entries of a walk that a call's globs pick. */
#ifndef FILES_SELECTION_H
#define FILES_SELECTION_H

#include "omissions.h"
#include "walk.h"

/* {0} picks everything. It lasts as long as the call. */
struct selection {
    const tenon_glob *glob;
    const char *text; /* of the glob */
    enum { BY_RELATIVE_PATH, BY_ABSOLUTE_PATH, BY_NAME } by;
    bool folders_only;
    bool is_specific;    /* it says something about a name, unlike a lone star */
    tenon_string folder; /* every match lies below this relative path, which has its slash */
    size_t reach;        /* and no deeper than this; 0 for any depth */
};

enum {
    SELECT_FILES = 1,   /* without a slash it goes by name; a final slash means all below */
    SELECT_LENIENT = 2, /* an absolute glob that lies elsewhere is not refused */
};

/* `pattern` is relative to the folder `top`, or absolute. */
tenon_result files_select(const struct target *top, const char *pattern, int flags,
                          struct selection *selection);

bool files_selects(const struct selection *selection, const struct walk *walk);

/* False only where nothing below the present entry can be picked. */
bool files_may_select_below(const struct selection *selection, const struct walk *walk);

/* Whether the glob spells out the present entry as a folder. */
bool files_asks_for_folder(const struct selection *selection, const struct walk *walk);

struct excludes {
    struct selection *selections;
    size_t count;
};

/* With `anywhere`, a pattern that has no star counts at any depth too. */
tenon_result files_exclude(const struct target *top, const char *const *patterns, size_t count,
                           bool anywhere, struct excludes *excludes);

bool files_is_excluded(const struct excludes *excludes, const struct walk *walk);

/* files_walk_in, which notes a folder that cannot be read. */
void files_enter_or_omit(struct walk *walk, struct omissions *omissions);

/* Notes the present entry, which is ignored. That goes without saying for .git, unless `asked`. */
void files_omit_ignored(const struct walk *walk, bool asked, struct omissions *omissions);

/* Notes the present entry, a link, if it leads to something that is wanted and that the walk does
 * not come to. `contents` says whether those of files are wanted, or only names. */
void files_omit_link(struct walk *walk, const struct selection *selection, bool contents,
                     struct omissions *omissions);

/* For a glob that picked nothing: a sentence on what it would pick at any depth, or NULL. */
tenon_result files_suggest_glob(const struct target *top, const struct selection *selection,
                                const struct excludes *excludes, int walk_flags, const char **hint);

#endif
