#include "search_file.h"

#include "encoding.h"
#include "io.h"

#include <errno.h>

enum {
    BINARY_PROBE = 8 << 10,
    HUGE_LINE = 1 << 20, /* is matched in pieces */
    MAX_SPAN = 256 << 20,
};

struct scan {
    struct matcher *matcher;
    struct report *report;
    tenon_buffer *window; /* what has been read and not yet passed */
    tenon_file file;
    int64_t offset, size;
    bool ended;
};

static int read_more(struct scan *scan, size_t wanted) {
    if (scan->offset && tenon_should_stop(scan->matcher->pattern->call))
        return ECANCELED;
    /* Asking for just what is left saves the read that would find the end. */
    int64_t left = scan->size - scan->offset;
    bool last = left > 0 && (uintmax_t)left <= wanted;
    size_t before = scan->window->size;
    int error =
        tenon_file_read(scan->file, scan->offset, last ? (size_t)left : wanted, scan->window);
    scan->offset += (int64_t)(scan->window->size - before);
    scan->ended = last || scan->window->size - before < wanted;
    return error;
}

static void drop(tenon_buffer *window, size_t size) {
    memmove(window->data, window->data + size, window->size - size);
    window->size -= size;
}

/* `lines` are whole. With `final`, the file ends with them. */
static int scan_lines(struct scan *scan, tenon_string lines, bool final) {
    struct candidates candidates = files_begin_candidates(scan->matcher->pattern, lines);
    const char *passed = lines.data, *end = lines.data + lines.size;
    while (lines.size && !files_report_is_full(scan->report)) {
        files_pass_to_candidate(scan->matcher, &candidates, &lines);
        if (!lines.size)
            break;
        tenon_string line = files_chomp(files_take_line(&lines));
        struct match match;
        int error = files_match(scan->matcher, line, 0, false, &match);
        if (error)
            return error;
        if (match.kind == MATCH_FOUND) {
            files_report_passed(scan->report, (tenon_string){passed, (size_t)(line.data - passed)},
                                false);
            files_report_match(scan->report, line, match.at);
            passed = lines.data;
        }
    }
    if (!files_report_is_full(scan->report))
        files_report_passed(scan->report, (tenon_string){passed, (size_t)(end - passed)}, final);
    return 0;
}

/* Passes the line that fills the window, keeping only what a match in progress may still need. */
static int scan_huge_line(struct scan *scan) {
    tenon_buffer *window = scan->window;
    char head[2 * FILES_SHOWN_BYTES];
    memcpy(head, window->data, sizeof head);

    size_t kept = sizeof head + scan->matcher->pattern->reach; /* to show, and to look back at */
    bool found = false;
    for (size_t from = 0; !files_report_is_full(scan->report);) {
        tenon_string rest = {window->data, window->size}, raw = files_take_line(&rest);
        tenon_string line = files_chomp(raw);
        bool finished = scan->ended || line.size < raw.size;
        if (!finished) /* Its last byte may be a CR before an LF, or half a character. */
            line.size = tenon_utf8_start(line.data, line.size - 1);

        struct match match = {MATCH_NONE, line.size};
        int error = found ? 0 : files_match(scan->matcher, line, from, !finished, &match);
        if (error)
            return error;
        if (match.kind == MATCH_FOUND && (finished || line.size - match.at > FILES_SHOWN_BYTES)) {
            files_report_match(scan->report, line, match.at);
            found = true;
        }
        if (finished) {
            if (!found)
                files_report_passed(scan->report, (tenon_string){head, sizeof head}, false);
            drop(window, raw.size);
            break;
        }

        size_t needed = found ? line.size : match.at, span = line.size - needed;
        if (span > MAX_SPAN)
            return EFBIG;
        from = needed < kept ? needed : kept;
        drop(window, needed - from);
        /* Doubling keeps the time linear. The last step only just passes the limit. */
        size_t more = from + span < MAX_SPAN - span ? from + span : MAX_SPAN - span;
        if ((error = read_more(scan, FILES_CHUNK + more)))
            return error;
    }
    return 0;
}

static bool is_binary(const tenon_buffer *start) {
    return memchr(start->data, '\0', start->size < BINARY_PROBE ? start->size : BINARY_PROBE);
}

static int scan_utf16(struct scan *scan, const char *encoding) {
    SCOPED(tenon_buffer_free) tenon_buffer bytes = {0};
    SCOPED(tenon_buffer_free) tenon_buffer text = {0};
    int error = tenon_file_read_all(scan->file, FILES_MAX_LOADED, &bytes);
    size_t broken; /* such characters must not hide the matches in the rest */
    if (!error && bytes.size > 2)
        error = tenon_buffer_decode(&text, encoding, (tenon_string){bytes.data + 2, bytes.size - 2},
                                    &broken);
    if (error || !text.size)
        return error;
    if (is_binary(&text))
        return EILSEQ;

    for (size_t at = 0, end; at < text.size && !error; at = end) {
        end = text.size - at > FILES_CHUNK ? at + FILES_CHUNK : text.size;
        end += files_take_line(&(tenon_string){text.data + end, text.size - end}).size;
        error = tenon_should_stop(scan->matcher->pattern->call)
                    ? ECANCELED
                    : scan_lines(scan, (tenon_string){text.data + at, end - at}, end == text.size);
    }
    return error;
}

int files_search_file(struct scanner *scanner, tenon_file file, int64_t size,
                      struct report *report) {
    tenon_buffer *window = &scanner->window;
    struct scan scan = {&scanner->matcher, report, window, file, .size = size};

    /* A small first read is all that a large binary file costs. */
    window->size = 0;
    int error = read_more(&scan, scan.size > FILES_CHUNK ? BINARY_PROBE : FILES_CHUNK);
    if (error || !window->size)
        return error;
    tenon_string start = {window->data, window->size};
    if (files_marked_utf16(start))
        return scan_utf16(&scan, files_marked_utf16(start));
    if (is_binary(window))
        return EILSEQ;
    if (files_mark_size(start))
        drop(window, files_mark_size(start));

    for (;;) {
        size_t whole = scan.ended ? window->size : files_line_start(window->data, window->size);
        if (!whole && window->size >= HUGE_LINE) {
            error = scan_huge_line(&scan);
        } else {
            error = scan_lines(&scan, (tenon_string){window->data, whole}, scan.ended);
            if (error || scan.ended)
                return error;
            drop(window, whole);
            error = read_more(&scan, FILES_CHUNK);
        }
        if (error || files_report_is_full(report))
            return error;
    }
}
