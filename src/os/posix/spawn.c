/* spawn.c - making a child process, and finding its program.
 *
 * posix_spawn cannot change folder before glibc 2.29, nor close other descriptors before 2.34 or on
 * musl. libuv's spawn needs a loop, takes the folder by name, and hands a file with no #! to a
 * shell.
 */
#include "os/posix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "os/guest.h"

#include "os/process.h"

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

/* In the child, the descriptor after the three streams carries the errno of a failed start. */
enum { REPORT = 3, KEPT = 4 };

struct launch {
    const tenon_spawn_plan *plan;
    const char **environment;
    int report;  /* the child's end */
    int highest; /* no descriptor above it is open; 0 if the system closes ranges */
};

static bool close_from(unsigned first) {
#ifdef SYS_close_range
    return syscall(SYS_close_range, first, ~0U, 0) == 0;
#else
    (void)first;
    return false;
#endif
}

static int note_descriptor(void *highest, const tenon_folder_entry *entry) {
    int number = (int)strtol(entry->name.data, NULL, 10);
    if (number > *(int *)highest)
        *(int *)highest = number;
    return 0;
}

/* The limit on descriptors may be in the millions, so it is the last resort. */
static int highest_descriptor(void) {
    enum { OPENED_MEANWHILE = 256 };
    int highest = 0;
    tenon_file folder;
    int error = tenon_path_open("/dev/fd", TENON_OPEN_FOLDER, &folder);
    if (!error)
        error = tenon_folder_each(folder, note_descriptor, &highest);
    tenon_file_close(&folder);
    return error ? (int)sysconf(_SC_OPEN_MAX) : highest + OPENED_MEANWHILE;
}

static size_t count_of(const char *const *words) {
    size_t count = 0;
    while (words && words[count])
        count++;
    return count;
}

static const char **environment_create(const tenon_process_options *options) {
    size_t given = count_of(options->variables);
    size_t inherited = options->only_variables ? 0 : count_of((const char *const *)environ);
    const char **all = (const char **)calloc(given + inherited + 1, sizeof *all);
    if (!all)
        return NULL;
    for (size_t i = 0; i < given; i++)
        all[i] = options->variables[i];
    for (size_t i = 0, count = given; i < inherited; i++) {
        size_t same = 0, size = strcspn(environ[i], "=") + 1;
        while (same < given && strncmp(all[same], environ[i], size) != 0)
            same++;
        if (same == given)
            all[count++] = environ[i];
    }
    return all;
}

/* What the parent has buffered for its stdout is the parent's to print. */
static void drop_buffered_output(void) {
    int out = dup(STDOUT_FILENO), nothing = open("/dev/null", O_WRONLY);
    if (out >= 0 && dup2(nothing, STDOUT_FILENO) >= 0) {
        fflush(stdout);
        dup2(out, STDOUT_FILENO);
    }
    close(out);
    close(nothing);
}

/* The next four run in the child. It may share the parent's memory, and the locks of the parent's
 * other threads, so they change only their own variables and make only system calls. */

static _Noreturn void report_failure(int report) {
    int error = errno;
    _exit(write(report, &error, sizeof error) < 0 ? 126 : 127);
}

/* Makes from[i] descriptor i. One that sits in another's place first moves out of the way. */
static bool place_descriptors(int *from, int count) {
    for (int i = 0; i < count; i++)
        if (from[i] < count && from[i] != i && (from[i] = fcntl(from[i], F_DUPFD, count)) < 0)
            return false;
    for (int i = 0; i < count; i++)
        if (dup2(from[i], i) < 0 || fcntl(i, F_SETFD, i == REPORT ? FD_CLOEXEC : 0) < 0)
            return false;
    return true;
}

static _Noreturn void execute(const struct launch *launch) {
    /* Descriptors that this process inherited may lack close-on-exec. */
    if (!launch->highest)
        close_from(KEPT);
    for (int descriptor = KEPT; descriptor <= launch->highest; descriptor++)
        close(descriptor);

    /* This fails only for signals that cannot be caught. */
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);

    const tenon_process_options *options = launch->plan->options;
    execve(options->program, (char *const *)options->arguments, (char *const *)launch->environment);
    report_failure(REPORT);
}

