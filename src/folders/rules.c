/* rules.c - the two tables of what is protected by default, and matching a path against them.
 *
 * A rule is one or more components in lower case, which may start or end with a star. It holds
 * wherever they occur in a path, or after ~/ only in the home folder, and for all that lies below.
 */
#include "internal.h"

/* clang-format off */
static const char *const secrets[] = {
    ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store",
    ".netrc", "_netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token",
    ".config/gh", ".config/gcloud", ".config/git/credentials", ".docker/config.json",
    ".cargo/credentials*", ".claude/.credentials.json", ".codex/auth.json",
    "id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk",
    "*.p12", "*.pfx", "*.ppk",
    "~/.npmrc", "~/.local/share/keyrings", "~/library/keychains",
};

static const char *const run_by_others[] = {
    ".git", "*.git/hooks", "*.git/config", "~/.gitconfig", "~/.config/git",
    "~/.profile", "~/.bashrc", "~/.bash_profile", "~/.bash_login", "~/.bash_logout",
    "~/.bash_aliases", "~/.zshenv", "~/.zprofile", "~/.zshrc", "~/.zlogin", "~/.zlogout",
    "~/.cshrc", "~/.tcshrc", "~/.kshrc", "~/.xprofile", "~/.config/fish",
    "~/.config/autostart", "~/.config/systemd", "~/library/launchagents",
    ".mcp.json", ".claude.json", ".claude/settings*", ".cursor/mcp.json", ".vscode/mcp.json",
    ".gemini/settings.json", ".codex/config.toml", ".zed/settings.json",
    "claude_desktop_config.json", "~/.codeium/windsurf/mcp_config.json",
    "~/.config/zed/settings.json", "~/.config/code/user/mcp.json",
    "~/library/application support/code/user/mcp.json",
};
/* clang-format on */

static bool ends_with(tenon_string name, const char *end, size_t size) {
    return name.size >= size && !tenon_ascii_compare(name.data + name.size - size, end, size);
}

static bool component_matches(const char *pattern, size_t size, tenon_string name) {
    if (*pattern == '*')
        return ends_with(name, pattern + 1, size - 1);
    bool open = pattern[size - 1] == '*';
    return (open ? name.size >= size - 1 : name.size == size) &&
           !tenon_ascii_compare(name.data, pattern, size - open);
}

/* `kind` if `path` starts with all the components of `pattern`, and RULE_PARENT if it ends first.
 */
static int match(const char *pattern, int kind, const char *path) {
    for (;;) {
        size_t wanted = strcspn(pattern, "/"), size = strcspn(path, "/");
        if (!component_matches(pattern, wanted, (tenon_string){path, size}))
            return 0;
        if (!pattern[wanted] || !path[size])
            return pattern[wanted] ? RULE_PARENT : kind;
        pattern += wanted + 1;
        path += size + 1;
    }
}

static int match_table(const char *const *table, size_t count, int kind, const char *path,
                       bool at_home) {
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        const char *pattern = table[i] + (at_home && *table[i] == '~' ? 2 : 0);
        if (*pattern != '~' && (*pattern == '*' || *pattern == tenon_ascii_lower(*path)))
            found |= match(pattern, kind, path);
    }
    return found;
}

static bool is_env(tenon_string name) {
    return tenon_ascii_is(name, ".env") ||
           (tenon_ascii_starts_with(name, ".env.") && !ends_with(name, ".example", 8) &&
            !ends_with(name, ".sample", 7) && !ends_with(name, ".template", 9));
}

int tenon_rules_match(const tenon_folders *folders, const char *path) {
    const char *in_home = folders->home ? tenon_path_beneath(path, folders->home) : NULL;
    int found = folders->home && tenon_path_beneath(folders->home, path) ? RULE_PARENT : 0;
    for (const char *at = path; *at++;) {
        tenon_string name = {at, strcspn(at, "/")};
        found |= match_table(secrets, TENON_COUNT(secrets), RULE_SECRET, at, at == in_home) |
                 match_table(run_by_others, TENON_COUNT(run_by_others), RULE_PROTECTED, at,
                             at == in_home);
        at += name.size;
        if (is_env(name))
            found |= *at ? RULE_SECRET : RULE_ENV;
        if (tenon_ascii_starts_with(name, ".tenon-") && ends_with(name, ".tmp", 4))
            found |= RULE_DRAFT;
    }
    return found;
}

bool tenon_is_private_key(tenon_string start) {
    static const char label[] = "PRIVATE KEY";
    if (!tenon_ascii_starts_with(start, "-----BEGIN "))
        return false;
    for (size_t at = 0; at < start.size && at < 32 && start.data[at] != '\n'; at++)
        if (tenon_ascii_starts_with((tenon_string){start.data + at, start.size - at}, label))
            return true;
    return false;
}
