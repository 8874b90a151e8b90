/* web.c - the http_request tool: its arguments, its result, and the option that turns it on. */
#include "web.h"

#include "body.h"
#include "document/document.h"
#include "fetch.h"
#include "media/media.h"
#include "words/words.h"

#include <inttypes.h>

/* Windows' headers have taken the name DELETE. */
TENON_ENUM(http_method,
    value(GET, "GET"), value(POST, "POST"), value(PUT, "PUT"), value(DELETE_METHOD, "DELETE"),
    value(PATCH, "PATCH"), value(HEAD, "HEAD"), value(OPTIONS, "OPTIONS"));

TENON_STRUCT(http_args,
    required(url, cstring, "An http:// or https:// URL"),
    defaulted(method, enum(http_method), GET, "The HTTP method"),
    optional(headers, map(string), "Request headers, by name"),
    optional(body, string, "The request body; not for GET or HEAD"),
    optional(content_type, string, "The type of the body; application/json if left out",
        .blank_is_absent = true),
    defaulted(raw, boolean, false, "Return HTML as it is, not as Markdown"),
    defaulted(start_index, integer_in(0, INT64_MAX), 0,
        "The character to start at: the nextIndex of the page before. Only for GET"),
    defaulted(max_length, integer_in(1, INT64_MAX), 20000, "The most characters to return"));

TENON_STRUCT(http_result,
    required(url, cstring, "The URL that answered, after redirects"),
    required(method, cstring, "The method sent to that URL"),
    required(statusCode, integer, "The HTTP status"),
    required(statusMessage, cstring, "The status in words"),
    required(headers, map(string), "Response headers, by lower-case name"),
    required(body, string, "This page of the text"),
    optional(contentType, cstring, "The type that the bytes show, or else the one that the server gave"),
    required(contentLength, integer, "Bytes read, after decompression"),
    required(truncated, boolean, "Whether there is more than this page holds"),
    required(responseTimeMs, integer, "How long the request took"),
    optional(nextIndex, integer, "The start_index of the next page"),
    optional(note, string, "What was left out or changed, and why"));

/* More than a result's keys, numbers and last notes take. */
enum { RESULT_FRAME = 512 };

/* In base64. Models' providers refuse a conversation that holds a larger one. */
enum { MAX_IMAGE = 5 << 20 };

static tenon_result make_request(tenon_call *call, const struct http_args *args,
                                 struct web_request *request) {
    static const char names[][8] = {
        [GET] = "GET",     [POST] = "POST", [PUT] = "PUT",        [DELETE_METHOD] = "DELETE",
        [PATCH] = "PATCH", [HEAD] = "HEAD", [OPTIONS] = "OPTIONS"};
    *request = (struct web_request){.method = names[args->method]};
    if (args->start_index && args->method != GET)
        return tenon_refuse(call,
                            "start_index is only for GET, since each page is a new request and "
                            "this %s would be sent again. Leave it out.",
                            request->method);

    TENON_STEP(web_request_set_url(call, request, args->url));
    for (size_t i = 0; i < args->headers.count; i++)
        TENON_STEP(
            web_request_add_header(call, request, args->headers.keys[i], args->headers.values[i]));
    return web_request_set_body(call, request, args->body, args->content_type);
}

/* Takes what `text` needs in the result out of `room`, and says if there was that much. */
static bool spend(tenon_call *call, size_t *room, const char *text) {
    tenon_buffer *json = tenon_call_buffer(call);
    tenon_json_write_string(json, tenon_string_of(text));
    size_t size = json->size + strlen("\"\":,");
    if (size > *room)
        return false;
    *room -= size;
    return true;
}

