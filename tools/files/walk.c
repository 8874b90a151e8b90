#include "walk.h"

#include "ignore.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGE_FOLDER = 128, READS_RULES = WALK_SKIP_IGNORED | WALK_MARK_IGNORED };

struct entry {
    uint64_t key; /* the first bytes that not all names share, which settle most comparisons */
    const char *name;
    uint64_t inode;
    unsigned short size;
    enum tenon_file_type type;
};

/* An open folder on the way from the top to the present entry. */
struct level {
    struct level *parent;
    tenon_file folder;
    tenon_buffer names, entries;
    size_t count, next;
    bool near_secret;
    size_t prefix; /* the size of its path, with a slash */
    const struct ignore_rule *outer_rules;
};

bool files_is_unreadable(int error) {
    return error == EACCES || error == EPERM || error == ENAMETOOLONG || error == ETXTBSY;
}

bool files_is_out_of_reach(int error) {
    return error < 0 || error == ENOENT || error == ENOTDIR || error == ELOOP ||
           files_is_unreadable(error);
}

static int by_name(const void *one, const void *other) {
    const struct entry *a = one, *b = other;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : strcmp(a->name, b->name);
}

/* A radix sort, which in a large folder takes a quarter of qsort's time. `spare` has equal room. */
static void sort_by_key(struct entry *entries, struct entry *spare, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= entries[i].key ^ entries[0].key;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(uint8_t)(differing >> shift))
            continue;
        size_t starts[256 + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(entries[i].key >> shift) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(entries[i].key >> shift)]++] = entries[i];
        memcpy(entries, spare, count * sizeof *entries);
    }
}

static void sort_entries(struct entry *entries, size_t count, const char *names) {
    size_t shared = entries[0].size;
    for (size_t i = 0, at = 0; i < count; at += entries[i++].size + 1) {
        entries[i].name = names + at;
        size_t same = 0;
        while (same < shared && names[at + same] == names[same])
            same++;
        shared = same;
    }
    for (struct entry *entry = entries; entry < entries + count; entry++)
        for (size_t i = shared; i < shared + sizeof entry->key; i++)
            entry->key = entry->key << 8 | (i < entry->size ? (unsigned char)entry->name[i] : 0);

    struct entry *spare = count > LARGE_FOLDER ? malloc(count * sizeof *spare) : NULL;
    if (!spare) {
        qsort(entries, count, sizeof *entries, by_name);
        return;
    }
    sort_by_key(entries, spare, count);
    free(spare);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && entries[end].key == entries[first].key)
            end++;
        if (end - first > 1)
            qsort(entries + first, end - first, sizeof *entries, by_name);
    }
}

static int add_entry(void *context, const tenon_folder_entry *found) {
    struct level *level = context;
    if (found->name.size >= TENON_NAME_MAX)
        return ENAMETOOLONG;
    struct entry entry = {0, NULL, found->inode, found->name.size, found->type};
    tenon_buffer_append(&level->names, found->name.data, found->name.size + 1);
    tenon_buffer_append(&level->entries, &entry, sizeof entry);
    return level->names.failed || level->entries.failed ? ENOMEM : 0;
}

static int read_entries(struct level *level) {
    int error = tenon_folder_each(level->folder, add_entry, level);
    if (error)
        return error;
    level->count = level->entries.size / sizeof(struct entry);
    if (level->count)
        sort_entries((struct entry *)level->entries.data, level->count, level->names.data);
    return 0;
}

static int read_rules(struct walk *walk, const struct level *level) {
    const struct entry *entries = (const struct entry *)level->entries.data;
    for (size_t i = 0; i < level->count; i++) {
        /* In byte order this comes before the file of rules. */
        if (!strcmp(entries[i].name, FILES_REPOSITORY) && files_begin_repository(&walk->rules))
            return ENOMEM;
        if (entries[i].type != TENON_FILE_REGULAR || strcmp(entries[i].name, FILES_IGNORE_FILE))
            continue;
        const tenon_place *top = &walk->top->place;
        memcpy(walk->path + level->prefix, FILES_IGNORE_FILE, sizeof FILES_IGNORE_FILE);
        if (!tenon_place_hides_entry(top, level->folder, walk->path, entries[i].inode))
            return files_add_rules(&walk->rules, top, level->folder, level->prefix);
    }
    return 0;
}

/* The top's place knows the other names of secrets in the top folder, but not of those below. */
static bool holds_linked_secret(struct walk *walk, const struct level *level) {
    const struct entry *entries = (const struct entry *)level->entries.data;
    for (const struct entry *entry = entries; entry && entry < entries + level->count; entry++) {
        tenon_file_info info;
        if (*entry->name != '.' && entry->type != TENON_FILE_LINK)
            continue;
        memcpy(walk->path + level->prefix, entry->name, entry->size + 1);
        if (tenon_place_access(&walk->top->place, level->folder, walk->path, entry->type,
                               entry->inode) == TENON_ACCESS_SECRET &&
            !tenon_entry_describe(level->folder, entry->name, &info) &&
            (info.type != TENON_FILE_REGULAR || info.links > 1))
            return true;
    }
    return false;
}

static void leave(struct walk *walk) {
    struct level *level = walk->level;
    files_drop_rules(&walk->rules, level->outer_rules);
    tenon_file_close(&level->folder);
    tenon_buffer_free(&level->names);
    tenon_buffer_free(&level->entries);
    walk->level = level->parent;
    walk->visit++;
    walk->depth--;
    free(level);
}

