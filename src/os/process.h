/* process.h - what libtenon needs of processes, beyond <tenon/process.h>. */
#ifndef TENON_OS_PROCESS_H
#define TENON_OS_PROCESS_H

#include <tenon/tenon.h>

/* As tenon_process_start, but the child is a copy of this process that calls `run(context)`, with
 * the context of the options, and then exits. It keeps its files, signals and environment. Fails
 * with ENOTSUP on a system that cannot copy a process. */
int tenon_process_fork(const tenon_process_options *options, void (*run)(void *context),
                       tenon_process **process);

/* How many bytes of memory a running child has in use, or 0 where that is not known. */
size_t tenon_process_resident_size(const tenon_process *process);

/* Appends `words` as a person would type them in the system's usual shell. */
void tenon_write_shell_words(tenon_buffer *out, const char *const *words);

/* What needs no quotes in any shell. */
#define TENON_PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/.:+"

#endif
