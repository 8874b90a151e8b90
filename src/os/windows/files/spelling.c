/* spelling.c - the roots of paths, and names that Windows takes for something else. */
#include "native.h"

#include <stdio.h>

const char tenon_path_separators[] = "/\\";

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

/* A drive has a letter; a share has a server and a name; with neither, it is the working drive. */
struct root {
    size_t size;
    char letter;
    tenon_string server, share;
};

static size_t with_separator(const char *path, const char *end) {
    return (size_t)(end - path) + is_separator(*end);
}

static bool find_drive(const char *path, const char *at, struct root *root) {
    if (!tenon_ascii_is_letter(at[0]) || at[1] != ':' || (at[2] && !is_separator(at[2])))
        return false;
    *root = (struct root){with_separator(path, at + 2), .letter = *at};
    return true;
}

static bool find_share(const char *path, const char *at, struct root *root) {
    tenon_string server = {at, strcspn(at, tenon_path_separators)};
    at += server.size + (at[server.size] != '\0');
    tenon_string share = {at, strcspn(at, tenon_path_separators)};
    if (!server.size || !share.size || server.size + share.size >= TENON_NAME_MAX)
        return false;
    *root = (struct root){with_separator(path, at + share.size), .server = server, .share = share};
    return true;
}

static struct root root_of(const char *path) {
    struct root root = {.size = is_separator(*path)};
    if (find_drive(path, path, &root) || !root.size)
        return root;
    if (!is_separator(path[1])) {
        /* As a URL has a drive, /C:/, and as Git Bash has, /c/. */
        if (!find_drive(path, path + 1, &root) && path[0] == '/' &&
            tenon_ascii_is_letter(path[1]) && path[2] == '/')
            root = (struct root){3, .letter = path[1]};
        return root;
    }
    bool is_literal = (path[2] == '?' || path[2] == '.') && is_separator(path[3]);
    bool is_literal_share = is_literal &&
                            tenon_ascii_starts_with(tenon_string_of(path + 4), "unc") &&
                            is_separator(path[7]);
    if (!is_literal || !find_drive(path, path + 4, &root))
        find_share(path, path + (is_literal_share ? 8 : 2), &root);
    return root;
}

size_t tenon_path_root_size(const char *path) {
    return root_of(path).size;
}

const char *tenon_path_take_root(char *path, const char *way) {
    char text[TENON_NAME_MAX + 8] = "C:/", working[TENON_PATH_MAX];
    wchar_t wide[MAX_PATH];
    struct root root = root_of(way);
    const char *rest = way + root.size;
    if (!root.size)
        return rest;
    if (root.size == 1) {
        DWORD count = GetFullPathNameW(L"\\", MAX_PATH, wide, NULL);
        if (count < MAX_PATH && !tenon_text_from_wide(wide, count, working, sizeof working))
            root = root_of(working);
    }
    if (root.letter)
        *text = (char)(root.letter & ~('a' - 'A'));
    else if (root.server.size)
        (void)snprintf(text, sizeof text, "//%.*s/%.*s/", (int)root.server.size, root.server.data,
                       (int)root.share.size, root.share.data);
    memcpy(path, text, strlen(text) + 1);
    return rest;
}

bool tenon_path_is_foreign(const char *path) {
    (void)path;
    return false;
}

bool tenon_path_starts_alike(const char *one, const char *other, size_t size) {
    size_t same = 0;
    while (same < size && one[same] &&
           tenon_ascii_lower(one[same]) == tenon_ascii_lower(other[same]))
        same++;
    if (same == size || !(one[same] & other[same] & 0x80))
        return same == size || one[same] == other[same];

    wchar_t first[WIDE_PATH_MAX], second[WIDE_PATH_MAX];
    return strnlen(one, size) == strnlen(other, size) &&
           !tenon_text_to_wide((tenon_string){one, strnlen(one, size)}, first, WIDE_PATH_MAX) &&
           !tenon_text_to_wide((tenon_string){other, strnlen(other, size)}, second,
                               WIDE_PATH_MAX) &&
           CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL;
}

bool tenon_path_is_within(const char *path, const char *folder) {
    size_t size = strlen(folder);
    size -= size && is_separator(folder[size - 1]);
    return tenon_path_starts_alike(path, folder, size) && (!path[size] || is_separator(path[size]));
}

static bool is_device(tenon_string stem) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    for (size_t i = 0; i < TENON_COUNT(devices); i++)
        if (tenon_ascii_is(stem, devices[i]))
            return true;
    if (!tenon_ascii_starts_with(stem, "com") && !tenon_ascii_starts_with(stem, "lpt"))
        return false;
    tenon_string port = {stem.data + 3, stem.size - 3};
    return (port.size == 1 && tenon_ascii_is_digit(*port.data)) ||
           tenon_string_is(port, "\u00b9") || tenon_string_is(port, "\u00b2") ||
           tenon_string_is(port, "\u00b3");
}

const char *tenon_name_objection(const char *name) {
    tenon_string stem = {name, strcspn(name, ".")};
    while (stem.size && name[stem.size - 1] == ' ')
        stem.size--;
    if (tenon_native_name(name, (wchar_t[WIDE_NAME_MAX]){0}) == EILSEQ)
        return "on Windows a name has none of < > : \" | ? * and no control character";
    if (*name && strchr(". ", name[strlen(name) - 1]))
        return "on Windows a name does not end in a dot or a space";
    return is_device(stem) ? "on Windows names such as CON, NUL and COM1 are those of devices, "
                             "even with an extension"
                           : NULL;
}
