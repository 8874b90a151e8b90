/* spelling.c - finding the path that a person or a model sent, which may not say what it means.
 *
 * What exists as it is spelt is always what is meant. Otherwise a path that was written for a shell
 * or a browser must not make a twin of a file, so it is refused with its plain spelling.
 */
#include "internal.h"

#include <errno.h>

#include "base/text.h"

static void decode_percents(char *text) {
    for (const char *at = text; (*text = *at); text++, at++) {
        int high = *at == '%' ? tenon_ascii_hex_value(at[1]) : -1;
        int low = high < 0 ? -1 : tenon_ascii_hex_value(at[2]);
        if (low >= 0 && high + low) {
            *text = (char)(high * 16 + low);
            at += 2;
        }
    }
}

static bool is_url(const char *sent) {
    size_t scheme = 0;
    while (tenon_ascii_is_letter(sent[scheme]))
        scheme++;
    return (scheme > 1 && !strncmp(sent + scheme, "://", 3)) ||
           tenon_ascii_starts_with(tenon_string_of(sent), "file:/");
}

int tenon_path_of_url(char *path, const char *url) {
    const char *rest = tenon_path_in_url(url);
    if (!rest || strstr(rest, "%00"))
        return FAULT_URL;
    /* Each byte of a path may take three characters. */
    char decoded[3 * TENON_PATH_MAX];
    size_t size = strlen(rest) + 1;
    if (size > sizeof decoded)
        return ENAMETOOLONG;
    decode_percents(memcpy(decoded, rest, size));
    if (strlen(decoded) >= TENON_PATH_MAX)
        return ENAMETOOLONG;
    tenon_path_copy(path, decoded);
    return 0;
}

static tenon_string unwrap(tenon_string text) {
    text = string_trim(text);
    if (text.size > 2 && strchr("\"'`", *text.data) && text.data[text.size - 1] == *text.data)
        text = (tenon_string){text.data + 1, text.size - 2};
    return text;
}

/* What a shell would make of `sent`. */
static void read_as_shell(char *meant, const char *sent) {
    static const char *const homes[] = {"$HOME", "${HOME}", "%USERPROFILE%"};
    tenon_string text = unwrap(tenon_string_of(sent));
    const char *at = text.data, *end = at + text.size, *rest = at;
    tenon_string first = tenon_path_take_name(&rest);
    for (size_t i = 0; i < TENON_COUNT(homes); i++) {
        if (tenon_string_is(first, homes[i])) {
            *meant++ = '~';
            at += first.size;
        }
    }
    for (; at < end; at++) {
        at += *at == '\\' && at + 1 < end && strchr(" ()[]&'\"$!;", at[1]) &&
              !tenon_backslash_separates();
        *meant++ = *at;
    }
    *meant = '\0';
}

/* Percent signs and backslashes can well be part of a name, so this is only a guess. */
static void read_as_other_system(char *meant) {
    tenon_name_unescape(meant);
    decode_percents(meant);
    for (; !tenon_backslash_separates() && (meant = strchr(meant, '\\')); meant++)
        *meant = '/';
}

/* How many names at the end of `path` do not exist; SIZE_MAX if it is refused for another cause. */
static size_t count_missing(const tenon_folders *folders, const char *path) {
    tenon_place place;
    size_t count =
        tenon_place_locate(&place, folders, path, TENON_FIND_NEW_PARENTS | TENON_FIND_LINK)
            ? SIZE_MAX
            : 0;
    for (const char *rest = place.name; count != SIZE_MAX && !place.exists && *rest; count++)
        tenon_path_take_name(&rest);
    tenon_place_close(&place);
    return count;
}

/* Whether it starts as ~name/ does in a shell, and no folder has that name. */
static bool names_user(const tenon_folders *folders, const char *sent) {
    char first[TENON_PATH_MAX];
    size_t size = strcspn(sent, tenon_path_separators);
    if (size < 2 || !sent[size] || sent[0] != '~' || !tenon_ascii_is_letter(sent[1]))
        return false;
    memcpy(first, sent, size);
    first[size] = '\0';
    return count_missing(folders, first);
}

