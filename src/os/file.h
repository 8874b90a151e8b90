/* file.h - what libtenon needs of files, beyond <tenon/file.h>. */
#ifndef TENON_OS_FILE_H
#define TENON_OS_FILE_H

#include <tenon/tenon.h>

/* The describing functions, with the system's own account too. */
int tenon_file_describe_natively(tenon_file file, tenon_file_info *info, tenon_native_info *native);
int tenon_entry_describe_natively(tenon_file folder, const char *name, tenon_file_info *info,
                                  tenon_native_info *native);

/* Appends `size` bytes, or all that there are. `offset` may be TENON_AT_POSITION. */
int tenon_file_read_until_end(tenon_file file, int64_t offset, size_t size, tenon_buffer *out);

/* Goes back to the start. On Windows even a read at an offset moves the position. */
int tenon_file_rewind(tenon_file file);

/* Where the next bytes that are not a hole begin and end, as far as the system can tell. */
void tenon_file_find_data(tenon_file file, int64_t from, int64_t *start, int64_t *end);

/* Lets what is not written of `file` be holes, if `model` can have them. */
void tenon_file_allow_holes(tenon_file model, tenon_file file);

/* The name of an entry as a listing has it, where `name` may be in another case or an 8.3 name.
 * Fails with ENOTSUP where a name must be taken as it is. */
int tenon_entry_true_name(tenon_file folder, const char *name, char true_name[TENON_NAME_MAX]);

/* Swaps two entries of one folder at once, or fails with ENOTSUP. */
int tenon_entry_exchange(tenon_file folder, const char *one, const char *other);

#endif
