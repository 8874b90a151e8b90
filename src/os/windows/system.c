#include "os/system.h"

#include <stdlib.h>

#include "os/windows/convert.h"

/* The C library's, as it serves wmain. No header declares it. */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***variables, int expand, int *mode);

/* The words of main are in the ANSI code page, with a look-alike or a question mark for what that
 * lacks. They may even be split elsewhere, since a look-alike can be a quote. A word that main
 * added itself is taken to be UTF-8. What is allocated lasts as long as the process. */
char **tenon_system_arguments(int *count, char **given) {
    int narrow_count = __argc, wide_count;
    char **narrow = __argv;
    wchar_t **wide, **variables;
    if (!narrow || __wgetmainargs(&wide_count, &wide, &variables, false, &(int){0}) < 0)
        return given;

    bool is_untouched = *count == narrow_count;
    for (int i = 0; is_untouched && i < *count; i++)
        is_untouched = !strcmp(given[i], narrow[i]);
    if (!is_untouched && wide_count != narrow_count)
        return given;
    *count = is_untouched ? wide_count : *count;

    char **words = calloc((size_t)*count + 1, sizeof *words);
    for (int i = 0, unmatched = 0; words && i < *count; i++) {
        int same = unmatched;
        while (!is_untouched && same < wide_count && strcmp(given[i], narrow[same]) != 0)
            same++;
        if (same == wide_count) {
            words[i] = given[i];
            continue;
        }
        tenon_buffer word = {0};
        tenon_buffer_wide(&word, wide[same], wcslen(wide[same]));
        if (!tenon_buffer_reserve(&word, 0) || word.failed)
            return NULL;
        words[i] = (char *)tenon_buffer_string(&word).data;
        unmatched = same + 1;
    }
    return words;
}

bool tenon_system_own_program(char *path, size_t size) {
    return uv_exepath(path, &size) == 0;
}

bool tenon_system_is_in_program(const void *object) {
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(object, &region, sizeof region) &&
           region.AllocationBase == (void *)GetModuleHandleW(NULL);
}

const bool tenon_system_can_become = false;

/* Windows itself refuses to start such a file. */
bool tenon_system_program_is_cut_short(const char *path) {
    (void)path;
    return false;
}

int tenon_system_become(const char *const *arguments, const char *variable, tenon_file file) {
    (void)arguments, (void)variable, (void)file;
    return ENOTSUP;
}

tenon_file tenon_system_claim_file(const char *variable) {
    (void)variable;
    return TENON_NO_FILE;
}

struct start {
    uv_thread_cb run;
    void *argument;
};

static DWORD WINAPI run_worker(void *start) {
    struct start own = *(struct start *)start;
    free(start);
    own.run(own.argument);
    return 0;
}

/* libuv would commit the whole stack, where reserving it is enough. */
bool tenon_system_start_worker(uv_thread_t *thread, size_t stack, uv_thread_cb run,
                               void *argument) {
    struct start *start = malloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){run, argument};
    *thread = CreateThread(NULL, stack, run_worker, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!*thread)
        free(start);
    return *thread;
}

/* Windows has no such limit, and its heap needs no tuning. */
void tenon_system_allow_enough_files(void) {}
void tenon_system_keep_memory(void) {}
void tenon_system_give_back_memory(void) {}