/* For a path that does not exist. */
static int check_spelling(tenon_place *place, const char *sent) {
    char meant[TENON_PATH_MAX], guess[TENON_PATH_MAX];
    if (strlen(sent) >= sizeof meant)
        return 0;
    if (names_user(place->folders, sent))
        return FAULT_USER_HOME;
    read_as_shell(meant, sent);
    tenon_path_copy(guess, meant);
    read_as_other_system(guess);
    /* If so, a tie has found a folder. */
    bool splits = !tenon_backslash_separates() && strchr(meant, '\\') && !strstr(meant, "\\x");
    size_t missing = strcmp(guess, meant) ? count_missing(place->folders, guess) : SIZE_MAX;
    if (missing != SIZE_MAX && missing - (splits && missing) < count_missing(place->folders, meant))
        tenon_path_copy(meant, guess);

    /* A folder that really has such a name can get new entries. */
    const char *last = NULL;
    for (const char *at = sent; (at = strpbrk(at, tenon_path_separators));)
        last = at++;
    size_t size = strlen(meant), tail = last ? strlen(last) : 0;
    if (!size || !strcmp(meant, sent) ||
        (last && size >= tail && !strcmp(meant + size - tail, last) &&
         count_missing(place->folders, sent) == 1))
        return 0;
    tenon_path_copy(place->path, meant);
    return FAULT_MISSPELT;
}

/* Taken as text, real/typo/.. is real, and link/.. is not where a shell would go. So before a
 * change, what comes before each .. must be a folder. Outside, there is only the text to go by. */
static int check_dots(const tenon_folders *folders, const char *sent) {
    char before[TENON_PATH_MAX];
    for (const char *rest = sent; *rest;) {
        tenon_string name = tenon_path_take_name(&rest);
        size_t size = (size_t)(name.data - sent);
        if (!tenon_string_is(name, ".."))
            continue;
        if (size >= sizeof before)
            return ENAMETOOLONG;
        memcpy(before, sent, size);
        before[size] = '\0';
        tenon_place place;
        int fault = tenon_place_locate(&place, folders, before, TENON_FIND_LINK);
        tenon_place_close(&place);
        if (fault == ENOENT || fault == ENOTDIR || (!fault && place.info.type != TENON_FILE_FOLDER))
            return FAULT_DOTS;
        if (fault && fault != TENON_FAULT_OUTSIDE)
            return fault;
    }
    return 0;
}

static int find(tenon_place *place, const tenon_folders *folders, const char *sent, int flags) {
    char decoded[TENON_PATH_MAX];
    bool url = is_url(sent);
    int other = url ? tenon_path_of_url(decoded, sent) : 0;
    const char *path = url && !other ? decoded : sent;
    if (!url && tenon_backslash_separates() && strlen(sent) < sizeof decoded) {
        tenon_path_copy(decoded, sent);
        tenon_name_unescape(decoded); /* or the escapes would split the name */
        path = decoded;
    }
    int fault = tenon_place_locate(place, folders, path, flags);
    bool missing = fault ? fault == ENOENT || fault == FAULT_NO_PARENT : !place->exists;
    if (!other && !fault && (flags & TENON_FIND_WRITABLE))
        other = check_dots(folders, path);
    if (!other && missing && !(flags & TENON_FIND_EXACT))
        other = check_spelling(place, path);
    if (!other && missing && !(flags & TENON_FIND_EXACT) && tenon_place_objection(place))
        other = FAULT_BAD_NAME;
    return other ? other : fault ? fault : tenon_place_check_rules(place);
}

bool tenon_place_find(tenon_place *place, const tenon_folders *folders, const char *path,
                      int flags) {
    place->fault = find(place, folders, path, flags);
    if (place->fault)
        tenon_place_close(place);
    return !place->fault;
}

tenon_file tenon_open_folder(tenon_call *call, const char *path, tenon_result *refusal) {
    tenon_place place;
    tenon_file folder = TENON_NO_FILE;
    if (tenon_place_find(&place, tenon_call_folders(call), path, 0))
        place.fault = tenon_folder_open_beneath(place.folder, place.name, &folder);
    if (place.fault)
        *refusal = tenon_refuse(call, "%s", tenon_place_refusal(call, &place, path));
    tenon_place_close(&place);
    return folder;
}
