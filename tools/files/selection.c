#include "selection.h"

#include "ignore.h"

#include <errno.h>

#define SPECIAL "*?[{\\"

enum { MAX_EXCLUDES = 1000, MAX_SUGGESTED = 10 };

/* What `path` has after `folder` and its slash, or NULL if it is neither that nor below it. */
static const char *below(const char *path, const char *folder) {
    size_t size = strlen(folder);
    size -= size && folder[size - 1] == '/';
    if (strncmp(path, folder, size) || (path[size] && path[size] != '/'))
        return NULL;
    return path + size + (path[size] == '/');
}

/* How much of the first `size` bytes of `pattern` are whole folders, with their slashes. */
static size_t whole_folders(const char *pattern, size_t size) {
    while (size && pattern[size - 1] != '/')
        size--;
    return size;
}

static void put_folder(tenon_buffer *glob, const char *path) {
    for (const char *at = path; *at; at++) {
        if (strchr(SPECIAL "(!", *at))
            tenon_buffer_putc(glob, '\\');
        tenon_buffer_putc(glob, *at);
    }
    if (*path && path[strlen(path) - 1] != '/')
        tenon_buffer_putc(glob, '/');
}

static bool goes_up(const char *pattern) {
    return !strncmp(pattern, "../", 3) || strstr(pattern, "/../");
}

/* Appends a glob whose leading folders are a path like any other, which may go through links. It
 * becomes relative to `top` unless it starts above that. */
static tenon_result put_resolved(const struct target *top, const char *pattern, int flags,
                                 tenon_buffer *glob, struct selection *selection) {
    tenon_call *call = top->call;
    const char *rest = below(pattern, top->place.path);
    if (rest && !goes_up(rest)) { /* The top's own path may have a bracket or a star in it. */
        tenon_buffer_printf(glob, "./%s", rest);
        return tenon_done();
    }

    int size = (int)whole_folders(pattern, strcspn(pattern, SPECIAL));
    const char *folder = tenon_path_root_size(pattern) || *pattern == '~'
                             ? tenon_format(call, "%.*s", size, pattern)
                             : tenon_format(call, "%s/%.*s", top->place.path, size, pattern);
    TARGET(start, call, folder);
    if (tenon_place_find(&start.place, tenon_call_folders(call), folder,
                         TENON_FIND_LISTING | TENON_FIND_NEW | TENON_FIND_NEW_PARENTS))
        folder = start.place.path;
    else if (!files_is_out_of_reach(start.place.fault))
        return files_check(&start, "find", start.place.fault);

    rest = below(folder, top->place.path);
    if (!rest && !below(top->place.path, folder) && !(flags & SELECT_LENIENT))
        return tenon_refuse(call,
                            "The glob '%s' lies outside the path '%s'. Give a path that holds it, "
                            "or a glob that is relative to the path.",
                            tenon_excerpt(call, tenon_string_of(pattern)),
                            tenon_excerpt(call, tenon_string_of(top->place.path)));
    selection->by = rest ? BY_RELATIVE_PATH : BY_ABSOLUTE_PATH;
    tenon_buffer_puts(glob, rest ? "./" : "");
    put_folder(glob, rest ? rest : folder);
    tenon_buffer_puts(glob, pattern + size);
    return tenon_done();
}

/* Where matches can lie, so that the walk need not look elsewhere. */
static void find_bounds(struct selection *selection, const char *glob) {
    while (!strncmp(glob, "./", 2))
        glob += 2;
    size_t plain = 0; /* stops where a name may have another spelling */
    while ((unsigned char)glob[plain] > ' ' && (unsigned char)glob[plain] < 0x80 &&
           !strchr(SPECIAL, glob[plain]) && strncmp(glob + plain, "//", 2))
        plain++;
    selection->folder = (tenon_string){glob, whole_folders(glob, plain)};
    if (strstr(glob, "**"))
        return;
    for (selection->reach = 1; *glob; glob++)
        selection->reach += *glob == '/';
}

/* Where a backslash separates names, it does so in a glob too, and [*] is the way to escape. */
static const char *with_slashes(tenon_call *call, const char *pattern) {
    if (!strchr(tenon_path_separators, '\\') || !strchr(pattern, '\\'))
        return pattern;
    tenon_buffer *copy = tenon_call_buffer(call);
    for (const char *at = pattern; *at; at++)
        tenon_buffer_putc(copy, *at == '\\' ? '/' : *at);
    return tenon_buffer_string(copy).data;
}

