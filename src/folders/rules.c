/* rules.c - the two tables of what is protected by default, and matching a path against them.
 *
 * A rule is one or more components in lower case, which may start or end with a star. It holds
 * wherever they occur in a path, or after ~/ only in the home folder, and for all that lies below.
 */
#include "internal.h"

#include <stdio.h>
#include <uv.h>

/* clang-format off */
static const char *const secrets[] = {
    ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store",
    ".netrc", "_netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token",
    ".config/gh", ".config/gcloud", ".config/git/credentials", ".docker/config.json",
    ".cargo/credentials*", ".claude/.credentials.json", ".codex/auth.json",
    "id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk",
    "*.p12", "*.pfx", "*.ppk",
    "~/.npmrc", "~/.local/share/keyrings", "~/library/keychains",
    "~/appdata/roaming/microsoft/credentials", "~/appdata/local/microsoft/credentials",
    "~/appdata/roaming/microsoft/protect", "~/appdata/roaming/microsoft/crypto",
    "~/appdata/local/microsoft/vault", "~/appdata/roaming/gnupg", "~/appdata/roaming/gcloud",
    "~/appdata/roaming/github cli", "pgpass.conf", "~/ntuser.dat*",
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
    "~/appdata/roaming/code/user/mcp.json", "~/appdata/roaming/zed/settings.json",
    "start menu/programs/startup", "~/appdata/roaming/microsoft/word/startup", "xlstart",
    "windowspowershell", "documents/powershell", "powershell/*profile.ps1",
};
/* clang-format on */

static bool ends_with(tenon_string name, const char *end, size_t size) {
    return name.size >= size && !tenon_ascii_compare(name.data + name.size - size, end, size);
}

static bool has_ending(tenon_string name, const char *end) {
    return ends_with(name, end, strlen(end));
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

/* A walk asks about every entry, and nearly every name can be told from all the rules by its first
 * two or last two characters. */
static bool may_start[1024], may_end[1024];

static size_t pair_at(const char *text) {
    return ((size_t)(text[0] & 31) << 5) | (size_t)(text[1] & 31);
}

static void index_table(const char *const *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (*table[i] == '*')
            may_end[pair_at(table[i] + strcspn(table[i], "/") - 2)] = true;
        else if (*table[i] != '~')
            may_start[pair_at(table[i])] = true;
    }
}

static void index_tables(void) {
    index_table(secrets, TENON_COUNT(secrets));
    index_table(run_by_others, TENON_COUNT(run_by_others));
}

/* Editors keep copies as NAME~ and #NAME#. */
static tenon_string original_of(tenon_string name) {
    size_t lead = *name.data == '#' && has_ending(name, "#");
    return (tenon_string){name.data + lead, name.size - 2 * lead - has_ending(name, "~")};
}

static bool is_env(tenon_string name) {
    return tenon_ascii_is(name, ".env") ||
           (tenon_ascii_starts_with(name, ".env.") && !has_ending(name, ".example") &&
            !has_ending(name, ".sample") && !has_ending(name, ".template") &&
            !has_ending(name, ".dist"));
}

/* Python's virtual environments are often named .env too. */
static bool is_virtual_environment(tenon_string path) {
    char marker[2 * TENON_PATH_MAX];
    tenon_file_info info;
    (void)snprintf(marker, sizeof marker, "%.*s/pyvenv.cfg", (int)path.size, path.data);
    return !tenon_path_describe(marker, &info);
}

/* Windows looks for a program's libraries in its folder first. */
static bool is_library_of(const char *program, const char *path) {
    if (!has_ending(tenon_string_of(path), ".dll") || !tenon_backslash_separates())
        return false;
    size_t size = (size_t)(tenon_path_name(program) - program);
    return tenon_path_starts_alike(path, program, size) && !strchr(path + size, '/');
}

