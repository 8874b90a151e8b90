/* ask.h - a handler asks the person who uses the client to fill in a form.
 *
 * Nothing waits while the person thinks. The handler returns at the question, and is run again
 * from the top once there is an answer, which the same question then gives at once. So ask before
 * you act: whatever comes before a question happens again.
 *
 * An answer counts only for the very words that the person saw. If those differ on the next run,
 * say because they name a number of files, the person is asked anew.
 */
#ifndef TENON_ASK_H
#define TENON_ASK_H

#include <tenon/descriptor.h>

TENON_BEGIN_DECLS

typedef enum tenon_response {
    TENON_CANNOT_ASK, /* the client cannot show the form, or there is no client */
    TENON_DISMISSED,  /* the person closed it without choosing: MCP's "cancel" */
    TENON_DECLINED,
    TENON_ACCEPTED, /* only then is the form filled; otherwise it is zeroed */
} tenon_response;

/* Asks the question that the format gives, and fills `filled`, a struct `form` *. That is a
 * TENON_STRUCT of strings, numbers, booleans, enums and arrays of enums, and must not be for
 * passwords or keys. Like TENON_STEP, this returns from your function when it cannot go on.
 *
 * With a NULL `response` it goes on only if the person accepted, and else refuses the call. */
#define TENON_ASK(call, form, filled, response, ...)                                               \
    do {                                                                                           \
        struct form *tenon__filled = (filled);                                                     \
        (void)sizeof(char[sizeof *(filled) == sizeof(struct form) ? 1 : -1]);                      \
        TENON_STEP(                                                                                \
            tenon_ask(call, #form, &tenon__struct_##form, tenon__filled, response, __VA_ARGS__));  \
    } while (0)

/* The same as a function, for a question with a `key` of its own on the wire. `form` is a
 * TENON_FORM. Unless the result is a success, return it at once. */
#define TENON_FORM(name) (&tenon__struct_##name)
__attribute__((warn_unused_result)) tenon_result
tenon_ask(tenon_call *call, const char *key, const tenon_type *form, void *filled,
          tenon_response *response, const char *format, ...) TENON_PRINTF(6, 7);

/* For a field of a form that is an enum, or an array of one: .labels = TENON_LABELS("Red", "Blue")
 * is what the person sees for each value, in their order. */
#define TENON_LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

TENON_END_DECLS

#endif
