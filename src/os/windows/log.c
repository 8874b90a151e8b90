#include "os/log.h"

#include <stdlib.h>
#include <uv.h>

#include "os/windows/files/native.h"

int tenon_log_open(const char *path, tenon_log_target *target) {
    HANDLE self = GetCurrentProcess(), copy;
    int error = 0;
    if (strcmp(path, "-") != 0)
        error = tenon_path_open(path, TENON_OPEN_APPEND | TENON_OPEN_CREATE | TENON_OPEN_PRIVATE,
                                &target->file);
    else if (DuplicateHandle(self, GetStdHandle(STD_ERROR_HANDLE), self, &copy, 0, false,
                             DUPLICATE_SAME_ACCESS))
        target->file = file_of(copy);
    else
        error = last_errno();
    target->is_regular = !error && GetFileType(handle_of(target->file)) == FILE_TYPE_DISK;
    return error;
}

bool tenon_log_make_private(tenon_log_target target) {
    return !target.is_regular || !tenon_native_make_private(handle_of(target.file));
}

/* Nothing tells whether a pipe has room. So another thread writes, and once it has been waited for
 * in vain, lines are dropped until it is done. */
enum { PATIENCE_MILLISECONDS = 500 };

static SRWLOCK lock = SRWLOCK_INIT; /* over `pending` */
static CONDITION_VARIABLE written = CONDITION_VARIABLE_INIT;
static struct {
    bool is_under_way, is_stuck;
    HANDLE handle;
    tenon_buffer lines;
} pending;

static void CALLBACK write_pending(PTP_CALLBACK_INSTANCE instance, void *unused) {
    (void)instance, (void)unused;
    /* A log that fails has nowhere to say so. */
    WriteFile(pending.handle, pending.lines.data, (DWORD)pending.lines.size, &(DWORD){0}, NULL);
    AcquireSRWLockExclusive(&lock);
    tenon_buffer_free(&pending.lines);
    pending.is_under_way = pending.is_stuck = false;
    ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&written);
}

/* The lock is held. Returns whether no write is under way any more. */
static bool await_pending(void) {
    while (pending.is_under_way && !pending.is_stuck)
        if (!SleepConditionVariableSRW(&written, &lock, PATIENCE_MILLISECONDS, 0))
            pending.is_stuck = pending.is_under_way;
    return !pending.is_under_way;
}

size_t tenon_log_write(tenon_log_target target, tenon_string lines) {
    if (target.is_regular)
        return tenon_file_write(target.file, TENON_AT_POSITION, lines) ? 0 : lines.size;

    AcquireSRWLockExclusive(&lock);
    bool is_taken = false;
    if (await_pending()) {
        pending.handle = handle_of(target.file);
        pending.lines = (tenon_buffer){0};
        tenon_buffer_append(&pending.lines, lines.data, lines.size);
        is_taken = !pending.lines.failed && TrySubmitThreadpoolCallback(write_pending, NULL, NULL);
        pending.is_under_way = is_taken;
        if (!is_taken)
            tenon_buffer_free(&pending.lines);
        await_pending();
    }
    ReleaseSRWLockExclusive(&lock);
    return is_taken ? lines.size : 0;
}

void tenon_log_to_stderr(tenon_string lines) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    tenon_log_write((tenon_log_target){file_of(errors), GetFileType(errors) == FILE_TYPE_DISK},
                    lines);
}
