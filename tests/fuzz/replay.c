/* replay.c - a main in place of libFuzzer's: runs a folder of cases, and reports them as TAP. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

static int is_case(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void replay(const char *folder, const char *name) {
    tenon_buffer path = {0};
    tenon_buffer_printf(&path, "%s/%s", folder, name);
    FILE *file = fopen(tenon_buffer_string(&path).data, "rb");
    struct stat status;
    REQUIRE(file && fstat(fileno(file), &status) == 0);
    size_t size = (size_t)status.st_size;
    uint8_t *bytes = malloc(size ? size : 1);
    REQUIRE(bytes && fread(bytes, 1, size, file) == size);
    fclose(file);
    tenon_buffer_free(&path);

    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    struct dirent **cases;
    int count = scandir(argv[1], &cases, is_case, alphasort);
    REQUIRE(count > 0);
    printf("1..%d\n", count);
    for (int i = 0; i < count; i++) {
        printf("# %s\n", cases[i]->d_name);
        fflush(stdout);
        replay(argv[1], cases[i]->d_name);
        printf("ok %d - %s\n", i + 1, cases[i]->d_name);
        free(cases[i]);
    }
    free(cases);
    return EXIT_SUCCESS;
}
