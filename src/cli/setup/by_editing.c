/* by_editing.c - putting an entry into a client's JSON file. */
#include "cli/setup/place.h"
#include "json/edit.h"

static bool has_room_for(const tenon_client_entry *entry, const json_t *root, tenon_error *error) {
    const char *key = entry->client->key;
    const json_t *servers = json_object_get(root, key),
                 *old = json_object_get(servers, entry->name);
    if (servers && !json_is_object(servers))
        return tenon_error_set(error, "its %s is not an object", key);
    if (old && !json_is_object(old))
        return tenon_error_set(error, "its %s.%s is not an object", key, entry->name);
    if (json_object_get(old, "url") || json_object_get(old, "httpUrl"))
        return tenon_error_set(error, "its %s.%s is a remote server", key, entry->name);
    return true;
}

enum tenon_placing tenon_place_by_editing(const tenon_client_entry *entry, tenon_config *config,
                                          tenon_error *error) {
    const json_t *root = tenon_config_parse(config, error);
    if (!root || !has_room_for(entry, root, error))
        return TENON_NOT_PLACED;
    const json_t *old = json_object_get(json_object_get(root, entry->client->key), entry->name);

    const tenon_string original =
        strchr(config->text.data, '{') ? config->text : tenon_string_of("{}\n");
    tenon_string text = original;
    const char *member;
    json_t *value;
    json_object_foreach(entry->json, member, value) {
        if (json_equal(json_object_get(old, member), value))
            continue;
        tenon_buffer *edited = tenon_arena_buffer(entry->arena);
        tenon_json_edit(edited, text,
                        (const char *[]){entry->client->key, entry->name, member, NULL}, value);
        text = tenon_buffer_string(edited);
        if (edited->failed) {
            tenon_error_set(error, "out of memory");
            return TENON_NOT_PLACED;
        }
    }
    if (text.data == original.data)
        return TENON_ALREADY_THERE;
    return tenon_config_replace(config, text, error) ? TENON_PLACED : TENON_NOT_PLACED;
}
