/* names.c - names as they are shown, and finding an entry by how its name looks. */
#include "internal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>

void tenon_buffer_name(tenon_buffer *buffer, tenon_string name) {
    for (;;) {
        size_t valid = tenon_utf8_prefix(name);
        tenon_buffer_append(buffer, name.data, valid);
        if (valid == name.size)
            return;
        tenon_buffer_printf(buffer, "\\x%02x", (unsigned char)name.data[valid]);
        name = (tenon_string){name.data + valid + 1, name.size - valid - 1};
    }
}

static bool has_other_spellings(const char *name) {
    for (; *name; name++)
        if ((*name & 0x80) || *name == ' ' || (name[0] == '\\' && name[1] == 'x'))
            return true;
    return false;
}

static utf8proc_int32_t plain_space(utf8proc_int32_t character, void *unused) {
    (void)unused;
    return character == 0xa0 || character == 0x2007 || character == 0x202f ? ' ' : character;
}

/* The same text for all names that look alike, to be freed. NULL without memory. */
static char *look_of(const char *name) {
    tenon_buffer buffer = {0};
    tenon_buffer_name(&buffer, tenon_string_of(name));
    utf8proc_uint8_t *look = NULL;
    if (!buffer.failed)
        utf8proc_map_custom((const utf8proc_uint8_t *)buffer.data, (utf8proc_ssize_t)buffer.size,
                            &look, UTF8PROC_STABLE | UTF8PROC_DECOMPOSE, plain_space, NULL);
    tenon_buffer_free(&buffer);
    return (char *)look;
}

static int choose(const tenon_place *place, DIR *listing, const char *wanted, char *path) {
    int fault = ENOENT;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry)
            return errno ? errno : fault;
        /* A few characters, such as the kelvin sign, are equivalent to plain ASCII. */
        if (!has_other_spellings(entry->d_name) && strcmp(entry->d_name, wanted))
            continue;

        char *look = look_of(entry->d_name);
        if (!look)
            return ENOMEM;
        bool alike = !strcmp(look, wanted);
        free(look);
        if (!alike)
            continue;
        if (!fault)
            return FAULT_AMBIGUOUS;
        tenon_path_follow(path, "..");
        if ((fault = tenon_path_follow(path, entry->d_name)))
            return fault;
        if (tenon_path_is_hidden(place->folders, path))
            return TENON_FAULT_HIDDEN;
    }
}

int tenon_respell(const tenon_place *place, int folder, char *path) {
    const char *name = strrchr(path, '/') + 1;
    if (!has_other_spellings(name))
        return ENOENT;

    int readable = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (readable < 0)
        return errno == EACCES ? ENOENT : errno;
    DIR *listing = fdopendir(readable);
    if (!listing) {
        close(readable);
        return ENOMEM;
    }
    char *wanted = look_of(name);
    int fault = wanted ? choose(place, listing, wanted, path) : ENOMEM;
    free(wanted);
    closedir(listing);
    return fault;
}
