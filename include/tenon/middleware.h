/* middleware.h - hooks around every call of a server.
 *
 * Hooks run on the loop, in the order given, so they need no lock and must not block.
 */
#ifndef TENON_MIDDLEWARE_H
#define TENON_MIDDLEWARE_H

#include <tenon/descriptor.h>

TENON_BEGIN_DECLS

typedef struct tenon_request {
    const tenon_tool *tool;
    const tenon_toolset *toolset;
    const json_t *arguments; /* as sent, or NULL if none were */
    const void *args; /* the struct that the tool takes; NULL if none, or they were refused */
    size_t size;      /* of the message, in bytes */
    double seconds;   /* since it arrived; for after */
} tenon_request;

/* Every hook may be NULL. */
typedef struct tenon_middleware {
    void *state;

    /* Asked once for each tool of a registry. One that is turned down is neither listed nor
     * callable. */
    bool (*admit)(void *state, const tenon_tool *tool);

    /* Runs once the arguments have passed. To answer the call in place of its handler and of later
     * before hooks, set `*answer` and return true. `*note` is kept for this middleware's after. */
    bool (*before)(void *state, const tenon_request *request, tenon_call *call, void **note,
                   tenon_result *answer);

    /* Runs once for every call, however it ended. `note` is NULL unless before set it. */
    void (*after)(void *state, const tenon_request *request, void *note,
                  const tenon_result *result);

    /* Runs when the replies of a turn of the loop are out: the time to write what after gathered.
     */
    void (*flush)(void *state);
} tenon_middleware;

TENON_END_DECLS

#endif
