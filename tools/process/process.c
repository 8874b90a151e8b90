/* process.c - run_command, and the options that turn it on. */
#include "process.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "allowed.h"
#include "child.h"

TENON_STRUCT(process_options,
    required(allow_command, type(process_words),
             "A program that run_command may run: a name on PATH, or an absolute path",
             .placeholder = "NAME"),
    defaulted(pass_env, type(process_words), empty,
              "An environment variable that commands get, besides the usual few",
              .placeholder = "NAME"));

struct process {
    process_words allowed, passed;
    const char *listed; /* the allowed names, for people */
};

static bool open_process(tenon_setup *setup, struct process *process,
                         const struct process_options *options) {
    *process = (struct process){options->allow_command, options->pass_env, ""};
    for (size_t i = 0; i < process->allowed.count; i++) {
        const char *name = process->allowed.items[i];
        if (!*name || (*name != '/' && strchr(name, '/')))
            return tenon_setup_fail(setup,
                                    "--allow-command takes a bare name such as git, or an absolute "
                                    "path, not '%s'",
                                    name);
        process->listed = tenon_setup_format(setup, "%s%s%s", process->listed, i ? ", " : "", name);
    }
    for (size_t i = 0; i < process->passed.count; i++) {
        const char *name = process->passed.items[i];
        if (!*name || strchr(name, '='))
            return tenon_setup_fail(setup, "--pass-env takes a variable's name alone, not '%.*s'",
                                    (int)strcspn(name, "=") + 1, name);
    }
    tenon_setup_describe(setup, "run_command", "Allowed commands: %s.", process->listed);

    /* A server can inherit SIGCHLD ignored, and the kernel then throws exit codes away. */
    struct sigaction action;
    if (!sigaction(SIGCHLD, NULL, &action) && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
    return true;
}

static void close_process(struct process *process) {
    (void)process;
}

TENON_STRUCT(command_args,
    required(command, cstring, "The program alone, without its arguments"),
    defaulted(args, type(process_words), empty, "Its arguments, each passed exactly as written"),
    defaulted(cwd, cstring, "", "Where to run it: in an allowed folder, by default the first"),
    optional(input, string, "Text for its standard input", .key = "stdin"),
    defaulted(timeout, number_in(0.001, INFINITY), 30,
              "Seconds until it is ended; the server's own limit on a call comes first"));

TENON_STRUCT(command_result,
    required(command, cstring, "The command that ran"),
    required(exit_code, integer, "-1 after a signal", .key = "exitCode"),
    optional(signal, cstring, "The signal that ended it, such as SIGSEGV"),
    required(out, string, "Standard output", .key = "stdout"),
    required(err, string, "Standard error", .key = "stderr"),
    required(milliseconds, integer, "How long it ran", .key = "executionTimeMs"),
    required(truncated, boolean, "Whether the middle of either stream is left out"),
    required(timed_out, boolean, "Whether it was ended for taking too long", .key = "timedOut"),
    optional(note, cstring, "After a timeout, what would give it longer"));

static const char *signal_name(tenon_call *call, int number) {
#define NAMED(signal) [signal] = #signal
    static const char *const names[] = {
        NAMED(SIGABRT), NAMED(SIGALRM), NAMED(SIGBUS),    NAMED(SIGFPE),  NAMED(SIGHUP),
        NAMED(SIGILL),  NAMED(SIGINT),  NAMED(SIGKILL),   NAMED(SIGPIPE), NAMED(SIGPROF),
        NAMED(SIGQUIT), NAMED(SIGSEGV), NAMED(SIGSYS),    NAMED(SIGTERM), NAMED(SIGTRAP),
        NAMED(SIGUSR1), NAMED(SIGUSR2), NAMED(SIGVTALRM), NAMED(SIGXCPU), NAMED(SIGXFSZ),
    };
    bool is_named = (size_t)number < TENON_COUNT(names) && names[number];
    return is_named ? names[number] : tenon_format(call, "SIG%d", number);
}

static tenon_result refuse_command(tenon_call *call, const struct process *process,
                                   const char *command) {
    return tenon_refuse(call, "The command '%s' is not allowed. %sAllowed commands: %s.",
                        tenon_excerpt(call, tenon_string_of(command)),
                        strpbrk(command, " \t\n")
                            ? "There is no shell: put the program alone in command, and each of "
                              "its arguments in args. "
                            : "",
                        process->listed);
}

static tenon_result explain(tenon_call *call, const char *path, int error) {
    switch (error) {
    case E2BIG:
        return tenon_refuse(call, "The arguments are longer than the system allows. Pass long text "
                                  "in stdin or in a file.");
    case ENOEXEC:
        return tenon_refuse(call,
                            "'%s' is not a program that this system can run. A script needs a "
                            "first line such as #!/bin/sh.",
                            path);
    case ENOENT:
        return tenon_refuse(call, "'%s' needs an interpreter that was not found. See its #! line.",
                            path);
    default: return tenon_fail(call, "Cannot run '%s': %s.", path, strerror(error));
    }
}

/* Its own name comes first, as allowed, since programs find their files by it. */
static const char **words_of(tenon_call *call, const char *name, process_words args) {
    const char **words = tenon_alloc(call, args.count + 2, sizeof *words);
    for (size_t i = 0; words && i <= args.count; i++)
        words[i] = i ? args.items[i - 1] : name;
    return words;
}

static tenon_string text_of(tenon_call *call, const process_capture *capture) {
    tenon_buffer *text = tenon_call_buffer(call);
    process_capture_write(capture, text);
    return tenon_buffer_string(text);
}

static tenon_result report(tenon_call *call, const struct command_args *args,
                           const process_outcome *outcome, struct command_result *out) {
    if (outcome->end == PROCESS_STOPPED)
        return tenon_stopped(call);

    bool was_killed = WIFSIGNALED(outcome->status);
    *out = (struct command_result){
        .command = args->command,
        .exit_code = was_killed ? -1 : WEXITSTATUS(outcome->status),
        .signal = was_killed ? signal_name(call, WTERMSIG(outcome->status)) : NULL,
        .has_signal = was_killed,
        .out = text_of(call, &outcome->out),
        .err = text_of(call, &outcome->err),
        .milliseconds = (int64_t)(outcome->seconds * 1000),
        .truncated = process_capture_is_cut(&outcome->out) || process_capture_is_cut(&outcome->err),
        .timed_out = outcome->end == PROCESS_TIMED_OUT,
        .note = outcome->limit < args->timeout
                    ? "The server's limit on a call ended it, so a larger timeout will not help. "
                      "Run it in parts, or have the user raise --timeout."
                    : "Pass a larger timeout to let it run longer.",
        .has_note = outcome->end == PROCESS_TIMED_OUT,
    };
    return out->timed_out ? tenon_done_as(TENON_TIMED_OUT) : tenon_done();
}

static tenon_result run_command(tenon_call *call, struct process *process,
                                const struct command_args *args, struct command_result *out) {
    const char *name = process_allowed_name(process->allowed, args->command);
    if (!name)
        return refuse_command(call, process, args->command);

    process_command command = {
        .words = words_of(call, name, args->args),
        .environment = process_environment(call, process->passed),
    };
    process_outcome *outcome = tenon_alloc(call, 1, sizeof *outcome);
    if (!command.words || !command.environment || !outcome)
        return tenon_no_memory(call);

    TENON_STEP(process_find_program(call, name, &command.path));
    tenon_result refusal;
    command.folder = tenon_open_folder(call, args->cwd, &refusal);
    if (command.folder < 0)
        return refusal;
    int error = process_run(call, &command, args->input, args->timeout, outcome);
    close(command.folder);
    return error ? explain(call, command.path, error) : report(call, args, outcome, out);
}

TENON_TOOL(run_command, (writes, uses(process), takes(command_args), gives(command_result)),
    "Runs a program and returns its exit code and the first and last 8 KiB of its output. There is "
    "no shell, so quotes, pipes, globs, ~ and $VARIABLES mean nothing.",
    .title = "Run a command", .open_world = true);

TENON_TOOLSET(process,
    (opens(process, process_options, open_process, close_process), independent, needs_folders),
    "Runs the programs that --allow-command names",
    tool(run_command));
