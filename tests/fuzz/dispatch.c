/* dispatch.c - a session gives each request exactly one well-formed reply, and nothing else one.
 * A case is the lines that a client sends. */
#include "fuzz.h"
#include "mcp/session.h"

TENON_STRUCT(text_args, required(text, string, "Any text"));

static tenon_result echo(tenon_call *call, const struct text_args *args, struct text_args *out) {
    (void)call;
    *out = *args;
    return tenon_done();
}

TENON_TOOL(echo, (reads, takes(text_args), gives(text_args)), "Answers at once.",
    .run = TENON_INLINE);

static tenon_result later(tenon_call *call) {
    tenon_progress(call, 1, 2, "half");
    return TENON_JOIN(call, tenon_audio(call, "audio/wav", tenon_string_of("AAAA")),
                      tenon_link(call, "test:link", NULL, "link"));
}

TENON_TOOL(later, (writes), "Answers from a worker, and holds up the calls behind it.");

TENON_STRUCT(page_args,
    required(book, integer, "Which book"),
    required(path, string, "Which page"),
    defaulted(bold, boolean, false, "How to show it"));

static tenon_result page(tenon_call *call, const struct page_args *args) {
    return tenon_text_of(call, args->path);
}

static tenon_result quote(tenon_call *call, const struct page_args *args) {
    return page(call, args);
}

static tenon_result list_pages(tenon_call *call, struct tenon_resources *out) {
    tenon_resources_add(call, out, &(tenon_resource){.uri = "book://1/a.txt", .name = "a"});
    return tenon_done();
}

static tenon_result suggest(tenon_call *call, const struct tenon_partial *typed,
                            struct tenon_suggestions *out) {
    tenon_suggestions_add(call, out, typed->value.data);
    return tenon_done();
}

TENON_LISTER(list_pages, (reads), "Names one page.");
TENON_COMPLETER(suggest, (reads), "Suggests what was typed.");
TENON_RESOURCE(page, (reads, takes(page_args)), "book://{book}/{+path}.txt{?bold}", "Its path.",
    .lister = TENON_TOOL_OF(list_pages));
TENON_PROMPT(quote, (reads, takes(page_args)), "Its path.", .completer = TENON_TOOL_OF(suggest));

TENON_TOOLSET(harmless, (stateless), "Handlers that touch nothing",
    tool(echo), tool(later), resource(page), prompt(quote));

/* The ids of the requests that have no reply yet. An unknown id is null. */
static json_t *owed, *cancelled;

static bool strike(json_t *ids, json_t *id) {
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (fuzz_same_json(json_array_get(ids, i), id))
            return json_array_remove(ids, i) == 0;
    return false;
}

static bool has_text(json_t *object, const char *key, const char *text) {
    return tenon_string_is(tenon_json_string(json_object_get(object, key)), text);
}

static void note_message(json_t *message) {
    json_t *id = json_object_get(message, "id"), *method = json_object_get(message, "method");
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return;
    if (id || !json_is_string(method) || !has_text(message, "jsonrpc", "2.0")) {
        json_array_append(owed, json_is_string(id) || json_is_number(id) ? id : json_null());
    } else if (has_text(message, "method", "notifications/cancelled")) {
        json_t *named = json_object_get(json_object_get(message, "params"), "requestId");
        while (!json_is_null(named) && strike(owed, named))
            json_array_append(cancelled, named);
    }
}

static void check_reply(json_t *reply) {
    json_t *result = json_object_get(reply, "result"), *error = json_object_get(reply, "error");
    json_t *id = json_object_get(reply, "id");
    REQUIRE(has_text(reply, "jsonrpc", "2.0") && json_object_size(reply) == (id ? 3 : 2));
    REQUIRE(json_is_object(result) || (tenon_json_is_whole(json_object_get(error, "code")) &&
                                       json_string_length(json_object_get(error, "message"))));
    REQUIRE(error || json_is_string(id) || json_is_number(id));
}

static void hear_reply(json_t *reply) {
    check_reply(reply);
    json_t *id = json_object_get(reply, "id");
    REQUIRE(strike(owed, id ? id : json_null()) || strike(cancelled, id));
}

static json_t *take_output(tenon_session *session) {
    json_t *messages = fuzz_keep(json_array());
    tenon_string out = tenon_buffer_string(&session->out);
    REQUIRE(!session->broken && (!out.size || out.data[out.size - 1] == '\n'));
    while (out.size) {
        tenon_string line = fuzz_take(&out, '\n');
        json_t *message = fuzz_load_any_number(line);
        REQUIRE(json_array_append(messages, message) == 0);
    }
    session->out.size = 0;
    return messages;
}

static void hear(tenon_session *session) {
    json_t *messages = take_output(session);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        json_t *message = json_array_get(messages, i);
        for (size_t member = 0; member < json_array_size(message); member++)
            hear_reply(json_array_get(message, member));
        if (json_is_string(json_object_get(message, "method")))
            REQUIRE(has_text(message, "jsonrpc", "2.0") && !json_object_get(message, "id"));
        else if (!json_array_size(message))
            hear_reply(message);
    }
}

static void send_line(tenon_session *session, tenon_string line) {
    size_t mark = strncmp(line.data, "\xEF\xBB\xBF", 3) ? 0 : 3;
    tenon_string text = {line.data + mark, line.size - mark};
    json_t *sent = fuzz_keep(tenon_json_parse(text, 0, NULL));
    if (json_array_size(sent) && revision_has(session->revision, HAS_BATCHES))
        for (size_t i = 0; i < json_array_size(sent); i++)
            note_message(json_array_get(sent, i));
    else if (sent)
        note_message(sent);

    tenon_session_read(session, line);
    if (!sent && strspn(text.data, " \t\r") < text.size) {
        json_t *replies = take_output(session), *reply = json_array_get(replies, 0);
        REQUIRE(json_array_size(replies) == 1 && json_object_get(reply, "error"));
        check_reply(reply);
    }
    hear(session);
}

static void finish_calls(tenon_session *session) {
    tenon_server *server = session->server;
    for (tenon_server_advance(server); session->client.jobs; tenon_server_advance(server))
        uv_run(uv_default_loop(), UV_RUN_ONCE);
    hear(session);
}

void fuzz_one(tenon_string input) {
    static const tenon_program program = {.name = "fuzz", .version = "1"};
    static tenon_service service = {.program = &program, .page_size = 1};
    if (!service.registry) {
        service.settings = tenon_settings_create();
        service.registry = tenon_registry_create(TENON_TOOLSETS(harmless_toolset()), NULL);
        REQUIRE(service.settings && service.registry);
    }
    owed = fuzz_keep(json_array());
    cancelled = fuzz_keep(json_array());

    /* An empty line lets the workers catch up. */
    tenon_server server;
    tenon_session session;
    REQUIRE(tenon_server_open(&server, &service, uv_default_loop()) == 0);
    tenon_session_open(&session, &server);
    while (input.size) {
        tenon_string line = fuzz_take(&input, '\n');
        send_line(&session, line);
        if (!line.size)
            finish_calls(&session);
    }
    tenon_session_end_input(&session);
    finish_calls(&session);
    REQUIRE(!json_array_size(owed));

    tenon_session_close(&session);
    tenon_server_close(&server);
    uv_run(uv_default_loop(), UV_RUN_NOWAIT);
}
