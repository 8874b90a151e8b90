/* conformance_server.c - what the official conformance suite asks for by name. */
#include "conformance_forms.h"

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

/* With this the suite looks for a log message, which must not be sent. */

static tenon_result test_logging_tool(tenon_call *call) {
    tenon_warn(call, "this goes to stderr alone");
    return tenon_text(call, "Logged.");
}

TENON_TOOL(test_simple_text, (reads), "Returns text.");
TENON_TOOL(test_image_content, (reads), "Returns an image.");
TENON_TOOL(test_audio_content, (reads), "Returns a sound.");
TENON_TOOL(test_embedded_resource, (reads), "Returns a resource.");
TENON_TOOL(test_multiple_content_types, (reads), "Returns text, an image and a resource.");
TENON_TOOL(test_error_handling, (reads), "Fails.");
TENON_TOOL(test_tool_with_progress, (reads), "Reports 0, 50 and 100 of 100.");
TENON_TOOL(test_logging_tool, (reads), "Warns.");

TENON_TOOLSET(fixtures, (stateless), "One tool for each kind of result",
    tool(test_simple_text), tool(test_image_content), tool(test_audio_content),
    tool(test_embedded_resource), tool(test_multiple_content_types), tool(test_error_handling),
    tool(test_tool_with_progress), tool(test_logging_tool));

/* The suite wants this very schema, with keywords that no declaration gives. */

TENON_STRUCT(address,
    optional(street, string, "The street"),
    optional(city, string, "The city"));
TENON_ENUM(contact_method, value(BY_PHONE, "phone"), value(BY_EMAIL, "email"));
TENON_STRUCT(contact,
    optional(name, string, "Who it is"),
    optional(address, struct(address), "Where they live"),
    optional(method, enum(contact_method), "How to reach them", .key = "contactMethod"),
    optional(phone, string, "Their number"),
    optional(email, string, "Their address"));

static tenon_result json_schema_2020_12_tool(tenon_call *call, const struct contact *args) {
    bool by_phone = args->has_method && args->method == BY_PHONE;
    if (by_phone ? !args->has_phone : !args->has_email)
        return tenon_refuse(call, "%s is missing.", by_phone ? "phone" : "email");
    return tenon_text_of(call, by_phone ? args->phone : args->email);
}

TENON_TOOL(json_schema_2020_12_tool, (reads, takes(contact)), "Says how to reach someone.",
    .input_schema =
    "{\"$schema\": \"https://json-schema.org/draft/2020-12/schema\", \"type\": \"object\","
    " \"$defs\": {\"address\": {\"$anchor\": \"addressDef\", \"type\": \"object\", \"properties\":"
    "   {\"street\": {\"type\": \"string\"}, \"city\": {\"type\": \"string\"}}}},"
    " \"properties\": {\"name\": {\"type\": \"string\"},"
    "   \"address\": {\"$ref\": \"#/$defs/address\"},"
    "   \"contactMethod\": {\"type\": \"string\", \"enum\": [\"phone\", \"email\"]},"
    "   \"phone\": {\"type\": \"string\"}, \"email\": {\"type\": \"string\"}},"
    " \"allOf\": [{\"anyOf\": [{\"required\": [\"phone\"]}, {\"required\": [\"email\"]}]}],"
    " \"if\": {\"properties\": {\"contactMethod\": {\"const\": \"phone\"}},"
    "   \"required\": [\"contactMethod\"]},"
    " \"then\": {\"required\": [\"phone\"]}, \"else\": {\"required\": [\"email\"]},"
    " \"additionalProperties\": false}");

TENON_TOOLSET(schemas, (stateless), "A schema written by hand", tool(json_schema_2020_12_tool));

static tenon_result static_text(tenon_call *call) {
    return test_simple_text(call);
}

static tenon_result static_binary(tenon_call *call) {
    return test_image_content(call);
}

static tenon_result watched(tenon_call *call) {
    return test_simple_text(call);
}

TENON_STRUCT(record, required(id, cstring, "Which record"));

static tenon_result record(tenon_call *call, const struct record *args, struct record *out) {
    (void)call;
    *out = *args;
    return tenon_done();
}

