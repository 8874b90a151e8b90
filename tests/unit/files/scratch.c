#include "scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[TENON_PATH_MAX];

void scratch_enter(void) {
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/tenon-test-XXXXXX", temporary ? temporary : "/tmp");
    ck_assert(mkdtemp(folder) && !chdir(folder));
}

const char *scratch_path(void) {
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *at) {
    (void)status, (void)type;
    return at->level ? remove(path) : 0;
}

void scratch_empty(void) {
    ck_assert(!nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

void scratch_leave(void) {
    scratch_empty();
    ck_assert(!chdir("/") && !rmdir(folder));
}

void scratch_write(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
}

static void describe(const char *path, tenon_buffer *out) {
    struct stat status;
    ck_assert(!lstat(path, &status));
    tenon_buffer_printf(out, "\n%s %o ", path, (unsigned)status.st_mode);
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    for (int byte; file && (byte = getc(file)) != EOF;)
        tenon_buffer_putc(out, (char)byte);
    ck_assert(!file || !fclose(file));

    struct dirent **entries = NULL;
    int count = S_ISDIR(status.st_mode) ? scandir(path, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char inner[TENON_PATH_MAX];
        (void)snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
        if (strcmp(entries[i]->d_name, ".") && strcmp(entries[i]->d_name, ".."))
            describe(inner, out);
        free(entries[i]);
    }
    free(entries);
}

void scratch_describe(tenon_buffer *out) {
    describe(".", out);
}
