/* draft.c - the one safe way to make or replace a file.
 *
 * A draft's name is one of a few, so that what a dead process left is found without a listing. Its
 * lock tells a live one: only the holder of that lock removes or renames a draft, and only after
 * seeing that the name still means the file that it locked.
 */
#include "os/file.h"

#include <errno.h>
#include <stdio.h>

/* In one folder at once; and the free names in a row, left by drafts that were finished since, that
 * a sweep looks past. */
enum { MAX_DRAFTS = 1000, MAX_GAP = 3 };

static void name_draft(char name[32], int number) {
    (void)snprintf(name, 32, ".tenon-%d.tmp", number);
}

/* Fails with EAGAIN if the draft is another's. Where there are no locks, none is known dead. */
static int claim(tenon_file folder, const char *name, tenon_file file) {
    tenon_file_info opened, named;
    int error = tenon_file_lock(file);
    if (!error)
        error = tenon_file_describe(file, &opened);
    if (!error)
        error = tenon_entry_describe(folder, name, &named);
    return error == ENOENT || (!error && !tenon_file_id_equal(opened.id, named.id)) ? EAGAIN
                                                                                    : error;
}

void tenon_draft_sweep(tenon_file folder) {
    for (int number = 0, gap = 0; number < MAX_DRAFTS && gap <= MAX_GAP; number++) {
        char name[32];
        name_draft(name, number);
        tenon_file_info info;
        gap = tenon_entry_describe(folder, name, &info) ? gap + 1 : 0;
        /* NFS locks only what is open to write; but a draft may have its last mode already. */
        tenon_file file = TENON_NO_FILE;
        if (info.type == TENON_FILE_REGULAR &&
            (!tenon_entry_open(folder, name, TENON_OPEN_WRITE, &file) ||
             !tenon_entry_open(folder, name, TENON_OPEN_READ, &file)) &&
            !claim(folder, name, file))
            tenon_entry_remove(folder, name); /* or the next sweep does */
        tenon_file_close(&file);
    }
}

int tenon_draft_begin(tenon_draft *draft, tenon_file folder, int flags) {
    *draft = (tenon_draft){.folder = folder, .file = TENON_NO_FILE};
    tenon_draft_sweep(folder);
    int error = EEXIST;
    for (int number = 0; number < MAX_DRAFTS && (error == EEXIST || error == EAGAIN); number++) {
        char name[sizeof draft->name];
        name_draft(name, number);
        tenon_file_close(&draft->file);
        error = tenon_entry_open(folder, name,
                                 TENON_OPEN_READ | TENON_OPEN_WRITE | TENON_OPEN_NEW | flags,
                                 &draft->file);
        if (error)
            continue;
        error = claim(folder, name, draft->file);
        if (error != EAGAIN) {
            memcpy(draft->name, name, sizeof name);
            return tenon_is_unsupported(error) ? 0 : error;
        }
    }
    return error;
}

int tenon_entry_check_unchanged(tenon_file folder, const char *name, const tenon_file_info *old) {
    tenon_file_info now;
    int error = tenon_entry_describe(folder, name, &now);
    return error == ENOENT || (!error && !tenon_file_is_unchanged(old, &now)) ? EAGAIN : error;
}

/* Swapping shows what was really replaced, so a save just after the first look is put back. */
static int replace(tenon_draft *draft, const char *name, const tenon_file_info *old) {
    tenon_file folder = draft->folder;
    int error = tenon_entry_check_unchanged(folder, name, old);
    if (!error)
        error = tenon_entry_exchange(folder, draft->name, name);
    if (error == ENOTSUP)
        return tenon_entry_rename(folder, draft->name, folder, name, true);
    if (error)
        return error == ENOENT ? EAGAIN : error;
    if (tenon_entry_check_unchanged(folder, draft->name, old) == EAGAIN &&
        !tenon_entry_exchange(folder, draft->name, name))
        return EAGAIN;
    tenon_entry_remove(folder, draft->name); /* or the next sweep does */
    return 0;
}

int tenon_draft_publish(tenon_draft *draft, const char *name, const tenon_file_info *old) {
    int error = tenon_file_sync(draft->file) ? 0 : errno;
    if (!error)
        error = old ? replace(draft, name, old)
                    : tenon_entry_rename(draft->folder, draft->name, draft->folder, name, false);
    if (!error)
        draft->name[0] = '\0';
    return error;
}

void tenon_draft_discard(tenon_draft *draft) {
    if (draft->name[0])
        tenon_entry_remove(draft->folder, draft->name); /* or the next sweep does */
    draft->name[0] = '\0';
    tenon_file_close(&draft->file);
}
