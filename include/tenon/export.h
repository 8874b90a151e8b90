/* export.h - a registry for an agent with no server: its tools in a provider's form, and their
 * results as text for the model. */
#ifndef TENON_EXPORT_H
#define TENON_EXPORT_H

#include <tenon/registry.h>

TENON_BEGIN_DECLS

/* Each provider's is the value of `tools` in its request. */
typedef enum tenon_export_format {
    TENON_EXPORT_OPENAI, /* Chat Completions */
    TENON_EXPORT_OPENAI_RESPONSES,
    TENON_EXPORT_ANTHROPIC,
    TENON_EXPORT_GEMINI,
    TENON_EXPORT_MCP,      /* the result of tools/list */
    TENON_EXPORT_MARKDOWN, /* a reference for people */
} tenon_export_format;

/* OpenAI's two are strict unless this flag is given: every property is required, null stands for
 * one left out, and a map or free JSON is sent as text. Tools take either form of a call. */
enum { TENON_EXPORT_NOT_STRICT = 1 };

/* Appends the tools in order; JSON is on one line. Fails without memory, and where the provider
 * would refuse: too many tools, or one with a dot in its name. `out` then has nothing new. */
bool tenon_export(tenon_buffer *out, const tenon_registry *registry, tenon_export_format format,
                  int flags, tenon_error *error);

/* Runs a model's call as tenon_invoke does, and appends the UTF-8 text to send back. Every failure
 * reads "Tool call 'NAME' failed with error: MESSAGE", be it an unknown tool, bad arguments or the
 * tool's own. An image, audio or a blob is only named. Without memory, `out` has failed. */
tenon_outcome tenon_invoke_for_model(tenon_buffer *out, tenon_registry *registry, const char *name,
                                     const char *arguments);

TENON_END_DECLS

#endif
