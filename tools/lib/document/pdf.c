/* pdf.c - one pdftotext reads from the first page. If the file proves long, a thread counts its
 * pages and has a second read the later half, and the first is stopped where that begins.
 */
#include "pdf.h"

#include "document.h"
#include "page.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { PAGES_BEFORE_HELP = 4, FEWEST_SHARED = 24 };

static bool has_path(const char *path) {
    return !tenon_path_describe(path, &(tenon_file_info){0});
}

static const char *install_command(void) {
    static const char *const commands[][2] = {
        {"/System/Library/CoreServices", "brew install poppler"},
        {"/etc/alpine-release", "apk add poppler-utils"},
        {"/etc/arch-release", "sudo pacman -S poppler"},
        {"/etc/redhat-release", "sudo dnf install poppler-utils"},
        {"/etc/zypp", "sudo zypper install poppler-tools"},
    };
    if (strchr(tenon_path_separators, '\\'))
        return "winget install oschwartz10612.Poppler";
    for (size_t i = 0; i < TENON_COUNT(commands); i++)
        if (has_path(commands[i][0]))
            return commands[i][1];
    return "sudo apt install poppler-utils";
}

static bool find_in(const char *folder, size_t size, const char *name, char *path) {
    char candidate[TENON_PATH_MAX];
    return snprintf(candidate, sizeof candidate, "%.*s%s", (int)size, folder, name) <
               TENON_PATH_MAX &&
           !tenon_process_find(candidate, path);
}

/* A client that is started from the desktop has a short PATH. */
bool document_find_poppler(const char *name, char path[TENON_PATH_MAX], tenon_error *error) {
    static const char *const folders[] = {"/opt/homebrew/bin/", "/usr/local/bin/",
                                          "/opt/local/bin/", "/home/linuxbrew/.linuxbrew/bin/"};
    if (!tenon_process_find(name, path))
        return true;
    char own[TENON_PATH_MAX];
    size_t size = sizeof own;
    if (!uv_exepath(own, &size)) {
        while (size && !strchr(tenon_path_separators, own[size - 1]))
            size--;
        if (size && find_in(own, size, name, path))
            return true;
    }
    /* On Windows anyone may make these folders. */
    for (size_t i = 0; i < TENON_COUNT(folders) && !strchr(tenon_path_separators, '\\'); i++)
        if (find_in(folders[i], strlen(folders[i]), name, path))
            return true;
    return tenon_error_set(
        error, "a PDF needs poppler's %s, which is not installed. Ask the user to run: %s", name,
        install_command());
}

/* Its exit status is 1 for every cause, so only its words tell them apart. */
void document_explain_poppler(tenon_error *error) {
    tenon_error said = *error;
    if (strstr(said.message, "Incorrect password"))
        tenon_error_set(error, "it has a password. Open it with that, and save a copy with none");
    else if (strstr(said.message, "Syntax") || strstr(said.message, "Wrong page range"))
        tenon_error_set(error, "it is damaged (%.200s). Use another copy", said.message);
    else /* such as Xpdf's program of the same name, which Git for Windows brings */
        tenon_error_set(error, "the program for PDFs failed (%.200s). It must be poppler's: %s",
                        said.message, install_command());
}

struct job {
    const tenon_call *call;
    const tenon_child *plan;
    struct pdf_reading *reading;
    const char *program;
    tenon_buffer page, text;
    bool has_enough, has_helper;
    uv_thread_t helper;

    atomic_long pages;    /* that have been passed on */
    atomic_long handover; /* the helper's first page, or 0 */
    atomic_bool is_over;

    /* The helper's own, until it is joined. */
    tenon_buffer later;
    int later_fault;
    tenon_error later_error;
};

static int run_pdftotext(const struct job *job, long first, bool (*receive)(void *, tenon_string),
                         tenon_error *error) {
    char number[24];
    snprintf(number, sizeof number, "%ld", first);
    tenon_child child = *job->plan;
    child.command = (const char *const[]){job->program, "-layout", "-enc", "UTF-8", "-eol", "unix",
                                          "-f",         number,    "-",    "-",     NULL};
    child.receive = receive;
    child.context = (void *)job;
    return tenon_child_run(job->call, &child, error);
}

