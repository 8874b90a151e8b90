/* links.c - the other names of what the rules cover.
 *
 * When .env is a link to config/prod, nothing about config/prod says so. Such links are looked for
 * where they are kept: in the home folder, in the allowed folders, and on the way to a place. What
 * a folder showed is remembered until it changes, and for about a second at most. A huge one is
 * trusted longer, so that scanning it stays a small share of the time.
 */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_DEPTH = 6, CACHED_FOLDERS = 64, LARGE_FOLDER = 256 };

/* In a list, each of these is followed by the name and the target, with their NULs. */
struct record {
    tenon_file_id id;
    size_t name_size, target_size;
};

static void add(tenon_buffer *links, struct link link) {
    struct record record = {link.id, strlen(link.name) + 1,
                            link.target ? strlen(link.target) + 1 : 0};
    tenon_buffer_append(links, &record, sizeof record);
    tenon_buffer_append(links, link.name, record.name_size);
    tenon_buffer_append(links, link.target, record.target_size);
}

bool tenon_links_next(const tenon_buffer *links, size_t *at, struct link *link) {
    struct record record;
    if (*at >= links->size || links->failed)
        return false;
    memcpy(&record, links->data + *at, sizeof record);
    const char *name = links->data + *at + sizeof record;
    *link = (struct link){name, record.target_size ? name + record.name_size : NULL, record.id};
    *at += sizeof record + record.name_size + record.target_size;
    return true;
}

/* Whatever else goes wrong, the link leads nowhere. */
static bool succeeded(tenon_buffer *links, int error) {
    if (tenon_is_shortage(error))
        tenon_buffer_reserve(links, SIZE_MAX); /* which marks the list as failed */
    return !error;
}

static void add_resolved(tenon_buffer *links, const char *name, const char *way) {
    char real[TENON_PATH_MAX];
    if (succeeded(links, tenon_path_resolve(way, real)))
        add(links, (struct link){.name = name, .target = real});
}

/* The first link of a chain counts as much as its end, or deleting it would free the end. */
static void add_symlink(tenon_buffer *links, const char *path) {
    char next[TENON_PATH_MAX], target[TENON_PATH_MAX];
    tenon_file folder;
    add_resolved(links, path, path);
    tenon_path_copy(target, path);
    tenon_path_up(target);
    if (!succeeded(links, tenon_path_resolve(target, next)) ||
        !succeeded(links, tenon_folder_open_beneath(TENON_NO_FILE, next, &folder)))
        return;
    if (!tenon_entry_read_link(folder, tenon_path_name(path), target) &&
        !tenon_path_follow(next, target))
        add(links, (struct link){.name = path, .target = next});
    tenon_file_close(&folder);
}

void tenon_links_add_symlink(tenon_buffer *links, const tenon_folders *folders, const char *path) {
    if (tenon_rules_match(folders, path))
        add_symlink(links, path);
}

/* Looking there would make Windows sign in to a host that a stranger's file has named. */
static bool is_on_other_share(const char *way, const char *path) {
    return !strncmp(way, "//", 2) && !tenon_path_starts_alike(way, path, tenon_path_root_size(way));
}

/* A .git that is a file names the folder that stands for it. */
static void add_git_file(tenon_buffer *links, const char *path) {
    static const char key[] = "gitdir: ";
    char way[TENON_PATH_MAX];
    tenon_buffer text = {0};
    if (succeeded(links, tenon_path_read(path, TENON_PATH_MAX, &text)) &&
        tenon_ascii_starts_with(tenon_buffer_string(&text), key)) {
        text.data[strcspn(text.data, "\r\n")] = '\0';
        tenon_path_copy(way, path);
        tenon_path_up(way);
        if (!tenon_path_follow(way, text.data + strlen(key)) && !is_on_other_share(way, path))
            add_resolved(links, path, way);
    }
    tenon_buffer_free(&text);
}

