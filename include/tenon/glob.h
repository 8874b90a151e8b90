/* glob.h - matching paths against patterns, in time bounded by pattern length times path length.
 *
 *     * ?                   any characters, one character, within a component; a dot is not special
 *     **                    as a whole component: any number of components, at the end at least one
 *     [a-c] [!a] [^a]       classes, which may hold [:alpha:] and its kin
 *     {a,b}                 alternatives, which nest
 *     \x                    x itself
 *     !pattern, ./pattern   what the pattern does not match; the pattern
 *
 * Composed and decomposed accents match each other, and so do a space and a no-break space.
 */
#ifndef TENON_GLOB_H
#define TENON_GLOB_H

#include <tenon/text.h>

TENON_BEGIN_DECLS

typedef struct tenon_glob tenon_glob;

/* The longest pattern, and the longest path that can match. */
enum { TENON_GLOB_MAX_BYTES = 8191 };

enum {
    TENON_GLOB_ANY_CASE = 1, /* ignores ASCII case */
    TENON_GLOB_GIT = 2,      /* git's dialect: bytes for characters, and only * ? ** [] and \ */
};

/* Returns NULL and fills `error`, with errno ENOMEM, or EINVAL for a pattern that is refused:
 * one with an extended group such as @(a|b) or a range such as {1..3}. */
tenon_glob *tenon_glob_create(const char *pattern, int flags, tenon_error *error);
void tenon_glob_free(tenon_glob *glob);

/* Whether all of `path` matches. Any number of threads may share a glob. */
bool tenon_glob_matches(const tenon_glob *glob, tenon_string path);

TENON_END_DECLS

#endif
