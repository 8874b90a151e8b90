/* process.c - a child process, from its start until nothing is left of its job. */
#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "os/windows/convert.h"
#include "os/windows/process/spawn.h"
#include "os/windows/wakeup.h"

#include <psapi.h>

enum { STREAMS = 3, CHUNK = 64 << 10, MOST_CHUNKS_LEFT = 16 };

/* The exit code of what is killed here. */
static const DWORD KILLED = 0xE0000009;

/* A read or a write on the parent's end of a pipe. `pipe` is NULL while none is under way. */
struct transfer {
    HANDLE pipe;
    OVERLAPPED overlapped;
};

struct tenon_process {
    HANDLE child, job;
    tenon_process_options options; /* its `input` is what is still to be written */
    tenon_process_status status;
    HANDLE pipes[STREAMS]; /* the parent's ends; NULL once closed */
    struct transfer feeding, reading[STREAMS];
    bool has_had_enough, is_stopped;
    char chunks[STREAMS][CHUNK];
};

static void close_handle(HANDLE *handle) {
    if (*handle && *handle != INVALID_HANDLE_VALUE)
        CloseHandle(*handle);
    *handle = NULL;
}

/* Only a named pipe can be waited for. Its one connection is ours, or this fails. */
static int open_pipe(DWORD direction, HANDLE *parent_end, HANDLE *child_end) {
    uint64_t secret;
    char name[64];
    if (uv_random(NULL, NULL, &secret, sizeof secret, 0, NULL))
        return EIO;
    snprintf(name, sizeof name, "\\\\.\\pipe\\tenon-%016llx", (unsigned long long)secret);
    *parent_end =
        CreateNamedPipeA(name, direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, CHUNK, CHUNK, 0, NULL);
    if (*parent_end == INVALID_HANDLE_VALUE)
        return last_errno();
    DWORD access = FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES |
                   (direction & PIPE_ACCESS_OUTBOUND ? GENERIC_READ : 0) |
                   (direction & PIPE_ACCESS_INBOUND ? GENERIC_WRITE : 0);
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = true};
    *child_end = CreateFileA(name, access, 0, &inherited, OPEN_EXISTING, 0, NULL);
    return *child_end == INVALID_HANDLE_VALUE ? last_errno() : 0;
}

static int open_stream(tenon_redirect redirect, int stream, HANDLE *parent_end, HANDLE *child_end) {
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    if (redirect.kind == TENON_REDIRECT_CHANNEL)
        return open_pipe(PIPE_ACCESS_DUPLEX, parent_end, child_end);
    if (redirect.kind == TENON_REDIRECT_PIPE)
        return open_pipe(stream == TENON_STDIN ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND,
                         parent_end, child_end);
    HANDLE self = GetCurrentProcess();
    HANDLE shared = redirect.kind == TENON_REDIRECT_FILE ? handle_of(redirect.file)
                                                         : GetStdHandle(standard[stream]);
    if (shared == INVALID_HANDLE_VALUE) /* which would be taken for this process */
        return EBADF;
    return DuplicateHandle(self, shared, self, child_end, 0, true, DUPLICATE_SAME_ACCESS)
               ? 0
               : last_errno();
}

/* Its members die when it is closed, so also with this process, however that ends. */
static int open_job(HANDLE *job) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    *job = CreateJobObjectW(NULL, NULL);
    return *job && SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits,
                                           sizeof limits)
               ? 0
               : last_errno();
}

static bool is_under_way(const struct transfer *transfer) {
    return transfer->pipe;
}

/* Takes what ReadFile or WriteFile has just returned. */
static void note_begun(struct transfer *transfer, HANDLE pipe, bool is_done) {
    transfer->pipe = is_done || GetLastError() == ERROR_IO_PENDING ? pipe : NULL;
}

/* Returns whether the transfer has just ended. It then sets `size`, which is -1 after a failure. */
static bool has_ended(struct transfer *transfer, bool wait, int *size) {
    DWORD moved;
    if (!is_under_way(transfer))
        return false;
    bool succeeded = GetOverlappedResult(transfer->pipe, &transfer->overlapped, &moved, wait);
    if (!succeeded && GetLastError() == ERROR_IO_INCOMPLETE)
        return false;
    *size = succeeded ? (int)moved : -1;
    transfer->pipe = NULL;
    return true;
}

