/* folder.c - listing and syncing folders, and what is mounted in them. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/mount.h>
#else
#include <sys/syscall.h>
#endif

#include "os/posix/status.h"

/* Not every file system tells the type along with the name. */
static enum tenon_file_type type_of(int folder, const struct dirent *found) {
    if (found->d_type != DT_UNKNOWN)
        return type_from_mode(DTTOIF(found->d_type));
    tenon_file_info info;
    tenon_entry_describe(folder, found->d_name, &info); /* one that fails is missing */
    return info.type;
}

typedef int visitor(void *context, const tenon_folder_entry *);

static int visit_entry(int folder, const struct dirent *found, visitor *visit, void *context) {
    const char *name = found->d_name;
    if (name[0] == '.' && (!name[1] || (name[1] == '.' && !name[2])))
        return 0;
    return visit(context, &(tenon_folder_entry){tenon_string_of(name), type_of(folder, found),
                                                found->d_ino});
}

#ifdef __linux__
_Static_assert(offsetof(struct dirent, d_name) == 19, "struct dirent is the kernel's own");

/* A DIR would double the system calls of a walk. */
int tenon_folder_each(tenon_file folder, visitor *visit, void *context) {
    enum { ROOM = 32 << 10 };
    char *records = malloc(ROOM + sizeof(struct dirent));
    int error = !records ? ENOMEM : lseek(folder, 0, SEEK_SET) < 0 ? errno : 0;
    for (long size; !error && (size = syscall(SYS_getdents64, folder, records, ROOM));) {
        if (size < 0 && errno == ENOENT) /* It was removed, and so is empty. */
            break;
        if (size < 0 && errno != EINTR)
            error = errno;
        for (long at = 0; at < size && !error;) {
            const struct dirent *found = (const struct dirent *)(records + at);
            at += found->d_reclen;
            error = visit_entry(folder, found, visit, context);
        }
    }
    free(records);
    return error;
}
#else
int tenon_folder_each(tenon_file folder, visitor *visit, void *context) {
    int own = fcntl(folder, F_DUPFD_CLOEXEC, 0); /* since the listing closes it */
    DIR *listing = own < 0 ? NULL : fdopendir(own);
    int error = listing ? 0 : errno;
    if (!listing) {
        tenon_file_close(&own);
        return error;
    }
    rewinddir(listing);
    while (!error) {
        errno = 0;
        const struct dirent *found = readdir(listing);
        if (!found) {
            error = errno;
            break;
        }
        error = visit_entry(folder, found, visit, context);
    }
    closedir(listing);
    return error;
}
#endif

int tenon_folder_sync(tenon_file folder) {
#ifdef __APPLE__
    /* A barrier only orders the writes. This empties the drive's cache, so they last. */
    if (fcntl(folder, F_FULLFSYNC) == 0)
        return 0;
#endif
    if (tenon_file_sync(folder))
        return 0;
    if (errno != EBADF) /* which is a folder that was opened only to pass through */
        return is_not_supported(errno) ? 0 : errno;
    tenon_file readable;
    int error = tenon_entry_open(folder, ".", TENON_OPEN_FOLDER, &readable);
    if (!error && !tenon_file_sync(readable))
        error = errno;
    tenon_file_close(&readable);
    return error == EACCES || is_not_supported(error) ? 0 : error;
}

#ifndef __APPLE__
/* The line's second word, with escapes such as \040 undone. musl's getmntent leaves them. */
static const char *mount_point(char *line) {
    char *to = line;
    for (const char *at = line + strcspn(line, " "); *at && *++at && *at != ' '; to++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            *to = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0');
            at += 3;
        } else {
            *to = *at;
        }
    }
    *to = '\0';
    return line;
}
#endif

int tenon_folder_holds_mount(const char *path, bool *holds) {
    *holds = false;
#ifdef __APPLE__
    struct statfs *mounts = NULL;
    int count = getmntinfo_r_np(&mounts, MNT_NOWAIT), error = count ? 0 : errno;
    for (int i = 0; i < count; i++)
        *holds |= tenon_path_is_within(mounts[i].f_mntonname, path);
    free(mounts);
    return error;
#else
    FILE *mounts = fopen("/proc/self/mounts", "re");
    if (!mounts)
        return errno;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, mounts) > 0;)
        *holds |= tenon_path_is_within(mount_point(line), path);
    int error = feof(mounts) ? 0 : errno;
    free(line);
    fclose(mounts);
    return error;
#endif
}
