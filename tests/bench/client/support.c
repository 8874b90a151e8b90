/* support.c - memory, text and the clock. A benchmark that runs out of memory exits. */
#include "client.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void bench_die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(2);
}

static char failure[200];

double bench_failed(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(failure, sizeof failure, format, values);
    va_end(values);
    return NAN;
}

const char *last_failure(void) {
    return failure;
}

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *needed(void *memory) {
    if (!memory)
        bench_die("out of memory");
    return memory;
}

static struct cleanup {
    struct cleanup *next;
    void (*release)(void *), *thing;
} * cleanups;

static void clean_up(void) {
    for (struct cleanup *step; (step = cleanups); free(step)) {
        cleanups = step->next;
        step->release(step->thing);
    }
}

void at_end(void (*release)(void *), void *thing) {
    if (!cleanups)
        atexit(clean_up);
    struct cleanup *step = needed(malloc(sizeof *step));
    *step = (struct cleanup){cleanups, release, thing};
    cleanups = step;
}

static void *kept(void *memory) {
    at_end(free, needed(memory));
    return memory;
}

void *bench_alloc(size_t size) {
    return kept(calloc(1, size));
}

char *bench_format(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    int size = vasprintf(&text, format, values);
    va_end(values);
    return kept(size < 0 ? NULL : text);
}

char *bench_quote(const char *text) {
    json_t *string = json_string(text);
    if (!string)
        bench_die("cannot quote text that is not UTF-8");
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    return kept(quoted);
}

char *bench_repeat(const char *text, size_t size) {
    char *copies = bench_alloc(size + 1);
    size_t length = strlen(text);
    for (size_t used = 0; length && used + length <= size; used += length)
        memcpy(copies + used, text, length);
    return copies;
}

char *bytes_reserve(bytes *buffer, size_t more) {
    if (buffer->room - buffer->size <= more) {
        buffer->room = 2 * (buffer->size + more + 1);
        buffer->data = needed(realloc(buffer->data, buffer->room));
    }
    return buffer->data + buffer->size;
}

void bytes_append(bytes *buffer, const char *data, size_t size) {
    memcpy(bytes_reserve(buffer, size), data, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void bytes_puts(bytes *buffer, const char *text) {
    bytes_append(buffer, text, strlen(text));
}
