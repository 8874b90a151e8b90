/* replay.c - a main in place of libFuzzer's: runs a folder of cases, and reports them as TAP. */
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "fuzz.h"

static void replay(const char *folder, const char *name) {
    tenon_buffer path = {0}, file = {0};
    tenon_buffer_printf(&path, "%s/%s", folder, name);
    REQUIRE(!tenon_path_read(tenon_buffer_string(&path).data, SIZE_MAX, &file));

    /* Of its exact size, so that a sanitizer sees a read past the end. */
    uint8_t *bytes = malloc(file.size ? file.size : 1);
    REQUIRE(bytes);
    memcpy(bytes, tenon_buffer_string(&file).data, file.size);
    LLVMFuzzerTestOneInput(bytes, file.size);
    free(bytes);
    tenon_buffer_free(&file);
    tenon_buffer_free(&path);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    uv_fs_t listing;
    REQUIRE(uv_fs_scandir(NULL, &listing, argv[1], 0, NULL) > 0);
    int count = 0;
    for (uv_dirent_t entry; !uv_fs_scandir_next(&listing, &entry);) {
        printf("# %s\n", entry.name);
        fflush(stdout);
        replay(argv[1], entry.name);
        printf("ok %d - %s\n", ++count, entry.name);
    }
    printf("1..%d\n", count);
    uv_fs_req_cleanup(&listing);
    return EXIT_SUCCESS;
}
