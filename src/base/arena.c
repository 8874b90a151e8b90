#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

/* The first chunk fits malloc's fastest class, and is all that most calls need. */
enum { FIRST_CHUNK = 992, LARGEST_CHUNK = 64 << 10 };

struct arena_chunk {
    struct arena_chunk *next;
    max_align_t bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*release)(void *);
    void *thing;
};

static void *add_chunk(tenon_arena *arena, size_t size) {
    size_t usual = arena->chunk_size ? arena->chunk_size : FIRST_CHUNK;
    size_t room = size > usual ? size : usual;
    struct arena_chunk *chunk = malloc(sizeof *chunk + room);
    if (!chunk) {
        arena->failed = true;
        return NULL;
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->chunk_size = usual < LARGEST_CHUNK ? usual * 2 : usual;
    if (room - size > arena->left) {
        arena->next = (char *)chunk->bytes + size;
        arena->left = room - size;
    }
    return chunk->bytes;
}

static void *take_room(tenon_arena *arena, size_t size) {
    size = (size | (alignof(max_align_t) - 1)) + 1;
    if (size > arena->left)
        return add_chunk(arena, size);
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

void *tenon_arena_alloc(tenon_arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    void *room = take_room(arena, total);
    return room ? memset(room, 0, total) : NULL;
}

tenon_string tenon_arena_copy(tenon_arena *arena, tenon_string text) {
    char *copy = text.size ? take_room(arena, text.size + 1) : NULL;
    if (!copy)
        return tenon_string_of("");
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (tenon_string){copy, text.size};
}

tenon_string tenon_arena_vformat(tenon_arena *arena, const char *format, va_list values) {
    tenon_buffer *text = tenon_arena_buffer(arena);
    tenon_buffer_vprintf(text, format, values);
    return tenon_buffer_string(text);
}

bool tenon_arena_defer(tenon_arena *arena, void (*release)(void *), void *thing) {
    struct arena_cleanup *cleanup = take_room(arena, sizeof *cleanup);
    if (!cleanup) {
        release(thing);
        return false;
    }
    *cleanup = (struct arena_cleanup){arena->cleanups, release, thing};
    arena->cleanups = cleanup;
    return true;
}

static void release_buffer(void *buffer) {
    tenon_buffer_free(buffer);
}

tenon_buffer *tenon_arena_buffer(tenon_arena *arena) {
    tenon_buffer *buffer = tenon_arena_alloc(arena, 1, sizeof *buffer);
    if (buffer && tenon_arena_defer(arena, release_buffer, buffer))
        return buffer;
    arena->no_buffer.failed = true;
    return &arena->no_buffer;
}

static void release_json(void *value) {
    json_decref(value);
}

json_t *tenon_arena_json_take(tenon_arena *arena, json_t *value) {
    if (!value)
        arena->failed = true;
    return value && tenon_arena_defer(arena, release_json, value) ? value : NULL;
}

bool tenon_arena_failed(const tenon_arena *arena) {
    for (const struct arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->release == release_buffer && ((tenon_buffer *)cleanup->thing)->failed)
            return true;
    return arena->failed;
}

void tenon_arena_rewind(tenon_arena *arena, tenon_arena_mark mark) {
    for (; arena->cleanups != mark.cleanups; arena->cleanups = arena->cleanups->next)
        arena->cleanups->release(arena->cleanups->thing);
    while (arena->chunks != mark.chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    arena->left = 0;
}

void tenon_arena_free(tenon_arena *arena) {
    tenon_arena_rewind(arena, (tenon_arena_mark){0});
    *arena = (tenon_arena){0};
}
