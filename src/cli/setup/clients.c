#include "cli/setup/clients.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"
#include "folders/folders.h"

/* clang-format off */
static const tenon_client clients[] = {
    {"claude-desktop", "Claude Desktop", .file = "Claude/claude_desktop_config.json",
     .key = "mcpServers"},
    /* Its file is also its live state, which it may rewrite at any moment. */
    {"claude-code", "Claude Code", "~", "CLAUDE_CONFIG_DIR", ".claude.json", "mcpServers",
     .expands = EXPANDS_BRACES, .program = "claude", .scope = "user"},
    {"codex", "Codex", "~/.codex", "CODEX_HOME", "config.toml", "mcp_servers",
     .is_toml = true, .program = "codex"},
    {"cursor", "Cursor", "~/.cursor", .file = "mcp.json", .key = "mcpServers",
     .expands = EXPANDS_BRACES},
    {"vscode", "VS Code", .file = "Code/User/mcp.json", .key = "servers",
     .wants_type = true, .expands = EXPANDS_BRACES},
    {"gemini", "Gemini CLI", "~/.gemini", .file = "settings.json", .key = "mcpServers",
     .expands = EXPANDS_NAMES_TOO},
};
/* clang-format on */

const tenon_client *tenon_client_at(size_t index) {
    return index < TENON_COUNT(clients) ? &clients[index] : NULL;
}

bool tenon_client_file(const tenon_client *client, char *path, tenon_error *error) {
    const char *variable = client->variable;
    const char *folder = client->folder ? client->folder : tenon_system_settings_folder(&variable);
    const char *moved = variable ? getenv(variable) : NULL;
    char named[2 * TENON_PATH_MAX];
    snprintf(named, sizeof named, "%s/%s", moved && *moved ? moved : folder, client->file);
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
