/* faults.c - each tool, with each of its system calls and allocations failed in turn.
 *
 * Whatever fails, a call gives its whole answer and does its whole work, or it gives an error and
 * leaves the disk as it was. Either way it leaves no descriptor open.
 */
#include "files.h"
#include "scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

enum kind { ALLOCATION, SYSTEM_CALL };

static enum kind failing;
static bool lasting; /* memory stays short once it has run out */
static atomic_bool armed, fired;
static atomic_long steps_left;

static bool fails(enum kind kind) {
    if (!armed || kind != failing || (steps_left-- != 0 && !(lasting && fired)))
        return false;
    fired = true;
    errno = kind == ALLOCATION ? ENOMEM : EIO;
    return true;
}

// clang-format off
#define WRAP(kind, type, failure, name, parameters, arguments)                                     \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters { return fails(kind) ? failure : __real_##name arguments; }
#define WRAP_CALL(type, ...) WRAP(SYSTEM_CALL, type, -1, __VA_ARGS__)

WRAP(ALLOCATION, void *, NULL, malloc, (size_t n), (n))
WRAP(ALLOCATION, void *, NULL, calloc, (size_t n, size_t m), (n, m))
WRAP(ALLOCATION, void *, NULL, realloc, (void *p, size_t n), (p, n))
WRAP(SYSTEM_CALL, DIR *, NULL, fdopendir, (int f), (f))
WRAP(SYSTEM_CALL, void *, NULL, readdir64, (DIR *d), (d))
WRAP_CALL(int, fchmod, (int f, mode_t m), (f, m))
WRAP_CALL(int, fchown, (int f, uid_t u, gid_t g), (f, u, g))
WRAP_CALL(int, fsetxattr, (int f, char *k, void *v, size_t n, int x), (f, k, v, n, x))
WRAP_CALL(int, fstat64, (int f, void *s), (f, s))
WRAP_CALL(int, fstatat64, (int f, char *p, void *s, int x), (f, p, s, x))
WRAP_CALL(int, ftruncate64, (int f, off_t n), (f, n))
WRAP_CALL(int, flock, (int f, int x), (f, x))
WRAP_CALL(int, linkat, (int f, char *p, int g, char *q, int x), (f, p, g, q, x))
WRAP_CALL(int, utimensat, (int f, char *p, void *t, int x), (f, p, t, x))
WRAP_CALL(int, mkdirat, (int f, char *p, mode_t m), (f, p, m))
WRAP_CALL(int, openat64, (int f, char *p, int x, mode_t m), (f, p, x, m))
WRAP_CALL(int, renameat, (int f, char *p, int g, char *q), (f, p, g, q))
WRAP_CALL(int, unlinkat, (int f, char *p, int x), (f, p, x))
WRAP_CALL(ssize_t, fgetxattr, (int f, char *k, void *v, size_t n), (f, k, v, n))
WRAP_CALL(ssize_t, flistxattr, (int f, char *k, size_t n), (f, k, n))
WRAP_CALL(ssize_t, pread64, (int f, void *p, size_t n, off_t o), (f, p, n, o))
/* A short text goes in several writes, so that a failure can come in the middle. */
#define SHORT(n) (armed && n > 4 && n < 40 ? 4 : n)
WRAP_CALL(ssize_t, pwrite64, (int f, void *p, size_t n, off_t o), (f, p, SHORT(n), o))
WRAP_CALL(ssize_t, write, (int f, void *p, size_t n), (f, p, SHORT(n)))

int __real_close(int file), __wrap_close(int file);
int __wrap_fsync(int file);
long __real_syscall(long, long, char *, long, long, long), __wrap_syscall(long, long, char *, long, long, long);
// clang-format on

int __wrap_close(int file) {
    return __real_close(file) < 0 || fails(SYSTEM_CALL) ? -1 : 0;
}

/* A real sync would only make the test slow. */
int __wrap_fsync(int file) {
    (void)file;
    return fails(SYSTEM_CALL) ? -1 : 0;
}

/* The name "far" is on another file system, as far as a move is concerned. */
long __wrap_syscall(long number, long folder, char *name, long third, long fourth, long fifth) {
    if (number == SYS_renameat2 && !strcmp(name, "far")) {
        errno = EXDEV;
        return -1;
    }
    return fails(SYSTEM_CALL) ? -1 : __real_syscall(number, folder, name, third, fourth, fifth);
}

static const char *const calls[][2] = {
    {"write_file", "{'path':'new','content':'fresh text'}"},
    {"write_file", "{'path':'link','content':'fresh text'}"},
    {"write_file", "{'path':'twin','content':'a text that is longer than the old'}"},
    {"write_file", "{'path':'twin','content':'shorter'}"},
    {"append_file", "{'path':'f','content':'more text','encoding':'latin1'}"},
    {"edit_file", "{'path':'f','edits':[{'oldText':'a\\nb','newText':'c\\n d'}]}"},
    {"edit_file", "{'path':'f','edits':[{'oldText':' ','newText':'','replaceAll':true}],"
                  "'encoding':'latin1'}"},
    {"create_directory", "{'path':'x/y/z'}"},
    {"copy_file", "{'source':'f','destination':'d/copy'}"},
    {"move_file", "{'source':'d','destination':'e'}"},
    {"move_file", "{'source':'far','destination':'d/near'}"},
    {"delete_file", "{'path':'f'}"},
    {"delete_file", "{'path':'far'}"},
    {"delete_file", "{'path':'d','recursive':true}"},
    {"undo_changes", "{'last':3}"},
    {"read_text_file", "{'path':'d/a b','tail':1}"},
    {"read_text_file", "{'path':'f','offset':2,'encoding':'latin1'}"},
    {"read_media_file", "{'path':'f'}"},
    {"list_directory", "{'path':''}"},
    {"list_directory_with_sizes", "{'path':''}"},
    {"directory_tree", "{'path':'','excludePatterns':['far'],'skipIgnored':true}"},
    {"search_files", "{'path':'','pattern':'**'}"},
    {"grep_files", "{'path':'','pattern':'b.','literal':true,'context':1,'glob':'*'}"},
    {"grep_files", "{'path':'d','pattern':'old'}"},
};

