/* search_folder.c - threads take turns at one walk, and search what they took side by side.
 *
 * Each turn yields a batch of files from one folder. Batches are chained in the order of the walk,
 * so the answer is the same however the threads ran.
 */
#include "search_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

enum { BATCH_FILES = 32, MAX_THREADS = 8, THREAD_STACK = 512 << 10 };

struct batch {
    struct batch *next;
    tenon_buffer text;
    int error;
    tenon_buffer culprit; /* the path that `error` is about */
};

struct search {
    const struct search_options *options;
    const struct target *top;

    uv_mutex_t lock; /* guards the rest */
    struct walk *walk;
    struct findings *findings;
    bool waiting; /* the walk is at a file that no batch has taken */
    bool over;    /* the batches so far hold an error, or enough */
    size_t produced;
    struct batch *first, **last;
};

/* One thread's own. */
struct searcher {
    struct search *search;
    struct scanner scanner;
    struct batch *batch;
    tenon_file folder;
    tenon_buffer paths; /* of the batch's files, each ended by NUL */
    size_t prefix;      /* where the name starts in each */
    bool near_secret;   /* as the walk said of the batch */
};

static void pass_folder(struct search *search) {
    const struct selection *selection = &search->options->selection;
    struct omissions *omissions = search->findings->omissions;
    struct walk *walk = search->walk;
    if (selection->is_specific && !walk->ignored && files_selects(selection, walk))
        files_omit(omissions, OMIT_FOLDER, walk->path, false);
    if (!files_may_select_below(selection, walk))
        return;
    if (!walk->ignored)
        files_enter_or_omit(walk, omissions);
    else
        files_omit_ignored(walk, files_asks_for_folder(selection, walk), omissions);
}

/* Whether the present entry is a file to search. */
static bool take_entry(struct search *search) {
    const struct selection *selection = &search->options->selection;
    struct omissions *omissions = search->findings->omissions;
    struct walk *walk = search->walk;
    if (walk->type == TENON_FILE_FOLDER)
        pass_folder(search);
    else if (walk->type == TENON_FILE_LINK && !walk->ignored)
        files_omit_link(walk, selection, true, omissions);
    if (walk->type != TENON_FILE_REGULAR || !files_selects(selection, walk))
        return false;

    search->findings->picked_any = true;
    if (walk->ignored)
        files_omit_ignored(walk, selection->is_specific, omissions);
    return !walk->ignored;
}

static bool go_to_file(struct search *search) {
    while (!search->waiting && files_walk_on(search->walk))
        search->waiting = take_entry(search);
    return search->waiting;
}

/* The caller holds the lock. */
static bool fill_batch(struct searcher *searcher) {
    struct search *search = searcher->search;
    struct walk *walk = search->walk;
    if (search->over || !go_to_file(search))
        return false;

    /* The walk closes its own handle when it leaves the folder. */
    walk->error = tenon_entry_open(walk->folder, ".", TENON_OPEN_FOLDER, &searcher->folder);
    if (files_is_out_of_reach(walk->error))
        walk->error = 0;
    if (!walk->error && !(searcher->batch = calloc(1, sizeof *searcher->batch)))
        walk->error = ENOMEM;
    if (walk->error) {
        search->over = true;
        tenon_file_close(&searcher->folder);
        return false;
    }
    *search->last = searcher->batch;
    search->last = &searcher->batch->next;

    searcher->paths.size = 0;
    searcher->prefix = (size_t)(walk->name - walk->path);
    searcher->near_secret = walk->near_secret;
    size_t visit = walk->visit;
    for (int i = 0; go_to_file(search) && walk->visit == visit && i < BATCH_FILES; i++) {
        tenon_buffer_append(&searcher->paths, walk->path, walk->size + 1);
        search->waiting = false;
    }
    return true;
}

/* Hands in the last batch and takes the next. `*more` says whether there is yet another. */
static bool take_turn(struct searcher *searcher, bool *more) {
    struct search *search = searcher->search;
    uv_mutex_lock(&search->lock);
    if (searcher->batch) {
        search->produced += searcher->batch->text.size;
        search->over |= searcher->batch->error || search->produced > search->options->report.cap;
    }
    bool taken = fill_batch(searcher);
    *more = search->waiting;
    uv_mutex_unlock(&search->lock);
    return taken;
}

