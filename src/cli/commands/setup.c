/* setup.c - the command that registers this server with a client. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/options/nearest.h"
#include "cli/setup/place.h"
#include "folders/folders.h"
#include "os/access.h"
#include "os/process.h"

/* The plain words are setup, the client, and then folders. */
enum { CLIENT_WORD = 1, FIRST_FOLDER_WORD };

TENON_STRUCT(setup_options,
    defaulted(write, boolean, false, "Put the entry in the client's settings"));

static const tenon_client *find_client(const tenon_command_line *line, tenon_error *error) {
    const char *name = tenon_command_line_word(line, CLIENT_WORD);
    const tenon_client *client;
    struct nearest nearest = {.word = name};
    tenon_buffer *names = tenon_arena_buffer(&line->settings->arena);
    for (size_t i = 0; (client = tenon_client_at(i)); i++) {
        if (name && strcmp(name, client->name) == 0)
            return client;
        if (name)
            nearest_consider(&nearest, client->name);
        tenon_buffer_printf(names, "%s%s", i ? ", " : "", client->name);
    }
    const char *all = tenon_buffer_string(names).data;
    if (name)
        tenon_error_set(error, "unknown client '%.100s'; the nearest is %s. The clients are %s",
                        name, nearest.name, all);
    else
        tenon_error_set(error, "setup needs a client, one of %s", all);
    return NULL;
}

/* A server skips a folder that it cannot use, but says so where nobody looks. */
static bool check_folders(const tenon_command_line *line, tenon_error *error) {
    size_t named = line->options->root.count + line->options->read_root.count;
    for (size_t i = FIRST_FOLDER_WORD; tenon_command_line_word(line, i); i++)
        named++;
    return tenon_compose_folders(line, FIRST_FOLDER_WORD, false, error) &&
           (tenon_folders_count(line->settings->folders) == named ||
            tenon_error_set(error, "every folder in an entry must be there to be used"));
}

/* Without making the file, since only --write may change anything. */
static bool check_log(const char *path, tenon_error *error) {
    int fault = path && tenon_path_is_absolute(path) ? tenon_path_check_writable(path) : 0;
    return !fault ||
           tenon_error_set(error, "the server could not write '%s': %s", path, strerror(fault));
}

/* Opens the toolsets as the server will, so that a mistake shows here and not inside the client. */
static bool check_tools(const tenon_command_line *line, tenon_error *error) {
    tenon_policy policy;
    tenon_registry *registry = tenon_compose_registry(line, &policy, error);
    bool opened = registry, needs_folders = false;
    for (size_t i = 0; opened && i < tenon_registry_size(registry); i++)
        needs_folders |= tenon_registry_entry(registry, i)->mount->toolset.needs_folders;
    if (needs_folders && !line->settings->names_folders)
        fprintf(stderr,
                "%s: no folder is named, so the tools reach only the roots that the client "
                "offers, if it offers any\n",
                line->settings->program);
    tenon_registry_free(registry);
    tenon_policy_free(&policy);
    return opened;
}

static bool survives_client(const tenon_client_entry *entry, tenon_error *error) {
    for (const char **word = entry->words; *word; word++)
        if (tenon_client_expands(entry->client, *word))
            return tenon_error_set(error,
                                   "%s would take the $ in '%.200s' for a variable; name a symlink "
                                   "that has no $ instead",
                                   entry->client->title, *word);
    return true;
}

static void tell_how_to_place(const tenon_client_entry *entry, const char *path) {
    const tenon_client *client = entry->client;
    fprintf(stderr, "%s: for %s, merge this entry into %s\n", entry->name, client->title, path);
    const char **command = client->program ? tenon_command_to_add(entry) : NULL;
    if (!command)
        return;
    tenon_buffer *text = tenon_arena_buffer(entry->arena);
    tenon_write_shell_words(text, command);
    fprintf(stderr, "%s: or run: %s\n", entry->name, tenon_buffer_string(text).data);
}

static int show(const tenon_client_entry *entry, const char *path) {
    tell_how_to_place(entry, path);
    tenon_error error;
    if (survives_client(entry, &error))
        fprintf(stderr, "%s: with --write, this is done for you\n", entry->name);
    else
        fprintf(stderr, "%s: but %s\n", entry->name, error.message);
    return EXIT_SUCCESS;
}

static int place(const tenon_client_entry *entry, const char *path) {
    const tenon_client *client = entry->client;
    tenon_config config = {0};
    tenon_error error;
    enum tenon_placing outcome = TENON_NOT_PLACED;
    if (survives_client(entry, &error) && tenon_config_read(&config, path, entry->arena, &error))
        outcome = (client->program ? tenon_place_by_command
                                   : tenon_place_by_editing)(entry, &config, &error);
    switch (outcome) {
    case TENON_ALREADY_THERE:
        fprintf(stderr, "%s: this entry is already in %s\n", entry->name, path);
        break;
    case TENON_PLACED:
        fprintf(stderr, "%s: this entry is now in %s. Restart %s to use it\n", entry->name, path,
                client->title);
        break;
    case TENON_NOT_PLACED:
    case TENON_ONLY_BY_HAND:
        fprintf(stderr, "%s: the entry was not put in %s: %s\n", entry->name, path, error.message);
        if (outcome == TENON_NOT_PLACED)
            tell_how_to_place(entry, path);
        break;
    }
    if (config.backup)
        fprintf(stderr, "%s: the file as it was is in %s\n", entry->name, config.backup);
    return outcome == TENON_PLACED || outcome == TENON_ALREADY_THERE ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int setup(const tenon_program *program, const tenon_command_line *line) {
    tenon_error error;
    tenon_client_entry entry;
    char path[TENON_PATH_MAX];
    const tenon_client *client = find_client(line, &error);
    if (!client || !check_folders(line, &error) || !check_tools(line, &error) ||
        !check_log(line->log, &error) || !check_log(line->trace, &error) ||
        !tenon_client_entry_build(&entry, client, line, FIRST_FOLDER_WORD, &error))
        return tenon_complain(program, error.message, TENON_EXIT_USAGE);
    if (!tenon_client_file(client, path, &error))
        return tenon_complain(program, error.message, EXIT_FAILURE);

    tenon_buffer text = {0};
    tenon_client_entry_write(&text, &entry);
    if (tenon_print_take(program, &text, EXIT_SUCCESS) != EXIT_SUCCESS)
        return EXIT_FAILURE;
    const struct setup_options *options = line->command_options;
    return (options->write ? place : show)(&entry, path);
}

static const char *client_name(size_t index) {
    return tenon_client_at(index) ? tenon_client_at(index)->name : NULL;
}

const tenon_command tenon_setup_command = {
    .name = "setup",
    .words = "CLIENT [DIR...]",
    .doc = "Print the entry that has a client start this server, with the options given. CLIENT is "
           "claude-desktop, claude-code, codex, cursor, vscode or gemini",
    .options = &tenon__struct_setup_options,
    .choice = client_name,
    .run = setup,
};
