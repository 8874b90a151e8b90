/* names.c - names as they are shown, their other spellings, and finding an entry by its look. */
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <utf8proc.h>

#include "base/text.h"

void tenon_buffer_name(tenon_buffer *buffer, tenon_string name) {
    for (;;) {
        size_t valid = tenon_utf8_prefix(name);
        tenon_buffer_append(buffer, name.data, valid);
        if (valid == name.size)
            return;
        tenon_buffer_printf(buffer, "\\x%02x", (unsigned char)name.data[valid]);
        name = (tenon_string){name.data + valid + 1, name.size - valid - 1};
    }
}

/* The byte that starts `text` as \xNN, or 0. */
static int escaped_byte(const char *text) {
    bool is_escape = text[0] == '\\' && text[1] == 'x' && tenon_ascii_hex_value(text[2]) >= 8 &&
                     tenon_ascii_hex_value(text[3]) >= 0;
    return is_escape ? tenon_ascii_hex_value(text[2]) * 16 + tenon_ascii_hex_value(text[3]) : 0;
}

/* On Windows a\xe1 is a path, and all that needs escapes is the three bytes of a lone surrogate. */
static int count_escapes(const char *text) {
    if (!tenon_backslash_separates())
        return escaped_byte(text) != 0;
    return escaped_byte(text) == 0xed && escaped_byte(text + 4) && escaped_byte(text + 8) ? 3 : 0;
}

void tenon_name_unescape(char *name) {
    int escapes = 0;
    for (const char *at = name; (*name = *at); name++, at++) {
        if (escapes || (escapes = count_escapes(at))) {
            *name = (char)escaped_byte(at);
            at += 3;
            escapes--;
        }
    }
}

const char *tenon_place_objection(const tenon_place *place) {
    const char *objection = NULL, *rest = place->missing ? place->path + place->missing : "";
    while (*rest && !objection) {
        char name[TENON_PATH_MAX];
        tenon_string next = tenon_path_take_name(&rest);
        (void)snprintf(name, sizeof name, "%.*s", (int)next.size, next.data);
        objection = tenon_name_objection(name);
    }
    return objection;
}

typedef utf8proc_int32_t normal_form[TENON_NAME_MAX];

/* A name that is not UTF-8, or is too long to be one, stays as it is. */
static tenon_string normalize(tenon_string name, int options, utf8proc_custom_func map,
                              normal_form room) {
    if (string_is_ascii(name))
        return name;
    options |= UTF8PROC_STABLE;
    utf8proc_ssize_t size =
        utf8proc_decompose_custom((const utf8proc_uint8_t *)name.data, (utf8proc_ssize_t)name.size,
                                  room, TENON_NAME_MAX - 1, options, map, NULL);
    if (size < 0 || size >= TENON_NAME_MAX || (size = utf8proc_reencode(room, size, options)) < 0)
        return name;
    return (tenon_string){(const char *)room, (size_t)size};
}

/* HFS+ also ignores characters that have no width. */
const char *tenon_path_fold(const char *text, char folded[FOLDED_MAX]) {
    if (string_is_ascii(tenon_string_of(text)))
        return text;
    size_t used = 0;
    for (const char *at = text;; at++) {
        normal_form room;
        size_t size = strcspn(at, "/");
        tenon_string name =
            normalize((tenon_string){at, size},
                      UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, plain_space, room);
        if (used + name.size >= FOLDED_MAX)
            return text;
        memcpy(folded + used, name.data, name.size);
        used += name.size;
        if (!(folded[used++] = *(at += size)))
            return folded;
    }
}

static const char *within_folded(const char *path, const char *folder) {
    char start[2 * TENON_PATH_MAX], one[FOLDED_MAX], other[FOLDED_MAX];
    const char *rest = path;
    for (const char *way = folder; *way; tenon_path_take_name(&way))
        tenon_path_take_name(&rest);
    int size = (int)(rest - path) - (rest > path && rest[-1] == '/');
    (void)snprintf(start, sizeof start, "%.*s", size, path);
    return tenon_ascii_compare(tenon_path_fold(start, one), tenon_path_fold(folder, other),
                               SIZE_MAX)
               ? NULL
               : rest;
}