tenon_result files_select(const struct target *top, const char *pattern, int flags,
                          struct selection *selection) {
    *selection = (struct selection){0};
    tenon_buffer *glob = tenon_call_buffer(top->call);
    pattern = with_slashes(top->call, pattern);
    size_t negations = strspn(pattern, "!");
    const char *rest = pattern + negations;
    tenon_buffer_append(glob, pattern, negations);
    if (tenon_path_root_size(rest) || !strncmp(rest, "~/", 2) || goes_up(rest))
        TENON_STEP(put_resolved(top, rest, flags, glob, selection));
    else
        tenon_buffer_puts(glob, rest);

    if ((flags & SELECT_FILES) && !strchr(pattern, '/'))
        selection->by = BY_NAME;
    if (glob->size && glob->data[glob->size - 1] == '/') {
        selection->folders_only = !(flags & SELECT_FILES);
        if (selection->folders_only)
            glob->size--;
        else
            tenon_buffer_puts(glob, "**");
    }
    tenon_string text = tenon_buffer_string(glob);
    if (glob->failed)
        return tenon_no_memory(top->call);

    const char *name = text.data + whole_folders(text.data, text.size);
    selection->text = text.data;
    selection->is_specific = !negations && name[strspn(name, "*")];
    if (!negations && selection->by == BY_RELATIVE_PATH)
        find_bounds(selection, text.data);
    return files_glob(top->call, text.data, &selection->glob);
}

/* `path` is absolute, and below the top of `walk`. */
static bool selects_path(const struct selection *selection, const struct walk *walk,
                         tenon_string path) {
    size_t start = selection->by == BY_NAME            ? whole_folders(path.data, path.size)
                   : selection->by == BY_RELATIVE_PATH ? walk->top_size
                                                       : 0;
    return !selection->glob ||
           tenon_glob_matches(selection->glob,
                              (tenon_string){path.data + start, path.size - start});
}

bool files_selects(const struct selection *selection, const struct walk *walk) {
    return (!selection->folders_only || walk->type == TENON_FILE_FOLDER) &&
           selects_path(selection, walk, (tenon_string){walk->path, walk->size});
}

bool files_may_select_below(const struct selection *selection, const struct walk *walk) {
    if (selection->reach && walk->depth >= selection->reach)
        return false;
    tenon_string path = files_walk_relative(walk), folder = selection->folder;
    if (path.size >= folder.size)
        return !folder.size || !memcmp(path.data, folder.data, folder.size);
    return !memcmp(path.data, folder.data, path.size) && folder.data[path.size] == '/';
}

bool files_asks_for_folder(const struct selection *selection, const struct walk *walk) {
    const char *text = selection->text;
    if (!text || *text == '!' || !strchr(text, '/'))
        return false;
    size_t size = strlen(walk->name);
    for (const char *at = text; (at = strstr(at, walk->name)); at++)
        if ((at == text || strchr("/{,", at[-1])) && at[size] && strchr("/},", at[size]))
            return true;
    return false;
}

tenon_result files_exclude(const struct target *top, const char *const *patterns, size_t count,
                           bool anywhere, struct excludes *excludes) {
    tenon_call *call = top->call;
    if (count > MAX_EXCLUDES)
        return tenon_refuse(call, "excludePatterns may hold at most %d globs. Use wider ones.",
                            MAX_EXCLUDES);
    struct selection *selections = tenon_alloc(call, 2 * count + 1, sizeof *selections);
    if (!selections)
        return tenon_no_memory(call);
    *excludes = (struct excludes){selections, 0};
    for (size_t i = 0; i < count; i++) {
        if (tenon_should_stop(call))
            return tenon_stopped(call);
        TENON_STEP(files_select(top, patterns[i], SELECT_LENIENT, &selections[excludes->count++]));
        if (anywhere && *patterns[i] && !strchr(patterns[i], '*'))
            TENON_STEP(files_select(top, tenon_format(call, "**/%s", patterns[i]), SELECT_LENIENT,
                                    &selections[excludes->count++]));
    }
    return tenon_done();
}

bool files_is_excluded(const struct excludes *excludes, const struct walk *walk) {
    for (size_t i = 0; i < excludes->count; i++)
        if (files_selects(&excludes->selections[i], walk))
            return true;
    return false;
}

void files_enter_or_omit(struct walk *walk, struct omissions *omissions) {
    if (!files_walk_in(walk) && walk->unreadable)
        files_omit(omissions, OMIT_UNREADABLE, walk->path, true);
}

void files_omit_ignored(const struct walk *walk, bool asked, struct omissions *omissions) {
    if (asked || strcmp(walk->name, FILES_REPOSITORY))
        files_omit(omissions, OMIT_IGNORED, walk->path, asked);
}

/* Whether the text of a link keeps it in the folder that holds every match, which is far quicker
 * told than where it ends. If another link takes it further, the walk comes to that one too. */
