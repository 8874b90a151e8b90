#include "excludes.h"

enum { MAX_EXCLUDES = 1000 };

tenon_result files_compile_excludes(tenon_call *call, const char *const *patterns, size_t count,
                                    bool anywhere, struct excludes *excludes) {
    if (count > MAX_EXCLUDES)
        return tenon_refuse(call, "excludePatterns may hold at most %d globs. Use wider ones.",
                            MAX_EXCLUDES);
    *excludes = (struct excludes){tenon_alloc(call, 2 * count + 1, sizeof *excludes->globs), 0};
    if (!excludes->globs)
        return tenon_no_memory(call);
    for (size_t i = 0; i < count; i++) {
        if (tenon_should_stop(call))
            return tenon_stopped(call);
        TENON_STEP(files_glob(call, patterns[i], &excludes->globs[excludes->count++]));
        if (anywhere && *patterns[i] && !strchr(patterns[i], '*'))
            TENON_STEP(files_glob(call, tenon_format(call, "**/%s", patterns[i]),
                                  &excludes->globs[excludes->count++]));
    }
    return tenon_done();
}

bool files_is_excluded(const struct excludes *excludes, const struct walk *walk) {
    for (size_t i = 0; i < excludes->count; i++)
        if (tenon_glob_matches(excludes->globs[i], files_walk_relative(walk)))
            return true;
    return false;
}