const char *tenon_path_within(const char *path, const char *folder) {
    size_t size = strlen(folder) - tenon_path_is_root(folder), same = 0;
    while (same < size && tenon_ascii_lower(path[same]) == tenon_ascii_lower(folder[same]))
        same++;
    if (same == size && (!path[same] || path[same] == '/'))
        return path + same + (path[same] == '/');
    return (path[same] | folder[same]) & 0x80 ? within_folded(path, folder) : NULL;
}

struct scan {
    int (*visit)(void *, const tenon_folder_entry *);
    void *context;
    size_t count;
};

static int visit_counting(void *context, const tenon_folder_entry *entry) {
    struct scan *scan = context;
    return ++scan->count > MAX_SCANNED ? E2BIG : scan->visit(scan->context, entry);
}

int tenon_folder_scan(tenon_file folder, int (*visit)(void *, const tenon_folder_entry *),
                      void *context) {
    tenon_file readable;
    int error = tenon_entry_open(folder, ".", TENON_OPEN_FOLDER, &readable);
    if (!error)
        error = tenon_folder_each(readable, visit_counting, &(struct scan){visit, context, 0});
    tenon_file_close(&readable);
    return error == EACCES ? 0 : error;
}

struct lookalike {
    tenon_file folder;
    char sent[TENON_PATH_MAX], found[TENON_PATH_MAX];
    tenon_string look;
};

static tenon_string look_of(tenon_string name, normal_form room) {
    return normalize(name, UTF8PROC_DECOMPOSE, plain_space, room);
}

static int consider(void *context, const tenon_folder_entry *entry) {
    struct lookalike *search = context;
    const char *one = search->sent, *other = entry->name.data;
    while (*one && *one == *other)
        one++, other++;
    normal_form room;
    bool differs_in_ascii = *one != *other && !((*one | *other) & 0x80);
    if (differs_in_ascii || !tenon_string_equal(look_of(entry->name, room), search->look))
        return 0;
    if (*search->found)
        return FAULT_AMBIGUOUS;
    tenon_path_copy(search->found, entry->name.data);
    return 0;
}

static bool try_name(struct lookalike *search, tenon_string before, const char *middle,
                     const char *after) {
    tenon_file_info info;
    (void)snprintf(search->found, sizeof search->found, "%.*s%s%s", (int)before.size, before.data,
                   middle, after);
    if (tenon_entry_describe(search->folder, search->found, &info))
        *search->found = '\0';
    return *search->found;
}

/* In a folder too large to look through: the name composed or decomposed, with plain spaces or with
 * one that does not break, as in the name of a screenshot. */
static void try_usual_spellings(struct lookalike *search) {
    static const int forms[] = {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE};
    if (try_name(search, tenon_string_of(search->sent), "", ""))
        return;
    for (size_t i = 0; i < TENON_COUNT(forms); i++) {
        normal_form room;
        tenon_string name = normalize(tenon_string_of(search->sent), forms[i], plain_space, room);
        if (try_name(search, name, "", ""))
            return;
        for (const char *space = name.data; (space = strchr(space, ' ')); space++) {
            tenon_string before = {name.data, (size_t)(space - name.data)};
            if (try_name(search, before, "\u202f", space + 1) ||
                try_name(search, before, "\u00a0", space + 1))
                return;
        }
    }
}

int tenon_place_respell(tenon_place *place) {
    struct lookalike search = {.folder = place->folder};
    tenon_path_copy(search.sent, place->name);
    tenon_name_unescape(search.sent);
    tenon_string sent = tenon_string_of(search.sent);
    if (string_is_ascii(sent) && !strchr(sent.data, ' '))
        return ENOENT;

    normal_form room;
    search.look = look_of(sent, room);
    int fault = tenon_folder_scan(place->folder, consider, &search);
    if (fault && fault != E2BIG)
        return fault;
    if (fault && !*search.found)
        try_usual_spellings(&search);
    if (!*search.found)
        return ENOENT;
    tenon_path_up(place->path);
    fault = tenon_path_step(place->path, tenon_string_of(search.found));
    return !fault && tenon_path_is_hidden(place->folders, place->path) ? TENON_FAULT_HIDDEN : fault;
}
