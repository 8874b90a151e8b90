/* lint.h - what in a set of tools would make a model, a client or a provider stumble. */
#ifndef TENON_EXPORT_LINT_H
#define TENON_EXPORT_LINT_H

#include "tool/registry.h"

/* Appends one line for each finding. `instructions` are the server's, or NULL. */
void tenon_lint(tenon_buffer *out, const tenon_registry *registry, const char *instructions);

#endif
