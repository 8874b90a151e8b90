/* refusal.c - why a place was not found, in words. */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>

static const char *denial(tenon_call *call, const tenon_place *place, const char *path,
                          const char *cause) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, "Access denied: '%s' %s. The allowed folders are: ", path, cause);
    tenon_folders_list(place->folders, ", ", text);
    return tenon_buffer_string(text).data;
}

static const char *shown(tenon_call *call, const char *path) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_name(text, tenon_string_of(path));
    return tenon_buffer_string(text).data;
}

/* Ends in the option that lifts the rule for the real `path`, as a shell takes it. */
static const char *explain_rule(tenon_call *call, int fault, const char *path) {
    tenon_buffer *glob = tenon_call_buffer(call), *text = tenon_call_buffer(call);
    tenon_buffer_glob(glob, path);
    const char *word = shown(call, tenon_buffer_string(glob).data);
    const char *quote = strpbrk(word, " \t\n\\'\"`$&|;<>)!#") ? "'" : "";
    tenon_buffer_printf(
        text, "%s. Only the user can allow that, by starting this server with --expose %s",
        fault == TENON_FAULT_SECRET
            ? "a secret, which is listed but neither read nor changed"
            : "protected: other programs run it, so it is read but not changed",
        quote);
    for (; *word; word++)
        tenon_buffer_printf(text, *word == '\'' ? "'\\%c'" : "%c", *word);
    tenon_buffer_puts(text, quote);
    return tenon_buffer_string(text).data;
}

const char *tenon_move_refusal(tenon_call *call, const char *path, const char *culprit, int fault) {
    if (fault == TENON_FAULT_HIDDEN)
        return tenon_format(call,
                            "Access denied: '%s' holds, or would hold, an entry that the server's "
                            "settings hide. Work on the entries in it one by one.",
                            shown(call, path));
    return tenon_format(call, "Access denied: '%s' must stay where it is, because '%s' is %s",
                        shown(call, path), shown(call, culprit),
                        explain_rule(call, fault, culprit));
}

enum { MAX_SIMILAR = 3, MAX_EDITS = 2 };

/* The entries of one folder that are nearest to a missing name, the best first. */
struct similar {
    const tenon_place *place;
    tenon_file folder;
    char path[TENON_PATH_MAX], wanted[TENON_NAME_MAX];
    size_t count;
    struct candidate {
        size_t distance;
        char name[TENON_NAME_MAX];
    } best[MAX_SIMILAR + 1];
};

static size_t stem_size(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? (size_t)(dot - name) : strlen(name);
}

/* A few slips of the hand, or else another extension. SIZE_MAX for a name that is not near. */
static size_t distance_between(const char *wanted, tenon_string name) {
    size_t size = strlen(wanted), stem = stem_size(wanted), same = 0;
    while (same < size && wanted[same] == name.data[same])
        same++;
    const char *one = wanted + same, *other = name.data + same;
    if (*one && *other && one[0] == other[1] && one[1] == other[0] && !strcmp(one + 2, other + 2))
        return 1;
    if (size <= name.size + MAX_EDITS && name.size <= size + MAX_EDITS) {
        size_t edits = tenon_edit_distance(one, other);
        if (edits <= MAX_EDITS && 2 * edits <= stem)
            return edits;
    }
    return (stem == stem_size(name.data) || stem == name.size || size == stem_size(name.data)) &&
                   !tenon_ascii_compare(wanted, name.data, stem)
               ? MAX_EDITS + 1
               : SIZE_MAX;
}

static int by_nearness(const void *one, const void *other) {
    const struct candidate *a = one, *b = other;
    return a->distance != b->distance ? (a->distance < b->distance ? -1 : 1)
                                      : strcmp(a->name, b->name);
}

static int consider(void *context, const tenon_folder_entry *entry) {
    struct similar *similar = context;
    size_t distance = distance_between(similar->wanted, entry->name);
    if (distance == SIZE_MAX || entry->name.size >= TENON_NAME_MAX ||
        tenon_path_step(similar->path, entry->name))
        return 0;
    if (!tenon_path_is_hidden(similar->place->folders, similar->path) &&
        !tenon_place_hides_entry(similar->place, similar->folder, similar->path, entry->inode)) {
        similar->best[similar->count].distance = distance;
        tenon_path_copy(similar->best[similar->count].name, entry->name.data);
        qsort(similar->best, similar->count + 1, sizeof *similar->best, by_nearness);
        similar->count += similar->count < MAX_SIMILAR;
    }
    tenon_path_up(similar->path);
    return 0;
}

