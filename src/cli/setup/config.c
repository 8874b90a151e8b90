#include "cli/setup/config.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

static bool fail(tenon_error *error, const char *what) {
    return tenon_error_set(error, "%s: %s", what, strerror(errno));
}

bool tenon_config_read(tenon_config *config, const char *path, tenon_arena *arena,
                       tenon_error *error) {
    *config = (tenon_config){.path = path, .bytes = {"", 0}, .text = {"", 0}, .arena = arena};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return lstat(path, &config->status) < 0 ||
               tenon_error_set(error, "it is a symlink to a file that does not exist");
    if (fd < 0)
        return fail(error, "it cannot be opened");

    tenon_buffer *bytes = tenon_arena_buffer(arena);
    if (fstat(fd, &config->status) < 0 || !S_ISREG(config->status.st_mode))
        tenon_error_set(error, "it is not a regular file");
    else if (config->status.st_size > TENON_JSON_MAX_BYTES)
        tenon_error_set(error, "it is larger than the limit of %d MiB", TENON_JSON_MAX_BYTES >> 20);
    else
        config->exists =
            !(errno = tenon_file_read_all(fd, SIZE_MAX, bytes)) || fail(error, "it cannot be read");
    tenon_file_describe(fd, &config->info);
    close(fd);

    config->bytes = tenon_buffer_string(bytes);
    size_t bom = strncmp(config->bytes.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    config->text = (tenon_string){config->bytes.data + bom, config->bytes.size - bom};
    return config->exists;
}

/* The parser's words tell what it met, which is not always what a person did. */
static const char *likely_cause(const tenon_config *config, const tenon_json_error *fault) {
    if (tenon_utf8_prefix(config->text) < config->text.size ||
        strlen(config->text.data) < config->text.size)
        return "it is not UTF-8 text";
    if (strstr(fault->message, "near '/'"))
        return "it has comments";
    if (strstr(fault->message, "expected near '}'") || strstr(fault->message, "token near ']'"))
        return "it has a trailing comma, or is otherwise not plain JSON";
    return "it cannot be read as JSON";
}

json_t *tenon_config_parse(const tenon_config *config, tenon_error *error) {
    bool is_blank = strspn(config->text.data, " \t\r\n") == config->text.size;
    tenon_json_error fault;
    json_t *root = tenon_json_parse(is_blank ? tenon_string_of("{}") : config->text, 0, &fault);
    /* The parser's own message may quote a key, so only the place is given. */
    if (!root && fault.fault != TENON_JSON_INVALID)
        tenon_error_set(error, "%s", fault.message);
    else if (!root && fault.line)
        tenon_error_set(error, "%s (line %d, column %d)", likely_cause(config, &fault), fault.line,
                        fault.column);
    else if (!root)
        tenon_error_set(error, "%s", likely_cause(config, &fault));
    else if (!tenon_arena_json_take(config->arena, root))
        tenon_error_set(error, "out of memory");
    else if (!json_is_object(root))
        tenon_error_set(error, "it does not hold a JSON object");
    else
        return root;
    return NULL;
}

static char *joined(const tenon_config *config, const char *path, const char *ending) {
    tenon_buffer *both = tenon_arena_buffer(config->arena);
    tenon_buffer_printf(both, "%s%s", path, ending);
    errno = ENOMEM;
    return both->failed ? NULL : (char *)tenon_buffer_string(both).data;
}

static bool is_as_read(const tenon_config *config) {
    tenon_file_info now;
    return tenon_path_describe(config->path, &now)
               ? !config->exists
               : config->exists && tenon_file_is_unchanged(&config->info, &now);
}

/* Writes a file beside `path`, private until it is whole, and returns its name; or sets errno. */
static const char *write_draft(const tenon_config *config, const char *path, tenon_string bytes,
                               mode_t mode) {
    char *draft = joined(config, path, ".XXXXXX");
    int fd = draft ? mkostemp(draft, O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    const struct stat *model = &config->status;
    gid_t group = mode & S_IRWXG ? model->st_gid : (gid_t)-1;
    bool written = !(errno = tenon_file_write(fd, 0, bytes)) &&
                   (!config->exists || fchown(fd, model->st_uid, group) == 0) &&
                   fchmod(fd, mode) == 0 && tenon_file_sync(fd);
    int fault = errno;
    close(fd); /* the sync has reported all that this could */
    if (!written)
        unlink(draft);
    errno = fault;
    return written ? draft : NULL;
}

bool tenon_config_back_up(tenon_config *config, tenon_error *error) {
    const char *path = joined(config, config->path, ".tenon-backup");
    mode_t mode = config->status.st_mode & (S_IRUSR | S_IWUSR);
    const char *draft = path ? write_draft(config, path, config->bytes, mode) : NULL;
    if (draft && rename(draft, path) == 0) {
        config->backup = path;
        return true;
    }
    fail(error, "its backup cannot be written");
    if (draft)
        unlink(draft);
    return false;
}

/* Finds the file itself, so that a symlink to it stays one; or makes the folders of a new one. */
static bool find_place(const tenon_config *config, char *real, tenon_error *error) {
    if (config->exists && config->status.st_nlink > 1)
        return tenon_error_set(error, "it has another hard link, which would keep the old text");
    if (tenon_system_has_acl(config->path))
        return tenon_error_set(error, "it has an ACL, which a new file would lack");
    if (config->exists)
        return (realpath(config->path, real) && access(real, W_OK) == 0) ||
               fail(error, "it cannot be written");

    snprintf(real, TENON_PATH_MAX, "%s", config->path);
    for (char *slash = real; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(real, S_IRWXU) < 0 && errno != EEXIST)
            return fail(error, "its folder cannot be made");
    }
    return true;
}

bool tenon_config_replace(tenon_config *config, tenon_string text, tenon_error *error) {
    tenon_buffer *bytes = tenon_arena_buffer(config->arena);
    tenon_buffer_append(bytes, config->bytes.data, config->bytes.size - config->text.size);
    tenon_buffer_append(bytes, text.data, text.size);
    if (bytes->failed)
        return tenon_error_set(error, "out of memory");

    char real[TENON_PATH_MAX];
    if (!find_place(config, real, error))
        return false;
    mode_t mode = config->exists ? config->status.st_mode & ~S_IFMT : S_IRUSR | S_IWUSR;
    const char *draft = write_draft(config, real, tenon_buffer_string(bytes), mode);
    if (!draft)
        return fail(error, "its new text cannot be written");

    bool replaced =
        (!config->exists || tenon_config_back_up(config, error)) &&
        (is_as_read(config) || tenon_error_set(error, "another program changed it just now")) &&
        (rename(draft, real) == 0 || fail(error, "it cannot be replaced"));
    if (!replaced)
        unlink(draft);
    return replaced;
}
