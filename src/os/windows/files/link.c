/* link.c - reparse points. Those that stand for another name, as junctions and symlinks do, are
 * links. The others, such as OneDrive's, are the files and folders that they seem to be.
 */
#include "native.h"

#include <stdio.h>

#define TAG_WSL_SYMLINK 0xa000001dU
#define TAG_UNIX_SOCKET 0x80000023U

enum { HEADER_SIZE = 8, SYMLINK_IS_RELATIVE = 1 };

enum tenon_file_type tenon_native_type(ULONG attributes, ULONG reparse_tag) {
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        reparse_tag = 0; /* a listing has another number in its place */
    return IsReparseTagNameSurrogate(reparse_tag)  ? TENON_FILE_LINK
           : reparse_tag == TAG_UNIX_SOCKET        ? TENON_FILE_SOCKET
           : attributes & FILE_ATTRIBUTE_DIRECTORY ? TENON_FILE_FOLDER
                                                   : TENON_FILE_REGULAR;
}

/* An absolute target is an NT name. One that is on no drive or share gets a root all the same, and
 * so leads outside. */
static int spell_target(char *name, bool relative, char target[TENON_PATH_MAX]) {
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    bool is_dos_name = !strncmp(name, "/?\?/", 4);
    const char *prefix = relative ? "" : is_dos_name ? "//?/" : "//?/GLOBALROOT/";
    const char *rest = relative ? name : is_dos_name ? name + 4 : name + (*name == '/');
    int size = snprintf(target, TENON_PATH_MAX, "%s%s", prefix, rest);
    return size >= TENON_PATH_MAX ? ENAMETOOLONG : *name ? 0 : EINVAL;
}

int tenon_native_link_target(tenon_string data, char target[TENON_PATH_MAX]) {
    struct {
        ULONG tag;
        USHORT size, reserved, name_offset, name_size, shown_offset, shown_size;
        ULONG flags; /* a junction has its names here */
    } head = {0};
    char name[TENON_PATH_MAX];
    wchar_t wide[WIDE_PATH_MAX];
    memcpy(&head, data.data, data.size < sizeof head ? data.size : sizeof head);
    if (head.tag == TAG_WSL_SYMLINK) {
        size_t start = HEADER_SIZE + sizeof(ULONG);
        if (data.size <= start || data.size - start >= sizeof name)
            return data.size <= start ? EINVAL : ENAMETOOLONG;
        (void)snprintf(name, sizeof name, "%.*s", (int)(data.size - start), data.data + start);
        return spell_target(name, *name != '/', target);
    }
    bool is_symlink = head.tag == IO_REPARSE_TAG_SYMLINK;
    if (!is_symlink && head.tag != IO_REPARSE_TAG_MOUNT_POINT)
        return IsReparseTagNameSurrogate(head.tag) ? ENOTSUP : EINVAL;

    size_t start = sizeof head - (is_symlink ? 0 : sizeof head.flags) + head.name_offset;
    if (start + head.name_size > data.size)
        return EINVAL;
    if (head.name_size > sizeof wide)
        return ENAMETOOLONG;
    memcpy(wide, data.data + start, head.name_size);
    int error = tenon_text_from_wide(wide, head.name_size / sizeof *wide, name, sizeof name);
    return error ? error
                 : spell_target(name, is_symlink && (head.flags & SYMLINK_IS_RELATIVE), target);
}

struct reparse_point {
    _Alignas(ULONG) char data[MAXIMUM_REPARSE_DATA_BUFFER_SIZE];
    DWORD size;
    FILE_ATTRIBUTE_TAG_INFORMATION tag;
};

static int read_point(tenon_file folder, const char *name, struct reparse_point *point) {
    HANDLE link;
    IO_STATUS_BLOCK io = {0};
    int error = tenon_native_open_entry(folder, name, (struct opening){0}, &link);
    if (!error && !(error = tenon_native_tag(link, &point->tag)) &&
        tenon_native_type(point->tag.FileAttributes, point->tag.ReparseTag) != TENON_FILE_LINK)
        error = EINVAL;
    if (!error)
        error =
            errno_of_status(NtFsControlFile(link, NULL, NULL, NULL, &io, FSCTL_GET_REPARSE_POINT,
                                            NULL, 0, point->data, sizeof point->data));
    point->size = (DWORD)io.Information;
    close_handle(link);
    return error;
}

int tenon_entry_read_link(tenon_file folder, const char *name, char target[TENON_PATH_MAX]) {
    struct reparse_point point;
    char way[TENON_PATH_MAX], start[TENON_PATH_MAX];
    int error = read_point(folder, name, &point);
    if (error || (error = tenon_native_link_target((tenon_string){point.data, point.size}, way)))
        return error;
    /* A target such as \folder starts at the root of the link's own drive. */
    bool from_root = way[0] == '/' && way[1] != '/';
    if (from_root && (error = tenon_native_real_path(handle_of(folder), start)))
        return error;
    start[from_root ? tenon_path_root_size(start) - 1 : 0] = '\0';
    return snprintf(target, TENON_PATH_MAX, "%s%s", start, way) < TENON_PATH_MAX ? 0 : ENAMETOOLONG;
}

int tenon_entry_copy_link(tenon_file from_folder, const char *from, tenon_file to_folder,
                          const char *to) {
    struct reparse_point point;
    HANDLE copy;
    int error = read_point(from_folder, from, &point);
    if (error)
        return error;
    bool is_folder = point.tag.FileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    struct opening how = {.access = FILE_GENERIC_WRITE,
                          .disposition = FILE_CREATE,
                          .options = is_folder ? FILE_DIRECTORY_FILE : FILE_NON_DIRECTORY_FILE};
    if ((error = tenon_native_open_entry(to_folder, to, how, &copy)))
        return error;
    if (!DeviceIoControl(copy, FSCTL_SET_REPARSE_POINT, point.data, point.size, NULL, 0,
                         &(DWORD){0}, NULL))
        error = last_errno();
    NtClose(copy);
    if (error)
        tenon_entry_remove(to_folder, to);
    return error;
}