static void feed(tenon_process *process) {
    struct transfer *feeding = &process->feeding;
    tenon_string *input = &process->options.input;
    HANDLE pipe = process->pipes[TENON_STDIN];
    int size;
    if (has_ended(feeding, false, &size))
        *input = size < 0 ? (tenon_string){0}
                          : (tenon_string){input->data + size, input->size - (size_t)size};
    if (!pipe || is_under_way(feeding))
        return;
    DWORD most = input->size < CHUNK * 16 ? (DWORD)input->size : CHUNK * 16;
    if (most)
        note_begun(feeding, pipe, WriteFile(pipe, input->data, most, NULL, &feeding->overlapped));
    if (!is_under_way(feeding) && process->options.streams[TENON_STDIN].kind == TENON_REDIRECT_PIPE)
        close_handle(&process->pipes[TENON_STDIN]);
}

static void begin_read(tenon_process *process, int stream) {
    struct transfer *reading = &process->reading[stream];
    HANDLE pipe = process->pipes[stream];
    note_begun(reading, pipe,
               ReadFile(pipe, process->chunks[stream], CHUNK, NULL, &reading->overlapped));
}

/* Returns whether there was anything. */
static bool collect(tenon_process *process, int stream) {
    const tenon_process_options *options = &process->options;
    int size;
    if (!has_ended(&process->reading[stream], false, &size) || size < 0)
        return false;
    if (size && options->receive &&
        !options->receive(options->context, stream,
                          (tenon_string){process->chunks[stream], (size_t)size}))
        process->has_had_enough = true;
    begin_read(process, stream);
    return true;
}

/* Another process may still be writing, so this takes only so much. */
static void collect_the_rest(tenon_process *process) {
    for (int stream = 0; stream < STREAMS; stream++)
        for (int chunks = 0; chunks < MOST_CHUNKS_LEFT && collect(process, stream);)
            chunks++;
}

static int open_event(struct transfer *transfer) {
    transfer->overlapped.hEvent = CreateEventW(NULL, true, false, NULL);
    return transfer->overlapped.hEvent ? 0 : last_errno();
}

int tenon_process_start(const tenon_process_options *options, tenon_process **result) {
    tenon_process *process = calloc(1, sizeof *process);
    *result = NULL;
    if (!process)
        return ENOMEM;
    process->options = *options;
    HANDLE streams[STREAMS] = {0};
    int error = open_event(&process->feeding);
    for (int i = 0; i < STREAMS && !error; i++)
        if (!(error = open_event(&process->reading[i])))
            error = open_stream(options->streams[i], i, &process->pipes[i], &streams[i]);
    if (!error && options->own_group)
        error = open_job(&process->job);
    if (!error)
        error = tenon_spawn_child(options, streams, process->job, &process->child);
    for (int i = 0; i < STREAMS; i++)
        close_handle(&streams[i]);
    if (error) {
        process->is_stopped = true;
        tenon_process_free(process);
        return error;
    }
    for (int i = 0; i < STREAMS; i++)
        if (process->pipes[i] &&
            (i != TENON_STDIN || options->streams[i].kind == TENON_REDIRECT_CHANNEL))
            begin_read(process, i);
    feed(process);
    *result = process;
    return 0;
}

int tenon_process_fork(const tenon_process_options *options, void (*run)(void *context),
                       tenon_process **process) {
    (void)options, (void)run;
    *process = NULL;
    return ENOTSUP;
}

size_t tenon_process_resident_size(const tenon_process *process) {
    PROCESS_MEMORY_COUNTERS counters;
    bool known = GetProcessMemoryInfo(process->child, &counters, sizeof counters);
    return known ? counters.WorkingSetSize : 0;
}

