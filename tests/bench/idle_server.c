/* idle_server.c - a tool that does nothing, in each way that a tool can run. */
#include <tenon/tenon.h>

static tenon_result on_loop(tenon_call *call) {
    return tenon_text_of(call, tenon_string_of("done"));
}

static tenon_result on_worker(tenon_call *call) {
    return on_loop(call);
}

static tenon_result isolated(tenon_call *call) {
    return on_loop(call);
}

TENON_TOOL(on_loop, (reads), "Does nothing, on the loop.", .run = TENON_INLINE);
TENON_TOOL(on_worker, (reads), "Does nothing, on a worker.", .run = TENON_WORKER);
TENON_TOOL(isolated, (reads), "Does nothing, in a process of its own.", .run = TENON_ISOLATED);

TENON_TOOLSET(idle, (stateless), "Tools that do nothing",
    tool(on_loop), tool(on_worker), tool(isolated));

int main(int argc, char **argv) {
    const tenon_program program = {
        .name = "idle", .version = "1", .toolsets = TENON_TOOLSETS(idle_toolset())};
    return tenon_main(&program, argc, argv);
}
