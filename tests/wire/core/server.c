/* server.c - the test server: its toolsets, its middleware, and the tools that swap its registry.
 */
#include "server.h"

#include <stdlib.h>

#include "examples.h"

static struct traffic traffic;
static struct ledger ledger = {.traffic = &traffic};
static tenon_live *live;

TENON_STRUCT(nap_args, defaulted(seconds, number, 0, "How long to sleep"));

/* Its state is freed when its toolset closes, so a sanitizer sees a call that outlives that. */
struct extra {
    char *word;
};
TENON_STRUCT(extra_options, defaulted(word, cstring, "extra", "What it answers"));

static bool open_extra(tenon_setup *setup, struct extra *extra,
                       const struct extra_options *options) {
    tenon_setup_describe(setup, "extra_word", "It is %s.", options->word);
    extra->word = strdup(options->word);
    return extra->word;
}

static void close_extra(struct extra *extra) {
    free(extra->word);
}

static tenon_result extra_word(tenon_call *call, const struct extra *extra,
                               const struct nap_args *args) {
    tenon_progress(call, 1, 0, NULL);
    tenon_sleep(call, args->seconds);
    return tenon_text(call, "%s", extra->word);
}
TENON_TOOL(extra_word, (reads, uses(extra), takes(nap_args)), "Gives a word.", .pure = true);

static tenon_result extra_apart(tenon_call *call, struct extra *extra) {
    return tenon_text(call, "%s", extra->word);
}
TENON_TOOL(extra_apart, (writes, uses(extra)), "Gives it from afar.", .run = TENON_ISOLATED);

TENON_TOOLSET(extra, (opens(extra, extra_options, open_extra, close_extra)), "Comes and goes",
    tool(extra_word), tool(extra_apart));

TENON_STRUCT(swap_args,
    optional(word, cstring, "Serve the extra toolset too, with this word"),
    defaulted(twice, boolean, false, "Repeat every name"));

static tenon_result swap(tenon_call *call, const struct swap_args *args) {
    tenon_error error;
    tenon_registry *parts[2] = {tenon_live_initial(live)};
    if (args->twice)
        parts[1] = tenon_registry_retain(parts[0]);
    else if (args->has_word)
        parts[1] = tenon_registry_open(TENON_TOOLSETS(extra_toolset()),
                                       (const char *const[]){"--word", args->word, NULL}, &error);
    bool swapped = tenon_live_swap(live, parts, parts[1] ? 2 : 1, &error);
    tenon_registry_free(parts[0]);
    tenon_registry_free(parts[1]);
    return swapped ? tenon_text(call, "swapped") : tenon_refuse(call, "%s", error.message);
}
TENON_TOOL(swap, (writes, takes(swap_args)), "Swaps the registry, from a worker.");

/* Each hook leaves its letter here, for the trail tool to give. */
static tenon_buffer hooks_run;

static tenon_result trail(tenon_call *call) {
    tenon_result result = tenon_text_of(call, tenon_copy(call, tenon_buffer_string(&hooks_run)));
    hooks_run.size = 0;
    return result;
}
TENON_TOOL(trail, (reads), "Says which hooks have run.", .run = TENON_INLINE);

TENON_TOOLSET(control, (stateless), "Steers the server", tool(swap), tool(trail));

static bool is_traced(const tenon_request *request) {
    return json_object_get(request->arguments, "_traced");
}

static bool before(void *name, const tenon_request *request, tenon_call *call, void **note,
                   tenon_result *answer) {
    if (!is_traced(request))
        return false;
    tenon_buffer_printf(&hooks_run, "before:%s ", (char *)name);
    *note = name;
    if (!tenon_string_is(tenon_json_string(json_object_get(request->arguments, "_traced")), name))
        return false;
    *answer = tenon_refuse(call, "%s forbids it.", (char *)name);
    return true;
}

static void after(void *name, const tenon_request *request, void *note,
                  const tenon_result *result) {
    if (is_traced(request))
        tenon_buffer_printf(&hooks_run, "after:%s:%s%s ", (char *)name,
                            tenon_outcome_name(result->outcome), note == name ? ":noted" : "");
}

int main(int argc, char **argv) {
    const tenon_middleware middleware[] = {{.state = "a", .before = before, .after = after},
                                           {.state = "b", .before = before, .after = after}};
    live = tenon_live_create();
    const tenon_program program = {
        .name = "test-server",
        .version = "1",
        .instructions = "For tests only.",
        .toolsets = TENON_TOOLSETS(examples_toolset(), shapes_toolset(), faults_toolset(),
                                   ledger_toolset(&ledger), control_toolset()),
        .middleware = middleware,
        .middleware_count = TENON_COUNT(middleware),
        .live = live,
    };
    int status = tenon_main(&program, argc, argv);
    tenon_live_free(live);
    return status;
}
