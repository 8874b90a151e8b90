/* find.c - from a path to a place, one component at a time.
 *
 * Outside the allowed folders a component is only text, so no answer can depend on what is there.
 * Inside, each is judged and then opened from the folder before it. A link's target takes the
 * link's turn among the components still to come, and is judged like them.
 */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct search {
    tenon_place *place; /* its path is the way so far, and its folder is open or -1 */
    int flags, links;
    char *rest; /* the way to come, at the end of `room` so that a target fits before it */
    char room[2 * TENON_PATH_MAX];
};

const tenon_folder *tenon_folders_around(const tenon_folders *folders, const char *path,
                                         bool innermost) {
    const tenon_folder *best = NULL;
    for (size_t i = 0; i < folders->count; i++) {
        const tenon_folder *folder = tenon_folders_at(folders, i);
        if (!tenon_path_beneath(path, folder->real))
            continue;
        int order = best ? strcmp(folder->real, best->real) : 0;
        if (!best || (innermost ? order > 0 : order < 0) || (!order && folder->read_only))
            best = folder;
    }
    return best;
}

static bool is_allowed_folder(const tenon_folders *folders, const char *path) {
    const tenon_folder *folder = tenon_folders_around(folders, path, true);
    return folder && !strcmp(folder->real, path);
}

/* Swaps the name that the user gave an allowed folder for its real path. */
static int unalias(const tenon_folders *folders, char *path) {
    const tenon_folder *best = NULL;
    for (size_t i = 0; i < folders->count; i++) {
        const tenon_folder *folder = tenon_folders_at(folders, i);
        if (tenon_path_beneath(path, folder->given) &&
            (!best || strcmp(folder->given, best->given) > 0))
            best = folder;
    }
    if (!best || !strcmp(best->given, best->real))
        return 0;

    char real[TENON_PATH_MAX];
    tenon_path_follow(real, best->real);
    int fault = tenon_path_follow(real, tenon_path_beneath(path, best->given));
    memcpy(path, real, strlen(real) + 1);
    return fault;
}

void tenon_place_close(tenon_place *place) {
    if (place->folder >= 0)
        close(place->folder);
    place->folder = -1;
}

static int enter(tenon_place *place, const char *path) {
    int inner = tenon_open_beneath(place->folder < 0 ? AT_FDCWD : place->folder, path);
    int fault = inner < 0 ? errno : 0;
    tenon_place_close(place);
    place->folder = inner;
    return fault;
}

/* Opens the way so far, which lies in `allowed`, unless it is open. */
static int open_way(tenon_place *place, const tenon_folder *allowed) {
    if (place->folder >= 0)
        return 0;
    const char *relative = tenon_path_beneath(place->path, allowed->real);
    int fault = enter(place, allowed->real);
    return fault || !*relative ? fault : enter(place, relative);
}

static int put_before_rest(struct search *search, const char *way, size_t size) {
    size_t slash = *search->rest && *search->rest != '/';
    if (size + slash > (size_t)(search->rest - search->room))
        return ENAMETOOLONG;
    if (slash)
        *--search->rest = '/';
    search->rest = memcpy(search->rest - size, way, size);
    return 0;
}

/* Goes on from the top, along `path` and then the rest. */
static int restart(struct search *search, const char *path) {
    int fault = put_before_rest(search, path, strlen(path));
    tenon_place_close(search->place);
    tenon_path_follow(search->place->path, "/");
    return fault;
}

static int follow_link(struct search *search) {
    tenon_place *place = search->place;
    char target[TENON_PATH_MAX];
    ssize_t size = readlinkat(place->folder, place->name, target, sizeof target);
    if (size < 0)
        return errno;
    if ((size_t)size == sizeof target)
        return ENAMETOOLONG;
    if (++search->links > MAX_LINKS)
        return ELOOP;

    target[size] = '\0';
    if (*target == '/')
        return restart(search, target);
    tenon_path_follow(place->path, "..");
    return put_before_rest(search, target, (size_t)size);
}

/* The allowed folder that the place is under another spelling, as on a disk that ignores case.
 * Its rules must hold under that spelling too. */
static const tenon_folder *disguised(const tenon_place *place) {
    for (size_t i = 0; i < place->folders->count; i++) {
        const struct allowed_folder *folder = &place->folders->allowed[i];
        struct stat status;
        if (folder->inode == place->status.st_ino && lstat(folder->named.real, &status) == 0 &&
            status.st_ino == place->status.st_ino && status.st_dev == place->status.st_dev)
            return is_allowed_folder(place->folders, place->path) ? NULL : &folder->named;
    }
    return NULL;
}

static size_t take_component(struct search *search, const char **component) {
    *component = search->rest;
    size_t size = strcspn(search->rest, "/");
    search->rest += size;
    search->rest += strspn(search->rest, "/");
    return size;
}

static bool is_dots(const char *component, size_t size) {
    return size == 2 && !memcmp(component, "..", 2);
}

/* The last component does not exist, so the rest is only judged. */
static int end_missing(struct search *search) {
    tenon_place *place = search->place;
    bool deep = *search->rest;
    while (*search->rest) {
        const char *component;
        size_t size = take_component(search, &component);
        int fault =
            is_dots(component, size) ? ENOENT : tenon_path_step(place->path, component, size);
        if (fault)
            return fault;
        if (tenon_path_is_hidden(place->folders, place->path))
            return TENON_FAULT_HIDDEN;
    }
    if (search->flags & TENON_FIND_NEW_PARENTS)
        return 0;
    return !(search->flags & TENON_FIND_NEW) ? ENOENT : deep ? FAULT_NO_PARENT : 0;
}

