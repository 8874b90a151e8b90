/* ignore.c - the rules of a .gitignore, against a plain reading of gitignore(5).
 * A case is a line for a path, which ends in a slash if it is a folder, and then the file. */
#include "../../tools/files/ignore.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "plain_glob.h"

static char scratch[TENON_PATH_MAX];
static int folder = -1, file = -1;

/* A failure leaves only a small file among the temporary ones. */
static void remove_scratch(void) {
    unlinkat(folder, FILES_IGNORE_FILE, 0);
    rmdir(scratch);
}

static void save(tenon_string text) {
    if (file < 0) {
        const char *temporary = getenv("TMPDIR");
        snprintf(scratch, sizeof scratch, "%s/tenon-fuzz-XXXXXX", temporary ? temporary : "/tmp");
        REQUIRE(mkdtemp(scratch) && !atexit(remove_scratch));
        folder = open(scratch, O_RDONLY | O_DIRECTORY);
        file = openat(folder, FILES_IGNORE_FILE, O_WRONLY | O_CREAT, 0600);
    }
    REQUIRE(pwrite(file, text.data, text.size, 0) == (ssize_t)text.size);
    REQUIRE(!ftruncate(file, (off_t)text.size));
}

static const char *name_in(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool is_ignored(tenon_string text, tenon_string path, bool is_folder) {
    static const tenon_place top;
    save(text);
    struct ignore_rule *rules = NULL;
    REQUIRE(!files_add_rules(&rules, &top, folder, strlen("/top/")));
    const char *whole = tenon_format(fuzz_call(), "/top/%s", path.data);
    bool ignored = files_is_ignored(rules, tenon_string_of(whole), (size_t)(name_in(whole) - whole),
                                    is_folder);
    files_drop_rules(&rules, NULL);
    return ignored;
}

static bool drop_last(tenon_string *text, char byte) {
    bool is_last = text->size && text->data[text->size - 1] == byte;
    *text = fuzz_copy((tenon_string){text->data, text->size - is_last});
    return is_last;
}

static bool drop_first(tenon_string *text, char byte) {
    bool is_first = text->data[0] == byte;
    *text = (tenon_string){text->data + is_first, text->size - is_first};
    return is_first;
}

/* 1 or 0; or -1 if a rule that could decide is beyond a plain reading. */
static int expected_verdict(tenon_string text, tenon_string path, bool is_folder) {
    int verdict = 0;
    while (text.size) {
        tenon_string rule = fuzz_take(&text, '\n');
        while (drop_last(&rule, ' '))
            continue;
        if (!rule.size || rule.data[0] == '#')
            continue;
        bool keeps = drop_first(&rule, '!'), folders_only = drop_last(&rule, '/');
        tenon_string subject = strchr(rule.data, '/') ? path : tenon_string_of(name_in(path.data));
        drop_first(&rule, '/');
        if (!plain_is_pattern(rule) || plain_has_empty_component(rule.data) ||
            strstr(rule.data, "***"))
            verdict = -1;
        else if ((is_folder || !folders_only) && plain_matches(rule, subject))
            verdict = !keeps;
    }
    return verdict;
}

static tenon_string as_saved_on_windows(tenon_string text) {
    tenon_buffer *saved = fuzz_buffer();
    tenon_buffer_puts(saved, "\xEF\xBB\xBF");
    while (text.size) {
        tenon_string line = fuzz_take(&text, '\n');
        tenon_buffer_append(saved, line.data, line.size);
        tenon_buffer_puts(saved, "\r\n");
    }
    return tenon_buffer_string(saved);
}

void fuzz_one(tenon_string input) {
    tenon_string path = fuzz_take(&input, '\n'), text = fuzz_copy(input);
    bool is_folder = drop_last(&path, '/'), ignored = is_ignored(text, path, is_folder);
    if (!memchr(text.data, '\r', text.size) && text.data[0] != '\xEF')
        REQUIRE(is_ignored(as_saved_on_windows(text), path, is_folder) == ignored);

    if (!plain_is_path(path))
        return;
    int expected = strcmp(name_in(path.data), ".git") ? expected_verdict(text, path, is_folder) : 1;
    REQUIRE(expected < 0 || ignored == expected);
}
