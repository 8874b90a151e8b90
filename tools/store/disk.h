/* disk.h - making private files and folders that outlast a power cut. On failure errno says why. */
#ifndef STORE_DISK_H
#define STORE_DISK_H

#include <tenon/tenon.h>

/* Makes each missing folder that `path` names before its last slash. */
bool store_make_parents(const char *path);

/* Makes an empty file and its folders. A file that is there already is not opened. */
bool store_make_file(const char *path);

/* Puts a file of these bytes at `path`, whole or not at all, and makes its folders. */
bool store_replace_file(const char *path, tenon_string bytes);

/* Appends the regular file `name` in the open `folder`, or AT_FDCWD. Follows no link in its last
 * part. Fails with EFBIG past `limit` bytes, and may leave part of the file appended. */
bool store_read_file(int folder, const char *name, size_t limit, tenon_buffer *out);

#endif
