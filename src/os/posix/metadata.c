/* metadata.c - a file's owner, permissions and extended attributes. */
#include <errno.h>
#include <tenon/tenon.h>
#include <unistd.h>

#ifdef __APPLE__
#include <copyfile.h>

static int copy_attributes(int from, int to, int which) {
    copyfile_flags_t flags = (which & TENON_COPY_PERMISSIONS ? COPYFILE_ACL : 0) |
                             (which & TENON_COPY_ATTRIBUTES ? COPYFILE_XATTR : 0);
    if (flags && fcopyfile(from, to, NULL, flags))
        return errno;
    /* The Finder's "hidden" is a flag. The others would lock the file, or describe its old bytes.
     */
    struct stat model, own;
    bool hides = (which & TENON_COPY_ATTRIBUTES) && !fstat(from, &model) &&
                 (model.st_flags & UF_HIDDEN) && !fstat(to, &own);
    return hides && fchflags(to, own.st_flags | UF_HIDDEN) ? errno : 0;
}

#else
#include <sys/xattr.h>

/* The kernel's limit on a list of names, and on a value. */
enum { MAX_ATTRIBUTE = 64 << 10 };

static int list_attributes(int file, tenon_buffer *names) {
    ssize_t size = flistxattr(file, NULL, 0);
    if (size > 0 && !tenon_buffer_reserve(names, MAX_ATTRIBUTE))
        return ENOMEM;
    if (size > 0)
        size = flistxattr(file, names->data + names->size, MAX_ATTRIBUTE);
    if (size < 0)
        return errno == ENOTSUP ? 0 : errno;
    names->size += (size_t)size;
    return 0;
}

/* Leaves alone a value that is right already, such as a security label that only root may set. */
static int copy_attribute(int from, int to, const char *name, tenon_buffer *scratch) {
    char *wanted = tenon_buffer_reserve(scratch, 2 * MAX_ATTRIBUTE);
    if (!wanted)
        return ENOMEM;
    ssize_t size = fgetxattr(from, name, wanted, MAX_ATTRIBUTE);
    if (size < 0)
        return (errno != ENODATA && errno != ENOTSUP) || fremovexattr(to, name) ? errno : 0;

    char *present = wanted + MAX_ATTRIBUTE;
    if (fgetxattr(to, name, present, MAX_ATTRIBUTE) == size && !memcmp(wanted, present, size))
        return 0;
    return fsetxattr(to, name, wanted, (size_t)size, 0) ? errno : 0;
}

/* Access lists are the attributes under "system.". */
static int copy_attributes(int from, int to, int which) {
    tenon_buffer names = {0}, scratch = {0};
    /* The new file's own names count too: it may have inherited an access list from its folder. */
    int error = list_attributes(to, &names);
    if (!error)
        error = list_attributes(from, &names);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        int kind = strncmp(name, "system.", 7) ? TENON_COPY_ATTRIBUTES : TENON_COPY_PERMISSIONS;
        int failure = which & kind ? copy_attribute(from, to, name, &scratch) : 0;
        error = error ? error : failure;
    }
    tenon_buffer_free(&names);
    tenon_buffer_free(&scratch);
    return error;
}

#endif

/* The kernel may drop a set-id bit in silence. */
int tenon_file_set_mode(tenon_file file, unsigned mode) {
    struct stat status;
    if (fchmod(file, mode) < 0 || fstat(file, &status) < 0)
        return errno;
    return (status.st_mode & 07777) == mode ? 0 : EPERM;
}

int tenon_file_copy_metadata(tenon_file from, tenon_file to, int which) {
    struct stat model, own;
    if (fstat(from, &model) < 0 || fstat(to, &own) < 0)
        return errno;
    int owner = 0;
    if ((which & TENON_COPY_OWNER) && (own.st_uid != model.st_uid || own.st_gid != model.st_gid))
        owner = fchown(to, model.st_uid, model.st_gid) ? errno : 0;
    int attributes = copy_attributes(from, to, which);

    /* Last, since changing the owner clears the set-id bits. */
    unsigned mode = model.st_mode & ((which & TENON_COPY_OWNER) && !owner ? 07777 : 0777);
    int permissions = which & TENON_COPY_PERMISSIONS ? tenon_file_set_mode(to, mode) : 0;
    return owner ? owner : attributes ? attributes : permissions;
}
