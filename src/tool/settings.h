/* settings.h - what the command line decided for every call.
 *
 * Settings are filled before the first call and only read after that. Toolsets keep them alive.
 */
#ifndef TENON_TOOL_SETTINGS_H
#define TENON_TOOL_SETTINGS_H

#include <stdatomic.h>

#include "base/arena.h"

enum { TENON_DEFAULT_TIMEOUT = 55, TENON_DEFAULT_MAX_RESULT = 256 << 10 };

/* What code that was written for a main thread expects. Only the part in use takes memory. */
enum { TENON_DEFAULT_WORKER_STACK = 8 << 20 };

typedef struct tenon_settings {
    atomic_size_t references;
    tenon_arena arena; /* holds the options, of the core and of each toolset */

    const char *program; /* its name, for messages */
    char **argv;         /* of tenon_main, which can open these toolsets anew; else NULL */
    double timeout;
    size_t max_result, worker_stack;
    bool read_only;
    const char *const *ignored_keys;
    size_t ignored_key_count;
    tenon_folders *folders;
    bool names_folders; /* if so, a client's roots are never used */

    /* Takes each diagnostic in place of stderr, on any thread; or NULL. */
    void (*log)(void *context, const char *message);
    void *log_context;
} tenon_settings;

/* The defaults, with no folder allowed. NULL without memory. */
tenon_settings *tenon_settings_create(void);
tenon_settings *tenon_settings_retain(tenon_settings *settings);
void tenon_settings_free(tenon_settings *settings);

/* One line of diagnostics, which is dropped rather than waited for. */
void tenon_settings_log(const tenon_settings *settings, const char *format, ...) TENON_PRINTF(2, 3);

/* The folders that a client's roots allow: `paths` is an array of strings. One that cannot be used
 * is skipped, with a diagnostic. NULL without memory. */
tenon_folders *tenon_settings_roots_create(const tenon_settings *settings, const json_t *paths);

#endif
