#include "zone_hint.h"

#include <stdlib.h>

#include "old_names.h"

enum { MAX_HINTS = 4, MAX_FOLDERS_DEEP = 2 };

/* Spelling is no guide to these: BST is one letter from EST, and Mumbai two from Dubai. */
static const struct {
    const char *words, *zones;
} familiar[] = {
    {"PT PST PDT", "America/Los_Angeles"},
    {"MT MDT", "America/Denver"},
    {"CT CDT", "America/Chicago"},
    {"CST", "America/Chicago or Asia/Shanghai"},
    {"ET EDT", "America/New_York"},
    {"BST", "Europe/London"},
    {"WEST", "Europe/Lisbon"},
    {"CEST", "Europe/Paris"},
    {"EEST", "Europe/Athens"},
    {"IST", "Asia/Kolkata or Europe/Dublin or Asia/Jerusalem"},
    {"JST", "Asia/Tokyo"},
    {"KST", "Asia/Seoul"},
    {"AEST", "Australia/Sydney or Australia/Brisbane"},
    {"AEDT", "Australia/Sydney"},
    {"NZST NZDT", "Pacific/Auckland"},
    {"Mumbai Delhi Bangalore Bengaluru Chennai India", "Asia/Kolkata"},
    {"Beijing China", "Asia/Shanghai"},
    {"San_Francisco Seattle", "America/Los_Angeles"},
    {"Z UTC", "UTC"},
    {"local", "local"},
};

/* The zones at the least distance from `wanted` so far. */
struct search {
    tenon_call *call;
    const char *folder, *wanted;
    tenon_buffer *zones; /* the names of them all */
    size_t distance, count;
    const char *nearest[MAX_HINTS];
};

static bool has_word(const char *words, const char *word) {
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == strlen(word) && !tenon_ascii_compare(words, word, size))
            return true;
    }
    return false;
}

static const char *city_of(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

/* The city counts most, since it is the region that people leave out or get wrong. */
static void consider(struct search *search, const char *zone) {
    size_t edits = tenon_edit_distance(city_of(search->wanted), city_of(zone));
    size_t distance = 2 * edits + (tenon_edit_distance(search->wanted, zone) > edits);
    if (distance < search->distance) {
        search->distance = distance;
        search->count = 0;
    }
    if (distance == search->distance && search->count < MAX_HINTS)
        search->nearest[search->count++] = zone;
}

struct region {
    struct search *search;
    const char *name; /* empty, or with a slash at its end */
    int depth;
};

static void list_region(struct region region);

static int list_entry(void *context, const tenon_folder_entry *entry) {
    const struct region *region = context;
    struct search *search = region->search;
    if (*entry->name.data < 'A' || *entry->name.data > 'Z')
        return 0;
    const char *name = tenon_format(search->call, "%s%s", region->name, entry->name.data);
    if (entry->type != TENON_FILE_FOLDER)
        tenon_buffer_append(search->zones, &name, sizeof name);
    else if (region->depth < MAX_FOLDERS_DEEP)
        list_region(
            (struct region){search, tenon_format(search->call, "%s/", name), region->depth + 1});
    return 0;
}

/* A folder that cannot be read costs only a hint. */
static void list_region(struct region region) {
    const char *path =
        tenon_format(region.search->call, "%s/%s", region.search->folder, region.name);
    tenon_file folder;
    if (!tenon_path_open(path, TENON_OPEN_FOLDER, &folder))
        tenon_folder_each(folder, list_entry, &region);
    tenon_file_close(&folder);
}

static int compare_names(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static void consider_all(struct search *search) {
    list_region((struct region){search, "", 0});
    for (const basics_old_name *row = basics_old_names; row->old; row++)
        tenon_buffer_append(search->zones, &row->old, sizeof row->old);

    const char **zones = (const char **)search->zones->data;
    size_t count = search->zones->size / sizeof *zones;
    if (count)
        qsort(zones, count, sizeof *zones, compare_names);
    for (size_t i = 0; i < count; i++)
        if (!i || strcmp(zones[i - 1], zones[i]))
            consider(search, zones[i]);
}

const char *basics_zone_hint(tenon_call *call, const char *tzdata_folder, const char *name) {
    for (size_t i = 0; i < TENON_COUNT(familiar); i++)
        if (has_word(familiar[i].words, city_of(name)))
            return familiar[i].zones;

    /* Capitals alone are an abbreviation, which is never near another. */
    bool is_abbreviation = !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
    size_t max_edits = is_abbreviation ? 0 : strlen(city_of(name)) < 4 ? 1 : 2;
    struct search search = {call, tzdata_folder, name, tenon_call_buffer(call),
                            .distance = 2 * max_edits + 1};
    consider_all(&search);

    tenon_buffer *hint = tenon_call_buffer(call);
    for (size_t i = 0; i < search.count; i++)
        tenon_buffer_printf(hint, "%s%s", i ? " or " : "", search.nearest[i]);
    return tenon_buffer_string(hint).data;
}
