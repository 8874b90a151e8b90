#include "json/load.h"

#include <stdatomic.h>
#include <uv.h>

static json_malloc_t inner_malloc;
static json_free_t inner_free;
static _Thread_local enum { NOT_LOADING, LOADING, OUT_OF_MEMORY } state;

/* Keeps the token's buffer growing until jansson meets a failure that it does notice. It belongs to
 * the thread that ran out of memory, until that load ends. */
static struct {
    atomic_bool taken;
    size_t used;
    max_align_t bytes[1024];
} reserve;

static void *reserve_malloc(size_t size) {
    if (state != OUT_OF_MEMORY) {
        while (atomic_exchange(&reserve.taken, true))
            uv_sleep(1);
        reserve.used = 0;
        state = OUT_OF_MEMORY;
    }
    bool may_be_token_buffer = size >= 32 && (size & (size - 1)) == 0;
    if (!may_be_token_buffer || size > sizeof reserve.bytes - reserve.used)
        return NULL;
    reserve.used += size;
    return (char *)reserve.bytes + reserve.used - size;
}

static void *guarded_malloc(size_t size) {
    void *block = state == OUT_OF_MEMORY ? NULL : inner_malloc(size);
    return block || state == NOT_LOADING ? block : reserve_malloc(size);
}

static void guarded_free(void *block) {
    if ((uintptr_t)block - (uintptr_t)reserve.bytes >= sizeof reserve.bytes)
        inner_free(block);
}

/* At the first load, by when jansson requires a program to have set any allocator of its own. */
static void install_guard(void) {
    json_get_alloc_funcs(&inner_malloc, &inner_free);
    json_set_alloc_funcs(guarded_malloc, guarded_free);
}

json_t *tenon_json_load(tenon_string text, size_t flags, json_error_t *complaint,
                        bool *out_of_memory) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, install_guard);
    state = LOADING;
    json_t *value =
        json_loadb(text.data, text.size, flags | JSON_DECODE_ANY | JSON_ALLOW_NUL, complaint);
    if (state == OUT_OF_MEMORY) {
        json_decref(value);
        value = NULL;
        *out_of_memory = true;
        reserve.taken = false;
    }
    state = NOT_LOADING;
    return value;
}