/* Opens the folder whose path the walk holds. */
static int enter(struct walk *walk, tenon_file folder, const char *name) {
    if (walk->size >= TENON_PATH_MAX - 1)
        return ENAMETOOLONG;
    tenon_file opened;
    int error = tenon_entry_open(folder, name, TENON_OPEN_FOLDER, &opened);
    if (error)
        return error;
    struct level *level = malloc(sizeof *level);
    if (!level) {
        tenon_file_close(&opened);
        return ENOMEM;
    }

    size_t prefix = walk->size + (walk->path[walk->size - 1] != '/');
    *level = (struct level){walk->level, opened, .prefix = prefix, .outer_rules = walk->rules};
    walk->level = level;
    walk->visit++;
    walk->depth++;
    walk->path[prefix - 1] = '/';

    error = read_entries(level);
    if (!error && (walk->flags & READS_RULES))
        error = read_rules(walk, level);
    if (!error && level->parent && (walk->flags & WALK_SECRETS))
        level->near_secret = level->parent->near_secret || holds_linked_secret(walk, level);
    if (error) {
        leave(walk);
        walk->path[walk->size] = '\0';
    }
    return error;
}

static tenon_result explain(tenon_call *call, const char *verb, const char *path, int error) {
    if (error != EFBIG)
        return files_check_path(call, verb, path, error);
    return tenon_refuse(call,
                        "A .gitignore in or above '%s' is too large to be a list of rules. Shorten "
                        "it, or search elsewhere.",
                        tenon_excerpt(call, tenon_string_of(path)));
}

tenon_result files_begin_walk(struct walk *walk, const struct target *top, int flags) {
    const tenon_place *place = &top->place;
    if (place->info.type != TENON_FILE_FOLDER)
        return files_refuse(top, "is not a directory. Give the directory that holds it, or use "
                                 "read_text_file or get_file_info.");
    walk->top = top;
    walk->flags = flags;
    walk->size = strlen(place->path);
    memcpy(walk->path, place->path, walk->size + 1);

    int error = 0;
    if (flags & READS_RULES)
        error = files_add_rules_above(&walk->rules, tenon_call_folders(top->call), place);
    if (!error)
        error = enter(walk, place->folder, place->name);
    if (walk->level)
        walk->top_size = walk->level->prefix;
    return explain(top->call, "list", top->sent, error);
}

void files_end_walk(struct walk *walk) {
    while (walk->level)
        leave(walk);
    files_drop_rules(&walk->rules, NULL);
}

static void come_to(struct walk *walk, const struct entry *entry, bool leaving) {
    const struct level *level = walk->level;
    walk->folder = level->folder;
    walk->name = memcpy(walk->path + level->prefix, entry->name, entry->size + 1);
    walk->size = level->prefix + entry->size;
    walk->type = entry->type;
    walk->leaving = leaving;
    walk->near_secret = level->near_secret;
    walk->unreadable = 0;
    walk->ignored = false;
}

bool files_walk_on(struct walk *walk) {
    while (walk->level && !walk->error) {
        struct level *level = walk->level;
        if (level->next % 8 == 0 && tenon_should_stop(walk->top->call)) {
            walk->error = ECANCELED;
        } else if (level->next == level->count) {
            leave(walk);
            if ((level = walk->level) && (walk->flags & WALK_LEAVING)) {
                come_to(walk, (const struct entry *)level->entries.data + level->next - 1, true);
                return true;
            }
        } else {
            const struct entry *entry = (const struct entry *)level->entries.data + level->next++;
            come_to(walk, entry, false);
            walk->ignored = (walk->flags & READS_RULES) &&
                            files_is_ignored(walk->rules, (tenon_string){walk->path, walk->size},
                                             level->prefix, entry->type == TENON_FILE_FOLDER);
            if (walk->ignored && (walk->flags & WALK_SKIP_IGNORED))
                continue;
            walk->hidden =
                tenon_place_hides_entry(&walk->top->place, walk->folder, walk->path, entry->inode);
            if (!walk->hidden || (walk->flags & WALK_HIDDEN))
                return true;
        }
    }
    return false;
}

bool files_walk_in(struct walk *walk) {
    if (walk->type != TENON_FILE_FOLDER || walk->leaving)
        return false;
    int error = enter(walk, walk->folder, walk->name);
    if (!files_is_out_of_reach(error) || (walk->flags & WALK_STRICT))
        walk->error = error;
    walk->unreadable = files_is_unreadable(error) ? error : 0;
    return !error;
}

tenon_result files_walk_outcome(const struct walk *walk) {
    return explain(walk->top->call, "look into", walk->path, walk->error);
}

bool files_walk_describe(struct walk *walk, tenon_file_info *info) {
    int error;
    if (walk->type == TENON_FILE_LINK) {
        tenon_place target;
        if (tenon_place_find(&target, tenon_call_folders(walk->top->call), walk->path,
                             TENON_FIND_LISTING))
            *info = target.info;
        tenon_place_close(&target);
        error = target.fault;
    } else {
        error = tenon_entry_describe(walk->folder, walk->name, info);
    }
    if (!files_is_out_of_reach(error))
        walk->error = error;
    walk->unreadable = files_is_unreadable(error) ? error : 0;
    return !error;
}
