/* system.h - what Linux and macOS each do in their own way. An int is 0 or an errno. */
#ifndef FILES_SYSTEM_H
#define FILES_SYSTEM_H

#include <tenon/tenon.h>
#include <time.h>

/* renameat(2) that fails with EEXIST rather than replace anything. */
int files_rename_new(int from_folder, const char *from, int to_folder, const char *to);

/* Gives `to` the extended attributes and access list of `from`, and no others. */
int files_copy_attributes(int from, int to);

/* Gives `to` the times of last access and change in `status`. */
int files_copy_times(const struct stat *status, int to);

/* tenon_file_sync, with an errno for its result. */
int files_sync(int file);

/* 0 where it is not known. */
time_t files_birth_time(const tenon_place *place);

#endif
