/* program.h - a whole server: its command line, its protocol, and tools that change as it runs. */
#ifndef TENON_PROGRAM_H
#define TENON_PROGRAM_H

#include <tenon/middleware.h>
#include <tenon/registry.h>

TENON_BEGIN_DECLS

typedef struct tenon_live tenon_live;

typedef struct tenon_program {
    const char *name, *version;
    const char *title, *description, *instructions; /* for clients; each may be NULL */
    tenon_toolsets toolsets;
    const tenon_middleware *middleware; /* runs after the log and the policy, before the cache */
    size_t middleware_count;
    tenon_live *live;    /* only if the tools can change while serving */
    double timeout;      /* the default of --timeout, in seconds; 0 for 55 */
    size_t worker_stack; /* in bytes; 0 for 8 MiB */
} tenon_program;

/* Reads the command line, serves or runs a command, and returns the exit status. An isolated call
 * starts the program again with other arguments, so main must reach this with the same toolsets,
 * and should do little before. If a handler never returns, neither does this: it exits. */
int tenon_main(const tenon_program *program, int argc, char **argv);

/* The toolset, served only where --tools names it. */
static inline tenon_toolset tenon_on_request(tenon_toolset toolset) {
    toolset.on_request = true;
    return toolset;
}

/* The place of the served registry. Any thread may use it, from create to free. */
tenon_live *tenon_live_create(void);
void tenon_live_free(tenon_live *live);

/* The registry that the command line chose, retained for you; NULL unless the server is running. */
tenon_registry *tenon_live_initial(tenon_live *live);

/* Serves the merge of `parts` from now on, and tells the client. Calls in flight finish on the
 * registry that they began with. If the merge fails, the old registry stays. Every call has the
 * server's own folders and limits, so a part that was opened with other folders is refused. */
bool tenon_live_swap(tenon_live *live, tenon_registry *const *parts, size_t count,
                     tenon_error *error);

TENON_END_DECLS

#endif
