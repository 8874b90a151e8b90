/* resource.h - resources, prompts and completion.
 *
 * Each is declared as a tool that `reads` is, and runs as a call, with the same checks, order,
 * deadline and middleware. All share the names of tools. A toolset lists them as resource(handler)
 * and prompt(handler), or from another file as extern_resource and extern_prompt.
 */
#ifndef TENON_RESOURCE_H
#define TENON_RESOURCE_H

#include <tenon/declare.h>
#include <tenon/registry.h>

TENON_BEGIN_DECLS

/* TENON_RESOURCE(handler, (reads, uses(state), takes(variables), gives(out)), "uri", "description")
 * The URI may be a template, with a variable for each field that the handler takes:
 *     {name}    text with no / ? or #, up to the first place where what follows it stands
 *     {+path}   text that may hold a /; only as the last of these two kinds
 *     {?a,b}    a query, at the very end, whose parameters may be left out
 * Values arrive with their escapes decoded, so any may hold a / or be "..".
 *
 * Text, an image and audio become the contents of the URI that was read; tenon_text_resource and
 * tenon_blob_resource name their own. A refusal says that there is no such resource. It may end in
 * settings of tenon_tool: .mime_type, .ttl, .lister, .completer, and those of any tool. */
#define TENON_RESOURCE(handler, clauses, address, ...)                                             \
    TENON_TOOL(handler, clauses, __VA_ARGS__, .role = TENON_ROLE_RESOURCE, .uri = "" address)
#define TENON_EXTERN_RESOURCE(handler, clauses, address, ...)                                      \
    TENON_EXTERN_TOOL(handler, clauses, __VA_ARGS__, .role = TENON_ROLE_RESOURCE, .uri = "" address)

/* TENON_PROMPT(handler, (reads, uses(state), takes(args)), "description")
 * Each block of the result is one message. */
#define TENON_PROMPT(handler, clauses, ...)                                                        \
    TENON_TOOL(handler, clauses, __VA_ARGS__, .role = TENON_ROLE_PROMPT)
#define TENON_EXTERN_PROMPT(handler, clauses, ...)                                                 \
    TENON_EXTERN_TOOL(handler, clauses, __VA_ARGS__, .role = TENON_ROLE_PROMPT)

/* The same messages, as the assistant's and not the user's. */
tenon_result tenon_as_assistant(tenon_call *call, tenon_result messages);

/* TENON_LISTER(handler, (reads, uses(state)), "description") names the resources that a template
 * has now. The template has it as .lister = TENON_TOOL_OF(handler). The handler's last parameter is
 * a struct tenon_resources *, to which it adds them all, in the same order each time. */
#define TENON_LISTER(handler, clauses, ...)                                                        \
    TENON_TOOL(handler, (TENON__OPEN clauses, gives(tenon_resources)), __VA_ARGS__,                \
               .role = TENON_ROLE_LISTER, .input = &tenon__struct_tenon_page)

typedef struct tenon_resource {
    const char *uri, *name;
    const char *title, *description, *mime_type; /* may be NULL; the last is then the template's */
} tenon_resource;

/* Copies the resource, if it is on the page that was asked for. Returns false once the rest would
 * not be: the handler may then stop. */
struct tenon_resources;
bool tenon_resources_add(tenon_call *call, struct tenon_resources *out,
                         const tenon_resource *resource);

/* TENON_COMPLETER(handler, (reads, uses(state)), "description") suggests values for the fields of a
 * prompt or a template that has it as .completer = TENON_TOOL_OF(handler). Enums and booleans need
 * none. The handler's last parameters are a const struct tenon_partial * and a
 * struct tenon_suggestions *. */
#define TENON_COMPLETER(handler, clauses, ...)                                                     \
    TENON_TOOL(handler, (TENON__OPEN clauses, takes(tenon_partial), gives(tenon_suggestions)),     \
               __VA_ARGS__, .role = TENON_ROLE_COMPLETER)

struct tenon_partial {
    const char *name;   /* of the field, on the wire */
    tenon_string value; /* what has been typed */
    json_t *context;    /* the other fields so far, unchecked: an object, or NULL */
    bool has_context;
};

/* Copies the value. Add the best first: past 100 they are only counted. */
struct tenon_suggestions;
void tenon_suggestions_add(tenon_call *call, struct tenon_suggestions *out, const char *value);

/* Tells the subscribers of `uri` that it has changed; or, given NULL, all clients that what a
 * lister names has. It reaches every server of this process, from any thread, but not from the
 * process of an isolated call. */
void tenon_resource_changed(const char *uri);

/* Reads a resource with no server, as tenon_invoke calls a tool. tenon_invoke_tool takes a handler
 * of any role. */
tenon_answer *tenon_invoke_resource(tenon_registry *registry, const char *uri);

/* For .icons: TENON_ICONS({.src = "https://...", .size = "48x48"}, ...) */
#define TENON_ICONS(...) ((const tenon_icon[]){__VA_ARGS__, {.src = NULL}})

extern const tenon_type tenon__struct_tenon_page, tenon__struct_tenon_resources;
extern const tenon_type tenon__struct_tenon_partial, tenon__struct_tenon_suggestions;

TENON_END_DECLS

#endif