int tenon_rules_match(const tenon_folders *folders, const char *path) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, index_tables);
    const char *home = folders->home, *program = folders->program;
    const char *in_home = home ? tenon_path_within(path, home) : NULL;
    const char *to_program = program ? tenon_path_within(program, path) : NULL;
    int found = to_program && !*to_program                              ? RULE_PROTECTED
                : to_program || (home && tenon_path_within(home, path)) ? RULE_ABOVE
                                                                        : 0;
    if (program && is_library_of(program, path))
        found |= RULE_PROTECTED;
    char room[FOLDED_MAX];
    const char *folded = tenon_path_fold(path, room);
    /* Both have the same slashes, so `at` and `plain` go from one to the next together. */
    size_t slash = strcspn(path, "/");
    for (const char *at = folded + slash, *plain = path + slash; *at++;) {
        bool at_home = plain + 1 == in_home;
        tenon_string name = {at, strcspn(at, "/")};
        plain += 1 + (folded == path ? name.size : strcspn(plain + 1, "/"));
        at += name.size;
        if (name.size < 2 || !(at_home || *name.data == '.' || *name.data == '#' ||
                               may_start[pair_at(name.data)] || may_end[pair_at(at - 2)]))
            continue;
        found |= match_table(secrets, TENON_COUNT(secrets), RULE_SECRET, name.data, at_home) |
                 match_table(run_by_others, TENON_COUNT(run_by_others), RULE_PROTECTED, name.data,
                             at_home);
        if (is_env(original_of(name)) &&
            !is_virtual_environment((tenon_string){path, (size_t)(plain - path)}))
            found |= *at ? RULE_SECRET : RULE_ENV;
        if (tenon_ascii_starts_with(name, ".tenon-") && has_ending(name, ".tmp"))
            found |= RULE_DRAFT;
    }
    return found;
}

static bool begins_key(tenon_string start) {
    static const char label[] = "PRIVATE KEY";
    if (!tenon_ascii_starts_with(start, "-----BEGIN "))
        return false;
    for (size_t at = 0; at < start.size && at < 32 && start.data[at] != '\n'; at++)
        if (tenon_ascii_starts_with((tenon_string){start.data + at, start.size - at}, label))
            return true;
    return false;
}

static bool has_key_before(tenon_string bytes, size_t end) {
    for (size_t at = 0; at < bytes.size && at < end; at++)
        if (bytes.data[at] == '-' && begins_key((tenon_string){bytes.data + at, bytes.size - at}))
            return true;
    return false;
}

bool tenon_is_private_key(tenon_string start) {
    enum { LEAD = 8 }; /* room for a byte order mark or a blank line */
    return has_key_before(start, LEAD);
}

/* A file of certificates may have its key after them. */
static bool names_bundle(tenon_string name) {
    return has_ending(name, ".pem") || has_ending(name, ".key");
}

bool tenon_rules_name_suggests_key(const char *name) {
    tenon_string text = tenon_string_of(name);
    return names_bundle(text) || !strchr(name + 1, '.') || has_ending(text, ".p8") ||
           has_ending(text, ".asc") || tenon_ascii_starts_with(text, "id_") || strstr(name, "key");
}

int tenon_rules_find_key(const tenon_place *top, tenon_file folder, const char *name, bool *found) {
    enum { START = 64, BUNDLE = 32 << 10 };
    bool bundle = names_bundle(tenon_string_of(name));
    *found = false;

    tenon_file file;
    tenon_file_info info;
    tenon_buffer bytes = {0};
    int error = tenon_entry_describe(folder, name, &info);
    if (error || info.type != TENON_FILE_REGULAR || info.size < START || info.size > BUNDLE)
        return 0;
    error = tenon_place_open_entry(top, folder, name, TENON_OPEN_READ, &file, &info);
    if (!error)
        error = tenon_file_read(file, 0, bundle ? BUNDLE : START, &bytes);
    tenon_string start = {bytes.data, bytes.size};
    *found = bundle ? has_key_before(start, BUNDLE) : tenon_is_private_key(start);
    tenon_buffer_free(&bytes);
    tenon_file_close(&file);
    return tenon_is_shortage(error) ? error : 0; /* What cannot be read gives nothing away. */
}
