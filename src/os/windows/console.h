/* console.h - UTF-8 to and from a console. */
#ifndef TENON_OS_WINDOWS_CONSOLE_H
#define TENON_OS_WINDOWS_CONSOLE_H

#include <stdbool.h>
#include <windows.h>

/* The null device is a character device too, so isatty would not do. */
static inline bool is_console(HANDLE handle) {
    return GetConsoleMode(handle, &(DWORD){0});
}

/* Until the process exits, the console of stdout and stderr takes UTF-8 and terminal escapes. */
void tenon_console_prepare(void);

/* Waits for a line, or part of one. Returns 0 or an errno, which is EPIPE for Ctrl-D and Ctrl-Z. */
int tenon_console_read(HANDLE console, char *bytes, size_t room, size_t *size);

#endif
