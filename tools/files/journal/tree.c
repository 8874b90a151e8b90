#include "tree.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

/* A worker's stack and a process's descriptors both reach further than this. */
enum { MAX_DEPTH = 256 };

/* One pass over a tree. */
struct pass {
    const tenon_call *call;
    int (*visit)(struct pass *pass, struct location entry, const tenon_file_info *info);
    uint64_t device;
    int depth;

    struct tree_size *size; /* in measuring */
    struct timespec now;
    int64_t room; /* in counting */
    bool force;   /* in removing */
    double until; /* or 0 */
    tenon_file top;
    size_t lifted;      /* how many folders were too deep, and were moved into `top` */
    struct location to; /* in copying: where the present entry goes */
    tenon_file shelf;   /* holds one name, by its inode, of each copied file that has several */
    struct location shelf_location;
};

static int add_name(void *names, const tenon_folder_entry *entry) {
    tenon_buffer_append(names, entry->name.data, entry->name.size + 1);
    return ((tenon_buffer *)names)->failed ? ENOMEM : 0;
}

static int come_to(struct pass *pass, struct location entry) {
    if (pass->call && tenon_should_stop(pass->call))
        return ECANCELED;
    tenon_file_info info;
    int error = tenon_entry_describe(entry.folder, entry.name, &info);
    if (error)
        return error == ENOENT ? 0 : error;
    if (!pass->depth)
        pass->device = info.id.device;
    /* Only folders tell: on an overlay, files carry the devices of its layers. */
    if (info.type == TENON_FILE_FOLDER && info.id.device != pass->device)
        return EBUSY;
    return pass->visit(pass, entry, &info);
}

/* The names are read first, since a listing may skip entries while others are removed. */
static int go_into(struct pass *pass, tenon_file folder, tenon_file copy) {
    tenon_buffer names = {0};
    int error = pass->depth == MAX_DEPTH ? ELOOP : tenon_folder_each(folder, add_name, &names);
    pass->depth++;
    for (size_t at = 0; at < names.size && !error; at += strlen(names.data + at) + 1) {
        pass->to = (struct location){copy, names.data + at};
        error = come_to(pass, (struct location){folder, names.data + at});
    }
    pass->depth--;
    tenon_buffer_free(&names);
    return error;
}

static int open_and_go_into(struct pass *pass, struct location entry) {
    tenon_file folder;
    int error = tenon_entry_open(entry.folder, entry.name, TENON_OPEN_FOLDER, &folder);
    if (!error)
        error = go_into(pass, folder, TENON_NO_FILE);
    tenon_file_close(&folder);
    return error;
}

static int measure(struct pass *pass, struct location entry, const tenon_file_info *info) {
    struct tree_size *size = pass->size;
    size->entries += pass->depth > 0;
    size->bytes += info->size_on_disk;
    if (info->type == TENON_FILE_FOLDER)
        return open_and_go_into(pass, entry);
    if (files_is_later(info->modified, size->newest_file) &&
        !files_is_later(info->modified, pass->now))
        size->newest_file = info->modified;
    return 0;
}

int files_measure_tree(const tenon_call *call, struct location top, struct tree_size *size) {
    *size = (struct tree_size){0};
    struct pass pass = {.call = call, .visit = measure, .size = size};
    timespec_get(&pass.now, TIME_UTC);
    pass.now.tv_sec += 60;
    return come_to(&pass, top);
}

static int count(struct pass *pass, struct location entry, const tenon_file_info *info) {
    if (pass->depth && !pass->room--)
        return E2BIG;
    return info->type == TENON_FILE_FOLDER ? open_and_go_into(pass, entry) : 0;
}

int64_t files_count_entries(struct location top, int64_t most) {
    struct pass pass = {.visit = count, .room = most};
    return come_to(&pass, top) ? -1 : most - pass.room;
}

static int lift(struct pass *pass, struct location entry) {
    int error;
    do {
        char name[24];
        (void)snprintf(name, sizeof name, "%zu", ++pass->lifted);
        error = tenon_entry_rename(entry.folder, entry.name, pass->top, name, false);
    } while (error == EEXIST);
    return error;
}

static int empty_top(struct pass *pass, struct location top) {
    int error = tenon_entry_open(top.folder, top.name, TENON_OPEN_FOLDER, &pass->top);
    for (size_t lifted = SIZE_MAX; !error && lifted != pass->lifted;) {
        lifted = pass->lifted;
        error = go_into(pass, pass->top, TENON_NO_FILE);
    }
    tenon_file_close(&pass->top);
    return error;
}

