/* crashes.c - each kind of change and of undo, killed before each of its system calls in turn.
 *
 * Once the next call has settled the journal, the files are as before or as after, the journal says
 * which, and undoing everything gives back the first tree. The syncs are watched too: what a call
 * has answered for must be on the disk.
 */
#include "files.h"
#include "journal/tree.h"
#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static long steps_left = -1;
static bool far_journal; /* on another file system, as far as renames and links are concerned */

/* The inodes of the files and folders that were changed and not synced since. */
static ino_t dirty[256];
static size_t dirty_count;

static ino_t inode_of(int file) {
    struct stat status;
    return fstat(file, &status) ? 0 : status.st_ino;
}

static bool is_journal(int folder) {
    return faccessat(folder, "lock", F_OK, 0) == 0;
}

static void step(void) {
    if (steps_left >= 0 && steps_left-- == 0)
        raise(SIGKILL);
}

static bool is_dirty(const char *path) {
    struct stat status;
    for (size_t i = 0; i < TENON_COUNT(dirty) && !stat(path, &status); i++)
        if (dirty[i] == status.st_ino)
            return true;
    return false;
}

/* When this inode is first changed, whether a power cut could take what its repair needs. */
static ino_t watched;
static bool was_at_risk;

static void soil(int file) {
    step();
    if (watched && inode_of(file) == watched) {
        watched = 0;
        was_at_risk = is_dirty("../journal/v1/lock") || is_dirty("../journal/v1/1.0") ||
                      is_dirty("../journal/v1/1.0.new");
    }
    dirty[dirty_count++ % TENON_COUNT(dirty)] = inode_of(file);
}

static bool crosses(int from, int to) {
    soil(from);
    soil(to);
    bool across = far_journal && is_journal(from) != is_journal(to);
    errno = EXDEV;
    return across;
}

// clang-format off
#define WRAP(type, name, parameters, before, arguments)                                            \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters { before; return __real_##name arguments; }
#define UNLESS_ACROSS(from, to) if (crosses(from, to)) return -1

WRAP(int, fchmod, (int f, mode_t m), step(), (f, m))
WRAP(int, ftruncate64, (int f, off_t n), soil(f), (f, n))
WRAP(int, linkat, (int f, char *p, int g, char *q, int x), UNLESS_ACROSS(f, g), (f, p, g, q, x))
WRAP(int, mkdirat, (int f, char *p, mode_t m), soil(f), (f, p, m))
WRAP(int, openat64, (int f, char *p, int x, mode_t m), if (x & O_CREAT) step(), (f, p, x, m))
WRAP(int, renameat, (int f, char *p, int g, char *q), UNLESS_ACROSS(f, g), (f, p, g, q))
WRAP(int, symlinkat, (char *t, int f, char *p), soil(f), (t, f, p))
WRAP(int, unlinkat, (int f, char *p, int x), step(), (f, p, x))
WRAP(int, utimensat, (int f, char *p, void *t, int x), step(), (f, p, t, x))
/* A short text goes in several writes, so that a kill can tear it. */
WRAP(ssize_t, pwrite64, (int f, void *p, size_t n, off_t o), soil(f), (f, p, n > 8 && n < 40 ? 8 : n, o))
WRAP(ssize_t, write, (int f, void *p, size_t n), soil(f), (f, p, n > 8 && n < 40 ? 8 : n))
WRAP(long, syscall, (long n, long a, long b, long c, long d, long e),
     if (n == SYS_renameat2 && crosses((int)a, (int)c)) return -1, (n, a, b, c, d, e))

int __wrap_fsync(int file);
// clang-format on

int __wrap_fsync(int file) {
    step();
    ino_t inode = inode_of(file);
    for (size_t i = 0; i < TENON_COUNT(dirty); i++)
        dirty[i] = dirty[i] == inode ? 0 : dirty[i];
    return 0;
}

static const char *const changes[][2] = {
    {"write_file", "{'path':'new','content':'fresh text'}"},
    {"write_file", "{'path':'f','content':'fresh text'}"},
    {"write_file", "{'path':'twin','content':'a text that is longer than the old'}"},
    {"write_file", "{'path':'twin','content':'much shorter'}"},
    {"append_file", "{'path':'f','content':'a good deal more text'}"},
    {"edit_file", "{'path':'f','edits':[{'oldText':'old','newText':'new'}]}"},
    {"create_directory", "{'path':'x/y/z'}"},
    {"copy_file", "{'source':'f','destination':'d/copy'}"},
    {"move_file", "{'source':'f','destination':'d/e/moved'}"},
    {"move_file", "{'source':'d','destination':'dd'}"},
    {"delete_file", "{'path':'f'}"},
    {"delete_file", "{'path':'d','recursive':true}"},
};

/* Changes that build on each other, to be undone in one call. */
static const size_t series[] = {0, 1, 4, 2, 7, 8, 6, 11};

static tenon_registry *registry;

static bool succeeds(const char *tool, const char *arguments) {
    char json[256];
    for (size_t i = 0; i <= strlen(arguments); i++)
        json[i] = (char)(arguments[i] == '\'' ? '"' : arguments[i]);
    tenon_answer *answer = tenon_invoke(registry, tool, json);
    bool succeeded = answer->result.outcome == TENON_OK;
    tenon_answer_free(answer);
    return succeeded;
}

static void plant(void) {
    tenon_registry_free(registry);
    ck_assert(!chdir(scratch_path()));
    scratch_empty();
    ck_assert(!mkdir("work", 0755) && !chdir("work") && !mkdir("d", 0750) && !mkdir("d/e", 0755));
    scratch_write("f", "the old text");
    scratch_write("linked", "the old text of two names");
    scratch_write("d/e/g", "deep");
    ck_assert(!link("linked", "twin") && !symlink("e/g", "d/link"));
    const char *options[] = {"--root", ".", "--undo-dir", "../journal", NULL};
    registry = tenon_registry_open(TENON_TOOLSETS(files_toolset()), options, NULL);
}

