#include "ignore.h"

#include "lines.h"
#include "walk.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_IGNORE_FILE = 8 << 20 };

struct ignore_rule {
    struct ignore_rule *earlier;
    tenon_glob *glob; /* NULL at the top of a repository */
    size_t prefix;    /* of the folder that it counts from, or 0 if it goes by name */
    bool keeps, folders_only;
};

static size_t size_without_trailing_spaces(tenon_string line) {
    size_t size = 0;
    for (size_t i = 0; i < line.size; i++) {
        bool escaped = line.data[i] == '\\' && i + 1 < line.size;
        i += escaped;
        if (escaped || line.data[i] != ' ')
            size = i + 1;
    }
    return size;
}

static int push(struct ignore_rule **rules, struct ignore_rule rule) {
    struct ignore_rule *added = malloc(sizeof *added);
    if (!added) {
        tenon_glob_free(rule.glob);
        return ENOMEM;
    }
    *added = rule;
    *rules = added;
    return 0;
}

int files_begin_repository(struct ignore_rule **rules) {
    return push(rules, (struct ignore_rule){.earlier = *rules});
}

static int add_rule(struct ignore_rule **rules, char *line, size_t size, size_t prefix) {
    if (!size || *line == '#')
        return 0;
    struct ignore_rule rule = {*rules, .keeps = *line == '!',
                               .folders_only = line[size - 1] == '/'};
    line[size - rule.folders_only] = '\0';
    line += rule.keeps;
    rule.prefix = strchr(line, '/') ? prefix : 0;

    /* To git, a malformed pattern is one that matches nothing. */
    rule.glob = tenon_glob_create(line + (*line == '/'), TENON_GLOB_GIT, NULL);
    if (!rule.glob)
        return errno == EINVAL ? 0 : errno;
    return push(rules, rule);
}

int files_add_rules(struct ignore_rule **rules, const tenon_place *top, tenon_file folder,
                    size_t prefix) {
    tenon_file_info info;
    SCOPED(tenon_file_close) tenon_file file;
    int error =
        tenon_place_open_entry(top, folder, FILES_IGNORE_FILE, TENON_OPEN_READ, &file, &info);
    if (error)
        return files_is_out_of_reach(error) ? 0 : error;
    if (info.type != TENON_FILE_REGULAR)
        return 0;

    SCOPED(tenon_buffer_free) tenon_buffer bytes = {0};
    error = tenon_file_read_all(file, MAX_IGNORE_FILE, &bytes);
    tenon_buffer_putc(&bytes, '\n');
    tenon_string text = tenon_buffer_string(&bytes);
    if (error || bytes.failed)
        return error ? error : ENOMEM;

    for (tenon_string rest = tenon_utf8_skip_bom(text); rest.size && !error;) {
        tenon_string line = files_chomp(files_take_line(&rest));
        error = add_rule(rules, (char *)line.data, size_without_trailing_spaces(line), prefix);
    }
    return error;
}

int files_add_rules_above(struct ignore_rule **rules, const tenon_folders *folders,
                          const tenon_place *top) {
    int error = 0;
    for (size_t slash = top->base - (top->path[top->base - 1] == '/'); top->path[slash] && !error;
         slash++) {
        if (top->path[slash] != '/' || !top->path[slash + 1])
            continue;
        char path[TENON_PATH_MAX + sizeof FILES_IGNORE_FILE];
        memcpy(path, top->path, slash + 1);
        memcpy(path + slash + 1, FILES_IGNORE_FILE, sizeof FILES_IGNORE_FILE);

        tenon_place place;
        tenon_file_info repository;
        if (!tenon_place_find(&place, folders, path,
                              TENON_FIND_LINK | TENON_FIND_NEW | TENON_FIND_LISTING))
            error = place.fault;
        else if (!(error = tenon_entry_describe(place.folder, FILES_REPOSITORY, &repository)))
            error = files_begin_repository(rules);
        if (files_is_out_of_reach(error))
            error = 0;
        if (!error && !place.fault && place.info.type == TENON_FILE_REGULAR)
            error = files_add_rules(rules, top, place.folder, slash + 1);
        tenon_place_close(&place);
    }
    return error;
}

void files_drop_rules(struct ignore_rule **rules, const struct ignore_rule *kept) {
    while (*rules != kept) {
        struct ignore_rule *rule = *rules;
        *rules = rule->earlier;
        tenon_glob_free(rule->glob);
        free(rule);
    }
}

bool files_is_ignored(const struct ignore_rule *rules, tenon_string path, size_t name,
                      bool is_folder) {
    if (!strcmp(path.data + name, FILES_REPOSITORY))
        return true;
    for (const struct ignore_rule *rule = rules; rule && rule->glob; rule = rule->earlier) {
        size_t start = rule->prefix ? rule->prefix : name;
        if ((is_folder || !rule->folders_only) &&
            tenon_glob_matches(rule->glob, (tenon_string){path.data + start, path.size - start}))
            return !rule->keeps;
    }
    return false;
}
