#include "cli/setup/config.h"

#include <errno.h>

#include "os/access.h"

/* Returns whether `fault`, an errno, is 0. */
static bool check(int fault, const char *what, tenon_error *error) {
    return !fault || tenon_error_set(error, "%s: %s", what, strerror(fault));
}

/* The path is absolute. */
static const char *name_of(const tenon_config *config) {
    return strrchr(config->path, '/') + 1;
}

static const char *folder_of(const tenon_config *config) {
    size_t size = (size_t)(name_of(config) - config->path);
    return tenon_arena_copy(config->arena, (tenon_string){config->path, size}).data;
}

static bool is_link(const tenon_config *config) {
    tenon_file folder;
    tenon_file_info info;
    bool found = !tenon_path_open(folder_of(config), TENON_OPEN_FOLDER, &folder) &&
                 !tenon_entry_describe(folder, name_of(config), &info);
    tenon_file_close(&folder);
    return found && info.type == TENON_FILE_LINK;
}

bool tenon_config_read(tenon_config *config, const char *path, tenon_arena *arena,
                       tenon_error *error) {
    *config = (tenon_config){.path = path, .bytes = {"", 0}, .text = {"", 0}, .arena = arena};
    int fault = tenon_path_describe(path, &config->info);
    if (fault == ENOENT)
        return !is_link(config) ||
               tenon_error_set(error, "it is a symlink to a file that does not exist");
    if (!fault && config->info.type != TENON_FILE_REGULAR)
        return tenon_error_set(error, "it is not a regular file");

    tenon_buffer *bytes = tenon_arena_buffer(arena);
    if (!fault)
        fault = tenon_path_read(path, TENON_JSON_MAX_BYTES, bytes);
    if (fault == EFBIG)
        return tenon_error_set(error, "it is larger than the limit of %d MiB",
                               TENON_JSON_MAX_BYTES >> 20);
    config->bytes = tenon_buffer_string(bytes);
    config->text = tenon_utf8_skip_bom(config->bytes);
    config->exists = !fault;
    return check(fault, "it cannot be read", error);
}

static const char *likely_cause(const tenon_config *config) {
    bool is_text = tenon_utf8_prefix(config->text) == config->text.size &&
                   strlen(config->text.data) == config->text.size;
    return is_text ? "it has comments, a trailing comma or something else that is not plain JSON"
                   : "it is not UTF-8 text";
}

json_t *tenon_config_parse(const tenon_config *config, tenon_error *error) {
    bool is_blank = strspn(config->text.data, " \t\r\n") == config->text.size;
    tenon_json_error fault;
    json_t *root = tenon_json_parse(is_blank ? tenon_string_of("{}") : config->text, 0, &fault);
    /* The parser's own message may quote a key, so only the place is given. */
    if (!root && fault.fault != TENON_JSON_INVALID)
        tenon_error_set(error, "%s", fault.message);
    else if (!root && fault.line)
        tenon_error_set(error, "%s (line %d, column %d)", likely_cause(config), fault.line,
                        fault.column);
    else if (!root)
        tenon_error_set(error, "%s", likely_cause(config));
    else if (!tenon_arena_json_take(config->arena, root))
        tenon_error_set(error, "out of memory");
    else if (!json_is_object(root))
        tenon_error_set(error, "it does not hold a JSON object");
    else
        return root;
    return NULL;
}

/* Unlike tenon_path_replace, this takes nothing over from an earlier backup: it may be public. */
static int write_backup(const tenon_config *config, tenon_file folder, const char *name) {
    tenon_file_info earlier;
    tenon_file original = TENON_NO_FILE;
    tenon_draft draft = TENON_NO_DRAFT;
    int fault = tenon_entry_describe(folder, name, &earlier);
    if (earlier.type == TENON_FILE_FOLDER)
        return EISDIR;
    if (!fault || fault == ENOENT)
        fault = tenon_draft_begin(&draft, folder, TENON_OPEN_PRIVATE);
    if (!fault)
        fault = tenon_file_write(draft.file, 0, config->bytes);
    /* If the owner cannot be given, the backup is private to whoever read the file. */
    if (!fault && !tenon_path_open(config->path, TENON_OPEN_READ, &original))
        tenon_file_copy_metadata(original, draft.file, TENON_COPY_OWNER);
    if (!fault)
        fault = tenon_draft_publish(&draft, name, earlier.type ? &earlier : NULL);
    tenon_file_close(&original);
    tenon_draft_discard(&draft);
    return fault ? fault : tenon_folder_sync(folder);
}

bool tenon_config_back_up(tenon_config *config, tenon_error *error) {
    tenon_buffer *text = tenon_arena_buffer(config->arena);
    tenon_buffer_printf(text, "%s.tenon-backup", config->path);
    const char *path = tenon_buffer_string(text).data, *parent = folder_of(config);
    tenon_file folder = TENON_NO_FILE;
    int fault = tenon_arena_failed(config->arena)
                    ? ENOMEM
                    : tenon_path_open(parent, TENON_OPEN_FOLDER, &folder);
    if (!fault)
        fault = write_backup(config, folder, path + strlen(parent));
    tenon_file_close(&folder);
    if (!fault)
        config->backup = path;
    return check(fault, "its backup cannot be written", error);
}

static bool is_as_read(const tenon_config *config) {
    tenon_file_info now;
    return tenon_path_describe(config->path, &now)
               ? !config->exists
               : config->exists && tenon_file_is_unchanged(&config->info, &now);
}

bool tenon_config_replace(tenon_config *config, tenon_string text, tenon_error *error) {
    if (config->info.links > 1)
        return tenon_error_set(error, "it has another hard link, which would keep the old text");
    tenon_buffer *bytes = tenon_arena_buffer(config->arena);
    tenon_buffer_append(bytes, config->bytes.data, config->bytes.size - config->text.size);
    tenon_buffer_append(bytes, text.data, text.size);
    const char *folder = folder_of(config);
    if (tenon_arena_failed(config->arena))
        return tenon_error_set(error, "out of memory");

    /* The file itself is replaced, so that a symlink to it stays one. */
    char real[TENON_PATH_MAX];
    return check(tenon_path_make_folders(folder), "its folder cannot be made", error) &&
           check(tenon_path_resolve(config->path, real), "it cannot be found", error) &&
           check(tenon_path_check_writable(real), "it cannot be written", error) &&
           (!config->exists || tenon_config_back_up(config, error)) &&
           (is_as_read(config) || tenon_error_set(error, "another program changed it just now")) &&
           check(tenon_path_replace(real, tenon_buffer_string(bytes)), "it cannot be replaced",
                 error);
}
