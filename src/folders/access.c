/* access.c - what is left of a path by hiding, by the built-in rules and by what lifts them. */
#include "internal.h"

#include <errno.h>

bool tenon_path_is_hidden(const tenon_folders *folders, const char *path) {
    return tenon_globs_match(&folders->hidden, folders, path, false) ||
           tenon_path_is_own_file(path);
}

bool tenon_place_hides_file(const tenon_place *top, tenon_file_id id) {
    for (size_t i = 0; i < top->hidden_count; i++)
        if (tenon_file_id_equal(top->hidden[i], id))
            return true;
    return false;
}

/* A listing gives only the inode, which spares most entries a second look. */
static bool entry_is(tenon_file folder, const char *path, uint64_t inode, tenon_file_id id) {
    tenon_file_info info;
    return inode == id.inode && !tenon_entry_describe(folder, tenon_path_name(path), &info) &&
           tenon_file_id_equal(info.id, id);
}

bool tenon_place_hides_entry(const tenon_place *top, tenon_file folder, const char *path,
                             uint64_t inode) {
    for (size_t i = 0; i < top->hidden_count; i++)
        if (entry_is(folder, path, inode, top->hidden[i]))
            return true;
    return tenon_globs_match(&top->folders->hidden, top->folders, path, false) ||
           (top->holds_hidden_file && tenon_path_is_own_file(path));
}

int tenon_place_open_entry(const tenon_place *top, tenon_file folder, const char *name, int flags,
                           tenon_file *file, tenon_file_info *info) {
    int error = tenon_entry_open(folder, name, flags & ~(TENON_OPEN_CREATE | TENON_OPEN_NEW), file);
    if (!error)
        error = tenon_file_describe(*file, info);
    if (error) {
        tenon_file_close(file);
    } else if (tenon_place_hides_file(top, info->id)) {
        *file = TENON_NO_FILE; /* It stays open for good, so that its locks hold. */
        error = EACCES;
    }
    return error;
}

static bool is_exposed(const tenon_folders *folders, const char *path) {
    char way[TENON_PATH_MAX];
    if (!folders->exposed.count || tenon_path_follow(way, path))
        return false;
    /* So that --expose .ssh also serves a client's root of that name. */
    for (; !tenon_path_is_root(way); tenon_path_up(way))
        if (tenon_globs_match(&folders->exposed, folders, way,
                              tenon_rules_match(folders, way) & RULE_ANY))
            return true;
    return false;
}

/* Those of `rules` that the user has not lifted for `path`. */
static int unlifted(const tenon_folders *folders, const char *path, int rules) {
    for (size_t i = 0; rules && i < folders->count; i++)
        if (tenon_path_beneath(path, folders->allowed[i].named.real))
            rules &= ~folders->allowed[i].lifted;
    return rules && is_exposed(folders, path) ? rules & RULE_DRAFT : rules;
}

bool tenon_path_exposes_keys(const tenon_folders *folders, const char *path) {
    return !unlifted(folders, path, RULE_SECRET);
}

static int rules_by_name(const tenon_folders *folders, const char *path) {
    return unlifted(folders, path, tenon_rules_match(folders, path));
}

static int rules_by_symlink(const tenon_folders *folders, const struct link *link,
                            const char *path) {
    char other[TENON_PATH_MAX];
    const char *below = tenon_path_within(path, link->target);
    if (!below)
        return tenon_path_within(link->target, path) ? RULE_PARENT : 0;
    tenon_path_copy(other, link->name);
    tenon_path_follow(other, below); /* as much of it as fits */
    return rules_by_name(folders, other);
}

int tenon_place_rules(const tenon_place *place, const char *path) {
    int rules = tenon_rules_match(place->folders, path);
    struct link link;
    for (size_t at = 0; tenon_links_next(&place->links, &at, &link);)
        if (link.target)
            rules |= rules_by_symlink(place->folders, &link, path);
    return unlifted(place->folders, path, rules);
}

