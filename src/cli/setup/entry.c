#include "cli/setup/entry.h"

#include "cli/options/own_path.h"
#include "folders/folders.h"

#define BARE_KEY_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

struct builder {
    tenon_client_entry *entry;
    size_t count;
    tenon_error *error;
};

static bool add_word(struct builder *builder, const char *word) {
    tenon_arena *arena = builder->entry->arena;
    tenon_string text = tenon_arena_copy(arena, tenon_string_of(word));
    builder->entry->words[builder->count++] = text.data;
    if (tenon_utf8_prefix(text) == text.size)
        return true;
    tenon_buffer *shown = tenon_arena_buffer(arena);
    tenon_buffer_excerpt(shown, text);
    return tenon_error_set(builder->error,
                           "'%s' is not UTF-8, so no client's file can hold it; rename it, or name "
                           "a symlink to it",
                           tenon_buffer_string(shown).data);
}

static bool add_path(struct builder *builder, const char *named) {
    char path[TENON_PATH_MAX];
    return tenon_folders_absolute(path, named, builder->error) && add_word(builder, path);
}

static bool names_path(const tenon_argument *option) {
    const char *kind = option->field->placeholder ? option->field->placeholder : "";
    return !strcmp(kind, "DIR") || (!strcmp(kind, "FILE") && strcmp(option->text, "-") != 0);
}

static bool add_option(struct builder *builder, const tenon_argument *option) {
    tenon_buffer *name = tenon_arena_buffer(builder->entry->arena);
    tenon_buffer_puts(name, "--");
    tenon_write_option_name(name, option->field);
    return add_word(builder, tenon_buffer_string(name).data) &&
           (option->field->type->kind == TENON_KIND_BOOLEAN ||
            (names_path(option) ? add_path : add_word)(builder, option->text));
}

static bool is_own_option(const tenon_command_line *line, const tenon_field *field) {
    const tenon_type *own = line->command->options;
    for (size_t i = 0; i < own->count; i++)
        if (field == &own->fields[i])
            return true;
    return false;
}

/* In the order given, because relative paths in calls start at the first folder. */
static bool add_arguments(struct builder *builder, const tenon_command_line *line,
                          size_t first_word) {
    bool added = true;
    for (size_t i = 0, words = 0; added && i < line->argument_count; i++) {
        const tenon_argument *argument = &line->arguments[i];
        if (argument->field && !is_own_option(line, argument->field))
            added = add_option(builder, argument);
        else if (!argument->field && words++ >= first_word)
            added = add_path(builder, argument->text);
    }
    return added;
}

static json_t *json_create(const tenon_client_entry *entry) {
    json_t *arguments = json_array();
    for (const char **word = entry->words + 1; *word; word++) {
        if (json_array_append_new(arguments, json_string(*word)) < 0) {
            json_decref(arguments);
            return NULL;
        }
    }
    return json_pack("{s:s*, s:s, s:o}", "type", entry->client->wants_type ? "stdio" : NULL,
                     "command", entry->words[0], "args", arguments);
}

bool tenon_client_entry_build(tenon_client_entry *entry, const tenon_client *client,
                              const tenon_command_line *line, size_t first_word,
                              tenon_error *error) {
    tenon_arena *arena = &line->settings->arena;
    *entry = (tenon_client_entry){
        .client = client,
        .name = line->settings->program,
        .words = tenon_arena_alloc(arena, 2 * line->argument_count + 2, sizeof *entry->words),
        .arena = arena};
    if (!entry->words)
        return tenon_error_set(error, "out of memory");

    char program[TENON_PATH_MAX];
    struct builder builder = {.entry = entry, .error = error};
    if (!tenon_own_path(program, line->settings->argv[0], error) || !add_word(&builder, program) ||
        !add_arguments(&builder, line, first_word))
        return false;
    entry->json = tenon_arena_json_take(arena, json_create(entry));
    return (entry->json && !tenon_arena_failed(arena)) || tenon_error_set(error, "out of memory");
}

static void write_toml_string(tenon_buffer *out, const char *text) {
    tenon_buffer_putc(out, '"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7F')
            tenon_buffer_printf(out, "\\u%04X", (unsigned)*text);
        else
            tenon_buffer_printf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    }
    tenon_buffer_putc(out, '"');
}

static void write_toml(tenon_buffer *out, const tenon_client_entry *entry) {
    tenon_buffer_printf(out, "[%s.", entry->client->key);
    if (entry->name[strspn(entry->name, BARE_KEY_LETTERS)])
        write_toml_string(out, entry->name);
    else
        tenon_buffer_puts(out, entry->name);
    tenon_buffer_puts(out, "]\ncommand = ");
    write_toml_string(out, entry->words[0]);
    tenon_buffer_puts(out, "\nargs = [");
    for (size_t i = 1; entry->words[i]; i++) {
        tenon_buffer_puts(out, i > 1 ? ", " : "");
        write_toml_string(out, entry->words[i]);
    }
    tenon_buffer_putc(out, ']');
}

static void write_json(tenon_buffer *out, const tenon_client_entry *entry) {
    json_t *file = json_pack("{s:{s:O}}", entry->client->key, entry->name, entry->json);
    if (file)
        tenon_json_write(out, file, 2);
    out->failed |= !file;
    json_decref(file);
}

void tenon_client_entry_write(tenon_buffer *out, const tenon_client_entry *entry) {
    (entry->client->is_toml ? write_toml : write_json)(out, entry);
    tenon_buffer_putc(out, '\n');
}
