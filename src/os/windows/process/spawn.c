/* spawn.c - making a child process.
 *
 * libuv's spawn needs a loop, lets the child inherit every handle, looks in the working folder, and
 * hands a batch file's arguments to cmd.exe unguarded.
 */
#include "os/windows/process/spawn.h"

#include <stdlib.h>

#include "os/windows/convert.h"

enum { MOST_IN_LINE = 32766, MOST_IN_BATCH_LINE = 8191 };

struct launch {
    wchar_t program[TENON_PATH_MAX], folder[TENON_PATH_MAX];
    const wchar_t *working_folder; /* in `folder`, or NULL */
    wchar_t *line, *environment;
};

/* Without the \\?\ that it comes with, which few programs can work in. */
static int name_folder(struct launch *launch, tenon_file folder) {
    wchar_t *path = launch->folder;
    DWORD size = GetFinalPathNameByHandleW(handle_of(folder), path, TENON_PATH_MAX, 0);
    if (!size || size >= TENON_PATH_MAX)
        return size ? ENAMETOOLONG : last_errno();
    bool is_share = !wcsncmp(path, L"\\\\?\\UNC\\", wcslen(L"\\\\?\\UNC\\"));
    path += is_share ? wcslen(L"\\\\?\\UN") : wcslen(L"\\\\?\\");
    if (is_share)
        *path = L'\\';
    launch->working_folder = path;

    /* A name that ends in a dot or a space would now be taken for another. */
    wchar_t plain[MAX_PATH - 1];
    size = GetFullPathNameW(path, TENON_COUNT(plain), plain, NULL);
    return size >= TENON_COUNT(plain) ? ENAMETOOLONG : !size || wcscmp(path, plain) ? ENOTSUP : 0;
}

static int plan_batch(struct launch *launch, const char *script, const char *const *arguments,
                      tenon_buffer *line) {
    /* Rather than work on a share, cmd.exe would run the script in the Windows folder. */
    const wchar_t *folder = launch->working_folder;
    if (!folder && GetCurrentDirectoryW(TENON_PATH_MAX, launch->folder))
        folder = launch->folder;
    if (folder && *folder == L'\\')
        return ENOTSUP;
    if (!GetSystemDirectoryW(launch->program, MAX_PATH))
        return last_errno();
    wcscat(launch->program, L"\\cmd.exe");
    return tenon_write_batch_line(line, script, arguments);
}

/* The kind is judged by the name as Windows will take it: "x.cmd. " is a batch file too. */
static int plan(struct launch *launch, const tenon_process_options *options) {
    wchar_t given[TENON_PATH_MAX];
    char program[TENON_PATH_MAX];
    int error = tenon_text_to_wide(tenon_string_of(options->program), given, TENON_COUNT(given));
    if (error)
        return error;
    DWORD size = GetFullPathNameW(given, TENON_PATH_MAX, launch->program, NULL);
    if (!size || size >= TENON_PATH_MAX)
        return size ? ENAMETOOLONG : ENOENT;
    if ((error = tenon_text_from_wide(launch->program, size, program, sizeof program)) ||
        (options->folder && (error = name_folder(launch, *options->folder))))
        return error;
    if (GetFileAttributesW(launch->program) == INVALID_FILE_ATTRIBUTES)
        return last_errno();

    bool is_batch = tenon_program_kind_of(program) == TENON_BATCH_FILE;
    tenon_buffer line = {0};
    if (is_batch)
        error = plan_batch(launch, program, options->arguments, &line);
    else
        tenon_write_command_line(&line, options->arguments);
    if (!error && line.failed)
        error = ENOMEM;
    if (!error && (!(launch->line = tenon_wide_create(tenon_buffer_string(&line))) ||
                   !(launch->environment = tenon_environment_create(options))))
        error = errno;
    tenon_buffer_free(&line);
    if (!error && wcslen(launch->line) > (is_batch ? MOST_IN_BATCH_LINE : MOST_IN_LINE))
        return E2BIG;
    return error;
}

/* No window may open. A hidden console keeps the child's own children from opening one, but takes
 * time, which an isolated call need not spend. */
static DWORD console_flag(const tenon_process_options *options) {
    if (options->streams[TENON_STDIN].kind == TENON_REDIRECT_CHANNEL)
        return DETACHED_PROCESS;
    return options->own_group || !GetConsoleCP() ? CREATE_NO_WINDOW : 0;
}

static int failure_to_start(void) {
    switch (GetLastError()) {
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_BAD_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH: return ENOEXEC;
    default: return last_errno();
    }
}

static int start(const struct launch *launch, DWORD flags, HANDLE streams[3], HANDLE job,
                 HANDLE *child) {
    enum { ATTRIBUTES = 2 };
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, ATTRIBUTES, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = malloc(size);
    if (!list || !InitializeProcThreadAttributeList(list, ATTRIBUTES, 0, &size)) {
        free(list);
        return ENOMEM;
    }
    STARTUPINFOEXW startup = {{.cb = sizeof startup,
                               .dwFlags = STARTF_USESTDHANDLES,
                               .hStdInput = streams[TENON_STDIN],
                               .hStdOutput = streams[TENON_STDOUT],
                               .hStdError = streams[TENON_STDERR]},
                              list};
    PROCESS_INFORMATION made = {0};
    bool started =
        UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams,
                                  3 * sizeof *streams, NULL, NULL) &&
        (!job || UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, &job,
                                           sizeof job, NULL, NULL)) &&
        CreateProcessW(launch->program, launch->line, NULL, NULL, true,
                       flags | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                       launch->environment, launch->working_folder, &startup.StartupInfo, &made);
    int error = started ? 0 : failure_to_start();
    DeleteProcThreadAttributeList(list);
    free(list);
    if (started)
        CloseHandle(made.hThread);
    *child = made.hProcess;
    return error;
}

int tenon_spawn_child(const tenon_process_options *options, HANDLE streams[3], HANDLE job,
                      HANDLE *child) {
    struct launch launch = {0};
    int error = plan(&launch, options);
    if (!error)
        error = start(&launch, console_flag(options), streams, job, child);
    free(launch.line);
    free(launch.environment);
    return error;
}