/* The rules that hold for a regular file for what it is, under whatever name. */
static int rules_of_file(const tenon_place *top, tenon_file folder, const char *path,
                         uint64_t inode, int *rules) {
    bool is_key = false;
    const char *name = tenon_path_name(path);
    bool is_top = !strcmp(path, top->path); /* and so not one of a walk's thousands */
    bool opens =
        !(top->flags & TENON_FIND_LISTING) && (is_top || tenon_rules_name_suggests_key(name));
    int error = opens ? tenon_rules_find_key(top, folder, name, &is_key) : 0;
    int found = is_key ? RULE_SECRET : 0;
    struct link link;
    for (size_t at = 0; tenon_links_next(&top->links, &at, &link);)
        if (!link.target && entry_is(folder, path, inode, link.id))
            found |= rules_by_name(top->folders, link.name);
    *rules |= unlifted(top->folders, path, found);
    return error;
}

static enum tenon_access access_under(int rules) {
    return rules & RULE_ANY_SECRET  ? TENON_ACCESS_SECRET
           : rules & RULE_PROTECTED ? TENON_ACCESS_PROTECTED
                                    : TENON_ACCESS_FREE;
}

enum tenon_access tenon_place_access(const tenon_place *top, tenon_file folder, const char *path,
                                     enum tenon_file_type type, uint64_t inode) {
    if (tenon_place_hides_entry(top, folder, path, inode))
        return TENON_ACCESS_HIDDEN;
    int rules = tenon_place_rules(top, path);
    if ((type == TENON_FILE_REGULAR || type == TENON_FILE_MISSING) && !(rules & RULE_ANY_SECRET) &&
        rules_of_file(top, folder, path, inode, &rules))
        return TENON_ACCESS_SECRET; /* for all that is known */
    return access_under(rules);
}

enum tenon_access tenon_folders_access(const tenon_folders *folders, const char *path) {
    const tenon_folder *folder = tenon_folders_around(folders, path, true);
    tenon_place place = {.folders = folders, .folder = TENON_NO_FILE};
    if (!folder || tenon_path_follow(place.path, path))
        return TENON_ACCESS_OUTSIDE;
    if (tenon_place_note_hidden(&place))
        return TENON_ACCESS_HIDDEN;
    int rules = tenon_links_gather(&place) ? RULE_SECRET : tenon_place_rules(&place, path);
    tenon_place_close(&place);
    for (; !tenon_path_is_root(place.path); tenon_path_up(place.path))
        if (tenon_path_is_hidden(folders, place.path))
            return TENON_ACCESS_HIDDEN;
    return folder->read_only && !(rules & RULE_ANY_SECRET) ? TENON_ACCESS_READ_ONLY
                                                           : access_under(rules);
}

int tenon_place_check_rules(tenon_place *place) {
    bool writes = place->flags & TENON_FIND_WRITABLE, lists = place->flags & TENON_FIND_LISTING;
    if (lists && !writes)
        return 0;
    int fault = tenon_links_gather(place), rules = tenon_place_rules(place, place->path);
    if (!fault && place->info.type == TENON_FILE_REGULAR && !(rules & RULE_SECRET))
        fault = rules_of_file(place, place->folder, place->path, place->info.id.inode, &rules);
    if (fault)
        return fault;

    if (lists || (!place->exists && (place->flags & TENON_FIND_NEW)))
        rules &= ~RULE_ENV;
    if ((place->flags & TENON_FIND_APPROVED) &&
        (!place->exists || place->info.type == TENON_FILE_REGULAR))
        rules &= RULE_DRAFT;
    if (rules & RULE_ANY_SECRET)
        return rules & RULE_DRAFT ? FAULT_DRAFT : TENON_FAULT_SECRET;
    return (rules & RULE_PROTECTED) && writes ? TENON_FAULT_PROTECTED : 0;
}
