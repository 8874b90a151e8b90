#include "zone_hint.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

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
    size_t distance, count;
    const char *nearest[MAX_HINTS];
};

static bool has_word(const char *words, const char *word) {
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == strlen(word) && !strncasecmp(words, word, size))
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

static int is_capitalized(const struct dirent *entry) {
    return entry->d_name[0] >= 'A' && entry->d_name[0] <= 'Z';
}

static void search_region(struct search *search, const char *region, int depth) {
    struct dirent **entries;
    const char *path = tenon_format(search->call, "%s/%s", search->folder, region);
    int count = scandir(path, &entries, is_capitalized, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = tenon_format(search->call, "%s%s", region, entries[i]->d_name);
        struct stat status;
        free(entries[i]);
        if (stat(tenon_format(search->call, "%s/%s", search->folder, name), &status))
            continue;
        if (!S_ISDIR(status.st_mode))
            consider(search, name);
        else if (depth < MAX_FOLDERS_DEEP)
            search_region(search, tenon_format(search->call, "%s/", name), depth + 1);
    }
    if (count >= 0)
        free(entries);
}

const char *basics_zone_hint(tenon_call *call, const char *tzdata_folder, const char *name) {
    for (size_t i = 0; i < TENON_COUNT(familiar); i++)
        if (has_word(familiar[i].words, city_of(name)))
            return familiar[i].zones;

    /* Capitals alone are an abbreviation, which is never near another. */
    bool is_abbreviation = !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
    size_t max_edits = is_abbreviation ? 0 : strlen(city_of(name)) < 4 ? 1 : 2;
    struct search search = {call, tzdata_folder, name, .distance = 2 * max_edits + 1};
    search_region(&search, "", 0);

    tenon_buffer *hint = tenon_call_buffer(call);
    for (size_t i = 0; i < search.count; i++)
        tenon_buffer_printf(hint, "%s%s", i ? " or " : "", search.nearest[i]);
    return tenon_buffer_string(hint).data;
}
