/* excludes.h - the globs of excludePatterns. */
#ifndef FILES_EXCLUDES_H
#define FILES_EXCLUDES_H

#include "walk.h"

struct excludes {
    const tenon_glob **globs;
    size_t count;
};

/* With `anywhere`, a pattern that has no star counts at any depth too. */
tenon_result files_compile_excludes(tenon_call *call, const char *const *patterns, size_t count,
                                    bool anywhere, struct excludes *excludes);

bool files_is_excluded(const struct excludes *excludes, const struct walk *walk);

#endif