TENON_RESOURCE(static_text, (reads), "test://static-text", "Text.", .mime_type = "text/plain");
TENON_RESOURCE(static_binary, (reads), "test://static-binary", "An image.");
TENON_RESOURCE(watched, (reads), "test://watched-resource", "Text to subscribe to.");
TENON_RESOURCE(record, (reads, takes(record), gives(record)), "test://template/{id}/data",
    "A record that holds its id.");

TENON_STRUCT(two_words,
    required(arg1, cstring, "The first word"),
    required(arg2, cstring, "The second word"));
TENON_STRUCT(embedding, required(uri, cstring, "What to embed", .key = "resourceUri"));

static tenon_result test_simple_prompt(tenon_call *call) {
    return test_simple_text(call);
}

static tenon_result test_prompt_with_arguments(tenon_call *call, const struct two_words *args) {
    return tenon_text(call, "Say %s and %s.", args->arg1, args->arg2);
}

static tenon_result test_prompt_with_embedded_resource(tenon_call *call,
                                                       const struct embedding *args) {
    return TENON_JOIN(
        call, tenon_text_resource(call, args->uri, "text/plain", tenon_string_of("A note.")),
        tenon_text(call, "Sum it up."));
}

static tenon_result test_prompt_with_image(tenon_call *call) {
    return TENON_JOIN(call, test_image_content(call), tenon_text(call, "Describe it."));
}

static tenon_result suggest(tenon_call *call, const struct tenon_partial *typed,
                            struct tenon_suggestions *out) {
    tenon_suggestions_add(call, out, tenon_format(call, "%ss", typed->value.data));
    return tenon_done();
}

TENON_COMPLETER(suggest, (reads), "Suggests the plural.");
TENON_PROMPT(test_simple_prompt, (reads), "Text.");
TENON_PROMPT(test_prompt_with_arguments, (reads, takes(two_words)), "Text with two words in it.",
    .completer = TENON_TOOL_OF(suggest));
TENON_PROMPT(test_prompt_with_embedded_resource, (reads, takes(embedding)), "A resource.");
TENON_PROMPT(test_prompt_with_image, (reads), "An image.");

TENON_TOOLSET(library, (stateless), "Resources and prompts",
    resource(static_text), resource(static_binary), resource(watched), resource(record),
    prompt(test_simple_prompt), prompt(test_prompt_with_arguments),
    prompt(test_prompt_with_embedded_resource), prompt(test_prompt_with_image));

static tenon_result visitor(tenon_call *call) {
    return tenon_text(call, "Here for now.");
}

static tenon_result guest(tenon_call *call) {
    return visitor(call);
}

TENON_TOOL(visitor, (reads), "Comes and goes.");
TENON_PROMPT(guest, (reads), "Comes and goes.");
TENON_TOOLSET(visiting, (stateless), "What comes and goes", tool(visitor), prompt(guest));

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

static tenon_result test_trigger_prompt_change(tenon_call *call, struct changes *changes) {
    return test_trigger_tool_change(call, changes);
}

TENON_TOOL(test_trigger_prompt_change, (writes, uses(changes)), "Adds a prompt, or takes it away.");
TENON_TOOL(test_trigger_tool_change, (writes, uses(changes)), "Adds a tool, or takes it away.");
TENON_TOOLSET(changing, (uses(changes)), "Changes the list of tools",
    tool(test_trigger_tool_change), tool(test_trigger_prompt_change));

int main(int argc, char **argv) {
    tenon_error error;
    struct changes changes = {
        .live = tenon_live_create(),
        .visiting = tenon_registry_create(TENON_TOOLSETS(visiting_toolset()), &error),
    };
    const tenon_program program = {
        .name = "tenon-conformance",
        .version = "1",
        .toolsets = TENON_TOOLSETS(fixtures_toolset(), schemas_toolset(), library_toolset(),
                                   forms_toolset(), rooted_toolset(), changing_toolset(&changes)),
        .live = changes.live,
    };
    int status = changes.live && changes.visiting ? tenon_main(&program, argc, argv) : 1;
    tenon_registry_free(changes.visiting);
    tenon_live_free(changes.live);
    return status;
}
