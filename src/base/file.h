/* file.h - all of a file at once. Each of these sets errno when it fails. */
#ifndef TENON_FILE_H
#define TENON_FILE_H

#include <sys/stat.h>
#include <tenon/tenon.h>

/* Appends the contents of a regular file, from its start. */
bool tenon_file_read(int fd, tenon_buffer *contents);

bool tenon_file_write(int fd, tenon_string bytes);

/* An empty, private, close-on-exec file with no name, or -1. */
int tenon_file_scratch(void);

/* Whether two looks found one file, untouched in between. */
bool tenon_file_is_unchanged(const struct stat *before, const struct stat *now);

#endif
