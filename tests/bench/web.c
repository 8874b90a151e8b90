/* web.c - http_request against the curl command, and HTML to Markdown at growing sizes.
 *
 * Every request goes to a server on loopback that runs in this process.
 */
#include "bench.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KB = 1000 };

static const char section[] =
    "<section><h2 id=s>Joints <a class=anchor href='#s'>#</a></h2>\n"
    "<p>A <em>tenon</em> is cut to fit its <a href='../mortise.html#fit'>mortise</a>, and is held "
    "by glue, a wedge or a pin. Größere Zapfen take <code>two</code> pins &amp; more care.</p>\n"
    "<ul><li>Mark the shoulders<li>Saw the cheeks<ol><li>Left<li><b>Right</b></ol></ul>\n"
    "<table><tr><th>Wood<th>Width<tr><td>Oak<td>12 mm<tr><td>Pine<td>15 mm</table>\n"
    "<pre><code class=language-c>if (fits(<span class=n>tenon</span>))\n    glue();\n</code></pre>"
    "<script>track('joints');</script></section>\n";

static const struct {
    const char *name;
    size_t size;
} pages[] = {{"2 KB", 2 * KB}, {"100 KB", 100 * KB}, {"1 MB", 1000 * KB}, {"10 MB", 10000 * KB}};

enum { PAGE_COUNT = sizeof pages / sizeof *pages };

static const char *responses[PAGE_COUNT];
static int listener, port;

/* The path is the index of a page. */
static void *serve(void *unused) {
    for (int client; (client = accept(listener, NULL, NULL)) >= 0; close(client)) {
        char request[4096] = "";
        if (read(client, request, sizeof request - 1) <= 0)
            continue;
        const char *rest = responses[strtoul(request + strlen("GET /"), NULL, 10) % PAGE_COUNT];
        size_t left = strlen(rest);
        for (ssize_t sent; left && (sent = write(client, rest, left)) > 0; rest += sent)
            left -= (size_t)sent;
    }
    return unused;
}

static void start_site(void) {
    for (size_t i = 0; i < PAGE_COUNT; i++) {
        const char *page = bench_repeat(section, pages[i].size);
        responses[i] = bench_format("HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
                                    "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                                    strlen(page), page);
    }
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    pthread_t thread;
    signal(SIGPIPE, SIG_IGN);
    listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) || listen(listener, 16) ||
        getsockname(listener, (struct sockaddr *)&address, &size) ||
        pthread_create(&thread, NULL, serve, NULL))
        bench_die("cannot serve on loopback");
    port = ntohs(address.sin_port);
}

static const char *url_of(size_t page) {
    return bench_format("http://127.0.0.1:%d/%zu", port, page);
}

static bench_entry requesting(bench_server *tenon, size_t page, bool raw) {
    const bench_call call = {.tool = "http_request",
                             .arguments = bench_format("{\"url\":\"%s\",\"raw\":%s}", url_of(page),
                                                       raw ? "true" : "false"),
                             .contains = raw ? "<td>Oak<td>12 mm" : "| Oak | 12 mm |"};
    return bench_calling(tenon, &call);
}

static bench_entry curling(size_t page) {
    return bench_running("curl", bench_format("curl -q -sS --noproxy \"*\" %s", url_of(page)),
                         "<td>Oak<td>12 mm");
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ONE_CORE);
    start_site();
    setenv("no_proxy", "*", 1);
    bench_server *tenon = bench_tenon("tenon", "--allow-host 127.0.0.1");

    BENCH_ROW("start, with --allow-host", bench_starting(tenon),
              bench_within(1.3, bench_starting(bench_baseline())));
    BENCH_ROW("http_request, a 2 KB page as Markdown", requesting(tenon, 0, false),
              bench_within(1.5, curling(0)));
    BENCH_ROW("http_request, a 10 MB page raw", requesting(tenon, PAGE_COUNT - 1, true),
              curling(PAGE_COUNT - 1));

    /* If conversion is linear, ten times the size takes no more than ten times as long. */
    for (size_t page = 2; page < PAGE_COUNT; page++)
        BENCH_ROW(bench_format("http_request, a %s page as Markdown", pages[page].name),
                  requesting(tenon, page, false),
                  bench_within(10, bench_named(bench_format("tenon, %s", pages[page - 1].name),
                                               requesting(tenon, page - 1, false))));
    return bench_end();
}