static void change(tenon_registry *registry, const char *tool, const char *arguments) {
    tenon_answer *answer = tenon_invoke(registry, tool, arguments);
    ck_assert_msg(answer->result.outcome == TENON_OK, "%s", answer->text);
    tenon_answer_free(answer);
}

/* A new tree, with a new registry that has made three changes in it. */
static void plant(tenon_registry **registry) {
    tenon_registry_free(*registry);
    ck_assert(!chdir(scratch_path()));
    scratch_empty();
    ck_assert(!mkdir("work", 0755) && !chdir("work"));
    ck_assert(!mkdir("d", 0755));
    scratch_write("f", " a\r\n b\r\nb.\r\n");
    scratch_write("far", "distant text");
    scratch_write(".gitignore", "*.log\n");
    scratch_write("d/x.log", "old b.");
    scratch_write("d/a\u00a0b", "the old text");
    ck_assert(!link("d/a\u00a0b", "twin") && !symlink("f", "link"));
    ck_assert(!setxattr("f", "user.note", "x", 1, 0) || errno == ENOTSUP);
    ck_assert(geteuid() || !chown("f", 1234, 1234));

    const char *options[] = {"--root", ".", "--hide", ".env", "--undo-dir", "../journal", NULL};
    *registry = tenon_registry_open(TENON_TOOLSETS(files_toolset()), options, NULL);
    change(*registry, "write_file", "{\"path\":\"own\",\"content\":\"first\"}");
    change(*registry, "write_file", "{\"path\":\"own\",\"content\":\"second\"}");
    change(*registry, "append_file", "{\"path\":\"own\",\"content\":\" and more\"}");
}

static int count_descriptors(void) {
    int count = 0;
    for (int file = 0; file < 64; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

/* What a call left on disk, and the answer that it gave if it succeeded. */
struct state {
    enum { FAILED, SUCCEEDED, UNKNOWN } outcome;
    tenon_buffer disk, answer;
};

static void attempt(tenon_registry *registry, const char *tool, const char *arguments, long step,
                    struct state *state) {
    int descriptors = count_descriptors();
    steps_left = step;
    fired = false;
    armed = step >= 0;
    tenon_answer *answer = tenon_invoke(registry, tool, arguments);
    armed = false;

    bool is_known = answer && !strstr(answer->text, "may have taken effect");
    state->outcome = !is_known ? UNKNOWN : answer->result.outcome == TENON_OK ? SUCCEEDED : FAILED;
    state->disk.size = state->answer.size = 0;
    /* The next change settles what a failure left unfinished, and removes its draft. */
    change(registry, "list_changes", "{}");
    int folder = open(".", O_RDONLY | O_DIRECTORY);
    tenon_draft_sweep(folder);
    tenon_file_close(&folder);
    scratch_describe(&state->disk);
    /* The answer of an undo has times in it. */
    if (answer && state->outcome == SUCCEEDED && strcmp(tool, "undo_changes"))
        tenon_buffer_append(&state->answer, answer->result.blocks->data.data,
                            answer->result.blocks->data.size);
    tenon_answer_free(answer);
    ck_assert_int_eq(count_descriptors(), descriptors);
}

static bool same(tenon_buffer *one, tenon_buffer *other) {
    return !strcmp(tenon_buffer_string(one).data, tenon_buffer_string(other).data);
}

START_TEST(is_all_or_nothing) {
    const char *tool = calls[_i / 3][0];
    failing = _i % 3 ? ALLOCATION : SYSTEM_CALL;
    lasting = _i % 3 == 2;
    tenon_buffer json = {0}, untouched = {0};
    for (const char *at = calls[_i / 3][1]; *at; at++)
        tenon_buffer_putc(&json, *at == '\'' ? '"' : *at);
    const char *arguments = tenon_buffer_string(&json).data;
    tenon_registry *registry = NULL;

    struct state done = {0}, now = {0};
    plant(&registry);
    scratch_describe(&untouched);
    attempt(registry, tool, arguments, -1, &done);
    ck_assert_int_eq(done.outcome, SUCCEEDED);

    long failures = 0;
    for (long step = 0; !step || fired; step++) {
        if (!same(&now.disk, &untouched))
            plant(&registry);
        attempt(registry, tool, arguments, step, &now);
        bool all = same(&now.disk, &done.disk), nothing = same(&now.disk, &untouched);
        bool right = now.outcome == SUCCEEDED ? all && same(&now.answer, &done.answer)
                     : now.outcome == FAILED  ? nothing
                                              : all || nothing;
        ck_assert_msg(right, "%s %s, failed at step %ld, left %s", tool, arguments, step,
                      now.disk.data);
        failures += now.outcome != SUCCEEDED;
    }
    ck_assert_int_gt(failures, 0);

    tenon_registry_free(registry);
    tenon_buffer *buffers[] = {&json, &untouched, &done.disk, &done.answer, &now.disk, &now.answer};
    for (size_t i = 0; i < TENON_COUNT(buffers); i++)
        tenon_buffer_free(buffers[i]);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, is_all_or_nothing, 0, 3 * TENON_COUNT(calls));
}
