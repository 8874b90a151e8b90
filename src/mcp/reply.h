/* reply.h - the envelopes of JSON-RPC. A message goes out whole or, without memory, not at all. */
#ifndef TENON_MCP_REPLY_H
#define TENON_MCP_REPLY_H

#include "mcp/session.h"
#include "json/write.h"

enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NO_RESOURCE = -32002,
    RPC_MISSING_CAPABILITY = -32021,
    RPC_UNSUPPORTED_VERSION = -32022,
};

/* Replies that go out as one array, when the last who holds the batch lets go. */
struct batch {
    size_t holders;
    tenon_buffer replies;
};

static inline bool batch_is_full(const struct batch *batch) {
    return batch && batch->replies.size > TENON_JSON_MAX_BYTES;
}

#define BATCH_IS_FULL "the batch's reply is already past the limit for a line"

/* A request that is owed a reply, and the form that the reply takes. */
struct request {
    tenon_session *session;
    tenon_string id; /* as JSON; empty if unknown */
    enum revision revision;
    bool asked_to_write; /* so losing the result must not pass for the call's failure */
    struct batch *batch;
};

static inline bool request_has_id(const struct request *request, tenon_string id) {
    return tenon_string_equal(request->id, id);
}

/* A message being written. Its members go straight into `out`. */
struct envelope {
    const struct request *request;
    tenon_buffer *out;
    size_t start;
};

/* Opens the result object. */
struct envelope tenon_result_begin(const struct request *request);

/* Opens its _meta, which must come last. */
void tenon_result_begin_meta(struct envelope *envelope);
void tenon_result_end(struct envelope *envelope, bool has_meta);

/* Opens the error object, and writes its code and message. */
struct envelope tenon_error_begin(const struct request *request, enum rpc_error code,
                                  tenon_string message);
void tenon_error_end(struct envelope *envelope);

void tenon_reply_error(const struct request *request, enum rpc_error code, const char *format, ...)
    TENON_PRINTF(3, 4);
void tenon_reply_no_memory(const struct request *request);

/* Has a stateless client repeat the request with its response to `method` under `key`, and with
 * `state`. That and `params` may be NULL. */
void tenon_reply_input_required(const struct request *request, const char *key, const char *method,
                                const json_t *params, const char *state);

/* Opens the params of a message from the server. With an `id` above 0 it is a request. */
struct envelope tenon_message_begin(tenon_session *session, const char *method, int64_t id);
void tenon_message_end(struct envelope *envelope, tenon_session *session);

void tenon_write_server_info(tenon_buffer *out, const tenon_program *program,
                             enum revision revision);

struct batch *tenon_batch_create(void);
void tenon_batch_release(struct batch *batch, tenon_session *session);

#endif
