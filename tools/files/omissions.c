#include "omissions.h"

#include "answer.h"

static const struct {
    size_t named; /* at most */
    const char *what, *one, *many, *remedy;
} notes[OMIT_KINDS] = {
    [OMIT_DOCUMENT_LEFT] = {3, "Time ran out with", "document left to search",
                            "documents left to search", "Repeat the call: it goes on from there."},
    [OMIT_DOCUMENT_UNREAD] = {10, "Could not search", "document", "documents",
                              "read_text_file says why, and what would work."},
    [OMIT_SCAN] = {10, "Found no text in", "scanned PDF", "scanned PDFs",
                   "read_media_file shows a page as an image, given its page."},
    [OMIT_UNREADABLE] = {FILES_MAX_NAMED, "Could not read", "path", "paths",
                         "Ask the user to grant the permission."},
    [OMIT_SECRET] = {10, "Did not search", "secret file", "secret files",
                     "The user can include secrets with --expose GLOB."},
    [OMIT_NOT_UTF8] = {10, "Matches may have been missed in", "file that is not UTF-8",
                       "files that are not UTF-8",
                       "Set encoding, such as windows-1252 or utf-16le."},
    [OMIT_DECOMPOSED] = {5, "Matches may have been missed in", "file with combining accents",
                         "files with combining accents",
                         "Write \\X for a letter that has an accent."},
    [OMIT_TOO_LARGE] = {10, "Did not search all of", "large file", "large files",
                        "At most 64 MiB are converted from another encoding, and a match spans at "
                        "most 256 MiB of one line. Split the file, or use another program."},
    [OMIT_LINK] = {10, "Did not follow", "symbolic link", "symbolic links",
                   "Give a link as the path to search it."},
    [OMIT_OUTSIDE_LINK] = {5, "Did not follow", "symbolic link out of the allowed directories",
                           "symbolic links out of the allowed directories",
                           "Ask the user to allow the target."},
    [OMIT_BROKEN_LINK] = {5, "Left out", "broken symbolic link", "broken symbolic links",
                          "list_directory shows such links."},
    [OMIT_IGNORED] = {5, "Skipped", "path that git ignores", "paths that git ignores",
                      "Set skipIgnored to false to include what .gitignore excludes."},
    [OMIT_BINARY] = {3, "Skipped", "binary file", "binary files",
                     "To search one, give it as the path and set encoding to latin1."},
    [OMIT_FOLDER] = {3, "The glob picks files, but matches", "directory", "directories",
                     "End it in /** to search below."},
};

static size_t named_of(const struct omitted *omitted, enum omission kind) {
    return omitted->count < notes[kind].named ? omitted->count : notes[kind].named;
}

static bool comes_before(const char *path, const tenon_buffer *other) {
    return !other->failed && strcmp(path, other->data) < 0;
}

static void add(struct omitted *omitted, enum omission kind, const char *path) {
    size_t at = named_of(omitted, kind);
    omitted->count++;
    if (at == notes[kind].named && !comes_before(path, &omitted->paths[--at]))
        return;
    tenon_buffer added = omitted->paths[at];
    added.size = 0;
    tenon_buffer_append(&added, path, strlen(path) + 1);
    for (; at && comes_before(path, &omitted->paths[at - 1]); at--)
        omitted->paths[at] = omitted->paths[at - 1];
    omitted->paths[at] = added;
}

void files_omit(struct omissions *omissions, enum omission kind, const char *path, bool notable) {
    add(&omissions->all[kind], kind, path);
    if (notable)
        add(&omissions->notable[kind], kind, path);
}

void files_omissions_free(struct omissions *omissions) {
    for (enum omission kind = 0; kind < OMIT_KINDS; kind++)
        for (size_t i = 0; i < named_of(&omissions->all[kind], kind); i++) {
            tenon_buffer_free(&omissions->all[kind].paths[i]);
            tenon_buffer_free(&omissions->notable[kind].paths[i]);
        }
}

static void put_note(tenon_buffer *text, const struct omitted *omitted, enum omission kind,
                     bool cut) {
    size_t named = named_of(omitted, kind);
    tenon_buffer_printf(text, "\n[%s %s%zu %s", notes[kind].what, cut ? "at least " : "",
                        omitted->count, omitted->count == 1 ? notes[kind].one : notes[kind].many);
    for (size_t i = 0; i < named; i++) {
        text->failed |= omitted->paths[i].failed;
        if (text->failed)
            return;
        tenon_buffer_puts(text, i ? ", " : ": ");
        tenon_buffer_excerpt(text, tenon_string_of(omitted->paths[i].data));
    }
    if (omitted->count > named)
        tenon_buffer_printf(text, " and %zu more", omitted->count - named);
    tenon_buffer_printf(text, ". %s]", notes[kind].remedy);
}

tenon_result files_answer_search(tenon_call *call, tenon_buffer *text,
                                 const struct omissions *omissions, const char *hint,
                                 const char *advice) {
    bool cut = files_fit(call, text);
    const struct omitted *told = cut || text->size ? omissions->notable : omissions->all;
    if (!cut && !text->size)
        tenon_buffer_puts(text, "No matches found");
    if (cut && text->size && text->data[text->size - 1] == '\n')
        text->size--;
    if (hint)
        tenon_buffer_printf(text, "\n[%s]", hint);
    for (enum omission kind = 0; kind < OMIT_KINDS; kind++)
        if (told[kind].count)
            put_note(text, &told[kind], kind, cut);
    if (cut)
        files_note_cut(call, text, advice);
    tenon_string whole = tenon_buffer_string(text);
    return text->failed ? tenon_no_memory(call) : tenon_text_of(call, whole);
}
