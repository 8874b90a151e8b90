/* target.h - a path that a call names: finding and opening it, and wording a failure.
 *
 * A step that can fail returns a tenon_result, which is tenon_done() if it did not.
 */
#ifndef FILES_TARGET_H
#define FILES_TARGET_H

#include <tenon/tenon.h>

/* Releases a variable on every way out of its block. */
#define SCOPED(release) __attribute__((cleanup(release)))

/* A path as it was sent, and where it leads. Declare one with TARGET. */
struct target {
    tenon_call *call;
    const char *sent;
    tenon_place place;
    tenon_file file; /* once opened */

    /* With a verb, such as "delete", finding a protected file asks the user. `other`
     * is the other end of a move or a copy. */
    const char *verb, *other;
    bool is_secret; /* though it was found, since the user agreed */
};

#define TARGET(name, its_call, path)                                                               \
    SCOPED(files_close)                                                                            \
    struct target name = {                                                                         \
        .call = its_call, .sent = path, .place.folder = TENON_NO_FILE, .file = TENON_NO_FILE}

void files_close(struct target *target);

/* `flags` are those of tenon_place_find. */
tenon_result files_find(struct target *target, int flags);

/* Refuses a path to nothing that is spelt as a folder, such as new/, lest a file take that name. */
tenon_result files_need_file_name(const struct target *target);

/* Refuses anything but a regular file. */
tenon_result files_need_regular(const struct target *target);

/* Opens the regular file that was found, with TENON_OPEN_* flags, and refreshes its info. */
tenon_result files_open(struct target *target, int flags);

/* Both of the above for a file to read, which is its verb unless it has one. */
tenon_result files_find_to_read(struct target *target);

/* "'PATH' " and the rest. */
tenon_result files_refuse(const struct target *target, const char *format, ...) TENON_PRINTF(2, 3);

/* "Cannot VERB 'PATH': " and what the errno `error` means. Done, if that is 0. */
tenon_result files_check(const struct target *target, const char *verb, int error);
tenon_result files_check_path(tenon_call *call, const char *verb, const char *path, int error);

#endif
