/* system.h - what only some systems have. On the others each of these does the plain thing. */
#ifndef TENON_SYSTEM_H
#define TENON_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* A path that starts this very program, even after its file was replaced. */
bool tenon_system_own_program(char *path, size_t size);

/* Whether an executable ends before its header says. It may then start, and fail only later. */
bool tenon_system_program_is_cut_short(const char *path);

/* Whether an ACL says who may use a file. Its mode's group bits then mean something else. */
bool tenon_system_has_acl(const char *path);

/* Where a user's applications keep their settings: a variable that names the folder, or NULL, and
 * the folder that it is otherwise. */
const char *tenon_system_settings_folder(const char **variable);

/* Has malloc keep the memory of an ordinary large message, in one piece, so that the next need not
 * fault it in. */
void tenon_system_keep_memory(void);

/* Returns to the system what is free but kept, where the allocator does not do so by itself. */
void tenon_system_give_back_memory(void);

/* Lets a pipe hold a large message, which then passes in one turn. Other descriptors stay as is. */
void tenon_system_widen_pipe(int fd);

#endif
