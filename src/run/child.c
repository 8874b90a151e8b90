/* child.c - both sides of <tenon/child.h>.
 *
 * The parent watches the child's memory, since macOS enforces no limit on it, and a sanitizer
 * cannot start under Linux's.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/file.h"
#include "os/process.h"
#include "os/system.h"

/* In the child's environment: the function's name, a space, and its argument. */
#define CHILD_VARIABLE "TENON_CHILD"

enum { LOOK_MILLISECONDS = 10, MOST_COMPLAINED = 64 << 10 };

struct run {
    const tenon_child *child;
    tenon_buffer complaint; /* the end of its stderr */
    bool has_enough;
    size_t inherited; /* what a fork has resident from the start */
};

static void die_with_parent(void *unused) {
    (void)unused;
    for (uv_pid_t parent = uv_os_getppid(); uv_os_getppid() == parent;)
        uv_sleep(1000);
    _Exit(EXIT_FAILURE);
}

static tenon_file stream_file(enum tenon_process_stream stream) {
    return (tenon_file)(intptr_t)uv_get_osfhandle((int)stream);
}

static _Noreturn void run_and_exit(const tenon_child_function *function, const char *argument) {
    uv_thread_t watcher; /* without one, an orphan still ends at its next write */
    uv_thread_create(&watcher, die_with_parent, NULL);
    tenon_error error = {""};
    if (function->run(argument, stream_file(TENON_STDIN), stream_file(TENON_STDOUT), &error))
        _Exit(EXIT_SUCCESS);
    tenon_file_write(stream_file(TENON_STDERR), TENON_AT_POSITION, tenon_string_of(error.message));
    _Exit(EXIT_FAILURE);
}

void tenon__child_offer(const tenon_child_function *function) {
    const char *wanted = getenv(CHILD_VARIABLE);
    size_t size = wanted ? strlen(function->name) : 0;
    if (wanted && !strncmp(wanted, function->name, size) && wanted[size] == ' ')
        run_and_exit(function, wanted + size + 1);
}

static void run_in_fork(void *run) {
    const tenon_child *child = ((struct run *)run)->child;
    run_and_exit(child->function, child->argument ? child->argument : "");
}

static bool receive(void *context, enum tenon_process_stream stream, tenon_string bytes) {
    struct run *run = context;
    if (stream == TENON_STDERR) {
        if (run->complaint.size > MOST_COMPLAINED)
            run->complaint.size = 0;
        tenon_buffer_append(&run->complaint, bytes.data, bytes.size);
    } else if (!run->has_enough && run->child->receive) {
        run->has_enough = !run->child->receive(run->child->context, bytes);
    }
    return !run->has_enough;
}

static int start(struct run *run, tenon_process **process) {
    const tenon_child *child = run->child;
    tenon_process_options options = {.program = child->command ? child->command[0] : NULL,
                                     .arguments = child->command,
                                     .own_group = true,
                                     .streams = {{TENON_REDIRECT_FILE, child->input}},
                                     .receive = receive,
                                     .context = run};
    if (child->command)
        return tenon_process_start(&options, process);

    /* A program that loaded the function from a library would not have it when started again. */
    if (!tenon_system_is_in_program(child->function)) {
        uv_resident_set_memory(&run->inherited);
        return tenon_process_fork(&options, run_in_fork, process);
    }
    char program[TENON_PATH_MAX], variable[1024];
    if (!tenon_system_own_program(program, sizeof program))
        return ENOENT;
    if ((size_t)snprintf(variable, sizeof variable, CHILD_VARIABLE "=%s %s", child->function->name,
                         child->argument ? child->argument : "") >= sizeof variable)
        return E2BIG;
    options.program = program;
    options.arguments = (const char *const[]){child->function->name, NULL};
    options.variables = (const char *const[]){variable, NULL};
    return tenon_process_start(&options, process);
}

static int explain_end(struct run *run, const tenon_process_status *status, tenon_error *error) {
    if (run->has_enough || !status->code)
        return 0;
    if (status->signal) {
        tenon_error_set(error, "the process that read it crashed with %s", status->signal_name);
        return EFAULT;
    }
    tenon_string said = tenon_buffer_string(&run->complaint);
    while (said.size && tenon_ascii_is_blank(said.data[said.size - 1]))
        said.size--;
    size_t start = said.size;
    while (start && said.data[start - 1] != '\n')
        start--;
    said = (tenon_string){said.data + start, said.size - start};
    said.size = tenon_utf8_prefix(said);
    if (said.size)
        tenon_error_set(error, "%.*s", (int)said.size, said.data);
    else
        tenon_error_set(error, "the process that read it exited with status %d", status->code);
    return EINVAL;
}

static int await_end(const tenon_call *call, struct run *run, tenon_process *process,
                     tenon_error *error) {
    size_t memory = run->child->memory ? run->child->memory : TENON_CHILD_MEMORY;
    double seconds = run->child->seconds > 0 ? run->child->seconds : TENON_CHILD_SECONDS;
    for (double deadline = tenon_clock() + seconds;;) {
        int fault = tenon_process_wait(process, NULL, LOOK_MILLISECONDS / 1000.0);
        if (!fault)
            return explain_end(run, tenon_process_get_status(process), error);
        if (call && tenon_should_stop(call))
            fault = ECANCELED;
        if (fault != ETIMEDOUT) {
            tenon_error_set(error, "%s", strerror(fault));
            return fault;
        }
        if (tenon_process_resident_size(process) > memory + run->inherited) {
            tenon_error_set(error, "it needs more than %zu MiB of memory", memory >> 20);
            return EFBIG;
        }
        if (tenon_clock() > deadline) {
            tenon_error_set(error, "it takes more than %g seconds", seconds);
            return ETIMEDOUT;
        }
    }
}

int tenon_child_run(const tenon_call *call, const tenon_child *child, tenon_error *error) {
    struct run run = {.child = child};
    tenon_process *process = NULL;
    int fault = tenon_file_rewind(child->input);
    if (!fault)
        fault = start(&run, &process);
    if (fault)
        tenon_error_set(error, "a process to read it could not be started: %s", strerror(fault));
    else
        fault = await_end(call, &run, process, error);
    tenon_process_free(process);
    tenon_buffer_free(&run.complaint);
    return fault;
}
