/* project.h - the files of a new project. */
#ifndef TENON_NEW_PROJECT_H
#define TENON_NEW_PROJECT_H

#include <stddef.h>

/* Stands for the project's name, and only inside quotes or comments. */
#define NEW_PLACEHOLDER "@NAME@"

struct new_file {
    const char *name, *text;
};

extern const struct new_file new_files[];
extern const size_t new_file_count;

#endif
