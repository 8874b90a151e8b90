/* find.c - from a path to a place, one component at a time.
 *
 * Outside the allowed folders a component is only text, so no answer can depend on what is there.
 * Inside, each is judged and then opened from the folder before it. A link's target takes the
 * link's turn among the components still to come, and is judged like them.
 */
#include "internal.h"

#include <errno.h>

enum { MAX_LINKS = 40 };

struct search {
    tenon_place *place; /* its path is the way so far, and its folder may be open */
    int links;
    const char *rest; /* the way to come, at the end of `room` so that a target fits before it */
    char room[2 * TENON_PATH_MAX];
};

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
    tenon_path_copy(real, best->real);
    int fault = tenon_path_follow(real, tenon_path_beneath(path, best->given));
    tenon_path_copy(path, real);
    return fault;
}

void tenon_place_close(tenon_place *place) {
    tenon_file_close(&place->folder);
    tenon_buffer_free(&place->links);
}

static int enter(tenon_place *place, const char *path) {
    tenon_file inner;
    int fault = tenon_folder_open_beneath(place->folder, path, &inner);
    tenon_file_close(&place->folder);
    place->folder = inner;
    return fault;
}

/* Opens the way so far, which lies in `allowed`, unless it is open. */
static int open_way(tenon_place *place, const tenon_folder *allowed) {
    if (place->folder != TENON_NO_FILE)
        return 0;
    memcpy(place->path, allowed->real, strlen(allowed->real)); /* it may be in another case */
    const char *relative = tenon_path_beneath(place->path, allowed->real);
    int fault = enter(place, allowed->real);
    return fault || !*relative ? fault : enter(place, relative);
}

static int put_before_rest(struct search *search, const char *way) {
    size_t size = strlen(way), slash = *search->rest && *search->rest != '/';
    size_t unused = (size_t)(search->rest - search->room);
    if (size + slash > unused)
        return ENAMETOOLONG;
    if (slash)
        search->room[--unused] = '/';
    search->rest = memcpy(search->room + unused - size, way, size);
    return 0;
}

/* Goes on from the top, along the absolute `path` and then the rest. */
static int restart(struct search *search, const char *path) {
    int fault = put_before_rest(search, path + tenon_path_root_size(path));
    tenon_file_close(&search->place->folder);
    tenon_path_take_root(search->place->path, path);
    return fault;
}

static int follow_link(struct search *search) {
    tenon_place *place = search->place;
    char target[TENON_PATH_MAX];
    int fault = tenon_entry_read_link(place->folder, place->name, target);
    if (fault || ++search->links > MAX_LINKS)
        return fault ? fault : ELOOP;
    tenon_links_add_symlink(&place->links, place->folders, place->path);
    if (tenon_path_root_size(target))
        return restart(search, target);
    tenon_path_up(place->path);
    return put_before_rest(search, target);
}

/* The allowed folder that the place is under another spelling, as on a disk that ignores case.
 * Its rules must hold under that spelling too. */
static const tenon_folder *disguised(const tenon_place *place) {
    for (size_t i = 0; i < place->folders->count; i++) {
        const struct allowed_folder *folder = &place->folders->allowed[i];
        tenon_file_info now;
        if (tenon_file_id_equal(folder->id, place->info.id) &&
            !tenon_path_describe(folder->named.real, &now) &&
            tenon_file_id_equal(now.id, place->info.id))
            return is_allowed_folder(place->folders, place->path) ? NULL : &folder->named;
    }
    return NULL;
}

/* The last component does not exist, so the rest is only judged. */
static int end_missing(struct search *search) {
    tenon_place *place = search->place;
    bool deep = *search->rest;
    place->missing = (size_t)(place->name - place->path);
    while (*search->rest) {
        tenon_string name = tenon_path_take_name(&search->rest);
        int fault = tenon_string_is(name, "..") ? ENOENT : tenon_path_step(place->path, name);
        if (fault)
            return fault;
        if (tenon_path_is_hidden(place->folders, place->path))
            return TENON_FAULT_HIDDEN;
    }
    if (place->flags & TENON_FIND_NEW_PARENTS)
        return 0;
    return !(place->flags & TENON_FIND_NEW) ? ENOENT : deep ? FAULT_NO_PARENT : 0;
}