static void omit(struct search *search, enum omission kind, const char *path) {
    uv_mutex_lock(&search->lock);
    files_omit(search->findings->omissions, kind, path,
               kind != OMIT_BINARY || search->options->selection.is_specific);
    uv_mutex_unlock(&search->lock);
}

static int search_file(struct searcher *searcher, tenon_file file, int64_t size, const char *path,
                       tenon_buffer *out) {
    const struct report_options *options = &searcher->search->options->report;
    struct report report = {options, tenon_string_of(path), .out = out};
    int error = files_search_file(&searcher->scanner, file, size, &report);
    if (error && options->output == FILES_COUNT)
        report.matches = 0;
    if (searcher->scanner.misread && !(report.matches && options->output == FILES_FILES))
        omit(searcher->search, OMIT_NOT_UTF8, path);
    int unread = searcher->scanner.unread;
    if (unread)
        omit(searcher->search, unread == ETIMEDOUT ? OMIT_DOCUMENT_LEFT : OMIT_DOCUMENT_UNREAD,
             path);
    if (searcher->scanner.met_scan)
        omit(searcher->search, OMIT_SCAN, path);
    if (searcher->scanner.met_accent && !(report.matches && options->output == FILES_FILES))
        omit(searcher->search, OMIT_DECOMPOSED, path);
    files_report_end(&report);
    return out->failed ? ENOMEM : error;
}

/* Slower than the walk's judgement, but it misses nothing that a read would refuse. */
static int judge_alone(const struct search *search, const char *path) {
    tenon_place place;
    tenon_place_find(&place, tenon_call_folders(search->top->call), path, TENON_FIND_EXACT);
    tenon_place_close(&place);
    return place.fault;
}

/* Looking for a key beforehand would cost every file a second read. */
static int search_unless_key(struct searcher *searcher, tenon_file file, int64_t size,
                             const char *path) {
    tenon_buffer *text = &searcher->batch->text;
    size_t before = text->size;
    int error = search_file(searcher, file, size, path, text);
    int fault = searcher->scanner.met_key ? judge_alone(searcher->search, path) : 0;
    if (fault)
        text->size = before;
    return fault ? fault : error;
}

static int search_entry(struct searcher *searcher, const char *path) {
    struct search *search = searcher->search;
    tenon_file_info info;
    SCOPED(tenon_file_close) tenon_file file = TENON_NO_FILE;
    int error =
        searcher->folder == TENON_NO_FILE
            ? EACCES
            : tenon_place_open_entry(&search->top->place, searcher->folder, path + searcher->prefix,
                                     TENON_OPEN_READ, &file, &info);
    if (!error && tenon_place_access(&search->top->place, searcher->folder, path, info.type,
                                     info.id.inode) == TENON_ACCESS_SECRET)
        error = TENON_FAULT_SECRET;
    if (!error && searcher->near_secret)
        error = judge_alone(search, path);
    if (!error && info.type == TENON_FILE_REGULAR)
        error = search_unless_key(searcher, file, info.size, path);

    if (error == TENON_FAULT_SECRET)
        omit(search, OMIT_SECRET, path);
    else if (error == EFBIG)
        omit(search, OMIT_TOO_LARGE, path);
    else if (files_is_unreadable(error))
        omit(search, OMIT_UNREADABLE, path);
    else if (error == EILSEQ && !searcher->scanner.misread)
        omit(search, OMIT_BINARY, path);
    return error == EFBIG || error == EILSEQ || files_is_out_of_reach(error) ? 0 : error;
}

static void search_batch(struct searcher *searcher) {
    struct batch *batch = searcher->batch;
    const tenon_buffer *paths = &searcher->paths;
    batch->error = paths->failed ? ENOMEM : 0;
    for (size_t at = 0; at < paths->size && !batch->error &&
                        batch->text.size <= searcher->search->options->report.cap;
         at += strlen(paths->data + at) + 1) {
        batch->error = search_entry(searcher, paths->data + at);
        if (batch->error)
            tenon_buffer_puts(&batch->culprit, paths->data + at);
    }
    tenon_file_close(&searcher->folder);
}

static bool begin_searcher(struct searcher *searcher, struct search *search) {
    *searcher = (struct searcher){.search = search,
                                  .folder = TENON_NO_FILE,
                                  .scanner = {.encoding = search->options->encoding,
                                              .cache = search->options->cache,
                                              .converts_until = search->options->converts_until}};
    return files_matcher_create(&searcher->scanner.matcher, search->options->pattern);
}