/* Variables that move a folder of the home elsewhere. */
static void add_variables(tenon_buffer *links, const char *home) {
    static const char *const moved[][2] = {
        {"XDG_CONFIG_HOME", ".config"}, {"XDG_DATA_HOME", ".local/share"},
        {"GNUPGHOME", ".gnupg"},        {"CLAUDE_CONFIG_DIR", ".claude"},
        {"CODEX_HOME", ".codex"},       {"ZDOTDIR", ""},
        {"APPDATA", "AppData/Roaming"}, {"LOCALAPPDATA", "AppData/Local"},
    };
    for (size_t i = 0; i < TENON_COUNT(moved); i++) {
        char name[TENON_PATH_MAX], way[TENON_PATH_MAX], plain[TENON_PATH_MAX];
        tenon_path_copy(name, home);
        if (!uv_os_getenv(moved[i][0], way, &(size_t){sizeof way}) && tenon_path_root_size(way) &&
            !tenon_path_follow(name, moved[i][1]) && !tenon_path_follow(plain, way) &&
            strcmp(name, plain))
            add_resolved(links, name, way);
    }
}

struct scan {
    const tenon_folders *folders;
    tenon_buffer *links;
    size_t entries, nested, depth;
    bool covered; /* whether a rule covers the folder at `path` */
    char path[TENON_PATH_MAX];
};

static int visit(void *context, const tenon_folder_entry *entry);

static void scan_folder(struct scan *scan) {
    tenon_file folder;
    if (succeeded(scan->links, tenon_path_open(scan->path, TENON_OPEN_FOLDER, &folder)))
        succeeded(scan->links, tenon_folder_each(folder, visit, scan));
    tenon_file_close(&folder);
}

static int visit(void *context, const tenon_folder_entry *entry) {
    struct scan *scan = context;
    scan->entries++;
    if (scan->depth && ++scan->nested > MAX_SCANNED) /* since links can lead round and round */
        return E2BIG;
    if (tenon_path_step(scan->path, entry->name))
        return 0;
    int rules = tenon_rules_match(scan->folders, scan->path) & ~RULE_ABOVE;
    if (rules && entry->type == TENON_FILE_LINK)
        add_symlink(scan->links, scan->path);
    if (entry->type == TENON_FILE_REGULAR) {
        if (tenon_string_is(entry->name, ".git"))
            add_git_file(scan->links, scan->path);
        else if (rules & RULE_ANY & ~RULE_DRAFT)
            add(scan->links, (struct link){.name = scan->path});
    } else if (rules && scan->depth < MAX_DEPTH &&
               (!scan->covered || tenon_string_is(entry->name, "hooks"))) {
        bool covered = scan->covered;
        scan->covered = rules & RULE_ANY;
        scan->depth++;
        scan_folder(scan);
        scan->depth--;
        scan->covered = covered;
    }
    tenon_path_up(scan->path);
    return 0;
}

struct cached_folder {
    tenon_buffer path, links;
    tenon_file_info info;
    double expires;
    bool large; /* so that listing it after each change would cost too much */
};

struct link_cache {
    uv_mutex_t lock; /* Nobody waits for it: who finds it taken does without. */
    struct cached_folder folders[CACHED_FOLDERS];
    size_t next;
};

struct link_cache *tenon_link_cache_create(void) {
    struct link_cache *cache = calloc(1, sizeof *cache);
    if (cache && !uv_mutex_init(&cache->lock))
        return cache;
    free(cache);
    return NULL;
}

static void forget(struct cached_folder *folder) {
    tenon_buffer_free(&folder->path);
    tenon_buffer_free(&folder->links);
}

void tenon_link_cache_free(struct link_cache *cache) {
    if (!cache)
        return;
    for (size_t i = 0; i < CACHED_FOLDERS; i++)
        forget(&cache->folders[i]);
    uv_mutex_destroy(&cache->lock);
    free(cache);
}

static struct cached_folder *look_up(struct link_cache *cache, const char *path) {
    tenon_string wanted = tenon_string_of(path);
    for (struct cached_folder *at = cache->folders; at < cache->folders + CACHED_FOLDERS; at++)
        if (tenon_string_equal((tenon_string){at->path.data, at->path.size}, wanted))
            return at;
    return NULL;
}