/* A crash is an exit code here. It is told as the signal that it would be elsewhere. */
static void note_end(tenon_process *process) {
    const struct {
        DWORD code;
        int signal;
        const char *name;
    } crashes[] = {
        {STATUS_CONTROL_C_EXIT, 2, "SIGINT"},         {STATUS_ILLEGAL_INSTRUCTION, 4, "SIGILL"},
        {STATUS_PRIVILEGED_INSTRUCTION, 4, "SIGILL"}, {STATUS_FATAL_APP_EXIT, 6, "SIGABRT"},
        {STATUS_STACK_BUFFER_OVERRUN, 6, "SIGABRT"},  {STATUS_IN_PAGE_ERROR, 7, "SIGBUS"},
        {STATUS_INTEGER_DIVIDE_BY_ZERO, 8, "SIGFPE"}, {KILLED, 9, "SIGKILL"},
        {STATUS_ACCESS_VIOLATION, 11, "SIGSEGV"},     {STATUS_STACK_OVERFLOW, 11, "SIGSEGV"},
    };
    DWORD code = KILLED;
    GetExitCodeProcess(process->child, &code);
    tenon_process_status *status = &process->status;
    *status = (tenon_process_status){.has_ended = true, .code = (int)code};
    for (size_t i = 0; i < TENON_COUNT(crashes); i++) {
        if (code != crashes[i].code)
            continue;
        status->code = -1;
        status->signal = crashes[i].signal;
        strcpy(status->signal_name, crashes[i].name);
    }
}

/* Waits once, until `deadline` at most, and acts on what there is. */
static int attend(tenon_process *process, tenon_call *call, double deadline) {
    HANDLE awaited[STREAMS + 2] = {process->child};
    size_t count = 1;
    if (is_under_way(&process->feeding))
        awaited[count++] = process->feeding.overlapped.hEvent;
    for (int stream = 0; stream < STREAMS; stream++)
        if (is_under_way(&process->reading[stream]))
            awaited[count++] = process->reading[stream].overlapped.hEvent;
    int error = tenon_wait_for_handles(call, awaited, count, deadline);
    if (error)
        return error;

    feed(process);
    for (int stream = 0; stream < STREAMS; stream++)
        collect(process, stream);
    if (WaitForSingleObject(process->child, 0) == WAIT_OBJECT_0)
        note_end(process);
    return 0;
}

int tenon_process_wait(tenon_process *process, tenon_call *call, double seconds) {
    double deadline = tenon_clock() + seconds;
    process->has_had_enough = false;
    while (!process->status.has_ended) {
        int error = attend(process, call, deadline);
        if (error || process->has_had_enough)
            return error;
        if (!process->status.has_ended && tenon_clock() >= deadline)
            return ETIMEDOUT;
    }
    collect_the_rest(process);
    return 0;
}

/* Until its members are gone, their files cannot be moved or removed. */
static void await_empty(HANDLE job) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION members;
    for (double deadline = tenon_clock() + 0.2;
         QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &members,
                                   sizeof members, NULL) &&
         members.ActiveProcesses && tenon_clock() < deadline;)
        Sleep(1);
}

/* Windows has no way to ask a program to end, so there is nothing to give grace for. */
void tenon_process_stop(tenon_process *process, double grace) {
    (void)grace;
    if (process->is_stopped)
        return;
    process->is_stopped = true;
    if (process->job)
        TerminateJobObject(process->job, KILLED);
    else
        TerminateProcess(process->child, KILLED); /* fails if it has ended */
    WaitForSingleObject(process->child, INFINITE);
    note_end(process);
    if (process->job)
        await_empty(process->job);
    collect_the_rest(process);
}

const tenon_process_status *tenon_process_get_status(const tenon_process *process) {
    return &process->status;
}

/* The system may touch a transfer's memory until it has ended. */
static void close_transfer(struct transfer *transfer) {
    if (is_under_way(transfer))
        CancelIoEx(transfer->pipe, &transfer->overlapped);
    has_ended(transfer, true, &(int){0});
    close_handle(&transfer->overlapped.hEvent);
}

void tenon_process_free(tenon_process *process) {
    if (!process)
        return;
    process->options.receive = NULL;
    tenon_process_stop(process, 0);
    close_transfer(&process->feeding);
    for (int i = 0; i < STREAMS; i++) {
        close_transfer(&process->reading[i]);
        close_handle(&process->pipes[i]);
    }
    close_handle(&process->child);
    close_handle(&process->job);
    free(process);
}
