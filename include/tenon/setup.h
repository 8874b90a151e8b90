/* setup.h - what a toolset's open function can ask for and arrange.
 *
 * Opening runs at every start, so it only checks options and notes them: anything costly waits for
 * the first call. The options, and all text given here, last until the toolset is closed.
 */
#ifndef TENON_SETUP_H
#define TENON_SETUP_H

#include <tenon/file.h>

TENON_BEGIN_DECLS

typedef struct tenon_setup tenon_setup;

/* Stops the start with this message. Returns false, for open to return. Close is not called. */
bool tenon_setup_fail(tenon_setup *setup, const char *format, ...) TENON_PRINTF(2, 3);

/* Text that lasts as long as the toolset. Without memory it is empty, and the start fails. */
const char *tenon_setup_format(tenon_setup *setup, const char *format, ...) TENON_PRINTF(2, 3);

/* Adds a sentence to the description of one of the toolset's tools, such as what the user allowed.
 */
void tenon_setup_describe(tenon_setup *setup, const char *tool, const char *format, ...)
    TENON_PRINTF(3, 4);

/* Where the toolset keeps something of its own: at the path that the user has `chosen`, which may
 * start with ~/; or, if that is NULL, at `usual` in one of the user's folders. NULL without a home.
 */
const char *tenon_setup_path(tenon_setup *setup, const char *chosen, enum tenon_user_folder folder,
                             const char *usual);

/* Keeps a file of the toolset's own, or a folder with all below it, out of the allowed folders,
 * whether or not it exists yet. A folder that holds it cannot be moved or deleted.
 * That holds for every registry in the process, at least until the toolset is closed. */
void tenon_setup_hide(tenon_setup *setup, const char *path);

/* Whether --read-only was given. */
bool tenon_setup_read_only(const tenon_setup *setup);

TENON_END_DECLS

#endif
