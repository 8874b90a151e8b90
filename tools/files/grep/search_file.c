#include "search_file.h"

#include "answer.h"
#include "bytes/bytes.h"
#include "charset/charset.h"
#include "lines.h"

#include <errno.h>

enum {
    BINARY_PROBE = 8 << 10,
    HUGE_LINE = 4 << 20, /* is matched in pieces */
    MAX_SPAN = 256 << 20,
};

struct scan {
    struct scanner *scanner;
    const struct pattern *pattern;
    struct report *report;
    tenon_buffer *window; /* what has been read and not yet passed */
    tenon_file file;
    int64_t offset, size;
    bool ended, has_cr_lines;
};

static int read_more(struct scan *scan, size_t wanted) {
    if (scan->offset && tenon_should_stop(scan->pattern->call))
        return ECANCELED;
    /* Asking for just what is left saves the read that would find the end. */
    int64_t left = scan->size - scan->offset;
    bool last = left > 0 && (uintmax_t)left <= wanted;
    size_t before = scan->window->size;
    int error =
        tenon_file_read(scan->file, scan->offset, last ? (size_t)left : wanted, scan->window);
    scan->offset += (int64_t)(scan->window->size - before);
    scan->ended = last || scan->window->size - before < wanted;
    if (scan->has_cr_lines && !error)
        files_cr_to_lf(scan->window->data + before, scan->window->size - before);
    return error;
}

static void drop(tenon_buffer *window, size_t size) {
    memmove(window->data, window->data + size, window->size - size);
    window->size -= size;
}

/* One from U+0300 to U+033F, after an ASCII letter. */
static bool has_combining_accent(tenon_string text) {
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memchr(at, 0xcc, (size_t)(end - at))); at++)
        if (at > text.data && tenon_ascii_is_letter(at[-1]) && at + 1 < end &&
            tenon_utf8_is_continuation(at[1]))
            return true;
    return false;
}

static void check_encoding(struct scan *scan, tenon_string text) {
    if (scan->pattern->has_accent && !scan->scanner->met_accent)
        scan->scanner->met_accent = has_combining_accent(text);
    if (scan->pattern->minds_encoding && !scan->scanner->misread)
        scan->scanner->misread = tenon_utf8_prefix(text) < text.size;
}

static int match_line(struct scan *scan, tenon_string line, size_t from, bool finished,
                      struct match *match) {
    bool is_cut = scan->report->options->output == FILES_LINES && line.size > FILES_SHOWN_BYTES;
    return files_match(&scan->scanner->matcher, line, from,
                       (finished ? 0 : MATCH_UNFINISHED) | (is_cut ? MATCH_FOCUS : 0), match);
}

