/* plain_glob.h - the slow and obvious way to match a path, with fnmatch for each component. */
#ifndef TENON_TESTS_FUZZ_PLAIN_GLOB_H
#define TENON_TESTS_FUZZ_PLAIN_GLOB_H

#include "fuzz.h"

/* Whether it is short and simple enough to be judged this way. A NUL must follow it. */
bool plain_is_pattern(tenon_string pattern);
bool plain_is_path(tenon_string path);

bool plain_has_empty_component(const char *path);

/* Braces are ordinary characters. */
bool plain_matches(tenon_string pattern, tenon_string path);

#endif
