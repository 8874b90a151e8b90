/* arena.h - memory that comes in chunks and goes all at once.
 *
 * An arena starts as {0}. A failure is also noted in the arena, so that a long piece of work needs
 * one check at its end: tenon_arena_failed.
 */
#ifndef TENON_ARENA_H
#define TENON_ARENA_H

#include <tenon/tenon.h>

typedef struct tenon_arena {
    char *next;
    size_t left, chunk_size;
    struct arena_chunk *chunks;
    struct arena_cleanup *cleanups;
    tenon_buffer no_buffer; /* handed out, failed, when there is no room for a real one */
    bool failed;
} tenon_arena;

/* Zeroed room for `count` items, aligned for any type, or NULL. */
void *tenon_arena_alloc(tenon_arena *arena, size_t count, size_t size);

/* A copy with a NUL after it; without memory, the empty string. */
tenon_string tenon_arena_copy(tenon_arena *arena, tenon_string text);
tenon_string tenon_arena_vformat(tenon_arena *arena, const char *format, va_list values)
    TENON_PRINTF(2, 0);

/* A buffer that is freed with the arena. Never NULL. */
tenon_buffer *tenon_arena_buffer(tenon_arena *arena);

/* Without memory, releases `thing` at once and returns false. */
bool tenon_arena_defer(tenon_arena *arena, void (*release)(void *), void *thing);

/* Has the arena release `value`. Returns it, or NULL if it was NULL or there is no memory. */
json_t *tenon_arena_json_take(tenon_arena *arena, json_t *value);

/* Whether any request failed, those of its buffers included. It looks at each of them. */
bool tenon_arena_failed(const tenon_arena *arena);

/* Rewinding releases all that came after the mark, and keeps the rest. */
typedef struct tenon_arena_mark {
    struct arena_chunk *chunks;
    struct arena_cleanup *cleanups;
} tenon_arena_mark;

static inline tenon_arena_mark tenon_arena_mark_of(const tenon_arena *arena) {
    return (tenon_arena_mark){arena->chunks, arena->cleanups};
}

void tenon_arena_rewind(tenon_arena *arena, tenon_arena_mark mark);

void tenon_arena_free(tenon_arena *arena);

#endif