static bool points_within(const struct selection *selection, const struct walk *walk) {
    char target[TENON_PATH_MAX];
    if (tenon_entry_read_link(walk->folder, walk->name, target))
        return false;
    const char *rest = target;
    size_t depth = 1;
    for (size_t i = 0; i < selection->folder.size; i++)
        depth += selection->folder.data[i] == '/';
    for (; depth < walk->depth && !strncmp(rest, "../", 3); depth++)
        rest += 3;
    return !tenon_path_root_size(rest) && !strstr(rest, "..");
}

/* Notes a link to `target`, unless the walk finds all that it would under its real path. */
static void omit_unwalked(const struct walk *walk, const struct selection *selection,
                          const tenon_place *target, struct omissions *omissions) {
    const char *relative = below(target->path, walk->top->place.path);
    if (target->info.type != TENON_FILE_FOLDER) {
        if (!relative || !selects_path(selection, walk, tenon_string_of(target->path)))
            files_omit(omissions, OMIT_LINK, walk->path, true);
        return;
    }
    tenon_string folder = selection->folder;
    bool is_walked =
        relative && (!folder.size || (!strncmp(relative, folder.data, folder.size - 1) &&
                                      strchr("/", relative[folder.size - 1])));
    bool notable = !is_walked || files_asks_for_folder(selection, walk);
    if (notable || selection->reach) /* The real path may be at another depth. */
        files_omit(omissions, OMIT_LINK, walk->path, notable);
}

void files_omit_link(struct walk *walk, const struct selection *selection, bool contents,
                     struct omissions *omissions) {
    bool is_picked = files_selects(selection, walk);
    bool may_hold = files_may_select_below(selection, walk);
    bool depends_on_path = (is_picked && selection->glob) || selection->reach ||
                           files_asks_for_folder(selection, walk);
    if ((!is_picked && !may_hold) || (!depends_on_path && points_within(selection, walk)))
        return;

    SCOPED(tenon_place_close) tenon_place target;
    if (!tenon_place_find(&target, tenon_call_folders(walk->top->call), walk->path,
                          TENON_FIND_LISTING)) {
        if (!files_is_out_of_reach(target.fault))
            walk->error = target.fault;
        else if (target.fault == TENON_FAULT_OUTSIDE)
            files_omit(omissions, OMIT_OUTSIDE_LINK, walk->path,
                       contents || files_asks_for_folder(selection, walk));
        else if (target.fault == EACCES)
            files_omit(omissions, OMIT_UNREADABLE, walk->path, true);
        else if (target.fault != TENON_FAULT_HIDDEN && is_picked && !contents)
            files_omit(omissions, OMIT_BROKEN_LINK, walk->path, false);
        return;
    }
    if (target.info.type == TENON_FILE_FOLDER
            ? may_hold
            : contents && is_picked && target.info.type == TENON_FILE_REGULAR)
        omit_unwalked(walk, selection, &target, omissions);
}

tenon_result files_suggest_glob(const struct target *top, const struct selection *selection,
                                const struct excludes *excludes, int walk_flags,
                                const char **hint) {
    const char *text = selection->text;
    if (!text || selection->by != BY_RELATIVE_PATH || strchr("!", *text) ||
        !strncmp(text, "**/", 3) || !strncmp(text, "./", 2) ||
        strlen(text) + strlen("**/") > TENON_GLOB_MAX_BYTES)
        return tenon_done();
    /* A glob that repeats the name of the top was meant from the folder above. */
    const char *name = strrchr(top->place.path, '/') + 1, *rest = below(text, name);
    const char *suggested = tenon_format(top->call, "**/%s", rest && *rest ? rest : text);
    struct selection deeper;
    TENON_STEP(files_select(top, suggested, 0, &deeper));
    deeper.folders_only = selection->folders_only;

    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, top, walk_flags));
    tenon_buffer *found = tenon_call_buffer(top->call);
    for (size_t count = 0; count <= MAX_SUGGESTED && files_walk_on(&walk);) {
        if (files_is_excluded(excludes, &walk))
            continue;
        if (files_selects(&deeper, &walk) && files_walk_finds_target(&walk)) {
            tenon_buffer_puts(found, count ? ", " : "");
            tenon_buffer_excerpt(found,
                                 tenon_string_of(count++ < MAX_SUGGESTED ? walk.path : "and more"));
        }
        files_walk_in(&walk);
    }
    if (found->size)
        *hint = tenon_format(
            top->call, "A glob matches the whole path below the directory. %s would find: %s",
            tenon_excerpt(top->call, tenon_string_of(suggested)), tenon_buffer_string(found).data);
    return found->failed ? tenon_no_memory(top->call) : files_walk_outcome(&walk);
}
