/* place.h - the two ways to put an entry where its client looks. */
#ifndef TENON_SETUP_PLACE_H
#define TENON_SETUP_PLACE_H

#include "cli/setup/config.h"
#include "cli/setup/entry.h"

enum tenon_placing {
    TENON_NOT_PLACED,
    TENON_ONLY_BY_HAND, /* not placed, and the client's command must not be advised either */
    TENON_PLACED,
    TENON_ALREADY_THERE,
};

/* Sets the entry's members in the file, and keeps any others that it has there, such as env. */
enum tenon_placing tenon_place_by_editing(const tenon_client_entry *entry, tenon_config *config,
                                          tenon_error *error);

/* Runs the client's own command. */
enum tenon_placing tenon_place_by_command(const tenon_client_entry *entry, tenon_config *config,
                                          tenon_error *error);

/* The words of that command, in the entry's arena; NULL without memory. */
const char **tenon_command_to_add(const tenon_client_entry *entry);

#endif