/* Gives the headers that fit in half the room, so that they cannot crowd out the body. */
static tenon_result give_headers(tenon_call *call, const struct web_response *response,
                                 size_t *room, tenon_buffer *notes, struct http_result *out) {
    const char **keys = tenon_alloc(call, response->field_count + 1, sizeof *keys);
    tenon_string *values = tenon_alloc(call, response->field_count + 1, sizeof *values);
    if (!keys || !values)
        return tenon_no_memory(call);

    size_t count = 0, share = *room / 2;
    *room -= share;
    for (size_t i = 0; i < response->field_count; i++) {
        keys[count] = response->fields[i].name;
        values[count] = tenon_buffer_string(response->fields[i].value);
        count += spend(call, &share, tenon_format(call, "%s%s", keys[count], values[count].data));
    }
    *room += share;
    if (count < response->field_count)
        web_note(notes, "Headers too large for the result are left out (%zu in all).",
                 response->field_count - count);
    out->headers.keys = keys;
    out->headers.values = values;
    out->headers.count = count;
    return tenon_done();
}

static tenon_result give_page(tenon_call *call, const struct http_args *args, tenon_string text,
                              size_t room, tenon_buffer *notes, struct http_result *out) {
    struct web_page page =
        web_page_of(text, (size_t)args->start_index, (size_t)args->max_length, room);
    if (args->start_index && !page.text.size)
        return tenon_refuse(call,
                            "start_index %" PRId64 " is past the end: the response, with status "
                            "%" PRId64 ", has %zu characters. Use a smaller one.",
                            args->start_index, out->statusCode, page.end);

    out->body = page.text;
    out->truncated |= !page.last;
    out->nextIndex = (int64_t)page.end;
    out->has_nextIndex = !page.last && args->method == GET;
    if (!page.last && args->method != GET)
        web_note(notes, "The text ends after %zu characters, and only a GET has further pages.",
                 page.end);
    return tenon_done();
}

static bool is_whole(const struct web_response *response) {
    return !response->body_cut && response->status != 206;
}

/* A binary body is shown only if it is a whole image that a model can take. */
static tenon_result give_binary(tenon_call *call, const struct web_response *response,
                                const media_format *format, tenon_buffer *notes) {
    if (format->kind != MEDIA_IMAGE || !is_whole(response)) {
        web_note(notes, "The body is %s%s, not text, so it is left out.",
                 is_whole(response) ? "" : "part of ", format->name);
        return tenon_done();
    }
    tenon_string base64 = tenon_base64(call, tenon_buffer_string(response->body));
    if (base64.size > MAX_IMAGE) {
        web_note(notes, "The body is %s, too large for the result, so it is left out.",
                 format->name);
        return tenon_done();
    }
    web_note(notes, "The body is %s, which follows this text.", format->name);
    return tenon_image(call, format->type, base64);
}

/* An error invites another try, which could place an order twice. */
static tenon_result fetch(tenon_call *call, const struct web_hosts *hosts,
                          struct web_request *request, struct web_fetched *fetched) {
    const char *method = request->method;
    tenon_result result = web_fetch(call, hosts, request, fetched);
    if (!result.outcome || !request->was_sent ||
        words_contain("GET HEAD OPTIONS", tenon_string_of(method)))
        return result;

    tenon_string message = result.blocks[0].data;
    tenon_result warned = tenon_text(
        call, "%.*s The %s was sent, and may have taken effect: check before repeating it.",
        (int)message.size, message.data, method);
    warned.outcome = result.outcome;
    return warned;
}

