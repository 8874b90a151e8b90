#include "run/cache.h"

#include "base/list.h"
#include "schema/encode.h"
#include "tool/mount.h"
#include "tool/result.h"

enum { MOST_BYTES = 8 << 20, LARGEST_ENTRY = MOST_BYTES / 8, BYTES_FOR_AN_ENTRY = 128 };

static size_t cost_of(size_t key_size, size_t result_size) {
    return key_size + result_size + BYTES_FOR_AN_ENTRY;
}

static void forget(tenon_cache *cache, const char *key, size_t size) {
    json_t *packed = json_object_getn(cache->entries, key, size);
    if (!packed)
        return;
    cache->bytes -= cost_of(size, json_string_length(packed));
    json_object_deln(cache->entries, key, size);
}

/* Takes `packed`. Without memory the result is just not kept. */
static void keep_take(tenon_cache *cache, const tenon_buffer *key, json_t *packed) {
    size_t cost = cost_of(key->size, json_string_length(packed));
    forget(cache, key->data, key->size);
    while (cache->bytes + cost > MOST_BYTES) {
        void *oldest = json_object_iter(cache->entries);
        forget(cache, json_object_iter_key(oldest), json_object_iter_key_len(oldest));
    }
    if (!cache->entries)
        cache->entries = json_object();
    if (json_object_setn_new_nocheck(cache->entries, key->data, key->size, packed) == 0)
        cache->bytes += cost;
}

static bool recall(void *state, const tenon_request *request, tenon_call *call, void **note,
                   tenon_result *answer) {
    tenon_cache *cache = state;
    if (!request->tool->pure)
        return false;

    /* After a swap, the same name may be another tool, or have another state. */
    const tenon_mount *mount = ITEM_OF(request->toolset, const tenon_mount, toolset);
    tenon_buffer *key = tenon_call_buffer(call);
    tenon_buffer_printf(key, "%zu %s ", mount->serial, tenon_tool_key(request->tool));
    if (request->args)
        tenon_encode(key, request->tool->input, request->args); /* decoded, so in range */
    if (key->failed)
        return false;

    json_t *packed = json_object_getn(cache->entries, key->data, key->size);
    if (!packed) {
        *note = key;
        return false;
    }
    json_t *unpacked = tenon_json_take(call, tenon_json_parse(tenon_json_string(packed), 0, NULL));
    keep_take(cache, key, json_incref(packed));
    return unpacked && tenon_result_unpack(call, unpacked, answer);
}

static void remember(void *state, const tenon_request *request, void *note,
                     const tenon_result *result) {
    (void)request;
    const tenon_buffer *key = note;
    if (!key || result->outcome != TENON_OK)
        return;
    tenon_buffer packed = {0};
    tenon_result_pack(&packed, result);
    if (!packed.failed && cost_of(key->size, packed.size) <= LARGEST_ENTRY)
        keep_take(state, key, json_stringn_nocheck(packed.data, packed.size));
    tenon_buffer_free(&packed);
}

tenon_middleware tenon_cache_middleware(tenon_cache *cache) {
    return (tenon_middleware){.state = cache, .before = recall, .after = remember};
}

void tenon_cache_free(tenon_cache *cache) {
    json_decref(cache->entries);
}
