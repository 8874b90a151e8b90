/* files.c - the toolset: its options, its state and the list of its tools. */
#include "files.h"

#include "seen.h"
#include "state.h"

TENON_STRUCT(files_options,
    optional(undo_dir, cstring, "Keep the undo journal in this folder", .placeholder = "DIR"),
    defaulted(no_undo, boolean, false, "Keep no undo journal: what is replaced or deleted is gone"));

static bool open_files(tenon_setup *setup, struct files_state *state,
                       const struct files_options *options) {
    const char *chosen = options->undo_dir;
    if (chosen && options->no_undo)
        return tenon_setup_fail(setup, "give either --undo-dir or --no-undo");
    state->undo = !options->no_undo;
    state->read_only = tenon_setup_read_only(setup);

    /* Other servers' changes are in the usual place, whatever this one is told. */
    const char *const places[] = {NULL, chosen};
    for (size_t i = 0; i < (chosen ? 2 : 1); i++) {
        state->journal_path = tenon_setup_path(setup, places[i], TENON_USER_STATE, "tenon/undo");
        if (state->journal_path)
            tenon_setup_hide(setup, state->journal_path);
    }
    state->seen = files_seen_create();
    return state->seen || tenon_setup_fail(setup, "out of memory");
}

static void close_files(struct files_state *state) {
    files_seen_free(state->seen);
}

TENON_TOOLSET(files,
    (opens(files_state, files_options, open_files, close_files), needs_folders, strict),
    "Read, write, edit and search files in the allowed folders",
    extern_tool(files_read_old), extern_tool(files_read), extern_tool(files_read_media),
    extern_tool(files_read_many), extern_tool(files_write), extern_tool(files_edit),
    extern_tool(files_create_directory), extern_tool(files_list), extern_tool(files_list_sizes),
    extern_tool(files_tree), extern_tool(files_move), extern_tool(files_search),
    extern_tool(files_describe), extern_tool(files_list_allowed), extern_tool(files_grep),
    extern_tool(files_copy), extern_tool(files_append), extern_tool(files_delete),
    extern_tool(files_list_changes), extern_tool(files_undo), extern_command(files_empty));
