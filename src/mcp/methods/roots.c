/* roots.c - asking the client which folders to allow, where the command line names none. */
#include <math.h>

#include "folders/folders.h"
#include "mcp/methods.h"

/* How long calls wait for the answer. One that comes later still counts from then on. */
static const double PATIENCE_SECONDS = 5;

static bool wants_roots(const tenon_session *session) {
    if (!session->initialized || !session->client_has_roots ||
        session->server->service->settings->names_folders)
        return false;
    for (size_t i = 0; i < tenon_registry_size(session->server->registry); i++)
        if (tenon_registry_entry(session->server->registry, i)->mount->toolset.needs_folders)
            return true;
    return false;
}

/* A root that is lost for want of memory only allows less. */
static void add_root(const tenon_session *session, json_t *paths, const json_t *root) {
    char path[TENON_PATH_MAX];
    tenon_string uri = tenon_json_string(root);
    if (strlen(uri.data) == uri.size && !tenon_path_of_url(path, uri.data)) {
        json_array_append_new(paths, json_string_nocheck(path));
        return;
    }
    tenon_buffer shown = {0};
    tenon_buffer_excerpt(&shown, uri);
    tenon_settings_log(session->server->service->settings, "the root '%s' is no local file:// URI",
                       tenon_buffer_string(&shown).data);
    tenon_buffer_free(&shown);
}

static json_t *paths_create(const tenon_session *session, const json_t *roots) {
    json_t *paths = json_array();
    for (size_t i = 0; i < json_array_size(roots); i++) {
        const json_t *uri = json_object_get(json_array_get(roots, i), "uri");
        if (json_is_string(uri))
            add_root(session, paths, uri);
    }
    return paths;
}

static void adopt(tenon_session *session, const json_t *roots) {
    json_t *paths = paths_create(session, roots);
    tenon_client_set_roots(&session->client, paths);
    json_decref(paths);
}

void tenon_roots_forget(tenon_session *session) {
    json_decref(session->stateless_roots);
    tenon_folders_free(session->stateless_folders);
    session->stateless_roots = NULL;
    session->stateless_folders = NULL;
}

/* Nearly every request has the roots of the last. One that could not be used may be there now. */
static bool open_stateless(tenon_session *session, const json_t *roots) {
    json_t *paths = paths_create(session, roots);
    if (session->stateless_folders && json_equal(paths, session->stateless_roots) &&
        tenon_folders_count(session->stateless_folders) == json_array_size(paths)) {
        json_decref(paths);
        return true;
    }
    tenon_roots_forget(session);
    session->stateless_roots = paths;
    session->stateless_folders =
        paths ? tenon_settings_roots_create(session->server->service->settings, paths) : NULL;
    return session->stateless_folders;
}

/* Each request is asked for its own: nothing tells of a change, and the next may be of another
 * conversation. */
bool tenon_roots_take(const struct message *message, const tenon_entry *entry, tenon_job *job) {
    static const char key[] = "client_roots";
    const struct request *request = &message->request;
    tenon_session *session = request->session;
    if (!entry->mount->toolset.needs_folders || session->server->service->settings->names_folders ||
        !json_is_object(json_object_get(message_capabilities(message), "roots")))
        return true;

    const json_t *result = json_object_get(json_object_get(message->params, "inputResponses"), key);
    const json_t *roots = json_object_get(result, "roots");
    if (!result) {
        tenon_reply_input_required(request, key, "roots/list", NULL, NULL);
    } else if (!json_is_array(roots)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: inputResponses.%s needs the array roots", key);
    } else if (!open_stateless(session, roots)) {
        tenon_reply_no_memory(request);
    } else {
        job->roots = session->stateless_roots;
        job->root_folders = session->stateless_folders;
        return true;
    }
    return false;
}

static void on_response(tenon_session *session, struct client_request *request,
                        const json_t *response) {
    (void)request;
    adopt(session, json_object_get(json_object_get(response, "result"), "roots"));
}

/* Only the response to the latest request counts. */
static void await(tenon_session *session, int64_t id, double due) {
    struct client_request *request = &session->roots_request;
    request->id = id;
    request->due = due;
    request->on_response = on_response;
    tenon_client_request_await(session, request);
    tenon_client_await_roots(&session->client);
}

void tenon_roots_ask(tenon_session *session) {
    if (!wants_roots(session))
        return;
    double half_a_call = session->server->service->settings->timeout / 2;
    await(session, ++session->last_request_id,
          tenon_clock() + (half_a_call < PATIENCE_SECONDS ? half_a_call : PATIENCE_SECONDS));
    struct envelope envelope = tenon_message_begin(session, "roots/list", session->last_request_id);
    tenon_message_end(&envelope, session);
}

void tenon_mcp_roots_changed(const struct message *message) {
    tenon_roots_ask(message->request.session);
}

void tenon_roots_resume(tenon_session *session, int64_t id, double due, const json_t *roots) {
    await(session, id, due > 0 ? due : INFINITY);
    if (due <= 0)
        adopt(session, roots);
}

/* A URI, because a path need not be UTF-8. */
static json_t *root_create(const char *path) {
    tenon_buffer uri = {0};
    tenon_buffer_puts(&uri, "file:///");
    for (path++; *path; path++)
        tenon_buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    json_t *root = uri.failed ? NULL : json_pack("{s:s%}", "uri", uri.data, uri.size);
    tenon_buffer_free(&uri);
    return root;
}

json_t *tenon_roots_state_create(const tenon_session *session) {
    const json_t *paths = session->client.roots;
    json_t *roots = paths ? json_array() : json_null();
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        if (json_array_append_new(roots, root_create(path)) < 0) {
            json_decref(roots);
            return NULL;
        }
    }
    return roots;
}
