/* process.h - running another program, with no shell, the same on every system.
 *
 * Start a process, wait for it as often as you like, and free it. Its input is fed and its output
 * collected only during a wait or a stop, on the caller's thread. One thread at a time may use it.
 * An int that is returned is 0 or an errno.
 */
#ifndef TENON_PROCESS_H
#define TENON_PROCESS_H

#include <tenon/file.h>

TENON_BEGIN_DECLS

typedef struct tenon_process tenon_process;

enum tenon_process_stream { TENON_STDIN, TENON_STDOUT, TENON_STDERR };

enum tenon_redirect_kind {
    TENON_REDIRECT_PIPE,    /* gives it `input` and then ends, or takes output to `receive` */
    TENON_REDIRECT_CHANNEL, /* for stdin: gives it `input`, stays open, and takes output too */
    TENON_REDIRECT_INHERIT, /* the same stream of this process */
    TENON_REDIRECT_FILE,    /* `file`, which stays the caller's */
};

/* What one of the child's three streams is. */
typedef struct tenon_redirect {
    enum tenon_redirect_kind kind;
    tenon_file file;
} tenon_redirect;

/* Only `program` and `arguments` are required. The child gets no other open file than its streams,
 * and no signal is blocked or ignored. */
typedef struct tenon_process_options {
    const char *program;          /* a path; see tenon_process_find */
    const char *const *arguments; /* its own name first, and NULL last */
    const char *const *variables; /* NAME=VALUE, and NULL last; over those of this process */
    bool only_variables;          /* it inherits none of this process's */
    const tenon_file *folder;     /* its working folder, or NULL for that of this process */
    bool own_group;               /* it has no terminal, and what it starts is stopped with it */
    tenon_redirect streams[3];
    tenon_string input; /* must last as long as the process */

    /* Gets output as it comes, and returns false to end the wait. With none, output is dropped. */
    bool (*receive)(void *context, enum tenon_process_stream stream, tenon_string bytes);
    void *context;
} tenon_process_options;

typedef struct tenon_process_status {
    bool has_ended;
    int code;             /* -1 after a signal */
    int signal;           /* or 0 */
    char signal_name[16]; /* such as SIGSEGV */
} tenon_process_status;

/* Leaves NULL where it fails. If this process ignores SIGCHLD, which would throw the exit status
 * away, it stops doing so. On Windows a .cmd or .bat file fails with EINVAL if an argument has one
 * of " % ! & | < > or a control character, which cmd.exe could take for a command. */
int tenon_process_start(const tenon_process_options *options, tenon_process **process);

/* Returns 0 once the child has ended and its output is collected, or `receive` has had enough.
 * Fails with ETIMEDOUT after `seconds`, which may be 0 or INFINITY, and with ECANCELED if `call`,
 * which may be NULL, should stop. The child then runs on. */
int tenon_process_wait(tenon_process *process, tenon_call *call, double seconds);

/* Asks the child and the rest of its own group to end, and kills those that have not after `grace`
 * seconds; Windows kills at once. Returns once the child has ended and its output is collected. */
void tenon_process_stop(tenon_process *process, double grace);

const tenon_process_status *tenon_process_get_status(const tenon_process *process);

/* Kills what was not stopped, and drops its output. Ignores NULL. */
void tenon_process_free(tenon_process *process);

/* Appends what a program printed. On Windows, a line that is not UTF-8 is converted from the
 * system's code page. */
void tenon_process_decode(tenon_buffer *out, tenon_string printed);

/* Finds a bare name in the search path, or checks any other as it is. Fails with ENOENT, or with
 * EACCES if there is only something that cannot be run, which `path` then names. */
int tenon_process_find(const char *name, char path[TENON_PATH_MAX]);

/* Appends the search path: PATH without its empty and relative entries, which would make the
 * working folder a source of programs. */
void tenon_process_search_path(tenon_buffer *out);

TENON_END_DECLS

#endif
