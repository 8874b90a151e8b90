/* child.h - work on a stranger's file, in a child process with a limit of time and memory.
 *
 * The child reads one open file and streams bytes back. It is a function of yours, or another
 * program:
 *
 *     static bool count(const char *argument, tenon_file in, tenon_file out, tenon_error *error);
 *     TENON_CHILD_FUNCTION(counter, count);
 *
 *     int fault = tenon_child_run(call, &(tenon_child){.function = &counter, .input = file},
 * &error);
 *
 * For a function the program is started again, and runs it before main. So it works whoever opened
 * the toolset, and it can use nothing that main or the toolset sets up.
 */
#ifndef TENON_CHILD_H
#define TENON_CHILD_H

#include <tenon/file.h>

TENON_BEGIN_DECLS

enum { TENON_CHILD_MEMORY = 1 << 30, TENON_CHILD_SECONDS = 300 };

typedef struct tenon_child_function {
    const char *name; /* unique in the program */
    bool (*run)(const char *argument, tenon_file input, tenon_file output, tenon_error *error);
} tenon_child_function;

/* Defines the static tenon_child_function `name`. */
#define TENON_CHILD_FUNCTION(name, run)                                                            \
    static void tenon__child_##name(void) __attribute__((constructor));                            \
    static const tenon_child_function name = {#name, run};                                         \
    static void tenon__child_##name(void) {                                                        \
        tenon__child_offer(&(name));                                                               \
    }                                                                                              \
    struct tenon__takes_semicolon

typedef struct tenon_child {
    const tenon_child_function *function;
    const char *argument;       /* for the function: a short ASCII text, or NULL for an empty one */
    const char *const *command; /* in place of those: a program's path, its arguments, and NULL */
    tenon_file input;           /* its stdin, which is rewound: one child at a time reads it */
    size_t memory;              /* resident bytes; 0 for TENON_CHILD_MEMORY */
    double seconds;             /* 0 for TENON_CHILD_SECONDS */

    /* Gets the output as it comes, and returns false once it has enough, which is a success. */
    bool (*receive)(void *context, tenon_string bytes);
    void *context;
} tenon_child;

/* Any thread may run one for a call, and `call` may be NULL. Returns once the child is gone: 0,
 * ECANCELED if the call should stop, or another errno with a clause in `error`. That is ETIMEDOUT
 * or EFBIG past the limit of time or memory, EFAULT after a crash, and EINVAL if the child failed.
 * The clause is then the function's own, or the last line that the program wrote to stderr. */
int tenon_child_run(const tenon_call *call, const tenon_child *child, tenon_error *error);

/* Returns unless this process was started to run the function. */
void tenon__child_offer(const tenon_child_function *function);

TENON_END_DECLS

#endif