/* A sentence that names what is nearly the first missing name, or else `otherwise`. */
static const char *suggest(tenon_call *call, const tenon_place *place, const char *otherwise) {
    struct similar similar = {.place = place};
    if (!place->missing || strlen(place->path + place->missing) >= sizeof similar.wanted)
        return otherwise;
    memcpy(similar.path, place->path, place->missing);
    memcpy(similar.wanted, place->path + place->missing,
           strcspn(place->path + place->missing, "/"));
    tenon_path_up(similar.path);
    if (!tenon_folder_open_beneath(TENON_NO_FILE, similar.path, &similar.folder))
        tenon_folder_scan(similar.folder, consider, &similar); /* What it found so far is good. */
    tenon_file_close(&similar.folder);
    if (!similar.count)
        return otherwise;

    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, " Similar names in '%s':", shown(call, similar.path));
    for (size_t i = 0; i < similar.count; i++)
        tenon_buffer_printf(text, " '%s'%c", shown(call, similar.best[i].name),
                            i + 1 < similar.count ? ',' : '.');
    return tenon_buffer_string(text).data;
}

const char *tenon_place_refusal(tenon_call *call, const tenon_place *place, const char *path) {
    path = tenon_excerpt(call, tenon_string_of(path));
    const char *cause;
    switch (place->fault) {
    case TENON_FAULT_NO_FOLDERS:
        return "Access denied: no folder is allowed. Ask the user to name one on the command line "
               "that starts this server.";
    case TENON_FAULT_OUTSIDE: return denial(call, place, path, "leads outside the allowed folders");
    case TENON_FAULT_HIDDEN: return denial(call, place, path, "is hidden by the server's settings");
    case TENON_FAULT_READ_ONLY:
        return denial(call, place, path, "is in a folder that is read-only");
    case TENON_FAULT_SECRET:
    case TENON_FAULT_PROTECTED:
        return tenon_format(call, "Access denied: '%s' is %s", path,
                            explain_rule(call, place->fault, place->path));
    case FAULT_DRAFT:
        return tenon_format(call,
                            "Access denied: '%s' has the name of this server's temporary files. "
                            "Choose another name.",
                            path);
    case FAULT_DOTS:
        cause = "has .. after a name that is missing, a file or a symbolic link, so it may not "
                "lead where it seems to. Give the path without the two dots.";
        break;
    case FAULT_BAD_NAME:
        cause = tenon_format(call, "does not exist, and cannot: %s.", tenon_place_objection(place));
        break;
    case FAULT_URL: cause = "is a URL, but not of a file on this machine. Give a path."; break;
    case FAULT_USER_HOME:
        cause = "starts with ~ and a name, which only a shell expands. Give an absolute path, or "
                "one that starts with ~/.";
        break;
    case FAULT_MISSPELT:
        cause = tenon_format(call,
                             "does not exist (ENOENT). A path is taken as it is, with no quotes, "
                             "escapes or variables. Did you mean '%s'?",
                             shown(call, place->path));
        break;
    case FAULT_DRIVE:
        return denial(call, place, path, "is a Windows path, and this system has no drives");
    case FAULT_NO_START:
        return denial(call, place, path,
                      "is relative to the first folder, which could not be used; give an "
                      "absolute path");
    case FAULT_NO_HOME:
        cause = "starts with ~, but this user has no home. Give an absolute path.";
        break;
    case FAULT_AMBIGUOUS:
        cause = "is ambiguous: several entries look like that name, and none is spelt exactly so. "
                "List the folder and copy the name.";
        break;
    case FAULT_NO_PARENT:
        cause = tenon_format(
            call,
            "cannot be made, because its parent folder does not exist. Create that folder first.%s",
            suggest(call, place, ""));
        break;
    case ENOENT:
        cause = tenon_format(call, "does not exist (ENOENT: no such file or directory).%s",
                             suggest(call, place, " List its folder to see what is there."));
        break;
    case ENOTDIR: cause = "needs a folder where there is something else. Check the path."; break;
    case ELOOP: cause = "leads through too many symbolic links, or through a loop of them."; break;
    default: return tenon_format(call, "'%s' cannot be reached: %s.", path, strerror(place->fault));
    }
    return tenon_format(call, "'%s' %s", path, cause);
}
