/* embed_posix.c - an embedded server leaves the process's signals, streams and life alone.
 *
 * Check takes an early exit with 0 for a pass, so each test ends with a status of its own.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

enum { REACHED_THE_END = 42 };

/* An isolated call forks and then starts a thread, which ThreadSanitizer would not allow. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
const char *__tsan_default_options(void);
const char *__tsan_default_options(void) {
    return "die_after_fork=0";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static struct host host;
static uv_sem_t begun, released;

static tenon_result complain(tenon_call *call) {
    tenon_warn(call, "a warning");
    return tenon_text(call, "complained");
}
TENON_TOOL(complain, (reads), "Warns.");

static tenon_result apart(tenon_call *call) {
    return complain(call);
}
TENON_TOOL(apart, (reads), "Warns from a child.", .run = TENON_ISOLATED);

static tenon_result hang(tenon_call *call) {
    uv_sem_post(&begun);
    uv_sem_wait(&released);
    return complain(call);
}
TENON_TOOL(hang, (writes), "Waits, whatever it is asked.", .timeout = 2);
TENON_TOOLSET(guest, (stateless, needs_folders), "Tools", tool(complain), tool(apart), tool(hang));

static void describe_process(tenon_buffer *out) {
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    for (int number = 1; number < 32; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        tenon_buffer_printf(out, "%d:%jx,%x,%d ", number, (uintmax_t)(uintptr_t)action.sa_handler,
                            (unsigned)action.sa_flags, sigismember(&mask, number));
    }
    for (int fd = 0; fd < 3; fd++) {
        struct stat status = {0};
        fstat(fd, &status);
        tenon_buffer_printf(out, "fd:%ju,%jd,%jd,%d,%d ", (uintmax_t)status.st_ino,
                            (intmax_t)status.st_size, (intmax_t)lseek(fd, 0, SEEK_CUR),
                            fcntl(fd, F_GETFL), fcntl(fd, F_GETFD));
    }
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    tenon_buffer_printf(out, "files:%ju", (uintmax_t)limit.rlim_cur);
}

static tenon_buffer as_found;

static void assert_as_found(void) {
    tenon_buffer now = {0};
    describe_process(&now);
    ck_assert_str_eq(tenon_buffer_string(&now).data, tenon_buffer_string(&as_found).data);
    tenon_buffer_free(&now);
}

static void limit_files(rlim_t most) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = most;
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &limit), 0);
}

/* As files, the streams show any read or write. stdout also has bytes that a flush would show. */
static void arrange_process(void) {
    for (int fd = 0; fd < 3; fd++) {
        FILE *file = tmpfile();
        fputs("the application's own\n", file);
        rewind(file);
        dup2(fileno(file), fd);
        fclose(file);
    }
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    fputs("not yet", stdout);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGPIPE, SIG_DFL);
    limit_files(200);
}

START_TEST(nothing_of_the_process_changes_even_with_a_hung_handler_at_the_end) {
    uv_sem_init(&begun, 0);
    uv_sem_init(&released, 0);
    arrange_process();
    describe_process(&as_found);
    const char *const options[] = {"--root", "/no/such/folder", "--read-root", "/usr", NULL};
    host_open(&host, (tenon_program){.toolsets = TENON_TOOLSETS(guest_toolset())},
              (tenon_host){.options = options});
    assert_as_found();

    static const char *const tools[] = {"apart", "complain"};
    for (int i = 0; i < 2; i++) {
        host_call(host.client, i, tools[i], "");
        host_await(&host, "complained");
        assert_as_found();
    }
    assert_holds(tenon_buffer_string(&host.log).data, "/no/such/folder");
    assert_holds(tenon_buffer_string(&host.log).data, "a warning");

    host_call(host.client, 2, "hang", "");
    tenon_connection_end_input(host.client);
    host_await(&host, "timed out");
    ck_assert(tenon_connection_is_finished(host.client));
    if (uv_sem_trywait(&begun) == 0)
        ck_assert(!tenon_embed_close(host.server, 1.2)); /* past where a server on stdio exits */
    assert_as_found();

    uv_sem_post(&released);
    host_close(&host);
    assert_as_found();
    _exit(REACHED_THE_END);
}
END_TEST

START_TEST(a_daemons_closed_streams_stay_closed) {
    for (int fd = 0; fd < 3; fd++)
        close(fd);
    describe_process(&as_found);
    host_open(&host, (tenon_program){.toolsets = TENON_TOOLSETS(guest_toolset())}, (tenon_host){0});
    host_call(host.client, 1, "complain", "");
    host_await(&host, "complained");
    assert_as_found();
    host_close(&host);
    _exit(REACHED_THE_END);
}
END_TEST

START_TEST(a_lack_of_descriptors_is_an_error) {
    const tenon_program program = {.toolsets = TENON_TOOLSETS(guest_toolset())};
    int refusals = 0;
    tenon_embed *server = NULL;
    for (rlim_t most = 4; !server; most++, refusals += !server) {
        tenon_error error;
        limit_files(most);
        server = tenon_embed_open(&program, &(tenon_host){0}, &error);
        if (!server)
            assert_holds(error.message, "Too many open files");
    }
    ck_assert_int_gt(refusals, 0);
    ck_assert(tenon_embed_close(server, 0));
    _exit(REACHED_THE_END);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_exit_test(tests, nothing_of_the_process_changes_even_with_a_hung_handler_at_the_end,
                        REACHED_THE_END);
    tcase_add_exit_test(tests, a_daemons_closed_streams_stay_closed, REACHED_THE_END);
    tcase_add_exit_test(tests, a_lack_of_descriptors_is_an_error, REACHED_THE_END);
}
