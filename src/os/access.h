/* access.h - what this user may do with a path, found without doing it. */
#ifndef TENON_OS_ACCESS_H
#define TENON_OS_ACCESS_H

/* 0 if the file can be written, or is missing and can be made. Otherwise an errno. */
int tenon_path_check_writable(const char *path);

#endif