/* `lines` are whole. With `final`, the file ends with them. */
static int scan_lines(struct scan *scan, tenon_string lines, bool final) {
    check_encoding(scan, lines);
    struct candidates candidates = files_begin_candidates(scan->pattern, lines);
    const char *passed = lines.data, *end = lines.data + lines.size;
    while (lines.size && !files_report_is_full(scan->report)) {
        files_pass_to_candidate(&scan->scanner->matcher, &candidates, &lines);
        if (!lines.size)
            break;
        tenon_string line = files_chomp(files_take_line(&lines));
        struct match match;
        int error = match_line(scan, line, 0, true, &match);
        if (error)
            return error;
        if (match.kind == MATCH_FOUND) {
            files_report_passed(scan->report, (tenon_string){passed, (size_t)(line.data - passed)},
                                false);
            files_report_match(scan->report, line, match.focus);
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

    size_t kept = sizeof head + scan->pattern->reach; /* to show, and to look back at */
    bool found = false;
    for (size_t from = 0; !files_report_is_full(scan->report);) {
        tenon_string rest = {window->data, window->size}, raw = files_take_line(&rest);
        tenon_string line = files_chomp(raw);
        bool finished = scan->ended || line.size < raw.size;
        if (!finished) /* Its last byte may be a CR before an LF, or half a character. */
            line.size = tenon_utf8_start(line.data, line.size - 1);

        check_encoding(scan, line);
        struct match match = {MATCH_NONE, line.size, 0};
        int error = found ? 0 : match_line(scan, line, from, finished, &match);
        if (error)
            return error;
        if (match.kind == MATCH_FOUND &&
            (finished || line.size - match.focus > FILES_SHOWN_BYTES)) {
            files_report_match(scan->report, line, match.focus);
            found = true;
        }
        if (finished) {
            if (!found)
                files_report_passed(scan->report, (tenon_string){head, sizeof head}, false);
            drop(window, raw.size);
            break;
        }

        size_t needed = found ? line.size : match.start, span = line.size - needed;
        if (span > MAX_SPAN)
            return EFBIG;
        from = needed < kept ? needed : needed - tenon_utf8_start(window->data, needed - kept);
        drop(window, needed - from);
        /* Doubling keeps the time linear. The last step only just passes the limit. */
        size_t more = from + span < MAX_SPAN - span ? from + span : MAX_SPAN - span;
        if ((error = read_more(scan, FILES_CHUNK + more)))
            return error;
    }
    return 0;
}

static bool has_nul(tenon_string start) {
    return memchr(start.data, '\0', start.size < BINARY_PROBE ? start.size : BINARY_PROBE);
}

/* Whether it starts as mostly ASCII does in UTF-16 with no mark, in either byte order. */
static bool looks_like_utf16(tenon_string start) {
    size_t units = (start.size < 128 ? start.size : 128) / 2, ascii = 0;
    for (const char *unit = start.data; unit < start.data + 2 * units; unit += 2) {
        unsigned char byte = unit[0] | unit[1];
        if (!byte)
            return false;
        ascii += !(unit[0] && unit[1]) && (byte >= ' ' || tenon_ascii_is_blank((char)byte));
    }
    return units >= 3 && 2 * ascii > units;
}

/* ASCII with escapes may be ISO-2022, and with NULs UTF-16. */
static bool is_surely_utf8(tenon_string bytes) {
    return tenon_utf8_prefix(bytes) == bytes.size && !has_nul(bytes) &&
           !(bytes_are_ascii(bytes) && memchr(bytes.data, '\x1b', bytes.size));
}

static int scan_text(struct scan *scan, tenon_buffer *whole) {
    tenon_string text = tenon_utf8_skip_bom(tenon_buffer_string(whole));
    if (whole->failed)
        return ENOMEM;
    if (has_nul(text) && !scan->scanner->insists)
        return EILSEQ;
    if (files_has_cr_lines(text))
        files_cr_to_lf(whole->data, whole->size);

    int error = 0;
    for (size_t at = 0, end; at < text.size && !error; at = end) {
        end = text.size - at > FILES_CHUNK ? at + FILES_CHUNK : text.size;
        end += files_take_line(&(tenon_string){text.data + end, text.size - end}).size;
        error = tenon_should_stop(scan->pattern->call)
                    ? ECANCELED
                    : scan_lines(scan, (tenon_string){text.data + at, end - at}, end == text.size);
    }
    return error;
}

/* A folder may hold files in several encodings, so one that is `unsure` yields to UTF-8. */
static int scan_converted(struct scan *scan, const char *encoding, bool unsure) {
    SCOPED(tenon_buffer_free) tenon_buffer bytes = {0};
    SCOPED(tenon_buffer_free) tenon_buffer text = {0};
    int error = tenon_file_read_all(scan->file, FILES_MAX_LOADED, &bytes);
    if (error)
        return error;
    if (unsure && is_surely_utf8(tenon_buffer_string(&bytes)))
        return scan_text(scan, &bytes);

    size_t broken = 0; /* such characters must not hide the matches in the rest */
    if ((error = tenon_buffer_decode(&text, encoding, tenon_buffer_string(&bytes), &broken)))
        return error;
    error = bytes.failed ? ENOMEM : scan_text(scan, &text);
    scan->scanner->misread = !error && broken && scan->scanner->encoding;
    return error;
}

static int scan_document(struct scan *scan, tenon_string start) {
    struct scanner *scanner = scan->scanner;
    struct document_request request = files_document_request(scan->file, start);
    double left = scanner->converts_until - tenon_clock();
    request.seconds = left < TENON_CHILD_SECONDS ? left : TENON_CHILD_SECONDS;
    struct document_text text = {0};
    int error =
        files_learn_document(scan->pattern->call, scanner->cache, &request, &text, &scanner->cause);
    scanner->met_scan = !error && text.is_scan;
    if (!error) {
        error = text.is_scan ? 0 : scan_text(scan, &text.bytes);
    } else if (error != ECANCELED && !tenon_is_shortage(error)) {
        scanner->unread = error;
        error = 0;
    }
    tenon_buffer_free(&text.bytes);
    return error;
}

/* The window holds the start of the file. */
static int scan_utf8(struct scan *scan) {
    tenon_buffer *window = scan->window;
    tenon_string start = {window->data, window->size};
    int error = 0;
    if (scan->ended)
        scan->has_cr_lines = files_has_cr_lines(start);
    else
        error =
            files_scan_for_cr_lines(scan->pattern->call, scan->file, start, &scan->has_cr_lines);
    if (scan->has_cr_lines)
        files_cr_to_lf(window->data, window->size);
    if (tenon_utf8_skip_bom(start).size < start.size)
        drop(window, strlen(TENON_UTF8_BOM));

    while (!error && !files_report_is_full(scan->report)) {
        size_t whole = scan->ended ? window->size : files_line_start(window->data, window->size);
        if (!whole && window->size >= HUGE_LINE) {
            error = scan_huge_line(scan);
            continue;
        }
        error = scan_lines(scan, (tenon_string){window->data, whole}, scan->ended);
        if (error || scan->ended)
            break;
        drop(window, whole);
        error = read_more(scan, window->size > FILES_CHUNK ? window->size : FILES_CHUNK);
    }
    return error;
}

int files_search_file(struct scanner *scanner, tenon_file file, int64_t size,
                      struct report *report) {
    tenon_buffer *window = &scanner->window;
    struct scan scan = {scanner, scanner->matcher.pattern, report, window, file, .size = size};
    scanner->misread = scanner->met_accent = scanner->met_key = scanner->met_scan = false;
    scanner->unread = 0;

    /* A small first read is all that a large binary file costs. */
    window->size = 0;
    int error = read_more(&scan, scan.size > FILES_CHUNK ? BINARY_PROBE : FILES_CHUNK);
    if (error || !window->size)
        return error;
    tenon_string start = {window->data, window->size};
    scanner->met_key = tenon_is_private_key(start);
    bool unsure = !scanner->insists && !tenon_bom_find(start);
    struct charset charset;
    error = charset_of_file(unsure || scanner->insists ? scanner->encoding : NULL, start, &charset);
    if (error)
        return error;
    enum document_kind kind =
        charset.is_utf8 || !scanner->insists ? document_kind_of(start) : DOCUMENT_NONE;
    if (kind && kind != DOCUMENT_UNREAD_IMAGE)
        return scan_document(&scan, start);
    if (charset.unit == 1 && !scanner->insists && has_nul(start)) {
        scanner->misread = looks_like_utf16(start);
        return EILSEQ;
    }
    return charset.is_utf8 ? scan_utf8(&scan) : scan_converted(&scan, charset.name, unsure);
}
