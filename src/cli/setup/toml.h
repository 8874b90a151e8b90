/* toml.h - the keys of one server's entry in a TOML file, which tenon reads but never writes. */
#ifndef TENON_SETUP_TOML_H
#define TENON_SETUP_TOML_H

#include "base/arena.h"

/* The entry `key`.`name` as an object that the arena holds, with null for each value. An entry that
 * is an inline table is not looked into, and has the one key "{...}". */
json_t *tenon_toml_keys(tenon_arena *arena, const char *text, const char *key, const char *name);

#endif
