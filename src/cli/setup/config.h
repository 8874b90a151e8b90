/* config.h - a client's file, which holds other servers' keys: read whole, and replaced whole. */
#ifndef TENON_SETUP_CONFIG_H
#define TENON_SETUP_CONFIG_H

#include "base/arena.h"

typedef struct tenon_config {
    const char *path;
    bool exists;
    tenon_file_info info;
    tenon_string bytes, text; /* as read; and without a BOM */
    const char *backup;       /* its path, once one is made */
    tenon_arena *arena;
} tenon_config;

/* A file that is absent is read as empty. Each error here is the cause alone, without the path. */
bool tenon_config_read(tenon_config *config, const char *path, tenon_arena *arena,
                       tenon_error *error);

/* The contents as a JSON object that the arena holds. A blank file is an empty one. */
json_t *tenon_config_parse(const tenon_config *config, tenon_error *error);

/* Saves what was read beside the file, for its owner alone. */
bool tenon_config_back_up(tenon_config *config, tenon_error *error);

/* Backs the file up and puts `text` in its place, in one step, keeping its BOM and metadata. */
bool tenon_config_replace(tenon_config *config, tenon_string text, tenon_error *error);

#endif
