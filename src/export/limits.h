/* limits.h - what providers refuse. Each returns the reason, or NULL. */
#ifndef TENON_EXPORT_LIMITS_H
#define TENON_EXPORT_LIMITS_H

#include <tenon/tenon.h>

/* The number of tools in one request. Anthropic states no limit. */
const char *tenon_count_fault(tenon_export_format format, size_t count);

/* OpenAI and Anthropic have one rule for names, and Gemini another. */
const char *tenon_name_fault(const tenon_tool *tool);
const char *tenon_gemini_name_fault(const tenon_tool *tool);

/* The size of a schema in OpenAI's strict form. */
const char *tenon_strict_fault(const tenon_tool *tool);

#endif
