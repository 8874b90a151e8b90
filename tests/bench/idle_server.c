/* idle_server.c - a tool that does nothing, in each way that a tool can run; and one that adds,
 * both declared and made at run time. */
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

TENON_STRUCT(sum_args, required(a, integer, "One term"), required(b, integer, "The other"));

static tenon_result sum_of(tenon_call *call, int64_t a, int64_t b) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_integer(text, a + b);
    return tenon_text_of(call, tenon_buffer_string(text));
}

static tenon_result add_fixed(tenon_call *call, const struct sum_args *args) {
    return sum_of(call, args->a, args->b);
}

static tenon_result add_built(tenon_call *call, void *data, const tenon_args *args) {
    (void)data;
    return sum_of(call, tenon_args_integer(args, "a"), tenon_args_integer(args, "b"));
}

TENON_TOOL(add_fixed, (reads, takes(sum_args)), "Adds.", .run = TENON_INLINE);

static tenon_tool *build_add(void) {
    tenon_builder *builder =
        tenon_builder_create("add_built", TENON_READS, "Adds.", &(tenon_tool){.run = TENON_INLINE});
    tenon_builder_add(builder, NULL, TENON_REQUIRED, "a", TENON_KIND_INTEGER, "One term");
    tenon_builder_add(builder, NULL, TENON_REQUIRED, "b", TENON_KIND_INTEGER, "The other");
    tenon_builder_handler(builder, add_built, NULL, NULL);
    return tenon_builder_finish_take(builder, NULL);
}

int main(int argc, char **argv) {
    tenon_tool *built = build_add();
    if (!built)
        return 1;
    const tenon_tool *tools[] = {TENON_TOOL_OF(add_fixed), built};
    const tenon_toolset sums = {.name = "sums", .tools = tools, .tool_count = TENON_COUNT(tools)};
    const tenon_program program = {
        .name = "idle", .version = "1", .toolsets = TENON_TOOLSETS(idle_toolset(), sums)};
    int status = tenon_main(&program, argc, argv);
    tenon_tool_free(built);
    return status;
}