static tenon_result http_request(tenon_call *call, struct web_hosts *hosts,
                                 const struct http_args *args, struct http_result *out) {
    struct web_request request;
    struct web_fetched fetched;
    TENON_STEP(web_curl_load(call));
    TENON_STEP(make_request(call, args, &request));
    TENON_STEP(fetch(call, hosts, &request, &fetched));

    const struct web_response *response = &fetched.response;
    const media_format *format = media_format_of(tenon_buffer_string(response->body));
    bool is_binary = media_is_binary(format);
    *out = (struct http_result){
        .url = request.url.text,
        .method = request.method,
        .statusCode = response->status,
        .statusMessage = response->reason,
        .contentType = is_binary ? format->type : response->content_type,
        .has_contentType = is_binary || response->content_type != NULL,
        .contentLength = (int64_t)response->body->size,
        .truncated = response->body_cut,
        .responseTimeMs = (int64_t)(fetched.seconds * 1000),
    };

    tenon_buffer *notes = tenon_call_buffer(call);
    if (fetched.redirect_held)
        web_note(notes, "The redirect was not followed, since it would send the body to another "
                        "origin. To send it there, request the URL in the location header.");
    if (response->body_cut)
        web_note(notes, "Reading stopped at %d MiB.", WEB_MAX_BODY >> 20);
    tenon_string bytes = tenon_buffer_string(response->body), text = tenon_string_of("");
    bool is_document = is_whole(response) && document_kind_of(bytes);
    if (is_document)
        text = web_document_text(call, bytes, (size_t)args->start_index + (size_t)args->max_length,
                                 notes);
    else if (!is_binary)
        text = web_body_text(call, response, &request.url, args->raw, notes);

    size_t room = tenon_max_result(call) > RESULT_FRAME ? tenon_max_result(call) - RESULT_FRAME : 0;
    if (!spend(call, &room,
               tenon_format(call, "%s%s%s%s", out->url, out->statusMessage,
                            out->has_contentType ? out->contentType : "",
                            tenon_buffer_string(notes).data)))
        room = 0;
    TENON_STEP(give_headers(call, response, &room, notes, out));
    TENON_STEP(give_page(call, args, text, room, notes, out));
    tenon_result image =
        is_binary && !is_document ? give_binary(call, response, format, notes) : tenon_done();
    out->note = tenon_buffer_string(notes);
    out->has_note = notes->size > 0;
    return image;
}

TENON_TOOL(http_request, (writes, uses(web_hosts), takes(http_args), gives(http_result)),
    "Sends an HTTP request and returns the status, headers and text of the response. HTML comes "
    "back as Markdown, a PDF, docx, xlsx or pptx as its text, and a picture as an image. Long text "
    "comes in pages: pass nextIndex as start_index to read on.",
    .title = "Send an HTTP request", .run = TENON_ISOLATED, .open_world = true,
    .timeout = WEB_MAX_SECONDS + 10);

TENON_STRUCT(web_options,
    required(allow_host, array(cstring),
        "A host that http_request may reach: a name, an address, *.example.com or *",
        .placeholder = "HOST"));

static bool web_open(tenon_setup *setup, struct web_hosts *hosts,
                     const struct web_options *options) {
    *hosts = (struct web_hosts){options->allow_host.items, options->allow_host.count, ""};
    for (size_t i = 0; i < hosts->count; i++)
        if (!web_is_host_pattern(hosts->patterns[i]))
            return tenon_setup_fail(setup,
                                    "--allow-host '%s' is not a host: give one name or address "
                                    "with no scheme, port or path, or *.example.com, or *",
                                    hosts->patterns[i]);

    tenon_buffer list = {0};
    for (size_t i = 0; i < hosts->count; i++) {
        bool any = strcmp(hosts->patterns[i], "*") == 0;
        tenon_buffer_printf(&list, "%s%s", i ? ", " : "",
                            any ? "any public host" : hosts->patterns[i]);
    }
    hosts->list = tenon_setup_format(setup, "%s", tenon_buffer_string(&list).data);
    bool failed = list.failed;
    tenon_buffer_free(&list);
    tenon_setup_describe(setup, "http_request", "Allowed hosts: %s.", hosts->list);
    return !failed || tenon_setup_fail(setup, "out of memory");
}

static void web_close(struct web_hosts *hosts) {
    (void)hosts;
}

TENON_TOOLSET(web, (opens(web_hosts, web_options, web_open, web_close), independent, strict),
    "HTTP requests to the allowed hosts, with pages as Markdown",
    tool(http_request));
