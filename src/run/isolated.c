/* isolated.c - the child's side of an isolated call. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "run/isolate.h"
#include "tool/result.h"
#include "json/write.h"

/* What the parent reports as the exit status when the child cannot even say why. */
enum { CANNOT_SERVE = 126 };

static int channel;
static pid_t parent;

static void send_all(tenon_string bytes) {
    for (size_t sent = 0; sent < bytes.size;) {
        ssize_t size = write(channel, bytes.data + sent, bytes.size - sent);
        if (size > 0)
            sent += (size_t)size;
        else if (size == 0 || errno != EINTR)
            _exit(CANNOT_SERVE);
    }
}

/* Needs no memory, since that may be what is lacking. */
static _Noreturn void give_up(const char *what, const char *why) {
    send_all(tenon_string_of(what));
    send_all(tenon_string_of(why));
    send_all(tenon_string_of("\n"));
    _exit(0);
}

static _Noreturn void give_up_without_memory(void) {
    give_up("", TENON_ISOLATED_NO_MEMORY);
}

/* Frees the line. Without memory, sends none of it and returns false. */
static bool say(tenon_buffer *line) {
    tenon_buffer_putc(line, '\n');
    bool whole = !line->failed;
    send_all(tenon_buffer_string(line));
    tenon_buffer_free(line);
    return whole;
}

static void say_progress(tenon_call *call, const tenon_report *report) {
    (void)call;
    tenon_buffer line = {0};
    tenon_buffer_puts(&line, "{\"done\":");
    tenon_buffer_number(&line, report->done);
    tenon_json_write_key(&line, "total");
    tenon_buffer_number(&line, report->total);
    tenon_json_write_member(&line, "message", report->message);
    tenon_buffer_putc(&line, '}');
    say(&line); /* a report may be lost */
}

/* The mount is closed before the result goes, because the parent kills this process on reading it.
 */
static _Noreturn void conclude(const tenon_result *result, tenon_call *call, tenon_mount *mount) {
    tenon_buffer line = {0};
    tenon_result_pack(&line, result);
    if (call)
        tenon_call_close(call);
    tenon_mount_free(mount);
    fflush(stdout);
    if (!say(&line))
        give_up_without_memory();
    _exit(0);
}

static void take_channel(void) {
    parent = getppid();
    channel = STDIN_FILENO;
    int moved = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int nothing = moved < 0 ? -1 : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0)
        give_up("its process could not be started: ", strerror(errno));
    channel = moved;
    close(nothing);
}

/* The socket stays open while any other fork of the parent lives, so its end is not enough. */
static void die_with_parent(void *unused) {
    (void)unused;
    enum { LOOK_MILLISECONDS = 100 };
    struct pollfd ended = {.fd = channel, .events = POLLIN};
    while (poll(&ended, 1, LOOK_MILLISECONDS) <= 0 && getppid() == parent)
        continue;
    kill(-getpid(), SIGKILL);
    _exit(CANNOT_SERVE);
}

static _Noreturn void run(tenon_call *call, tenon_mount *mount) {
    uv_thread_t watcher;
    uv_thread_options_t small = {UV_THREAD_HAS_STACK_SIZE, 256 << 10};
    if (uv_thread_create_ex(&watcher, &small, die_with_parent, NULL) < 0)
        give_up("its process could not start a thread: ", "out of memory, or of processes");

    /* A worker started this process, and workers block signals. */
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    tenon_result result = tenon_call_run(call);
    conclude(&result, mount ? call : NULL, mount);
}

void tenon_isolated_continue(tenon_call *call) {
    static const int the_servers[] = {SIGTERM, SIGINT, SIGHUP, SIGALRM};
    for (size_t i = 0; i < TENON_COUNT(the_servers); i++)
        signal(the_servers[i], SIG_DFL);
    take_channel();
    call->on_progress = call->on_progress ? say_progress : NULL;
    run(call, NULL);
}

static json_t *read_request(void) {
    enum { READ_SIZE = 64 << 10 };
    tenon_buffer line = {0};
    while (!line.size || line.data[line.size - 1] != '\n') {
        char *room = tenon_buffer_reserve(&line, READ_SIZE);
        if (!room)
            give_up_without_memory();
        ssize_t size = read(channel, room, READ_SIZE);
        if (size > 0)
            line.size += (size_t)size;
        else if (size == 0 || errno != EINTR)
            _exit(CANNOT_SERVE);
    }
    tenon_json_error error;
    json_t *request = tenon_json_parse((tenon_string){line.data, line.size}, 0, &error);
    if (!request)
        give_up("its process could not read its arguments: ", error.message);
    tenon_buffer_free(&line);
    return request;
}

static _Noreturn void decline(const char *why) {
    give_up("its process could not open it: ", why);
}

static const tenon_tool *find_tool(const tenon_toolset *toolset, const char *name) {
    for (size_t i = 0; i < toolset->tool_count; i++)
        if (strcmp(tenon_tool_key(toolset->tools[i]), name) == 0)
            return toolset->tools[i];
    decline("the program, started again, has no such tool");
}

void tenon_isolated_serve(tenon_mount *mount, const tenon_error *why_not) {
    take_channel();
    if (!mount)
        decline(why_not->message);
    const char *name;
    double deadline;
    int wants_progress = false;
    json_t *request = read_request(), *roots, *arguments;
    if (json_unpack(request, "{s:s, s:F, s?b, s:o, s:o}", "tool", &name, "deadline", &deadline,
                    "progress", &wants_progress, "roots", &roots, "arguments", &arguments) < 0)
        give_up_without_memory(); /* the parent wrote it, so nothing else can be wrong */

    tenon_call call;
    tenon_call_open(&call, find_tool(&mount->toolset, name), &mount->toolset, mount->settings);
    if (!tenon_json_take(&call, request))
        give_up_without_memory();
    call.limit = deadline - call.started;
    call.on_progress = wants_progress ? say_progress : NULL;
    if (json_is_array(roots) &&
        !(call.folders = tenon_settings_roots_create(mount->settings, roots)))
        give_up_without_memory();
    tenon_result refusal;
    if (!tenon_call_decode(&call, json_is_null(arguments) ? NULL : arguments, &refusal))
        conclude(&refusal, &call, mount);
    run(&call, mount);
}
