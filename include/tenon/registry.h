/* registry.h - toolsets composed into one set of tools, and calling them with no server.
 *
 * A registry never changes, so any thread may use it. Functions that build one return NULL and
 * fill `error` for a repeated or illegal name, a default outside its range, or a lack of memory.
 */
#ifndef TENON_REGISTRY_H
#define TENON_REGISTRY_H

#include <tenon/descriptor.h>

TENON_BEGIN_DECLS

typedef struct tenon_registry tenon_registry;

typedef struct tenon_toolsets {
    const tenon_toolset *items;
    size_t count;
} tenon_toolsets;

#define TENON_TOOLSETS(...)                                                                        \
    ((tenon_toolsets){(const tenon_toolset[]){__VA_ARGS__},                                        \
                      TENON_COUNT(((const tenon_toolset[]){__VA_ARGS__}))})

/* For toolsets that require no option: each gets its defaults. A state of yours must outlive the
 * registry. */
tenon_registry *tenon_registry_create(tenon_toolsets toolsets, tenon_error *error);

/* For any toolsets. `options` are words of the command line, ended by NULL, or NULL for none:
 * {"--root", "/srv/notes", "--read-only", NULL}. */
tenon_registry *tenon_registry_open(tenon_toolsets toolsets, const char *const *options,
                                    tenon_error *error);

/* A new registry with the tools of all these, in order. They share their toolsets' state. */
tenon_registry *tenon_registry_merge(tenon_registry *const *parts, size_t count,
                                     tenon_error *error);

/* Each retain needs one more free. A toolset closes with the last registry that has it. */
tenon_registry *tenon_registry_retain(tenon_registry *registry);
void tenon_registry_free(tenon_registry *registry);

size_t tenon_registry_count(const tenon_registry *registry);
const tenon_tool *tenon_registry_tool(const tenon_registry *registry, size_t index);

typedef struct tenon_answer {
    tenon_result result;
    const char *text; /* the text blocks, with a line feed between them */
} tenon_answer;

/* Checks `arguments`, which are JSON text or NULL for none, and runs the tool on this thread; an
 * isolated one in a forked child. As in a server, a writer must not overlap another call of its
 * toolset; here that is up to you. A call that is finished later is waited for until its
 * deadline; past that it keeps the registry until a tenon_answer_free after its finish. Returns
 * NULL only without the memory to begin. */
tenon_answer *tenon_invoke(tenon_registry *registry, const char *name, const char *arguments);

/* The same for one tool, from TENON_TOOL_OF, with the state that it uses or NULL. */
tenon_answer *tenon_invoke_tool(const tenon_tool *tool, void *state, const char *arguments);

void tenon_answer_free(tenon_answer *answer);

TENON_END_DECLS

#endif
