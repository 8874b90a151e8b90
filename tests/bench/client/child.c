/* child.c - a process on two pipes.
 *
 * A short exchange is one write and one blocking read, which is the least that a client can add to
 * a timing. An alarm, set before the clock starts, is what ends the wait for a hung child.
 */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

extern char **environ;

static char *found_on_path(char *program) {
    const char *folder = getenv("PATH");
    while (folder && *folder && !strchr(program, '/')) {
        int size = (int)strcspn(folder, ":");
        char *path = bench_format("%.*s/%s", size, folder, program);
        if (access(path, X_OK) == 0)
            return path;
        folder += size + (folder[size] == ':');
    }
    return program;
}

char **child_words(const char *command) {
    wordexp_t split;
    if (wordexp(command, &split, WRDE_NOCMD) != 0 || !split.we_wordc)
        bench_die("not a plain command: '%s'", command);
    char **words = bench_alloc((split.we_wordc + 1) * sizeof *words);
    for (size_t i = 0; i < split.we_wordc; i++)
        words[i] = bench_format("%s", split.we_wordv[i]);
    wordfree(&split);
    words[0] = found_on_path(words[0]);
    return words;
}

static void interrupt(int signal_number) {
    (void)signal_number;
}

/* Without SA_RESTART, each of these makes the system call fail. Children inherit neither. */
static void catch_signals(void) {
    static bool caught;
    if (caught)
        return;
    caught = true;
    const struct sigaction action = {.sa_handler = interrupt};
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
}

static void open_pipe(int ends[2]) {
    if (pipe(ends) < 0)
        bench_die("pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

bool child_start(child *process, char **words) {
    catch_signals();
    int input[2], output[2];
    open_pipe(input);
    open_pipe(output);
    fcntl(input[1], F_SETFL, O_NONBLOCK);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawn(&process->pid, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);

    close(input[0]);
    close(output[1]);
    process->input = input[1];
    process->output = output[0];
    if (error) {
        process->pid = 0;
        close(process->input);
        close(process->output);
        bench_failed("%s: %s", words[0], strerror(error));
    }
    return !error;
}

static bool broke_off(void) {
    bench_failed("%s", errno == EINTR ? "it hangs" : "it closed the stream");
    return false;
}

static ssize_t receive(child *process) {
    enum { CHUNK = 1 << 20 };
    char *end = bytes_reserve(&process->received, CHUNK);
    errno = 0;
    ssize_t size = read(process->output, end, CHUNK);
    process->received.size += size > 0 ? (size_t)size : 0;
    process->received.data[process->received.size] = '\0';
    return size;
}

/* A child that answers as it reads would block on a full pipe, so this reads meanwhile. */
static bool send_all(child *process, const bytes *request) {
    for (size_t sent = 0;;) {
        ssize_t size = write(process->input, request->data + sent, request->size - sent);
        if (size < 0 && errno != EAGAIN)
            return broke_off();
        sent += size > 0 ? (size_t)size : 0;
        if (sent == request->size)
            return true;

        struct pollfd ends[] = {{process->input, POLLOUT, 0}, {process->output, POLLIN, 0}};
        if (poll(ends, 2, -1) < 0 || (ends[1].revents && receive(process) <= 0))
            return broke_off();
    }
}

bool child_exchange(child *process, const bytes *request, size_t lines) {
    bytes *received = &process->received;
    received->size = 0;
    if (!send_all(process, request))
        return false;

    for (size_t searched = 0; lines;) {
        if (searched == received->size && receive(process) <= 0)
            return broke_off();
        const char *end = memchr(received->data + searched, '\n', received->size - searched);
        searched = end ? (size_t)(end + 1 - received->data) : received->size;
        lines -= end != NULL;
    }
    return true;
}

bool child_finish(child *process) {
    close(process->input);
    process->received.size = 0;
    ssize_t size;
    while ((size = receive(process)) > 0)
        continue;
    close(process->output);

    int status = 0;
    bool hangs = size < 0 || waitpid(process->pid, &status, 0) < 0;
    if (hangs) {
        kill(process->pid, SIGKILL);
        waitpid(process->pid, NULL, 0);
    }
    process->pid = 0;
    return !hangs && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

double bench_time_command(const char *command, const char *contains) {
    static child process; /* keeps its buffer from one sample to the next */
    char **words = child_words(command);
    alarm(PATIENCE);
    double start = bench_now();
    bool started = child_start(&process, words);
    bool succeeded = started && child_finish(&process);
    double seconds = bench_now() - start;
    alarm(0);

    if (!succeeded)
        return started ? bench_failed("it did not exit with 0") : NAN;
    if (contains &&
        !memmem(process.received.data, process.received.size, contains, strlen(contains)))
        return bench_failed("wrong output: %s", process.received.data);
    return seconds;
}
