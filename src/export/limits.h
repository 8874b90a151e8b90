/* limits.h - what providers refuse. Each returns the reason, or NULL if the tool passes. */
#ifndef TENON_EXPORT_LIMITS_H
#define TENON_EXPORT_LIMITS_H

#include <tenon/tenon.h>

enum { TENON_GEMINI_MOST_TOOLS = 512 };

/* OpenAI and Anthropic have one rule for names, and Gemini another. */
const char *tenon_name_fault(const tenon_tool *tool);
const char *tenon_gemini_name_fault(const tenon_tool *tool);

/* The size of a schema in OpenAI's strict form. */
const char *tenon_strict_fault(const tenon_tool *tool);

#endif
