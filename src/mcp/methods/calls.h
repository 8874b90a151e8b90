/* calls.h - a session's record of a call, which calls.c and questions.c share. */
#ifndef TENON_MCP_CALLS_H
#define TENON_MCP_CALLS_H

#include "mcp/methods.h"

struct tool_call {
    tenon_job job;
    struct request request; /* the latest; its id is empty while no reply is owed */
    tenon_string progress_token;
    json_t *subject;
    json_t *responses; /* inputResponses that came before their questions, or NULL */
    void *retry;       /* holds the texts of a request that carried the call on, or NULL */
    size_t answers_weight;
    char texts[]; /* of the id and of the token */
};

static inline struct tool_call *tool_call_of(tenon_job *job) {
    return ITEM_OF(job, struct tool_call, job);
}

/* Has the call's reply and progress go to `message` from now on. False without memory. */
bool tenon_tool_call_redirect(struct tool_call *tool_call, const struct message *message);

#endif