static int remove_entry(struct pass *pass, struct location entry, const tenon_file_info *info) {
    int error = tenon_entry_remove(entry.folder, entry.name);
    if (!error && pass->until > 0 && tenon_clock() > pass->until)
        return ETIMEDOUT;
    if (error != ENOTEMPTY)
        return error == ENOENT ? 0 : error;
    if (pass->force && (info->mode & 0700) != 0700)
        tenon_entry_set_mode(entry.folder, entry.name, 0700); /* or what follows says why not */
    if (pass->depth == MAX_DEPTH)
        return lift(pass, entry);
    error = pass->depth ? open_and_go_into(pass, entry) : empty_top(pass, entry);
    return error ? error : tenon_entry_remove(entry.folder, entry.name);
}

int files_remove_tree(const tenon_call *call, struct location top, bool force) {
    return come_to(&(struct pass){.call = call, .visit = remove_entry, .force = force}, top);
}

int files_remove_tree_until(struct location top, double until) {
    return come_to(&(struct pass){.visit = remove_entry, .force = true, .until = until}, top);
}

static int refuse_entry(void *context, const tenon_folder_entry *entry) {
    (void)context, (void)entry;
    return ENOTEMPTY;
}

bool files_is_empty_folder(struct location top) {
    tenon_file folder;
    bool empty = !tenon_entry_open(top.folder, top.name, TENON_OPEN_FOLDER, &folder) &&
                 !tenon_folder_each(folder, refuse_entry, NULL);
    tenon_file_close(&folder);
    return empty;
}

static int unless_unsupported(int error) {
    return tenon_is_unsupported(error) ? 0 : error;
}

int files_copy_metadata(tenon_file from, struct location to, tenon_file opened) {
    tenon_file_info info;
    int error = tenon_file_describe(from, &info);
    if (!error)
        error = unless_unsupported(tenon_file_copy_metadata(
            from, opened, TENON_COPY_OWNER | TENON_COPY_PERMISSIONS | TENON_COPY_ATTRIBUTES));
    return error ? error : unless_unsupported(tenon_entry_set_times(to.folder, to.name, &info));
}

static int copy_link(struct location from, struct location to, const tenon_file_info *info) {
    int error = tenon_entry_copy_link(from.folder, from.name, to.folder, to.name);
    return error ? error : unless_unsupported(tenon_entry_set_times(to.folder, to.name, info));
}

static int copy_file_or_folder(struct pass *pass, struct location from, struct location to,
                               bool is_folder) {
    tenon_file source, copy = TENON_NO_FILE;
    int error = tenon_entry_open(from.folder, from.name,
                                 is_folder ? TENON_OPEN_FOLDER : TENON_OPEN_READ, &source);
    if (!error && is_folder)
        error = tenon_entry_make_folder(to.folder, to.name, TENON_OPEN_PRIVATE);
    if (!error)
        error = tenon_entry_open(to.folder, to.name,
                                 is_folder ? TENON_OPEN_FOLDER
                                           : TENON_OPEN_WRITE | TENON_OPEN_NEW | TENON_OPEN_PRIVATE,
                                 &copy);
    if (!error && is_folder && !pass->depth) {
        pass->shelf_location.folder = copy;
        error = tenon_entry_make_folder(copy, pass->shelf_location.name, TENON_OPEN_PRIVATE);
        if (!error)
            error =
                tenon_entry_open(copy, pass->shelf_location.name, TENON_OPEN_FOLDER, &pass->shelf);
    }
    if (!error)
        error =
            is_folder ? go_into(pass, source, copy) : tenon_file_copy(pass->call, source, 0, copy);
    if (!error && is_folder && !pass->depth)
        error = files_remove_tree(NULL, pass->shelf_location, true);
    if (!error)
        error = files_copy_metadata(source, to, copy);
    if (!error && !tenon_file_sync(copy))
        error = errno;
    tenon_file_close(&source);
    tenon_file_close(&copy);
    return error;
}

static int copy_entry(struct pass *pass, struct location from, const tenon_file_info *info) {
    struct location to = pass->to;
    if (info->type == TENON_FILE_LINK)
        return copy_link(from, to, info);
    if (info->type != TENON_FILE_REGULAR)
        return info->type == TENON_FILE_FOLDER ? copy_file_or_folder(pass, from, to, true)
                                               : ENOTSUP;

    char inode[24];
    (void)snprintf(inode, sizeof inode, "%" PRIu64, info->id.inode);
    bool shared = info->links > 1 && pass->depth;
    if (shared && !tenon_entry_hard_link(pass->shelf, inode, to.folder, to.name))
        return 0;
    int error = copy_file_or_folder(pass, from, to, false);
    if (!error && shared)
        error = unless_unsupported(tenon_entry_hard_link(to.folder, to.name, pass->shelf, inode));
    return error;
}

int files_copy_tree(const tenon_call *call, struct location from, struct location to) {
    struct pass pass = {.call = call,
                        .visit = copy_entry,
                        .to = to,
                        .shelf = TENON_NO_FILE,
                        .shelf_location.name = ".tenon-links.tmp"};
    int error = come_to(&pass, from);
    tenon_file_close(&pass.shelf);
    return error;
}
