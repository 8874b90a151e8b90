/* session.h - one client's conversation with a server: bytes in, and bytes out. It does no I/O.
 *
 * A transport feeds it while it wants input, advances its server, and sends its output.
 * Backpressure holds back new calls, and everything else is served as it comes.
 */
#ifndef TENON_MCP_SESSION_H
#define TENON_MCP_SESSION_H

#include "mcp/server.h"
#include "json/raw.h"

typedef struct tenon_session tenon_session;

/* A request from the server to the client. It is part of the record of whoever needs the reply. */
struct client_request {
    struct link link;
    int64_t id;
    double due; /* INFINITY once nothing waits for it; a late reply is still passed on */

    /* `response` is NULL when the time is up, or the input has ended. */
    void (*on_response)(tenon_session *session, struct client_request *request,
                        const json_t *response);
};

struct lines {
    tenon_buffer bytes;
    size_t start, searched; /* the next line starts here, and has no line feed before there */
    enum { LINE_KEPT, LINE_TOO_LONG, LINE_WITHOUT_MEMORY } fate; /* of that line */
    bool ended;
};

struct tenon_session {
    tenon_server *server;
    struct link link;
    tenon_client client;

    struct lines in;
    tenon_buffer out;
    size_t sent;      /* how much of `out` has gone */
    bool closing;     /* no more input will be served */
    bool abandoned;   /* nor does anyone wait for its replies */
    bool holds_calls; /* the transport wants no new call to begin */
    bool broken;      /* there was no memory even for an error, so a request went unanswered */

    struct link held; /* calls that there was no room for yet */
    size_t held_count, held_bytes;
    size_t excess; /* what has been read and answered since the output backed up, in bytes */

    enum revision revision; /* of the handshake */
    bool initialized, client_has_roots;
    unsigned announced_roles; /* the server's, at the handshake */
    struct link client_requests, subscriptions;
    size_t subscription_count;
    json_t *changed_uris; /* as keys, while the client is too far behind to be told; or NULL */
    int64_t last_request_id;
    struct client_request roots_request; /* the latest; its id is 0 before the first */
    json_t *stateless_roots;             /* the paths that a request last came with, or NULL */
    tenon_folders *stateless_folders;

    enum tenon_forms forms; /* of the handshake */
    struct link questions;  /* oldest first */
    size_t question_count, question_bytes;
    double request_state_seconds; /* how long one stays good */

    tenon_buffer id;              /* of the message being read */
    tenon_member_finder overlong; /* looks for the id of a line that is too long to keep */
};

void tenon_session_open(tenon_session *session, tenon_server *server);

/* Only when its client has no jobs. */
void tenon_session_close(tenon_session *session);

/* False once the input has ended, and while it must wait. */
bool tenon_session_wants_input(const tenon_session *session);

/* The buffer to append input to, with room for a read. Without memory it is NULL, and the line
 * that has begun will be refused. */
tenon_buffer *tenon_session_input(tenon_session *session);

/* What was fed is still served. Then subscriptions close, and calls go on until answered. */
void tenon_session_end_input(tenon_session *session);

/* Serves no more, and cancels the calls that can be cut short. */
void tenon_session_abandon(tenon_session *session);

/* What is to be sent; and how much of it now has been. */
tenon_string tenon_session_output(const tenon_session *session);
void tenon_session_note_sent(tenon_session *session, size_t size);

/* Whether no more input will be served, and all that was has its reply in the output. */
bool tenon_session_is_finished(const tenon_session *session);

/* Frees the buffers that are empty. */
void tenon_session_trim(tenon_session *session);

/* For a transport that finds the lines itself. `line` is without its line feed. */
void tenon_session_read(tenon_session *session, tenon_string line);

/* Appends all that another program needs to go on, where no call is unanswered and the session can
 * be saved: a line of JSON, the input that was not served, and the output that was not sent. With
 * an `input` of the caller's, that replaces both of these. */
bool tenon_session_can_be_saved(const tenon_session *session);
void tenon_session_save(const tenon_session *session, const char *input, tenon_buffer *out);

/* Has a session that was just opened go on from there, and tell the client that the tools have
 * changed. False if `saved` is not understood, or without memory. */
bool tenon_session_resume(tenon_session *session, tenon_string saved);

#endif
