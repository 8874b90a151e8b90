/* spawn.h - making a child process. process.c sees it through from there.
 *
 * An int that is returned is 0 or an errno.
 */
#ifndef TENON_OS_WINDOWS_SPAWN_H
#define TENON_OS_WINDOWS_SPAWN_H

#include <tenon/tenon.h>
#include <windows.h>

/* `streams` can be inherited. `job` may be NULL; otherwise the child is in it from its start. */
int tenon_spawn_child(const tenon_process_options *options, HANDLE streams[3], HANDLE job,
                      HANDLE *child);

enum tenon_program_kind { TENON_NO_PROGRAM, TENON_EXECUTABLE, TENON_BATCH_FILE };
enum tenon_program_kind tenon_program_kind_of(const char *path);

/* Appends the one line from which a program takes its `arguments`. */
void tenon_write_command_line(tenon_buffer *line, const char *const *arguments);

/* Appends the line that has cmd.exe run `script`, or fails with EINVAL if a word is not safe. */
int tenon_write_batch_line(tenon_buffer *line, const char *script, const char *const *arguments);

/* The child's variables as CreateProcessW takes them. NULL with errno set. */
wchar_t *tenon_environment_create(const tenon_process_options *options);

#endif
