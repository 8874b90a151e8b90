/* system.h - this process's own program, threads and memory. */
#ifndef TENON_OS_SYSTEM_H
#define TENON_OS_SYSTEM_H

#include <tenon/tenon.h>
#include <uv.h>

/* The words that main was given, as UTF-8. It may change `count`. NULL without memory. */
char **tenon_system_arguments(int *count, char **given);

/* A path that starts this very program, even after its file was replaced. */
bool tenon_system_own_program(char *path, size_t size);

/* Whether a static object is part of the program's own file, and not of a shared library. */
bool tenon_system_is_in_program(const void *object);

/* Whether an executable ends before its header says. It may then start, and fail only later. */
bool tenon_system_program_is_cut_short(const char *path);

extern const bool tenon_system_can_become;

/* Has this process become the program at `arguments[0]`, which gets `file` by passing the same
 * `variable` to the next function. Returns only with an errno. */
int tenon_system_become(const char *const *arguments, const char *variable, tenon_file file);

/* TENON_NO_FILE if none was left. Ask once, before a child can inherit the file and the variable.
 */
tenon_file tenon_system_claim_file(const char *variable);

/* Starts a thread that leaves to the loop every signal that its own work does not cause. */
bool tenon_system_start_worker(uv_thread_t *thread, size_t stack, uv_thread_cb run, void *argument);

/* Raises a limit on open files that is too low for a full pool of workers. */
void tenon_system_allow_enough_files(void);

/* Has malloc keep the memory of an ordinary large message, in one piece, so that the next need not
 * fault it in. */
void tenon_system_keep_memory(void);

/* Returns to the system what is free but kept, where the allocator does not do so by itself. */
void tenon_system_give_back_memory(void);

#endif
