#include "response.h"

#include "words/words.h"

#include <stdlib.h>

/* HTTP/2 sends no reason, so these stand in for it. From RFC 9110 and RFC 6585. */
static const char *usual_reason(int status) {
    // clang-format off
    static const char reasons[] =
        "200 OK|201 Created|202 Accepted|203 Non-Authoritative Information|204 No Content|"
        "205 Reset Content|206 Partial Content|300 Multiple Choices|301 Moved Permanently|"
        "302 Found|303 See Other|304 Not Modified|307 Temporary Redirect|308 Permanent Redirect|"
        "400 Bad Request|401 Unauthorized|402 Payment Required|403 Forbidden|404 Not Found|"
        "405 Method Not Allowed|406 Not Acceptable|408 Request Timeout|409 Conflict|410 Gone|"
        "411 Length Required|412 Precondition Failed|413 Content Too Large|414 URI Too Long|"
        "415 Unsupported Media Type|416 Range Not Satisfiable|421 Misdirected Request|"
        "422 Unprocessable Content|426 Upgrade Required|428 Precondition Required|"
        "429 Too Many Requests|431 Request Header Fields Too Large|500 Internal Server Error|"
        "501 Not Implemented|502 Bad Gateway|503 Service Unavailable|504 Gateway Timeout|";
    // clang-format on
    for (const char *entry = reasons; *entry; entry = strchr(entry, '|') + 1)
        if (strtol(entry, NULL, 10) == status)
            return entry + strlen("200 ");
    return "";
}

/* An interim response, such as 103, may have come before; nothing of it is kept. */
static void read_status(tenon_call *call, struct web_response *response, tenon_string line) {
    const char *text = tenon_copy(call, line).data;
    char *rest;
    response->status = (int)strtol(text + strcspn(text, " "), &rest, 10);
    tenon_string reason = words_trim(tenon_string_of(rest));
    if (!reason.size) {
        reason.data = usual_reason(response->status);
        reason.size = strcspn(reason.data, "|");
    }
    response->reason = tenon_copy(call, reason).data;
    response->field_count = 0;
    response->content_type = response->location = NULL;
    response->latest = NULL;
}

/* Where the next value of that name goes, or NULL without memory. */
static tenon_buffer *place_for(tenon_call *call, struct web_response *response, tenon_string name) {
    for (size_t i = 0; i < response->field_count; i++) {
        if (tenon_ascii_is(name, response->fields[i].name)) {
            tenon_buffer_puts(response->fields[i].value, ", ");
            return response->fields[i].value;
        }
    }
    char *lowered = tenon_alloc(call, name.size + 1, 1);
    if (!lowered)
        return NULL;
    for (size_t i = 0; i < name.size; i++)
        lowered[i] = tenon_ascii_lower(name.data[i]);
    struct web_field field = {lowered, tenon_call_buffer(call)};
    response->fields[response->field_count++] = field;
    return field.value;
}

static bool read_field(tenon_call *call, struct web_response *response, tenon_string line) {
    const char *colon = memchr(line.data, ':', line.size);
    if (!colon)
        return true;
    tenon_string name = words_trim((tenon_string){line.data, (size_t)(colon - line.data)});
    tenon_string value = words_trim(words_from(line, (size_t)(colon + 1 - line.data)));

    if (tenon_ascii_is(name, "content-type") && value.size)
        response->content_type = tenon_copy(call, value).data;
    if (tenon_ascii_is(name, "location") && value.size && !response->location)
        response->location = tenon_copy(call, value).data;
    response->latest = place_for(call, response, name);
    if (response->latest)
        tenon_buffer_append(response->latest, value.data, value.size);
    return response->latest != NULL;
}

bool web_response_begin(tenon_call *call, struct web_response *response) {
    *response = (struct web_response){
        .reason = "",
        .fields = tenon_alloc(call, WEB_MAX_HEAD_LINES, sizeof *response->fields),
        .body = tenon_call_buffer(call),
    };
    return response->fields != NULL;
}

bool web_response_add_line(tenon_call *call, struct web_response *response, tenon_string line) {
    response->head_size += line.size;
    if (response->head_size > WEB_MAX_HEAD || ++response->head_lines > WEB_MAX_HEAD_LINES) {
        response->head_too_large = true;
        return false;
    }
    if (response->head_ended) /* a trailer, which must not pass for a header */
        return true;

    tenon_string content = words_trim(line);
    if (line.data[0] == '\r' || line.data[0] == '\n') {
        response->head_ended = response->status >= 200;
        response->latest = NULL;
    } else if (words_is_space(line.data[0])) {
        if (response->latest)
            tenon_buffer_printf(response->latest, " %.*s", (int)content.size, content.data);
    } else if (tenon_ascii_starts_with(line, "HTTP/") && !response->latest) {
        read_status(call, response, content);
    } else {
        return read_field(call, response, content);
    }
    return true;
}

bool web_response_add_body(struct web_response *response, tenon_string bytes) {
    size_t room = WEB_MAX_BODY - response->body->size;
    response->body_cut |= bytes.size > room;
    tenon_buffer_append(response->body, bytes.data, bytes.size > room ? room : bytes.size);
    return !response->body_cut && !response->body->failed;
}

const char *web_response_field(const struct web_response *response, const char *name) {
    for (size_t i = 0; i < response->field_count; i++)
        if (strcmp(response->fields[i].name, name) == 0)
            return tenon_buffer_string(response->fields[i].value).data;
    return NULL;
}
