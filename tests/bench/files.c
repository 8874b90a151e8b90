/* files.c - the file tools beside other file servers, ripgrep, and the bare system calls.
 *
 * The peer `reference` is the filesystem server in tests/interop unless another is named, and any
 * peer is started with the folder as its last word. Rows that start with "large" show how time
 * grows, and run only with --only large. A peer named `windows` is tenon.exe under wine, and is on
 * trial in place of tenon; the script windows.sh names it.
 */
#include "bench.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KB = 1000, MB = 1000 * KB, WRITTEN = 4 * KB };

static bench_server *tenon, *reference, *other;

/* Lines that look like code, the same on every run. */
static char *some_text(size_t size) {
    static const char *const words[] = {
        "static", "return", "buffer", "if (count > 0) {", "}",    "\"name\"", "size_t", "index",
        "=",      "error",  "result", "update(state);",   "NULL", "// note",  "value",  "42"};
    static uint64_t state = 1;
    char *text = malloc(size + 32), *end = text;
    if (!text)
        bench_die("out of memory");
    while ((size_t)(end - text) < size) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        end = stpcpy(stpcpy(end, words[state >> 60]), (state >> 40) % 6 ? " " : "\n    ");
    }
    memcpy(text + size - 1, "\n", 2);
    return text;
}

static const char *path_of(const char *name) {
    return bench_format("%s/%s", bench_scratch(), name);
}

static void write_copies(const char *path, const char *text, size_t copies, const char *last) {
    FILE *file = fopen(path, "w");
    bool written = file;
    while (written && copies--)
        written = fputs(text, file) >= 0;
    if (!written || fputs(last, file) < 0 || fclose(file))
        bench_die("cannot write %s", path);
}

static void make_file(const char *path, size_t size, const char *last) {
    char *text = some_text(size < MB ? size : MB);
    write_copies(path, text, size < MB ? 1 : size / MB, last);
    free(text);
}

/* A hundred files to a folder and twenty folders to a parent. One file in 400 has the needle. */
static void make_tree(const char *name, size_t count, size_t size) {
    const char *top = path_of(name);
    if (mkdir(top, 0777) < 0)
        return; /* An earlier row made it. */
    for (size_t i = 0; i < count; i++) {
        char path[4096];
        int used = snprintf(path, sizeof path, "%s/part%zu", top, i / 2000);
        mkdir(path, 0777);
        used += snprintf(path + used, sizeof path - (size_t)used, "/module%zu", i / 100);
        mkdir(path, 0777);
        (void)snprintf(path + used, sizeof path - (size_t)used, "/file%zu.%s", i,
                       i % 400 ? "c" : "md");
        make_file(path, size, i % 400 ? "" : "Needle_handler(7)\n");
    }
}

static bench_call call_on(const char *tool, const char *name, const char *more, const char *has) {
    return (bench_call){tool, bench_format("{\"path\":%s%s}", bench_quote(path_of(name)), more),
                        .contains = has};
}

static void against_peers(const char *work, double target, bench_call call) {
    BENCH_ROW(work, bench_calling(tenon, &call),
              bench_faster(target, bench_calling(reference, &call)), bench_calling(other, &call));
}

static void alone(const char *work, bench_call call) {
    BENCH_ROW(work, bench_calling(tenon, &call));
}

static void time_reading(void) {
    make_file(path_of("small"), 2 * KB, "END");
    make_file(path_of("medium"), 900 * KB, "END");
    against_peers("read 2 KB", 4, call_on("read_text_file", "small", "", "END"));
    against_peers("read 900 KB", 8, call_on("read_text_file", "medium", "", "END"));
    if (bench_wanted("first 100 lines of 50 MB") || bench_wanted("last 100 lines of 50 MB"))
        make_file(path_of("log"), 50 * MB, "END");
    against_peers("first 100 lines of 50 MB", 4,
                  call_on("read_text_file", "log", ",\"head\":100", "buffer"));
    against_peers("last 100 lines of 50 MB", 4,
                  call_on("read_text_file", "log", ",\"tail\":100", "END"));
}

/* What a replacement that survives a power cut costs, with no server around it. */
static double replace_bare(void *text) {
    static const char *draft, *final;
    if (!draft)
        draft = path_of("bare.tmp"), final = path_of("bare");
    double start = bench_now();
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0 || write(file, text, WRITTEN) != WRITTEN || fsync(file) || close(file) ||
        rename(draft, final))
        return bench_failed("cannot replace %s", final);
    return bench_now() - start;
}

