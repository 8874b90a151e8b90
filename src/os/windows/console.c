#include "os/windows/console.h"

#include <stdlib.h>

#include "os/windows/convert.h"

static UINT page_found;
static DWORD mode_found;
static HANDLE screen;

static void restore(void) {
    SetConsoleOutputCP(page_found);
    SetConsoleMode(screen, mode_found);
}

/* Where this is refused, the output is only uglier. */
void tenon_console_prepare(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    HANDLE shown = is_console(errors) ? errors : GetStdHandle(STD_OUTPUT_HANDLE);
    if (screen || !GetConsoleMode(shown, &mode_found) ||
        !DuplicateHandle(GetCurrentProcess(), shown, GetCurrentProcess(), &screen, 0, false,
                         DUPLICATE_SAME_ACCESS))
        return;
    page_found = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(screen, mode_found | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(restore);
}

/* ReadFile would lose all but ASCII. */
int tenon_console_read(HANDLE console, char *bytes, size_t room, size_t *size) {
    enum { CTRL_D = 4, CTRL_Z = 26, MOST = 8192 };
    wchar_t typed[MOST + 1];
    DWORD count, more = 0;
    CONSOLE_READCONSOLE_CONTROL control = {sizeof control, .dwCtrlWakeupMask = 1 << CTRL_D};
    if (!ReadConsoleW(console, typed, MOST, &count, &control))
        return last_errno();
    if (count && (typed[0] == CTRL_D || typed[0] == CTRL_Z))
        return EPIPE;
    if (count && typed[count - 1] == CTRL_D)
        count--;
    else if (count && IS_HIGH_SURROGATE(typed[count - 1]))
        ReadConsoleW(console, typed + count, 1, &more, NULL);
    int error = tenon_text_from_wide(typed, count + more, bytes, room);
    *size = error ? 0 : strlen(bytes);
    return error;
}
