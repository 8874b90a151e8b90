/* toml.c - each line is judged alone. One inside a long string may pass for a key or a table. */
#include "cli/setup/toml.h"

/* Appends each part of a dotted key with a line feed after it, and returns what follows the key. */
static const char *read_key(tenon_buffer *path, const char *at) {
    for (;; at++) {
        at += strspn(at, " \t");
        bool is_quoted = *at == '"' || *at == '\'';
        const char *ends = !is_quoted ? " \t\n.=]#" : *at == '"' ? "\"\n" : "'\n";
        at += is_quoted;
        size_t size = strcspn(at, ends);
        tenon_buffer_append(path, at, size);
        tenon_buffer_putc(path, '\n');
        at += size + (is_quoted && at[size] == *ends);
        at += strspn(at, " \t");
        if (*at != '.')
            return at;
    }
}

/* What follows `part` at the start of `path`, or NULL. */
static const char *after_part(const char *path, const char *part) {
    size_t size = strlen(part);
    return path && strncmp(path, part, size) == 0 && path[size] == '\n' ? path + size + 1 : NULL;
}

json_t *tenon_toml_keys(tenon_arena *arena, const char *text, const char *key, const char *name) {
    json_t *keys = tenon_arena_json_take(arena, json_object());
    tenon_buffer *path = tenon_arena_buffer(arena);
    size_t table_size = 0;
    for (const char *at = text; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\n")) {
        bool is_table = *at == '[';
        path->size = is_table ? 0 : table_size;
        at = read_key(path, at + strspn(at, "["));
        if (is_table)
            table_size = path->size;
        const char *rest = after_part(after_part(tenon_buffer_string(path).data, key), name);
        if (*at != '=' || !rest)
            continue;
        rest = *rest ? rest : "{...}";
        arena->failed |= json_object_setn_nocheck(keys, rest, strcspn(rest, "\n"), json_null()) < 0;
    }
    return keys;
}