static const char *describe(tenon_buffer *text) {
    text->size = 0;
    scratch_describe(text);
    return tenon_buffer_string(text).data;
}

/* Returns whether the child was killed before it had finished. */
static bool crash(const char *tool, const char *arguments, long steps) {
    pid_t child = fork();
    if (!child) {
        steps_left = steps;
        _exit(!succeeds(tool, arguments));
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : !WEXITSTATUS(status),
                  "%s %s failed", tool, arguments);
    return WIFSIGNALED(status);
}

static void crash_at_each_step(const size_t *earlier, size_t count, const char *tool,
                               const char *arguments) {
    tenon_buffer first = {0}, before = {0}, after = {0}, now = {0};
    long steps = -1;
    for (bool killed = true; killed; steps++) {
        plant();
        describe(&first);
        for (size_t i = 0; i < count; i++)
            ck_assert(succeeds(changes[earlier[i]][0], changes[earlier[i]][1]));
        describe(&before);
        killed = crash(tool, arguments, steps) || steps < 0;
        if (steps < 0)
            describe(&after);

        /* The recovery is killed too, at a step that varies. Then a write sweeps each folder. */
        crash("list_changes", "{}", steps * 7 % 23);
        ck_assert(succeeds("list_changes", "{}"));
        const char *const folders[] = {".", "d"};
        for (size_t i = 0; i < TENON_COUNT(folders); i++) {
            int folder = open(folders[i], O_RDONLY | O_DIRECTORY);
            tenon_draft_sweep(folder);
            tenon_file_close(&folder);
        }
        describe(&now);
        ck_assert_msg(!strcmp(now.data, before.data) || !strcmp(now.data, after.data),
                      "%s %s, killed at step %ld, left %s", tool, arguments, steps, now.data);
        bool has_changes = strcmp(now.data, first.data);
        ck_assert_msg(succeeds("undo_changes", "{'last':100}") == has_changes &&
                          !strcmp(describe(&now), first.data),
                      "%s %s, killed at step %ld and undone, left %s", tool, arguments, steps,
                      now.data);
    }
    ck_assert_int_gt(steps, 5);
    tenon_buffer *buffers[] = {&first, &before, &after, &now};
    for (size_t i = 0; i < TENON_COUNT(buffers); i++)
        tenon_buffer_free(buffers[i]);
}

START_TEST(a_change_is_whole_or_absent) {
    far_journal = _i % 2;
    crash_at_each_step(NULL, 0, changes[_i / 2][0], changes[_i / 2][1]);
}
END_TEST

START_TEST(an_undo_is_whole_or_absent) {
    far_journal = _i % 2;
    crash_at_each_step(&(size_t){_i / 2}, 1, "undo_changes", "{}");
}
END_TEST

START_TEST(a_long_undo_is_whole_or_absent) {
    far_journal = _i;
    crash_at_each_step(series, TENON_COUNT(series), "undo_changes", "{'last':100}");
}
END_TEST

static void check_synced(const char *tool) {
    const char *const paths[] = {".",     "new", "f",      "twin",      "x",  "x/y",
                                 "d/e/g", "d",   "d/copy", "d/e/moved", "d/e"};
    for (size_t i = 0; i < TENON_COUNT(paths); i++)
        ck_assert_msg(!is_dirty(paths[i]), "%s did not sync %s", tool, paths[i]);
}

START_TEST(a_write_in_place_can_be_repaired_after_a_power_cut) {
    plant();
    struct stat status;
    ck_assert(!stat("twin", &status));
    memset(dirty, 0, sizeof dirty);
    watched = status.st_ino;
    ck_assert(succeeds("write_file", "{'path':'twin','content':'fresh text'}"));
    ck_assert(!watched && !was_at_risk);
}
END_TEST

START_TEST(what_was_answered_for_is_synced) {
    far_journal = _i % 2;
    plant();
    memset(dirty, 0, sizeof dirty);
    ck_assert(succeeds(changes[_i / 2][0], changes[_i / 2][1]));
    check_synced(changes[_i / 2][0]);
    memset(dirty, 0, sizeof dirty);
    ck_assert(succeeds("undo_changes", "{}"));
    check_synced("undo_changes");
}
END_TEST

START_TEST(a_removal_that_is_out_of_time_goes_on_with_the_next) {
    plant();
    int folder = open(".", O_RDONLY | O_DIRECTORY), rounds = 0;
    while (files_remove_tree_until((struct location){folder, "d"}, 1e-9) == ETIMEDOUT)
        rounds++;
    tenon_file_close(&folder);
    ck_assert_int_ge(rounds, 2);
    ck_assert(access("d", F_OK));
}
END_TEST

static void leave(void) {
    tenon_registry_free(registry);
    registry = NULL;
    scratch_leave();
}

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, scratch_enter, leave);
    tcase_add_loop_test(tests, a_change_is_whole_or_absent, 0, 2 * TENON_COUNT(changes));
    tcase_add_loop_test(tests, an_undo_is_whole_or_absent, 0, 2 * TENON_COUNT(changes));
    tcase_add_loop_test(tests, a_long_undo_is_whole_or_absent, 0, 2);
    tcase_add_test(tests, a_removal_that_is_out_of_time_goes_on_with_the_next);
    tcase_add_test(tests, a_write_in_place_can_be_repaired_after_a_power_cut);
    tcase_add_loop_test(tests, what_was_answered_for_is_synced, 0, 2 * TENON_COUNT(changes));
}
