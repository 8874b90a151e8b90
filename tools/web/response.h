/* response.h - what came back, gathered line by line and piece by piece, within bounds. */
#ifndef TENON_WEB_RESPONSE_H
#define TENON_WEB_RESPONSE_H

#include <tenon/tenon.h>

enum {
    WEB_MAX_BODY = 10 << 20, /* before and after decompression */
    WEB_MAX_HEAD = 256 << 10,
    WEB_MAX_HEAD_LINES = 1000,
};

struct web_field {
    const char *name;    /* in lower case */
    tenon_buffer *value; /* of all lines with that name, joined */
};

struct web_response {
    int status;
    const char *reason;
    struct web_field *fields;
    size_t field_count;
    const char *content_type, *location; /* never joined; NULL if absent */
    tenon_buffer *body;
    bool body_cut, head_too_large;

    size_t head_size, head_lines;
    bool head_ended;
    tenon_buffer *latest; /* the value that a folded line continues */
};

/* Each returns false if reading must stop: at a bound, or without memory. */
bool web_response_begin(tenon_call *call, struct web_response *response);
bool web_response_add_line(tenon_call *call, struct web_response *response, tenon_string line);
bool web_response_add_body(struct web_response *response, tenon_string bytes);

/* The value of the header with that name, which is in lower case; or NULL. */
const char *web_response_field(const struct web_response *response, const char *name);

#endif
