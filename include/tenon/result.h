/* result.h - what a handler returns.
 *
 * These functions borrow what they are given, so it must last as long as the call: an argument, a
 * constant, or memory from the call. Only a format's values are copied. If memory runs out, the
 * call fails and says so.
 */
#ifndef TENON_RESULT_H
#define TENON_RESULT_H

#include <tenon/text.h>

TENON_BEGIN_DECLS

typedef struct tenon_call tenon_call;

enum tenon_block_kind {
    TENON_BLOCK_TEXT,
    TENON_BLOCK_IMAGE,
    TENON_BLOCK_AUDIO,
    TENON_BLOCK_TEXT_RESOURCE,
    TENON_BLOCK_BLOB_RESOURCE,
    TENON_BLOCK_LINK,
};

typedef struct tenon_block {
    enum tenon_block_kind kind;
    tenon_string data; /* text; base64 for an image, audio or a blob; a link's name */
    const char *mime_type, *uri;
    bool from_assistant; /* in a prompt, whose other messages are the user's */
} tenon_block;

/* One thing wrong with a call's arguments. */
typedef struct tenon_problem {
    const char *path;             /* such as location.city or tags[1] */
    const char *kind;             /* such as missing_parameter or type_mismatch */
    const char *expected_type;    /* such as number */
    const char *received_type;    /* NULL for a missing parameter */
    const char *const *available; /* the keys that were sent, for a missing parameter */
    size_t available_count;
} tenon_problem;

#define TENON_OUTCOMES(X)                                                                          \
    X(TENON_OK, "ok")                                                                              \
    X(TENON_INVALID_ARGUMENTS, "invalid_arguments")                                                \
    X(TENON_REFUSED, "handler_error")                                                              \
    X(TENON_FAILED, "execution_error")                                                             \
    X(TENON_TIMED_OUT, "timeout")                                                                  \
    X(TENON_CANCELLED, "cancelled")                                                                \
    X(TENON_UNKNOWN_TOOL, "unknown_tool")

#define TENON__OUTCOME(constant, name) constant,
typedef enum tenon_outcome { TENON_OUTCOMES(TENON__OUTCOME) } tenon_outcome;
const char *tenon_outcome_name(tenon_outcome outcome);

/* Any outcome but TENON_OK has one text block, which is its message. */
typedef struct tenon_result {
    tenon_outcome outcome;
    const tenon_block *blocks;
    size_t block_count;
    tenon_string structured; /* the JSON of what a tool gives(), or empty */
    const tenon_problem *problems;
    size_t problem_count;
    size_t cause_offset; /* where in the message tenon_failure_cause starts */
} tenon_result;

tenon_result tenon_text(tenon_call *call, const char *format, ...) TENON_PRINTF(2, 3);
tenon_result tenon_text_of(tenon_call *call, tenon_string text);

/* Bytes as base64 that lasts as long as the call: tenon_image(call, type, tenon_base64(call, png)).
 * An image, audio or a blob whose base64 is not valid, padded and on one line fails the call. */
tenon_string tenon_base64(tenon_call *call, tenon_string bytes);

tenon_result tenon_image(tenon_call *call, const char *mime_type, tenon_string base64);
tenon_result tenon_audio(tenon_call *call, const char *mime_type, tenon_string base64);

/* For resources and links `mime_type` may be NULL. */
tenon_result tenon_text_resource(tenon_call *call, const char *uri, const char *mime_type,
                                 tenon_string text);
tenon_result tenon_blob_resource(tenon_call *call, const char *uri, const char *mime_type,
                                 tenon_string base64);
tenon_result tenon_link(tenon_call *call, const char *uri, const char *mime_type, const char *name);

/* The blocks of several results, in order. If one is an error, the first such is the result. */
tenon_result tenon_join(tenon_call *call, const tenon_result *parts, size_t count);
#define TENON_JOIN(call, ...)                                                                      \
    tenon_join(call, (const tenon_result[]){__VA_ARGS__},                                          \
               TENON_COUNT(((const tenon_result[]){__VA_ARGS__})))

/* An error whose text is what the handler gives(), such as what a command printed before its own
 * time limit. `outcome` is TENON_REFUSED, TENON_FAILED or TENON_TIMED_OUT. */
static inline tenon_result tenon_done_as(tenon_outcome outcome) {
    tenon_result result;
    memset(&result, 0, sizeof result);
    result.outcome = outcome;
    return result;
}

/* Success with no blocks of its own: how a handler ends once it has filled what it gives(). */
static inline tenon_result tenon_done(void) {
    return tenon_done_as(TENON_OK);
}

/* Both reach the model as "Tool call 'NAME' failed with error: " and the message. Refuse when the
 * request is at fault, and say what would work; fail when something else is. */
tenon_result tenon_refuse(tenon_call *call, const char *format, ...) TENON_PRINTF(2, 3);
tenon_result tenon_fail(tenon_call *call, const char *format, ...) TENON_PRINTF(2, 3);

/* The message of a result that is no success, without those leading words. */
const char *tenon_failure_cause(tenon_result failure);

/* Evaluates `step`, a tenon_result, once, and returns it unless it is a success. */
#define TENON_STEP(step)                                                                           \
    do {                                                                                           \
        tenon_result tenon__step = (step);                                                         \
        if (tenon__step.outcome != TENON_OK)                                                       \
            return tenon__step;                                                                    \
    } while (0)

/* A renderer's `switch` over an enum: a new error stops the build until it has a case. The warning
 * is judged at the word switch, so the empty branch can turn it off again before the cases. */
// clang-format off
#ifdef __clang__
#define TENON__UNREACHABLE_IS_MEANT _Pragma("GCC diagnostic ignored \"-Wunreachable-code\"")
#else
#define TENON__UNREACHABLE_IS_MEANT _Pragma("GCC diagnostic ignored \"-Wswitch-unreachable\"")
#endif
#define TENON_SWITCH(error)                                                                        \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wswitch\"")                    \
    TENON__UNREACHABLE_IS_MEANT switch (error) if (0) { _Pragma("GCC diagnostic pop") } else
// clang-format on

/* How a handler ends when it gets no memory, and when it was asked to stop. For a tool that
 * writes, the first adds that the call may have taken effect. */
tenon_result tenon_no_memory(tenon_call *call);
tenon_result tenon_stopped(tenon_call *call);

TENON_END_DECLS

#endif