static int examine(tenon_place *place) {
    return tenon_entry_describe_natively(place->folder, place->name, &place->info, &place->status);
}

/* Takes one step inside an allowed folder. Sets the place's name if the way ends there. */
static int step_inside(struct search *search, const char *component, size_t size) {
    tenon_place *place = search->place;
    int fault = tenon_path_step(place->path, component, size);
    if (fault)
        return fault;
    if (tenon_path_is_hidden(place->folders, place->path))
        return TENON_FAULT_HIDDEN;

    place->name = strrchr(place->path, '/') + 1;
    fault = examine(place);
    if (fault == ENOENT || fault == ENAMETOOLONG) {
        int other = tenon_respell(place, place->folder, place->path);
        fault = !other ? examine(place) : other == ENOENT ? fault : other;
    }
    if (fault)
        return fault == ENOENT ? end_missing(search) : fault;
    if (tenon_file_is_hidden(place, &place->status))
        return TENON_FAULT_HIDDEN;

    const tenon_folder *allowed;
    if (S_ISLNK(place->status.st_mode) && (*search->rest || !(search->flags & TENON_FIND_LINK))) {
        fault = follow_link(search);
    } else if (S_ISDIR(place->status.st_mode) && (allowed = disguised(place))) {
        fault = ++search->links > MAX_LINKS ? ELOOP : restart(search, allowed->real);
    } else if (*search->rest) {
        fault = enter(place, place->name);
    } else {
        place->exists = true;
        return 0;
    }
    place->name = NULL;
    return fault;
}

static int step(struct search *search) {
    tenon_place *place = search->place;
    const char *component;
    size_t size = take_component(search, &component);
    if (!size || (size == 1 && *component == '.'))
        return 0;

    const tenon_folder *allowed = tenon_folders_around(place->folders, place->path, false);
    if (allowed && !is_dots(component, size)) {
        int fault = open_way(place, allowed);
        return fault ? fault : step_inside(search, component, size);
    }

    tenon_place_close(place);
    int fault = tenon_path_step(place->path, component, size);
    if (!fault && tenon_path_is_hidden(place->folders, place->path))
        return TENON_FAULT_HIDDEN; /* An allowed folder, such as a client's root, may lie below it.
                                    */
    if (fault || tenon_folders_around(place->folders, place->path, false))
        return fault;
    char real[TENON_PATH_MAX];
    memcpy(real, place->path, strlen(place->path) + 1);
    if ((fault = unalias(place->folders, real)) || !strcmp(real, place->path))
        return fault;
    return restart(search, real);
}

static int walk(struct search *search) {
    tenon_place *place = search->place;
    int fault = restart(search, place->path);
    while (!fault && *search->rest)
        fault = step(search);
    if (fault)
        return fault;

    const tenon_folder *outermost = tenon_folders_around(place->folders, place->path, false);
    if (!outermost)
        return TENON_FAULT_OUTSIDE;
    place->base = strlen(outermost->real);
    if ((search->flags & TENON_FIND_WRITABLE) &&
        tenon_folders_around(place->folders, place->path, true)->read_only)
        return TENON_FAULT_READ_ONLY;
    if (place->name)
        return 0;

    /* The way ended at an allowed folder, or in a link to . or .. */
    place->name = ".";
    place->exists = true;
    fault = open_way(place, outermost);
    return fault ? fault : examine(place);
}

static bool names_drive(const char *path) {
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':' &&
           (path[2] == '\\' || path[2] == '/');
}

static int find(tenon_place *place, const char *path, int flags) {
    const tenon_folders *folders = place->folders;
    if (!folders->count)
        return TENON_FAULT_NO_FOLDERS;
    if (names_drive(path))
        return FAULT_DRIVE;

    const char *start = folders->first_skipped ? NULL : tenon_folders_at(folders, 0)->given;
    int fault = tenon_path_absolute(place->path, path, start);
    if (fault || (fault = unalias(folders, place->path)))
        return fault;

    struct search search; /* its room is not worth clearing */
    search.place = place;
    search.flags = flags;
    search.links = 0;
    search.rest = search.room + sizeof search.room - 1;
    *search.rest = '\0';
    fault = tenon_place_note_hidden(place);
    return fault ? fault : walk(&search);
}

bool tenon_place_find(tenon_place *place, const tenon_folders *folders, const char *path,
                      int flags) {
    place->folders = folders;
    place->folder = -1;
    place->name = NULL;
    place->exists = false;
    place->flags = flags;
    place->fault = find(place, path, flags);
    if (!place->fault)
        place->fault = tenon_place_check_rules(place);
    if (place->fault)
        tenon_place_close(place);
    else
        place->holds_hidden_file = tenon_path_leads_to_own_file(place->path);
    return !place->fault;
}

int tenon_open_folder(tenon_call *call, const char *path, tenon_result *refusal) {
    tenon_place place;
    if (tenon_place_find(&place, tenon_call_folders(call), path, 0) &&
        !(place.fault = enter(&place, place.name)))
        return place.folder;
    *refusal = tenon_refuse(call, "%s", tenon_place_refusal(call, &place, path));
    return -1;
}
