/* problems.h - the words for what is wrong with a call's arguments, one line for each thing. */
#ifndef TENON_SCHEMA_PROBLEMS_H
#define TENON_SCHEMA_PROBLEMS_H

#include "base/arena.h"

/* Where a value is. Places live on the decoder's stack, and become text only for a problem. */
struct place {
    const struct place *parent; /* NULL for the arguments themselves */
    const char *key;            /* NULL for an item of an array */
    size_t index;
};

/* Starts as {.arena}. */
typedef struct tenon_problems {
    tenon_arena *arena;
    size_t count;
    bool only_count;           /* while a union's variant is being tried */
    tenon_buffer *text, *list; /* lines, and a tenon_problem for each; NULL until there is one */
} tenon_problems;

void tenon_problem_missing(tenon_problems *problems, const struct place *place,
                           const tenon_type *type, json_t *object);

/* For null as for any other JSON type that will not do. */
void tenon_problem_wrong_type(tenon_problems *problems, const struct place *place,
                              const tenon_type *type, const json_t *value);
void tenon_problem_invalid(tenon_problems *problems, const struct place *place,
                           const tenon_type *type, const json_t *value);

/* For a value that is past a limit of JSON. */
void tenon_problem_unreadable(tenon_problems *problems, const struct place *place,
                              const tenon_type *type, const json_t *value, const char *why);

/* `place` is the declared key that `sent` nearly is. */
void tenon_problem_misspelling(tenon_problems *problems, const struct place *place,
                               const tenon_type *type, const char *sent, const json_t *value);

/* `place` is a key that the struct `owner` does not have. */
void tenon_problem_unknown_key(tenon_problems *problems, const struct place *place,
                               const tenon_type *owner, const json_t *value);

/* The result that reports them all. There must be one at least. */
tenon_result tenon_problems_result(tenon_problems *problems);

#endif
