/* edition.c - a server that is built twice, so that tests can tell which program answers. */
#include <tenon/tenon.h>
#include <unistd.h>

static tenon_result edition(tenon_call *call) {
    return tenon_text(call, "%d", EDITION);
}

TENON_TOOL(edition, (reads), "Says which program this is.", .run = TENON_INLINE);

static tenon_result isolated(tenon_call *call) {
    return edition(call);
}

TENON_TOOL(isolated, (reads), "Says that from a process of its own.", .run = TENON_ISOLATED);

TENON_STRUCT(gate_args,
    required(path, cstring, "The file to wait for"),
    defaulted(stubborn, boolean, false, "Whether to go on when asked to stop"));

static tenon_result gate(tenon_call *call, const struct gate_args *args) {
    while (access(args->path, F_OK) < 0 && (args->stubborn || !tenon_should_stop(call)))
        usleep(2000);
    return edition(call);
}

TENON_TOOL(gate, (reads, takes(gate_args)), "Says that once a file exists.");

static tenon_result write_gate(tenon_call *call, const struct gate_args *args) {
    return gate(call, args);
}

TENON_TOOL(write_gate, (writes, takes(gate_args)), "Does the same as a writer.");

static tenon_result folders(tenon_call *call) {
    tenon_buffer *list = tenon_call_buffer(call);
    tenon_folders_list(tenon_call_folders(call), "\n", list);
    return tenon_text(call, "%s", tenon_buffer_string(list).data);
}

TENON_TOOL(folders, (reads), "Lists the allowed folders.");

TENON_STRUCT(consent, defaulted(sure, boolean, true, "Whether you are sure"));

static tenon_result ask(tenon_call *call) {
    struct consent consent;
    TENON_ASK(call, consent, &consent, NULL, "Tell?");
    return edition(call);
}

TENON_TOOL(ask, (reads), "Says which program this is, if the user agrees.");

TENON_TOOLSET(editions, (stateless, needs_folders), "Tools that name their program",
    tool(edition), tool(isolated), tool(gate), tool(write_gate), tool(folders), tool(ask));

int main(int argc, char **argv) {
    const tenon_program program = {.name = "edition",
                                   .toolsets = TENON_TOOLSETS(editions_toolset())};
    return tenon_main(&program, argc, argv);
}
