/* process.c - run_command, and the options that turn it on. */
#include "process.h"

#include <errno.h>
#include <math.h>

#include "allowed.h"
#include "capture.h"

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
        if (!*name || (!tenon_path_is_absolute(name) && process_last_part(name) != name))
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
    case EINVAL:
        return tenon_refuse(call,
                            "'%s' is a batch file, whose arguments cannot safely hold a line break "
                            "or any of \" %% ! & | < >. Leave those out, or pass the text in stdin "
                            "or in a file.",
                            path);
    case ENOTSUP:
    case ENAMETOOLONG:
        return tenon_refuse(call,
                            "'%s' cannot run in that folder. On Windows its path must have under "
                            "259 characters, and for a batch file a drive letter.",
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
    tenon_buffer *printed = tenon_call_buffer(call), *text = tenon_call_buffer(call);
    process_capture_write(capture, printed);
    tenon_process_decode(text, tenon_buffer_string(printed));
    return tenon_buffer_string(text);
}

struct output {
    process_capture out, err;
};

static bool capture_output(void *context, enum tenon_process_stream stream, tenon_string bytes) {
    struct output *output = context;
    process_capture_add(stream == TENON_STDOUT ? &output->out : &output->err, bytes.data,
                        bytes.size);
    return true;
}

/* As tenon_process_wait, with a report of progress each second. */
static int wait_reporting(tenon_call *call, tenon_process *child, double start, double limit) {
    for (int second = 1;; second++) {
        double until = second < limit ? second : limit;
        int error = tenon_process_wait(child, call, start + until - tenon_clock());
        if (error != ETIMEDOUT || second >= limit)
            return error;
        tenon_progress(call, second, 0, "seconds running");
    }
}

/* Runs it for `timeout` seconds, or as long as leaves time to stop it and answer the call. Fills in
 * how it ended, and returns 0 or an errno. */
static int run(tenon_call *call, const tenon_process_options *options, double timeout,
               struct command_result *out) {
    /* In seconds: from asking it to end to killing it, and from then to the call's deadline. They
     * shrink so as to take half of the time that is left, at most. */
    const double grace = 0.5, ending = grace + 0.25;
    double start = tenon_clock(), left = tenon_seconds_left(call);
    double scale = left < 2 * ending ? left / (2 * ending) : 1;
    double allowed = left - scale * ending;

    tenon_process *child;
    int error = tenon_process_start(options, &child);
    if (error)
        return error;
    error = wait_reporting(call, child, start, timeout < allowed ? timeout : allowed);
    out->milliseconds = (int64_t)((tenon_clock() - start) * 1000);
    tenon_process_stop(child, scale * grace);

    const tenon_process_status *status = tenon_process_get_status(child);
    out->exit_code = status->code;
    out->has_signal = status->signal;
    out->signal = tenon_format(call, "%s", status->signal_name);
    out->timed_out = out->has_note = error == ETIMEDOUT;
    out->note = allowed < timeout
                    ? "The server's limit on a call ended it, so a larger timeout will not help. "
                      "Run it in parts, or have the user raise --timeout."
                    : "Pass a larger timeout to let it run longer.";
    tenon_process_free(child);
    return out->timed_out ? 0 : error;
}

static tenon_result run_command(tenon_call *call, struct process *process,
                                const struct command_args *args, struct command_result *out) {
    const char *name = process_allowed_name(process->allowed, args->command);
    if (!name)
        return refuse_command(call, process, args->command);

    char path[TENON_PATH_MAX];
    tenon_file folder;
    struct output *output = tenon_alloc(call, 1, sizeof *output);
    const tenon_process_options options = {
        .program = path,
        .arguments = words_of(call, name, args->args),
        .variables = process_environment(call, process->passed),
        .only_variables = true,
        .folder = &folder,
        .own_group = true,
        .input = args->input,
        .receive = capture_output,
        .context = output,
    };
    if (!options.arguments || !options.variables || !output)
        return tenon_no_memory(call);

    TENON_STEP(process_find_program(call, name, path));
    tenon_result refusal;
    folder = tenon_open_folder(call, args->cwd, &refusal);
    if (folder == TENON_NO_FILE)
        return refusal;
    int error = run(call, &options, args->timeout, out);
    tenon_file_close(&folder);
    if (error)
        return error == ECANCELED ? tenon_stopped(call) : explain(call, path, error);

    out->command = args->command;
    out->out = text_of(call, &output->out);
    out->err = text_of(call, &output->err);
    out->truncated = process_capture_is_cut(&output->out) || process_capture_is_cut(&output->err);
    return out->timed_out ? tenon_done_as(TENON_TIMED_OUT) : tenon_done();
}

TENON_TOOL(run_command, (writes, uses(process), takes(command_args), gives(command_result)),
    "Runs a program and returns its exit code and the first and last 8 KiB of its output. There is "
    "no shell, so quotes, pipes, globs, ~ and $VARIABLES mean nothing.",
    .title = "Run a command", .open_world = true);

TENON_TOOLSET(process,
    (opens(process, process_options, open_process, close_process), independent, needs_folders,
     strict, runs_programs),
    "Runs the programs that --allow-command names",
    tool(run_command));
