#include "version.h"

#include "sha256/sha256.h"

#include <errno.h>

static void hash_into(char *hash, tenon_string bytes) {
    uint8_t digest[SHA256_BYTES];
    sha256_of(bytes, digest);
    for (size_t i = 0; i < 2 * sizeof digest; i++)
        hash[i] = "0123456789abcdef"[digest[i / 2] >> (i % 2 ? 0 : 4) & 15];
}

struct version files_version_of_bytes(tenon_string bytes) {
    struct version version = {TENON_FILE_REGULAR, .size = (int64_t)bytes.size};
    if (bytes.size <= FILES_MAX_HASHED)
        hash_into(version.hash, bytes);
    return version;
}

static int hash_entry(struct location entry, struct version *version) {
    if (version->type == TENON_FILE_LINK) {
        char target[TENON_PATH_MAX];
        int error = tenon_entry_read_link(entry.folder, entry.name, target);
        if (!error)
            hash_into(version->hash, tenon_string_of(target));
        return error;
    }
    tenon_file file;
    tenon_buffer bytes = {0};
    int error = tenon_entry_open(entry.folder, entry.name, TENON_OPEN_READ, &file);
    if (!error)
        error = tenon_file_read(file, 0, (size_t)version->size, &bytes);
    if (!error)
        hash_into(version->hash, (tenon_string){bytes.data, bytes.size});
    tenon_buffer_free(&bytes);
    tenon_file_close(&file);
    return error == EACCES ? 0 : error; /* which leaves its time to go by */
}

struct version files_version_of_info(const tenon_file_info *info) {
    if (info->type != TENON_FILE_REGULAR && info->type != TENON_FILE_LINK)
        return (struct version){info->type, .size = -1};
    return (struct version){info->type, info->size, .modified = info->modified};
}

int files_version_of_entry(struct location entry, size_t max_hashed, struct version *version) {
    tenon_file_info info;
    int error = tenon_entry_describe(entry.folder, entry.name, &info);
    *version = files_version_of_info(&info);
    if (error || version->size < 0)
        return error == ENOENT ? 0 : error;
    return (uint64_t)info.size > max_hashed ? 0 : hash_entry(entry, version);
}

int files_need_version(const tenon_call *call, struct location entry,
                       const struct version *version) {
    struct version now;
    int error = files_version_of_entry(entry, *version->hash ? (size_t)version->size : 0, &now);
    if (error || now.type != version->type)
        return error ? error : EAGAIN;

    if (now.type == TENON_FILE_FOLDER && version->modified.tv_sec) {
        struct tree_size size;
        error = files_measure_tree(call, entry, &size);
        bool same = (version->size < 0 || size.entries == version->size) &&
                    !files_is_later(size.newest_file, version->modified);
        return error ? error : same ? 0 : EAGAIN;
    }
    if (now.size < 0)
        return 0;
    if (*version->hash && *now.hash)
        return strcmp(version->hash, now.hash) ? EAGAIN : 0;
    bool touched = version->modified.tv_sec && (now.modified.tv_sec != version->modified.tv_sec ||
                                                now.modified.tv_nsec != version->modified.tv_nsec);
    return touched || now.size != version->size ? EAGAIN : 0;
}