static void end_searcher(struct searcher *searcher) {
    files_matcher_free(&searcher->scanner.matcher);
    tenon_buffer_free(&searcher->scanner.window);
    tenon_buffer_free(&searcher->paths);
}

/* A helper that cannot start or has no memory leaves its share to the others. */
static void help(void *search) {
    struct searcher searcher;
    bool more, ready = begin_searcher(&searcher, search);
    while (ready && take_turn(&searcher, &more))
        search_batch(&searcher);
    end_searcher(&searcher);
}

static size_t start_helpers(struct search *search, uv_thread_t *helpers) {
    const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, THREAD_STACK};
    size_t count = 0, cores = uv_available_parallelism();
    while (count + 1 < cores && count + 1 < MAX_THREADS &&
           !uv_thread_create_ex(&helpers[count], &options, help, search))
        count++;
    return count;
}

static void search_walk(struct searcher *own) {
    uv_thread_t helpers[MAX_THREADS];
    size_t count = 0;
    for (bool first = true, more; take_turn(own, &more); first = false) {
        if (first && more)
            count = start_helpers(own->search, helpers);
        search_batch(own);
    }
    while (count)
        uv_thread_join(&helpers[--count]);
}

static tenon_result explain(tenon_call *call, const char *path, int error) {
    const char *cause;
    if (error == ERANGE)
        cause =
            "the pattern reached the match limit, as it backtracks too much. Simplify it, above "
            "all a repeat within a repeat, or set literal";
    else if (error == EFBIG)
        cause = "it is above 64 MiB and not UTF-8, or a match spans more than 256 MiB of one line. "
                "Split it, or drop a leading .* from the pattern";
    else if (error == EILSEQ)
        cause =
            "it has NUL bytes, so it is binary, or UTF-16 with no byte order mark. To search it "
            "anyway set encoding, such as latin1 or utf-16le";
    else
        return files_check_path(call, "search", path, error);
    return tenon_refuse(call, "Cannot search '%s': %s.", tenon_excerpt(call, tenon_string_of(path)),
                        cause);
}

static void end_search(struct search *search) {
    for (struct batch *batch = search->first, *next; batch; batch = next) {
        next = batch->next;
        tenon_buffer_free(&batch->text);
        tenon_buffer_free(&batch->culprit);
        free(batch);
    }
    uv_mutex_destroy(&search->lock);
}

static tenon_result search_folder(struct searcher *own, tenon_buffer *text) {
    struct search *search = own->search;
    int flags = search->options->skip_ignored ? WALK_MARK_IGNORED : 0;
    TENON_STEP(files_begin_walk(search->walk, search->top, flags | WALK_SECRETS));
    search_walk(own);

    /* What went wrong beyond the cap would not have been reached by one thread alone. */
    for (struct batch *batch = search->first; batch; batch = batch->next) {
        tenon_buffer_append(text, batch->text.data, batch->text.size);
        if (text->size > search->options->report.cap)
            return tenon_done();
        if (batch->error)
            return explain(search->top->call, tenon_buffer_string(&batch->culprit).data,
                           batch->error);
    }
    return files_walk_outcome(search->walk);
}

static tenon_result search_top(struct search *search, struct target *top, tenon_buffer *text) {
    SCOPED(end_searcher) struct searcher own;
    if (!begin_searcher(&own, search))
        return tenon_no_memory(top->call);
    if (top->place.info.type == TENON_FILE_FOLDER)
        return search_folder(&own, text);

    search->findings->picked_any = true;
    own.scanner.insists = own.scanner.encoding;
    TENON_STEP(files_open(top, TENON_OPEN_READ));
    int error = search_file(&own, top->file, top->place.info.size, top->place.path, text);
    if (own.scanner.unread)
        return files_refuse(top, "cannot be searched: %s.", own.scanner.cause.message);
    return explain(top->call, top->sent, error);
}

tenon_result files_search_contents(struct target *top, const struct search_options *options,
                                   struct findings *findings) {
    WALK(walk);
    struct search search = {options, top, .walk = &walk, findings, .last = &search.first};
    if (uv_mutex_init(&search.lock))
        return tenon_no_memory(top->call);
    tenon_result result = search_top(&search, top, findings->text);
    end_search(&search);
    return result;
}
