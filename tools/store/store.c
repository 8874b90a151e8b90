/* store.c - the toolset, and where its file is. */
#include "store.h"

#include "database/connection.h"

TENON_STRUCT(store_options,
    optional(store, cstring, "The store's file; tenon/store.db in the XDG data folder by default",
        .placeholder = "FILE"));

/* Were a file tool to open and close one of these, POSIX would drop this process's locks. */
static void hide_files(tenon_setup *setup, const char *path) {
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    for (size_t i = 0; i < TENON_COUNT(endings); i++)
        tenon_setup_hide(setup, tenon_setup_format(setup, "%s%s", path, endings[i]));
}

static bool open_store(tenon_setup *setup, struct store_state *state,
                       const struct store_options *options) {
    if (options->has_store && !*options->store)
        return tenon_setup_fail(setup, "--store needs the name of a file");
    const char *path = tenon_setup_path(setup, options->store, TENON_USER_DATA, "tenon/store.db");
    if (path) {
        /* SQLite keeps its log beside the file that a link leads to, and takes some relative names,
         * such as :memory:, for no file at all. */
        char real[TENON_PATH_MAX];
        int error = tenon_path_resolve(path, real);
        if (error)
            return tenon_setup_fail(setup, "cannot find the store %s: %s", path, strerror(error));
        path = tenon_setup_format(setup, "%s", real);
        hide_files(setup, path);
    }
    state->store = store_create(path, tenon_setup_read_only(setup));
    return state->store || tenon_setup_fail(setup, "out of memory");
}

static void close_store(struct store_state *state) {
    store_free(state->store);
}

TENON_TOOLSET(store, (opens(store_state, store_options, open_store, close_store), strict),
    "A lasting memory: blobs under their hashes, and named subjects with a history",
    extern_tool(store_cas_add), extern_tool(store_cas_get), extern_tool(store_cas_list),
    extern_tool(store_evo_list), extern_tool(store_evo_head), extern_tool(store_evo_revision),
    extern_tool(store_evo_add), extern_tool(store_evo_history),
    extern_command(store_import), extern_command(store_export), extern_command(store_check));