static bool recall(struct link_cache *cache, const char *path, const tenon_file_info *info,
                   tenon_buffer *links) {
    if (uv_mutex_trylock(&cache->lock))
        return false;
    const struct cached_folder *known = look_up(cache, path);
    bool fresh = known && tenon_clock() < known->expires &&
                 (known->large ? tenon_file_id_equal(known->info.id, info->id)
                               : tenon_file_is_unchanged(&known->info, info));
    if (fresh && known->links.size)
        tenon_buffer_append(links, known->links.data, known->links.size);
    uv_mutex_unlock(&cache->lock);
    return fresh;
}

/* A folder's time moves in ticks, so just after one change it would not show another. */
static bool has_settled(const tenon_file_info *info) {
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    double age = (double)(now.tv_sec - info->modified.tv_sec) + now.tv_usec / 1e6 -
                 (double)info->modified.tv_nsec / 1e9;
    return age > 0.02 || age < -1;
}

static void remember_take(struct link_cache *cache, const char *path, struct cached_folder *fresh) {
    tenon_buffer_puts(&fresh->path, path);
    if (!fresh->path.failed && !fresh->links.failed && !uv_mutex_trylock(&cache->lock)) {
        struct cached_folder *slot = look_up(cache, path);
        if (!slot)
            slot = &cache->folders[cache->next++ % CACHED_FOLDERS];
        forget(slot);
        *slot = *fresh;
        uv_mutex_unlock(&cache->lock);
    } else {
        forget(fresh);
    }
}

static void gather_from(const tenon_folders *folders, const char *path, tenon_buffer *links) {
    struct cached_folder fresh = {0};
    if (!succeeded(links, tenon_path_describe(path, &fresh.info)) ||
        recall(folders->link_cache, path, &fresh.info, links))
        return;
    bool settled = has_settled(&fresh.info);
    struct scan scan = {folders, &fresh.links,
                        .covered = tenon_rules_match(folders, path) & RULE_ANY};
    tenon_path_copy(scan.path, path);
    scan_folder(&scan);
    if (folders->home && !strcmp(path, folders->home))
        add_variables(&fresh.links, path);
    if (succeeded(links, fresh.links.failed ? ENOMEM : 0) && fresh.links.size)
        tenon_buffer_append(links, fresh.links.data, fresh.links.size);
    fresh.large = scan.entries > LARGE_FOLDER;
    fresh.expires =
        settled || fresh.large ? tenon_clock() + 1 + (double)scan.entries / MAX_SCANNED : 0;
    remember_take(folders->link_cache, path, &fresh);
}

static bool is_top(const tenon_folders *folders, const char *path) {
    const tenon_folder *folder = tenon_folders_around(folders, path, true);
    return !folder || !strcmp(folder->real, path) ||
           (folders->home && !strcmp(folders->home, path));
}

int tenon_links_gather(tenon_place *place) {
    const tenon_folders *folders = place->folders;
    bool walks = place->info.type == TENON_FILE_FOLDER && !(place->flags & TENON_FIND_LINK);
    tenon_buffer all = {0};
    if (folders->home)
        gather_from(folders, folders->home, &all);
    for (size_t i = 0; i < folders->count; i++)
        gather_from(folders, folders->allowed[i].named.real, &all);
    char way[TENON_PATH_MAX];
    tenon_path_copy(way, place->path);
    if (!walks)
        tenon_path_up(way);
    for (; !tenon_path_is_root(way) && tenon_folders_around(folders, way, false);
         tenon_path_up(way))
        if (!is_top(folders, way))
            gather_from(folders, way, &all);

    /* A file matters here only if it has several names, and the place could be or hold one. */
    bool hard = walks || (place->info.type == TENON_FILE_REGULAR && place->info.links > 1);
    if (hard && folders->program)
        add(&all, (struct link){.name = folders->program});
    struct link link;
    for (size_t at = 0; tenon_links_next(&all, &at, &link);) {
        tenon_file_info info;
        if (link.target)
            add(&place->links, link);
        else if (hard && !tenon_path_describe(link.name, &info) && info.links > 1)
            add(&place->links, (struct link){.name = link.name, .id = info.id});
    }
    int fault = all.failed || place->links.failed ? ENOMEM : 0;
    tenon_buffer_free(&all);
    return fault;
}
