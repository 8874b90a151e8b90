/* io.h - bytes to and from files. An int that is returned is 0 or an errno. */
#ifndef FILES_IO_H
#define FILES_IO_H

#include "lines.h"

#include <sys/types.h>
#include <tenon/tenon.h>

/* Closes it unless it is -1, and leaves -1. */
void files_close_descriptor(int *descriptor);

/* Appends the `size` bytes at `offset`, or fewer if the file ends first. */
int files_read_at(int file, off_t offset, size_t size, tenon_buffer *out);

/* Appends the whole file, or fails with EFBIG if it has more than `limit` bytes. */
int files_load(int file, const struct stat *status, size_t limit, tenon_buffer *out);

int files_write_at(int file, off_t offset, tenon_string bytes);

#endif
