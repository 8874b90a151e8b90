/* by_command.c - having a client add the entry itself. That replaces an old entry whole. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "cli/setup/place.h"
#include "cli/setup/toml.h"

/* PROGRAM mcp VERB [--scope SCOPE] NAME [-- WORD...] */
static const char **command_words(const tenon_client_entry *entry, const char *verb,
                                  const char *const *tail) {
    const tenon_client *client = entry->client;
    const char *head[] = {client->program,
                          "mcp",
                          verb,
                          client->scope ? "--scope" : NULL,
                          client->scope,
                          entry->name,
                          *tail ? "--" : NULL};
    size_t tail_count = 0, count = 0;
    while (tail[tail_count])
        tail_count++;
    const char **words =
        tenon_arena_alloc(entry->arena, TENON_COUNT(head) + tail_count + 1, sizeof *words);
    if (!words)
        return NULL;
    for (size_t i = 0; i < TENON_COUNT(head); i++)
        if (head[i])
            words[count++] = head[i];
    memcpy(words + count, tail, tail_count * sizeof *tail);
    return words;
}

const char **tenon_command_to_add(const tenon_client_entry *entry) {
    return command_words(entry, "add", entry->words);
}

static bool append_output(void *said, enum tenon_process_stream stream, tenon_string bytes) {
    (void)stream;
    tenon_buffer_append(said, bytes.data, bytes.size);
    return true;
}

/* Returns whether it succeeded. `said` is then all that it printed, and nothing else. */
static bool run(const char **words, tenon_buffer *said, tenon_error *error) {
    if (!words)
        return tenon_error_set(error, "out of memory");
    said->size = 0;
    char program[TENON_PATH_MAX];
    int fault = tenon_process_find(words[0], program);
    if (fault == ENOENT)
        return tenon_error_set(error, "the command %s is not on PATH", words[0]);

    const tenon_process_options options = {.program = program,
                                           .arguments = words,
                                           .streams[TENON_STDIN].kind = TENON_REDIRECT_INHERIT,
                                           .receive = append_output,
                                           .context = said};
    tenon_process *child = NULL;
    if (!fault)
        fault = tenon_process_start(&options, &child);
    if (!fault)
        fault = tenon_process_wait(child, NULL, INFINITY);
    bool succeeded = !fault && tenon_process_get_status(child)->code == 0;
    tenon_process_free(child);
    if (fault == EINVAL)
        return tenon_error_set(error,
                               "%s is a batch file, which cannot safely be given any of "
                               "\" %% ! & | < >",
                               words[0]);
    if (fault)
        return tenon_error_set(error, "%s cannot be run: %s", words[0], strerror(fault));
    return succeeded || tenon_error_set(error, "'%s mcp %s' failed", words[0], words[2]);
}

/* Claude Code refuses a name that it has, where Codex overwrites. An entry that was not seen may
 * hold anything, so it is not removed. */
static bool add_or_replace(const tenon_client_entry *entry, bool old_was_seen, tenon_error *error) {
    const char **add = tenon_command_to_add(entry);
    tenon_buffer *said = tenon_arena_buffer(entry->arena);
    bool added = run(add, said, error);
    if (!added && old_was_seen && strstr(tenon_buffer_string(said).data, "already exists") &&
        run(command_words(entry, "remove", (const char *[]){NULL}), said, error)) {
        tenon_error why;
        added = run(add, said, &why) ||
                tenon_error_set(error, "%s, after the old entry was removed", why.message);
    }
    if (!added)
        fputs(tenon_buffer_string(said).data, stderr);
    return added;
}

/* The first setting of `old` that only a person can have added, or NULL. */
static const char *added_by_hand(const tenon_client_entry *entry, json_t *old) {
    const char *key;
    json_t *value;
    json_object_foreach(old, key, value) {
        bool is_empty = json_is_object(value) && !json_object_size(value);
        if (!is_empty && strcmp(key, "type") != 0 && !json_object_get(entry->json, key))
            return key;
    }
    return NULL;
}

static bool starts_alike(const json_t *one, const json_t *other) {
    return json_equal(json_object_get(one, "command"), json_object_get(other, "command")) &&
           json_equal(json_object_get(one, "args"), json_object_get(other, "args"));
}

static bool has_changed(const tenon_config *config) {
    tenon_config now;
    return !tenon_config_read(&now, config->path, config->arena, NULL) ||
           now.bytes.size != config->bytes.size ||
           memcmp(now.bytes.data, config->bytes.data, now.bytes.size) != 0;
}

/* NULL also for a file that cannot be parsed here, which is for its client to judge. */
static json_t *find_old(const tenon_client_entry *entry, const tenon_config *config) {
    const char *key = entry->client->key;
    if (entry->client->is_toml)
        return tenon_toml_keys(entry->arena, config->text.data, key, entry->name);
    return json_object_get(json_object_get(tenon_config_parse(config, NULL), key), entry->name);
}

enum tenon_placing tenon_place_by_command(const tenon_client_entry *entry, tenon_config *config,
                                          tenon_error *error) {
    json_t *old = find_old(entry, config);
    if (tenon_arena_failed(entry->arena)) {
        tenon_error_set(error, "out of memory");
        return TENON_NOT_PLACED;
    }
    if (starts_alike(old, entry->json))
        return TENON_ALREADY_THERE;
    const char *setting = added_by_hand(entry, old);
    if (setting) {
        tenon_error_set(error,
                        "its entry %s has '%s', which the client's command would drop; "
                        "change only its command and args",
                        entry->name, setting);
        return TENON_ONLY_BY_HAND;
    }

    bool added = add_or_replace(entry, old, error);
    /* Only after a change, or a second run would put its own result in place of the original. */
    tenon_error why;
    if (config->exists && has_changed(config) && !tenon_config_back_up(config, &why))
        fprintf(stderr, "%s: %s has changed, but %s\n", entry->name, config->path, why.message);
    return added ? TENON_PLACED : TENON_NOT_PLACED;
}