/* Each edit undoes the one before, so that every call has something to write. */
static double edit_in_turn(void *server) {
    static bench_call calls[2];
    static size_t turn;
    if (!calls[0].tool) {
        calls[0] = call_on("edit_file", "edited",
                           ",\"edits\":[{\"oldText\":\"ONE\",\"newText\":\"TWO\"}]", "+TWO");
        calls[1] = call_on("edit_file", "edited",
                           ",\"edits\":[{\"oldText\":\"TWO\",\"newText\":\"ONE\"}]", "+ONE");
    }
    double seconds = bench_time_call(server, &calls[turn % 2]);
    turn += seconds >= 0;
    return seconds;
}

static bench_entry editing(bench_server *server) {
    return bench_sampling(bench_calling(server, &(bench_call){0}).name, edit_in_turn, server);
}

static void time_writing(void) {
    char *text = some_text(WRITTEN);
    bench_entry bare = bench_sampling("write, fsync, rename", replace_bare, text);
    bench_call write = call_on("write_file", "written",
                               bench_format(",\"content\":%s", bench_quote(text)), "Successfully");
    BENCH_ROW("write 4 KB", bench_calling(tenon, &write),
              bench_faster(1.2, bench_calling(reference, &write)), bench_calling(other, &write),
              bare);
    make_file(path_of("edited"), WRITTEN, "ONE\n");
    BENCH_ROW("edit 4 KB", editing(tenon), bench_faster(1.2, editing(reference)), editing(other),
              bare);
    free(text);
}

static void time_listing(void) {
    mkdir(path_of("flat"), 0777);
    for (int i = 0; i < 1000; i++)
        make_file(path_of(bench_format("flat/entry-%d.txt", i)), 10, "");
    against_peers("list 1,000 entries", 2, call_on("list_directory", "flat", "", "entry-999.txt"));
}

static void against_ripgrep(const char *work, const char *name, const char *pattern,
                            bool any_case) {
    bench_call call = call_on("grep_files", name,
                              bench_format(",\"pattern\":%s,\"ignoreCase\":%s",
                                           bench_quote(pattern), any_case ? "true" : "false"),
                              "Needle_handler");
    const char *command = bench_format("rg --no-config -n %s '%s' '%s'", any_case ? "-i" : "",
                                       pattern, path_of(name));
    BENCH_ROW(work, bench_calling(tenon, &call),
              bench_within(1, bench_running("rg", command, "Needle_handler")));
}

static void time_walking(const char *lead, const char *name, size_t count) {
    static const char *const works[] = {"tree of", "search by name in", "grep a word in",
                                        "grep a regex, any case, in"};
    const char *rows[4];
    for (size_t i = 0; i < 4; i++) {
        rows[i] = bench_format("%s%s %zu,000 files", lead, works[i], count / 1000);
        if (bench_wanted(rows[i]))
            make_tree(name, count, 2 * KB);
    }
    against_peers(rows[0], 4, call_on("directory_tree", name, "", "file19999.c"));
    against_peers(rows[1], 20,
                  call_on("search_files", name, ",\"pattern\":\"**/*.md\"", "file19600.md"));
    against_ripgrep(rows[2], name, "Needle", false);
    against_ripgrep(rows[3], name, "needle_\\w+\\(\\d+\\)", true);
}

/* Each sample deletes the tree and brings it back, and gives the time of one of the two. */
static double delete_and_undo(void *undoing) {
    make_tree("doomed", 20 * KB, 2 * KB);
    bench_call delete = call_on("delete_file", "doomed", ",\"recursive\":true", "Successfully");
    bench_call undo = {"undo_changes", "{}", .contains = "Successfully"};
    double deleted = bench_time_call(tenon, &delete), undone = bench_time_call(tenon, &undo);
    return deleted < 0 || undone < 0 ? -1 : undoing ? undone : deleted;
}

static double remove_by_command(void *unused) {
    (void)unused;
    make_tree("removed", 20 * KB, 2 * KB);
    double start = bench_now();
    if (system(bench_format("rm -r '%s'", path_of("removed"))) != 0)
        return bench_failed("rm failed");
    return bench_now() - start;
}

static void time_deleting(void) {
    bench_entry rm = bench_faster(10, bench_sampling("rm -r", remove_by_command, NULL));
    BENCH_ROW("delete 20,000 files", bench_sampling("tenon", delete_and_undo, NULL), rm);
    BENCH_ROW("undo that delete", bench_sampling("tenon", delete_and_undo, tenon), rm);
}

