/* environment.c - a child's variables. Their names ignore case, and must be sorted. */
#include <stdlib.h>
#include <uv.h>

#include "os/windows/convert.h"
#include "os/windows/process/spawn.h"

/* Without these, programs cannot open a socket, or find their settings or a temporary folder. */
static const char *const essential[] = {
    "ALLUSERSPROFILE",
    "APPDATA",
    "ComSpec",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "NUMBER_OF_PROCESSORS",
    "OS",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "SystemDrive",
    "SystemRoot",
    "TEMP",
    "TMP",
    "USERDOMAIN",
    "USERNAME",
    "USERPROFILE",
    "windir",
};

/* Or the `node` of npm.cmd could be a node.bat in the working folder. */
static const char not_from_working_folder[] = "NoDefaultCurrentDirectoryInExePath=1";

struct variable {
    wchar_t *text;
    size_t order; /* of those with one name, the last counts */
};

static bool is_essential(const char *name) {
    for (size_t i = 0; i < TENON_COUNT(essential); i++)
        if (tenon_ascii_is(tenon_string_of(name), essential[i]))
            return true;
    return false;
}

/* Appends each with its NUL, and returns how many there are. */
static size_t list_variables(const tenon_process_options *options, tenon_buffer *all) {
    uv_env_item_t *items = NULL;
    int inherited = 0;
    size_t count = 0;
    all->failed |= uv_os_environ(&items, &inherited) != 0;
    for (int i = 0; i < inherited; i++) {
        if (options->only_variables && !is_essential(items[i].name))
            continue;
        tenon_buffer_printf(all, "%s=%s", items[i].name, items[i].value);
        tenon_buffer_putc(all, '\0');
        count++;
    }
    uv_os_free_environ(items, inherited);
    tenon_buffer_append(all, not_from_working_folder, sizeof not_from_working_folder);
    for (const char *const *given = options->variables; given && *given; given++, count++)
        tenon_buffer_append(all, *given, strlen(*given) + 1);
    return count + 1;
}

/* A name may start with =, as that of a drive's working folder does. */
static int compare_names(const wchar_t *one, const wchar_t *other) {
    return CompareStringOrdinal(one, (int)wcscspn(one + 1, L"=") + 1, other,
                                (int)wcscspn(other + 1, L"=") + 1, true) -
           CSTR_EQUAL;
}

static int compare(const void *first, const void *second) {
    const struct variable *one = first, *other = second;
    int order = compare_names(one->text, other->text);
    return order ? order : one->order < other->order ? -1 : 1;
}

static void write_sorted(wchar_t *block, wchar_t *unsorted, struct variable *list, size_t count) {
    for (size_t i = 0; i < count; i++, unsorted += wcslen(unsorted) + 1)
        list[i] = (struct variable){unsorted, i};
    qsort(list, count, sizeof *list, compare);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || compare_names(list[i].text, list[i + 1].text))
            block += wcslen(wcscpy(block, list[i].text)) + 1;
}

wchar_t *tenon_environment_create(const tenon_process_options *options) {
    tenon_buffer all = {0};
    size_t count = list_variables(options, &all);
    wchar_t *unsorted = all.failed ? NULL : tenon_wide_create(tenon_buffer_string(&all));
    int error = all.failed || unsorted ? ENOMEM : errno;
    struct variable *list = unsorted ? calloc(count, sizeof *list) : NULL;
    wchar_t *block = list ? calloc(all.size + 1, sizeof *block) : NULL;
    if (block)
        write_sorted(block, unsorted, list, count);
    free(list);
    free(unsorted);
    tenon_buffer_free(&all);
    errno = error;
    return block;
}
