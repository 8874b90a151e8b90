/* scratch.h - a folder of the test's own, which is its working directory. */
#ifndef TENON_TESTS_FILES_SCRATCH_H
#define TENON_TESTS_FILES_SCRATCH_H

#include "unit.h"

/* A checked fixture. */
void scratch_enter(void);
void scratch_leave(void);

const char *scratch_path(void);
void scratch_empty(void);
void scratch_write(const char *path, const char *text);
void scratch_folder(const char *path);
void scratch_hard_link(const char *from, const char *to);

/* Appends the name, mode and text of every entry, in order. */
void scratch_describe(tenon_buffer *out);

#endif