static void time_many_edits(size_t count) {
    char *edits = bench_alloc(count * 64), *end = edits;
    FILE *file = fopen(path_of("numbered"), "w");
    for (size_t i = 0; file && i < count * 20; i++) {
        (void)fprintf(file, "    value_%zu = compute(state, %zu);\n", i, i);
        if (i % 20 == 0)
            end += sprintf(end, ",{\"oldText\":\"value_%zu =\",\"newText\":\"other =\"}", i);
    }
    if (!file || fclose(file))
        bench_die("cannot write the file to edit");
    alone(bench_format("large: preview %zu edits in %zu lines", count, count * 20),
          call_on("edit_file", "numbered",
                  bench_format(",\"dryRun\":true,\"edits\":[%s]", edits + 1), "+    other ="));
}

static void time_large_inputs(void) {
    reference = other = NULL;
    time_walking("large: ", "forest", 200 * KB);
    time_many_edits(100);
    time_many_edits(1000);

    write_copies(path_of("line"), bench_repeat("word ", MB), 50, "Needle_handler(7)\n");
    alone("large: first line, of 50 MB", call_on("read_text_file", "line", ",\"head\":1", "word"));
    against_ripgrep("large: grep one line of 50 MB", "line", "Needle", false);
    alone("large: preview an edit of one line of 50 MB",
          call_on("edit_file", "line",
                  ",\"dryRun\":true,\"edits\":[{\"oldText\":\"Needle\",\"newText\":\"\"}]", "@@"));

    make_file(path_of("huge"), 2000 * (size_t)MB, "Needle_handler(7)\n");
    alone("large: last 100 lines of 2 GB",
          call_on("read_text_file", "huge", ",\"tail\":100", "Needle"));
    alone("large: line 30,000,000 of 2 GB",
          call_on("read_text_file", "huge", ",\"offset\":30000000,\"limit\":100", "buffer"));
    against_ripgrep("large: grep 2 GB", "huge", "Needle", false);
}

/* The reference has no grep, so a model would have it read every file. */
static void time_under_wine(void) {
    enum { FILES = 2000 };
    make_file(path_of("small"), 2 * KB, "END");
    make_file(path_of("medium"), 900 * KB, "END");
    make_tree("tree", FILES, 2 * KB);
    against_peers("read 2 KB", 2, call_on("read_text_file", "small", "", "END"));
    against_peers("read 900 KB", 2, call_on("read_text_file", "medium", "", "END"));
    time_listing();
    against_peers("search by name in 2,000 files", 2,
                  call_on("search_files", "tree", ",\"pattern\":\"**/*.md\"", "file1600.md"));

    char *paths = bench_alloc(FILES * 64), *end = paths;
    for (int i = 0; i < FILES; i++)
        end += sprintf(end, ",\"tree/part0/module%d/file%d.%s\"", i / 100, i, i % 400 ? "c" : "md");
    bench_call grep = call_on("grep_files", "tree", ",\"pattern\":\"Needle\"", "Needle_handler");
    bench_call read = {"read_multiple_files", bench_format("{\"paths\":[%s]}", paths + 1),
                       .contains = "Needle_handler"};
    BENCH_ROW("grep 2,000 files, against reading them", bench_calling(tenon, &grep),
              bench_faster(2, bench_calling(reference, &read)));
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ALL_CORES);
    const char *folder = bench_format("'%s'", bench_scratch());
    const char *installed = "tests/interop/node_modules/.bin/mcp-server-filesystem";
    reference = bench_peer("reference");
    other = bench_peer_at(bench_peer_at(0) == reference);
    if (!reference && access(installed, X_OK) == 0)
        reference = bench_command("reference", installed);
    reference = bench_with(reference, folder);
    other = bench_with(other, folder);
    tenon = bench_tenon("tenon", bench_format("--tools files --max-result 40000000 %s", folder));

    if (bench_peer("windows")) {
        tenon = bench_with(bench_peer("windows"), folder);
        other = NULL;
        time_under_wine();
    } else if (bench_wanted("large") && !bench_wanted("read 2 KB")) {
        time_large_inputs();
    } else {
        time_reading();
        time_writing();
        time_deleting();
        time_listing();
        time_walking("", "tree", 20 * KB);
    }
    return bench_end();
}
