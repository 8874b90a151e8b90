/* files.c - the toolset: its options, its state and the list of its tools. */
#include "files.h"

#include "state.h"
#include "write/seen.h"

TENON_STRUCT(files_options,
    optional(undo_dir, cstring, "Keep the undo journal in this folder", .placeholder = "DIR"));

static bool open_files(tenon_setup *setup, struct files_state *state,
                       const struct files_options *options) {
    (void)options;
    state->seen = files_seen_create();
    return state->seen || tenon_setup_fail(setup, "out of memory");
}

static void close_files(struct files_state *state) {
    files_seen_free(state->seen);
}

TENON_TOOLSET(files, (opens(files_state, files_options, open_files, close_files), needs_folders, strict),
    "Read, write, edit and search files in the allowed folders",
    extern_tool(files_read_old), extern_tool(files_read), extern_tool(files_read_media),
    extern_tool(files_read_many), extern_tool(files_write), extern_tool(files_edit),
    extern_tool(files_create_directory), extern_tool(files_list), extern_tool(files_list_sizes),
    extern_tool(files_tree), extern_tool(files_move), extern_tool(files_search),
    extern_tool(files_describe), extern_tool(files_list_allowed), extern_tool(files_grep),
    extern_tool(files_copy), extern_tool(files_append), extern_tool(files_delete));
