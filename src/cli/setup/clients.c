#include "cli/setup/clients.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "folders/folders.h"

/* clang-format off */
static const tenon_client clients[] = {
    {"claude-desktop", "Claude Desktop", TENON_USER_SETTINGS, "Claude/claude_desktop_config.json",
     .key = "mcpServers", .package = "Claude_"},
    /* Its file is also its live state, which it may rewrite at any moment. */
    {"claude-code", "Claude Code", TENON_USER_HOME, ".claude.json", "mcpServers",
     .moves = {{"CLAUDE_CONFIG_DIR", ".claude.json"}},
     .expands = EXPANDS_BRACES, .program = "claude", .scope = "user"},
    {"codex", "Codex", TENON_USER_HOME, ".codex/config.toml", "mcp_servers",
     .moves = {{"CODEX_HOME", "config.toml"}},
     .is_toml = true, .program = "codex"},
    {"cursor", "Cursor", TENON_USER_HOME, ".cursor/mcp.json", "mcpServers",
     .expands = EXPANDS_BRACES},
    {"vscode", "VS Code", TENON_USER_SETTINGS, "Code/User/mcp.json", "servers",
     .moves = {{"VSCODE_PORTABLE", "user-data/User/mcp.json"},
               {"VSCODE_APPDATA", "Code/User/mcp.json"}},
     .wants_type = true, .expands = EXPANDS_BRACES},
    {"gemini", "Gemini CLI", TENON_USER_HOME, ".gemini/settings.json", "mcpServers",
     .moves = {{"GEMINI_CLI_HOME", ".gemini/settings.json"}},
     .expands = EXPANDS_NAMES_TOO},
};
/* clang-format on */

const tenon_client *tenon_client_at(size_t index) {
    return index < TENON_COUNT(clients) ? &clients[index] : NULL;
}

struct package_search {
    const char *start;
    char name[TENON_NAME_MAX];
};

static int note_package(void *context, const tenon_folder_entry *entry) {
    struct package_search *search = context;
    if (entry->type != TENON_FILE_FOLDER || !tenon_ascii_starts_with(entry->name, search->start))
        return 0;
    return snprintf(search->name, sizeof search->name, "%s", entry->name.data);
}

/* Windows gives a packaged app a private copy of the settings folder. The app sees a file of the
 * real one only while that copy lacks it. */
static void prefer_package(const tenon_client *client, char *named, size_t size) {
    char data[TENON_PATH_MAX], packages[TENON_PATH_MAX + 16], packaged[2 * TENON_PATH_MAX];
    struct package_search search = {.start = client->package};
    tenon_file folder;
    if (!client->package || tenon_user_folder(TENON_USER_DATA, data))
        return;
    snprintf(packages, sizeof packages, "%s/Packages", data);
    if (!tenon_path_open(packages, TENON_OPEN_FOLDER, &folder))
        tenon_folder_each(folder, note_package, &search);
    tenon_file_close(&folder);
    snprintf(packaged, sizeof packaged, "%s/%s/LocalCache/Roaming/%s", packages, search.name,
             client->file);
    tenon_file_info info;
    if (*search.name &&
        (!tenon_path_describe(packaged, &info) || tenon_path_describe(named, &info)))
        snprintf(named, size, "%s", packaged);
}

bool tenon_client_file(const tenon_client *client, char *path, tenon_error *error) {
    const char *file = NULL;
    for (size_t i = 0; !file && i < TENON_COUNT(client->moves) && client->moves[i].variable; i++)
        if (!uv_os_getenv(client->moves[i].variable, path, &(size_t){TENON_PATH_MAX}) && *path)
            file = client->moves[i].file;
    int fault = file ? 0 : tenon_user_folder(client->folder, path);
    if (fault)
        return tenon_error_set(error, "cannot find the home folder: %s", strerror(fault));
    char named[2 * TENON_PATH_MAX];
    snprintf(named, sizeof named, "%s/%s", path, file ? file : client->file);
    prefer_package(client, named, sizeof named);
    return tenon_folders_absolute(path, named, error);
}

/* A bare name is left as it is unless it is set. */
static bool starts_with_set_variable(const char *text) {
    char name[256];
    return sscanf(text, "%255[A-Za-z0-9_]", name) == 1 && getenv(name);
}

bool tenon_client_expands(const tenon_client *client, const char *word) {
    for (const char *at = word; client->expands && (at = strchr(at, '$')); at++)
        if ((at[1] == '{' && strchr(at, '}')) ||
            (client->expands == EXPANDS_NAMES_TOO && starts_with_set_variable(at + 1)))
            return true;
    return false;
}
