/* access.c - what the rules leave of a path. */
#include "internal.h"

static enum tenon_access access_under(int rules) {
    return rules & RULE_ANY_SECRET  ? TENON_ACCESS_SECRET
           : rules & RULE_PROTECTED ? TENON_ACCESS_PROTECTED
                                    : TENON_ACCESS_FREE;
}

enum tenon_access tenon_folders_access(const tenon_folders *folders, const char *path) {
    const tenon_folder *folder = tenon_folders_around(folders, path, true);
    char way[TENON_PATH_MAX];
    if (!folder || tenon_path_follow(way, path))
        return TENON_ACCESS_OUTSIDE;
    for (; way[1]; tenon_path_follow(way, ".."))
        if (tenon_path_is_hidden(folders, way))
            return TENON_ACCESS_HIDDEN;
    enum tenon_access access = access_under(tenon_rules_match(folders, path));
    return folder->read_only && access != TENON_ACCESS_SECRET ? TENON_ACCESS_READ_ONLY : access;
}

enum tenon_access tenon_place_access(const tenon_place *top, tenon_file folder, const char *path,
                                     enum tenon_file_type type, uint64_t inode) {
    (void)type;
    return tenon_place_hides(top, folder, path, inode)
               ? TENON_ACCESS_HIDDEN
               : access_under(tenon_rules_match(top->folders, path));
}

int tenon_place_check_rules(const tenon_place *place) {
    int rules = tenon_rules_match(place->folders, place->path);
    bool writes = place->flags & TENON_FIND_WRITABLE, lists = place->flags & TENON_FIND_LISTING;
    if (lists || (!place->exists && (place->flags & TENON_FIND_NEW)))
        rules &= ~RULE_ENV;
    if ((rules & RULE_ANY_SECRET) && (writes || !lists))
        return TENON_FAULT_SECRET;
    return (rules & RULE_PROTECTED) && writes ? TENON_FAULT_PROTECTED : 0;
}
