#include "os/parent.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>

#include "os/windows/convert.h"

static HANDLE channel;

/* abort would exit with 3, as any program might. */
static void exit_as_aborted(int number) {
    (void)number;
    TerminateProcess(GetCurrentProcess(), STATUS_FATAL_APP_EXIT);
}

int tenon_parent_connect(void) {
    signal(SIGABRT, exit_as_aborted);
    HANDLE self = GetCurrentProcess(), moved;
    channel = GetStdHandle(STD_INPUT_HANDLE);
    if (!DuplicateHandle(self, channel, self, &moved, 0, false, DUPLICATE_SAME_ACCESS))
        return last_errno();
    channel = moved;
    int nothing = _open("NUL", _O_RDONLY | _O_BINARY);
    if (nothing < 0 || _dup2(nothing, TENON_STDIN) < 0)
        return errno;
    SetStdHandle(STD_INPUT_HANDLE, (HANDLE)_get_osfhandle(TENON_STDIN));
    _close(nothing);
    return 0;
}

int tenon_parent_receive(tenon_buffer *bytes) {
    enum { READ_SIZE = 64 << 10 };
    char *room = tenon_buffer_reserve(bytes, READ_SIZE);
    if (!room)
        return ENOMEM;
    DWORD size;
    if (!ReadFile(channel, room, READ_SIZE, &size, NULL) || !size)
        return EPIPE;
    bytes->size += size;
    return 0;
}

int tenon_parent_send(tenon_string bytes) {
    return tenon_file_write(file_of(channel), TENON_AT_POSITION, bytes);
}

/* The parent alone holds this process's job, which kills its members when it is closed. */
int tenon_parent_watch(void) {
    return 0;
}