static __attribute__((noinline)) _Noreturn void become_child(const struct launch *launch,
                                                             const sigset_t *mask) {
    const tenon_spawn_plan *plan = launch->plan;
    for (int i = 0; i < 3; i++)
        if (plan->parent_ends[i] >= 0)
            close(plan->parent_ends[i]);
    int from[KEPT] = {plan->streams[0], plan->streams[1], plan->streams[2], launch->report};
    if ((plan->options->own_group && setsid() < 0) ||
        (plan->options->folder && fchdir(*plan->options->folder) < 0) ||
        !place_descriptors(from, plan->run ? REPORT : KEPT))
        report_failure(launch->report);
    if (!plan->run)
        execute(launch);

    /* Closing would not end the parent's wait while another fork has a copy of the pipe. */
    (void)!write(launch->report, &(int){0}, sizeof(int));
    close(launch->report);
    drop_buffered_output();
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    plan->run(plan->options->context);
    _exit(0);
}

/* vfork does not copy the memory of a large server. Only Linux allows these calls after it. */
static __attribute__((noinline)) pid_t split(const struct launch *launch, const sigset_t *mask) {
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
#ifdef __linux__
    pid_t pid = launch->plan->run ? fork() : vfork();
#else
    pid_t pid = fork();
#endif
    if (pid == 0)
        become_child(launch, mask);
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    return pid;
}

/* Signals are blocked meanwhile, so that no handler of the parent's runs in the child. */
static int launch_child(struct launch *launch, pid_t *pid) {
    int report[2];
    int error = -uv_pipe(report, 0, 0);
    if (error)
        return error;
    launch->report = report[1];
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    *pid = split(launch, &mask);
    error = *pid < 0 ? errno : 0;
    close(report[1]);
    if (!error && read(report[0], &error, sizeof error) > 0 && error)
        waitpid(*pid, NULL, 0);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    close(report[0]);
    return error;
}

int tenon_spawn_child(const tenon_spawn_plan *plan, pid_t *pid) {
    struct sigaction action;
    if (!tenon_is_guest && !sigaction(SIGCHLD, NULL, &action) && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);

    struct launch launch = {.plan = plan};
    if (plan->run)
        return launch_child(&launch, pid);
    launch.highest = close_from(~0U) ? 0 : highest_descriptor();
    launch.environment = environment_create(plan->options);
    int error = launch.environment ? launch_child(&launch, pid) : ENOMEM;
    free((void *)launch.environment);
    return error;
}

/* Takes the next absolute entry off the front of a PATH. */
static bool next_folder(const char **rest, tenon_string *folder) {
    while (*rest && **rest) {
        *folder = (tenon_string){*rest, strcspn(*rest, ":")};
        *rest += folder->size + ((*rest)[folder->size] == ':');
        if (*folder->data == '/')
            return true;
    }
    return false;
}

void tenon_process_search_path(tenon_buffer *out) {
    const char *rest = getenv("PATH"), *separator = "";
    for (tenon_string folder; next_folder(&rest, &folder); separator = ":")
        tenon_buffer_printf(out, "%s%.*s", separator, (int)folder.size, folder.data);
}

static int check_program(const char *path) {
    tenon_file_info info;
    if (tenon_path_describe(path, &info))
        return ENOENT;
    return info.type == TENON_FILE_REGULAR && !access(path, X_OK) ? 0 : EACCES;
}

int tenon_process_find(const char *name, char path[TENON_PATH_MAX]) {
    if (strchr(name, '/'))
        return snprintf(path, TENON_PATH_MAX, "%s", name) < TENON_PATH_MAX ? check_program(path)
                                                                           : ENOENT;
    int error = ENOENT;
    const char *rest = getenv("PATH");
    for (tenon_string folder; error && next_folder(&rest, &folder);) {
        char candidate[TENON_PATH_MAX];
        int size =
            snprintf(candidate, sizeof candidate, "%.*s/%s", (int)folder.size, folder.data, name);
        int found = size < TENON_PATH_MAX ? check_program(candidate) : ENOENT;
        if (found != ENOENT && found != error) {
            memcpy(path, candidate, (size_t)size + 1);
            error = found;
        }
    }
    return error;
}

void tenon_write_shell_words(tenon_buffer *out, const char *const *words) {
    for (size_t i = 0; words[i]; i++) {
        const char *word = words[i];
        const char *quote = *word && !word[strspn(word, TENON_PLAIN_LETTERS ",@")] ? "" : "'";
        tenon_buffer_printf(out, "%s%s", i ? " " : "", quote);
        for (; *word; word++)
            tenon_buffer_printf(out, *word == '\'' ? "'\\%c'" : "%c", *word);
        tenon_buffer_puts(out, quote);
    }
}
