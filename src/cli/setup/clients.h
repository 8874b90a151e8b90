/* clients.h - the clients that setup knows, and where and how each keeps its servers. */
#ifndef TENON_SETUP_CLIENTS_H
#define TENON_SETUP_CLIENTS_H

#include <tenon/tenon.h>

typedef struct tenon_client {
    const char *name, *title;
    enum tenon_user_folder folder;
    const char *file; /* beneath that folder */
    const char *key;  /* of the servers in it */

    /* The first of these variables that is set names another folder, with its `file` beneath. */
    struct {
        const char *variable, *file;
    } moves[2];
    const char *package; /* how its name starts, where it can be an MSIX package on Windows */
    bool is_toml, wants_type;

    /* What it takes for a variable in an entry. No client has a way to escape that. */
    enum { EXPANDS_NOTHING, EXPANDS_BRACES, EXPANDS_NAMES_TOO } expands;

    /* Where tenon must not write the file: the client's program, and the --scope for it or NULL. */
    const char *program, *scope;
} tenon_client;

/* NULL past the last. */
const tenon_client *tenon_client_at(size_t index);

/* Fills `path`, of TENON_PATH_MAX bytes, with that of the user's file. */
bool tenon_client_file(const tenon_client *client, char *path, tenon_error *error);

/* Whether the client would pass `word` on changed. */
bool tenon_client_expands(const tenon_client *client, const char *word);

#endif