static bool keep_for_later(void *context, tenon_string bytes) {
    struct job *job = context;
    tenon_buffer_append(&job->later, bytes.data, bytes.size);
    job->later.failed |= job->later.size > 2 * (size_t)DOCUMENT_MAX_TEXT;
    return !job->is_over && !job->later.failed;
}

/* 0 if it is not known. The last such line counts, since the title comes first and can forge one.
 */
static long count_pages(struct job *job) {
    char program[TENON_PATH_MAX];
    tenon_child child = *job->plan;
    child.command = (const char *const[]){program, "-", NULL};
    child.receive = keep_for_later;
    child.context = job;
    long count = 0;
    if (document_find_poppler("pdfinfo", program, NULL) &&
        !tenon_child_run(job->call, &child, NULL))
        for (const char *at = tenon_buffer_string(&job->later).data; (at = strstr(at, "\nPages:"));)
            count = strtol(at += strlen("\nPages:"), NULL, 10);
    job->later.size = 0;
    return count;
}

/* The first process has read all of its stdin by now, so the file is free for others. */
static void help(void *context) {
    struct job *job = context;
    long count = count_pages(job), done = job->pages;
    if (count - done < FEWEST_SHARED || job->is_over)
        return;
    job->handover = done + (count - done) / 2 + 2;
    job->later_fault = run_pdftotext(job, job->handover, keep_for_later, &job->later_error);
}

static void pass_page(struct job *job) {
    tenon_buffer *text = &job->text;
    long number = ++job->pages;
    text->size = 0;
    tenon_buffer_printf(text, "%s## Page %ld\n\n", number > 1 ? "\n" : "", number);
    if (document_put_page(text, &job->page))
        job->reading->is_scan = false;
    else
        tenon_buffer_printf(text, "[This page has no text: it is blank, or a scan. %s]\n",
                            job->reading->scan_advice);
    job->page.size = 0;
    job->has_enough =
        text->failed || !job->plan->receive(job->plan->context, tenon_buffer_string(text));
}

/* A form feed ends each page. Passes on those after the first `skipped`. */
static void take_pages(struct job *job, tenon_string bytes, long skipped) {
    while (bytes.size && !job->has_enough) {
        const char *end = memchr(bytes.data, '\f', bytes.size);
        size_t size = end ? (size_t)(end - bytes.data) : bytes.size;
        if (skipped-- <= 0) {
            tenon_buffer_append(&job->page, bytes.data, size);
            job->page.failed |= job->page.size > DOCUMENT_MAX_TEXT;
            if (end || job->page.failed)
                pass_page(job);
        }
        size += end != NULL;
        bytes = (tenon_string){bytes.data + size, bytes.size - size};
    }
}

static bool is_handed_over(struct job *job) {
    return job->handover && job->pages + 1 >= job->handover;
}

static bool receive_first(void *context, tenon_string bytes) {
    struct job *job = context;
    take_pages(job, bytes, 0);
    if (job->reading->wants_much && job->pages >= PAGES_BEFORE_HELP) {
        job->reading->wants_much = false;
        job->has_helper =
            uv_available_parallelism() > 1 && !uv_thread_create(&job->helper, help, job);
    }
    return !job->has_enough && !is_handed_over(job);
}

int document_read_pdf(const tenon_call *call, const tenon_child *plan, struct pdf_reading *reading,
                      tenon_error *error) {
    char program[TENON_PATH_MAX];
    if (!document_find_poppler("pdftotext", program, error))
        return ENOENT;
    reading->is_scan = true;
    struct job job = {.call = call, .plan = plan, .reading = reading, .program = program};
    int fault = run_pdftotext(&job, 1, receive_first, error);

    bool needs_later = !fault && !job.has_enough && is_handed_over(&job);
    job.is_over = !needs_later;
    if (job.has_helper)
        uv_thread_join(&job.helper);
    if (needs_later && (fault = job.later_fault))
        *error = job.later_error;
    if (needs_later && !fault) {
        job.page.size = 0;
        take_pages(&job, tenon_buffer_string(&job.later), job.pages + 1 - job.handover);
    }
    if (fault == EINVAL)
        document_explain_poppler(error);
    if (!fault && (job.text.failed || (needs_later && job.later.failed))) {
        tenon_error_set(error, "out of memory");
        fault = ENOMEM;
    }
    tenon_buffer_free(&job.page);
    tenon_buffer_free(&job.text);
    tenon_buffer_free(&job.later);
    return fault;
}
