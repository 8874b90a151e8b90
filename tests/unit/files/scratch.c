#include "scratch.h"

#include <stdio.h>
#include <uv.h>

static char folder[TENON_PATH_MAX];

static void finish(uv_fs_t *request, int result) {
    ck_assert_int_ge(result, 0);
    uv_fs_req_cleanup(request);
}

void scratch_enter(void) {
    uv_fs_t made;
    size_t size = sizeof folder - 32;
    ck_assert(!uv_os_tmpdir(folder, &size));
    (void)snprintf(folder + size, 32, "/tenon-test-XXXXXX");
    ck_assert(!uv_fs_mkdtemp(NULL, &made, folder, NULL));
    ck_assert(!tenon_path_resolve(made.path, folder) && !uv_chdir(folder));
    uv_fs_req_cleanup(&made);
}

const char *scratch_path(void) {
    return folder;
}

/* Visits the entries of a folder in order. */
static void each_entry(const char *path, void (*visit)(const char *, tenon_buffer *),
                       tenon_buffer *out) {
    uv_fs_t listing;
    uv_fs_scandir(NULL, &listing, path, 0, NULL);
    for (uv_dirent_t entry; !uv_fs_scandir_next(&listing, &entry);) {
        char inner[TENON_PATH_MAX];
        (void)snprintf(inner, sizeof inner, "%s/%s", path, entry.name);
        visit(inner, out);
    }
    uv_fs_req_cleanup(&listing);
}

static unsigned mode_of(const char *path) {
    uv_fs_t status;
    finish(&status, uv_fs_lstat(NULL, &status, path, NULL));
    return (unsigned)status.statbuf.st_mode;
}

static void remove_entry(const char *path, tenon_buffer *unused) {
    uv_fs_t removal;
    bool is_folder = S_ISDIR(mode_of(path));
    if (is_folder)
        each_entry(path, remove_entry, unused);
    finish(&removal, (is_folder ? uv_fs_rmdir : uv_fs_unlink)(NULL, &removal, path, NULL));
}

void scratch_empty(void) {
    each_entry(folder, remove_entry, NULL);
}

void scratch_leave(void) {
    ck_assert(!uv_chdir("/"));
    remove_entry(folder, NULL);
}

void scratch_write(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
}

void scratch_folder(const char *path) {
    uv_fs_t made;
    finish(&made, uv_fs_mkdir(NULL, &made, path, 0700, NULL));
}

void scratch_hard_link(const char *from, const char *to) {
    uv_fs_t made;
    finish(&made, uv_fs_link(NULL, &made, from, to, NULL));
}

static void describe(const char *path, tenon_buffer *out) {
    unsigned mode = mode_of(path);
    tenon_buffer_printf(out, "\n%s %o ", path, mode);
    if (S_ISREG(mode))
        ck_assert(!tenon_path_read(path, SIZE_MAX, out));
    if (S_ISDIR(mode))
        each_entry(path, describe, out);
}

void scratch_describe(tenon_buffer *out) {
    describe(".", out);
}
