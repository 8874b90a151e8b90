/* conformance_server.c - the tools that the official conformance suite calls by name. */
#include <tenon/tenon.h>

static const char red_pixel[] =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
static const char silence[] = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQIAAAAAAA==";

static tenon_result test_simple_text(tenon_call *call) {
    return tenon_text(call, "Some text.");
}

static tenon_result test_image_content(tenon_call *call) {
    return tenon_image(call, "image/png", tenon_string_of(red_pixel));
}

static tenon_result test_audio_content(tenon_call *call) {
    return tenon_audio(call, "audio/wav", tenon_string_of(silence));
}

static tenon_result test_embedded_resource(tenon_call *call) {
    return tenon_text_resource(call, "test://note", "text/plain", tenon_string_of("A note."));
}

static tenon_result test_multiple_content_types(tenon_call *call) {
    return TENON_JOIN(call, test_simple_text(call), test_image_content(call),
                      test_embedded_resource(call));
}

static tenon_result test_error_handling(tenon_call *call) {
    return tenon_fail(call, "This tool always fails.");
}

static tenon_result test_tool_with_progress(tenon_call *call) {
    for (int done = 0; done <= 100; done += 50) {
        tenon_progress(call, done, 100, NULL);
        if (!tenon_sleep(call, 0.05))
            return tenon_stopped(call);
    }
    return tenon_text(call, "Finished.");
}

/* With these two the suite looks for what must not be sent: a log message, and a request. */

static tenon_result test_logging_tool(tenon_call *call) {
    tenon_warn(call, "this goes to stderr alone");
    return tenon_text(call, "Logged.");
}

static tenon_result test_streaming_elicitation(tenon_call *call) {
    return tenon_text(call, "Nothing to ask.");
}

TENON_TOOL(test_simple_text, (reads), "Returns text.");
TENON_TOOL(test_image_content, (reads), "Returns an image.");
TENON_TOOL(test_audio_content, (reads), "Returns a sound.");
TENON_TOOL(test_embedded_resource, (reads), "Returns a resource.");
TENON_TOOL(test_multiple_content_types, (reads), "Returns text, an image and a resource.");
TENON_TOOL(test_error_handling, (reads), "Fails.");
TENON_TOOL(test_tool_with_progress, (reads), "Reports 0, 50 and 100 of 100.");
TENON_TOOL(test_logging_tool, (reads), "Warns.");
TENON_TOOL(test_streaming_elicitation, (reads), "Answers without asking anything.");

TENON_TOOLSET(fixtures, (stateless), "One tool for each kind of result",
    tool(test_simple_text), tool(test_image_content), tool(test_audio_content),
    tool(test_embedded_resource), tool(test_multiple_content_types), tool(test_error_handling),
    tool(test_tool_with_progress), tool(test_logging_tool), tool(test_streaming_elicitation));

static tenon_result visitor(tenon_call *call) {
    return tenon_text(call, "Here for now.");
}

TENON_TOOL(visitor, (reads), "Comes and goes.");
TENON_TOOLSET(visiting, (stateless), "The tool that comes and goes", tool(visitor));

struct changes {
    tenon_live *live;
    tenon_registry *visiting;
    bool visited;
};

static tenon_result test_trigger_tool_change(tenon_call *call, struct changes *changes) {
    tenon_registry *parts[] = {tenon_live_initial(changes->live), changes->visiting};
    if (!parts[0])
        return tenon_refuse(call, "Only a running server can change its tools.");

    tenon_error error;
    bool swapped = tenon_live_swap(changes->live, parts, changes->visited ? 1 : 2, &error);
    tenon_registry_free(parts[0]);
    if (!swapped)
        return tenon_fail(call, "%s", error.message);
    changes->visited = !changes->visited;
    return tenon_text(call, "Changed.");
}

TENON_TOOL(test_trigger_tool_change, (writes, uses(changes)), "Adds a tool, or takes it away.");
TENON_TOOLSET(changing, (uses(changes)), "Changes the list of tools",
    tool(test_trigger_tool_change));

int main(int argc, char **argv) {
    tenon_error error;
    struct changes changes = {
        .live = tenon_live_create(),
        .visiting = tenon_registry_create(TENON_TOOLSETS(visiting_toolset()), &error),
    };
    const tenon_program program = {
        .name = "tenon-conformance",
        .version = "1",
        .toolsets = TENON_TOOLSETS(fixtures_toolset(), changing_toolset(&changes)),
        .live = changes.live,
    };
    int status = changes.live && changes.visiting ? tenon_main(&program, argc, argv) : 1;
    tenon_registry_free(changes.visiting);
    tenon_live_free(changes.live);
    return status;
}
