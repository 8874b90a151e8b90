/* entry.h - how a client is to start this server, and that in each notation. */
#ifndef TENON_SETUP_ENTRY_H
#define TENON_SETUP_ENTRY_H

#include "cli/options/options.h"
#include "cli/setup/clients.h"

typedef struct tenon_client_entry {
    const tenon_client *client;
    const char *name;
    const char **words; /* the program and its arguments; ends in NULL */
    json_t *json;       /* the same, as the client's JSON object for a server */
    tenon_arena *arena; /* holds all this */
} tenon_client_entry;

/* From the options of `line`, and its plain words from `first_word` on, which are folders. */
bool tenon_client_entry_build(tenon_client_entry *entry, const tenon_client *client,
                              const tenon_command_line *line, size_t first_word,
                              tenon_error *error);

/* Appends a whole file in the client's format, which holds only this entry. */
void tenon_client_entry_write(tenon_buffer *out, const tenon_client_entry *entry);

#endif