static int examine(tenon_place *place) {
    return tenon_entry_describe_natively(place->folder, place->name, &place->info, &place->status);
}

/* An entry is judged, and shown, by the name that its folder lists, and not by an 8.3 name. */
static int look_up(tenon_place *place) {
    char name[TENON_NAME_MAX];
    int fault = tenon_entry_true_name(place->folder, place->name, name);
    if (!fault && strcmp(name, place->name)) {
        tenon_path_up(place->path);
        fault = tenon_path_step(place->path, tenon_string_of(name));
        if (!fault && tenon_path_is_hidden(place->folders, place->path))
            return TENON_FAULT_HIDDEN;
    }
    if (!fault || fault == ENOTSUP)
        return examine(place);
    place->info = (tenon_file_info){0};
    return fault == EILSEQ ? ENOENT : fault;
}

/* Takes one step inside an allowed folder. Sets the place's name if the way ends there. */
static int step_inside(struct search *search, tenon_string name) {
    tenon_place *place = search->place;
    int fault = tenon_path_step(place->path, name);
    if (fault)
        return fault;
    if (tenon_path_is_hidden(place->folders, place->path))
        return TENON_FAULT_HIDDEN;

    place->name = tenon_path_name(place->path);
    fault = look_up(place);
    if ((fault == ENOENT || fault == ENAMETOOLONG) && !(place->flags & TENON_FIND_EXACT)) {
        int other = tenon_place_respell(place);
        fault = !other ? look_up(place) : other == ENOENT ? fault : other;
    }
    if (fault)
        return fault == ENOENT ? end_missing(search) : fault;
    if (tenon_place_hides_file(place, place->info.id))
        return TENON_FAULT_HIDDEN;

    const tenon_folder *allowed;
    if (place->info.type == TENON_FILE_LINK &&
        (*search->rest || !(place->flags & TENON_FIND_LINK))) {
        fault = follow_link(search);
    } else if (place->info.type == TENON_FILE_FOLDER && (allowed = disguised(place))) {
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
    tenon_string name = tenon_path_take_name(&search->rest);
    if (!name.size || tenon_string_is(name, "."))
        return 0;

    const tenon_folder *allowed = tenon_folders_around(place->folders, place->path, false);
    if (allowed && !tenon_string_is(name, "..")) {
        int fault = open_way(place, allowed);
        return fault ? fault : step_inside(search, name);
    }

    tenon_file_close(&place->folder);
    int fault = tenon_path_step(place->path, name);
    if (!fault && tenon_path_is_hidden(place->folders, place->path))
        return TENON_FAULT_HIDDEN; /* An allowed folder, such as a client's root, may lie below it.
                                    */
    if (fault || tenon_folders_around(place->folders, place->path, false))
        return fault;
    char real[TENON_PATH_MAX];
    tenon_path_copy(real, place->path);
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
    if ((place->flags & TENON_FIND_WRITABLE) &&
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

int tenon_place_locate(tenon_place *place, const tenon_folders *folders, const char *path,
                       int flags) {
    *place = (tenon_place){.folder = TENON_NO_FILE, .folders = folders, .flags = flags};
    if (!folders->count)
        return TENON_FAULT_NO_FOLDERS;
    if (tenon_path_is_foreign(path))
        return FAULT_DRIVE;

    const char *start = folders->first_skipped ? NULL : tenon_folders_at(folders, 0)->given;
    int fault = tenon_path_absolute(place->path, path, start);
    if (fault || (fault = unalias(folders, place->path)) ||
        (fault = tenon_place_note_hidden(place)))
        return fault;

    struct search search = {.place = place};
    search.rest = search.room + sizeof search.room - 1;
    fault = walk(&search);
    place->holds_hidden_file = !fault && tenon_path_leads_to_own_file(place->path);
    return fault;
}
