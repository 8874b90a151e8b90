/* json_path.h - the one value that a path such as $.data.users[0]["a.b"] leads to. */
#ifndef TENON_BASICS_JSON_PATH_H
#define TENON_BASICS_JSON_PATH_H

#include <tenon/tenon.h>

/* Moves `value` down the path, or refuses: for a malformed path first, then for a failed step. */
tenon_result basics_json_follow(tenon_call *call, const char *path, json_t **value);

#endif
