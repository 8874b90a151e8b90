#include "report.h"

#include "lines.h"

static void put_excerpt(tenon_buffer *out, tenon_string line, size_t at) {
    size_t start = 0, end = line.size;
    if (line.size > FILES_SHOWN_BYTES) {
        end = (at < FILES_SHOWN_BYTES / 2 ? FILES_SHOWN_BYTES / 2 : at) + FILES_SHOWN_BYTES / 2;
        end = end < line.size ? end : line.size;
        start = tenon_utf8_start(line.data, end - FILES_SHOWN_BYTES);
        end = end < line.size ? tenon_utf8_start(line.data, end) : end;
    }
    if (start)
        tenon_buffer_puts(out, "…");
    tenon_buffer_name(out, (tenon_string){line.data + start, end - start});
    tenon_buffer_puts(out, end < line.size ? "…\n" : "\n");
}

static void put_place(struct report *report, uint64_t number, char separator) {
    tenon_buffer_name(report->out, report->path);
    tenon_buffer_putc(report->out, separator);
    tenon_buffer_integer(report->out, (int64_t)number);
    tenon_buffer_putc(report->out, separator);
    report->last_shown = number;
}

/* The held lines that are near enough to the next line to be its context. */
static tenon_string useful_held(struct report *report) {
    tenon_string held = tenon_buffer_string(&report->held);
    for (; report->held_count > report->options->context; report->held_count--)
        files_take_line(&held);
    return held;
}

static void hold(struct report *report, tenon_string lines, size_t count) {
    size_t context = report->options->context, start = 0;
    if (count >= context) {
        report->held.size = report->held_count = 0;
        start = lines.size;
        for (size_t i = 0; i < context; i++)
            start = files_line_start(lines.data, start - 1);
    } else if (report->held_count > 2 * context) {
        tenon_string useful = useful_held(report);
        if (useful.size)
            memmove(report->held.data, useful.data, useful.size);
        report->held.size = useful.size;
    }
    for (lines = (tenon_string){lines.data + start, lines.size - start}; lines.size;) {
        put_excerpt(&report->held, files_chomp(files_take_line(&lines)), 0);
        report->held_count++;
    }
}

void files_report_passed(struct report *report, tenon_string lines, bool final) {
    if (report->options->output != FILES_LINES)
        return;
    for (; report->owed && lines.size; report->owed--) {
        put_place(report, ++report->line, '-');
        put_excerpt(report->out, files_chomp(files_take_line(&lines)), 0);
    }
    if (final || !lines.size)
        return;
    size_t count =
        files_count_newlines(lines.data, lines.size) + (lines.data[lines.size - 1] != '\n');
    report->line += count;
    if (report->options->context)
        hold(report, lines, count);
}

void files_report_match(struct report *report, tenon_string line, size_t at) {
    report->matches++;
    if (report->options->output != FILES_LINES)
        return;

    report->line++;
    if (report->options->context) {
        tenon_string held = useful_held(report);
        uint64_t number = report->line - report->held_count;
        if (!report->last_shown || number > report->last_shown + 1)
            tenon_buffer_puts(report->out, FILES_GROUP_MARK);
        while (held.size) {
            tenon_string shown = files_take_line(&held);
            put_place(report, number++, '-');
            tenon_buffer_append(report->out, shown.data, shown.size);
        }
        report->held.size = report->held_count = 0;
        report->owed = report->options->context;
    }
    put_place(report, report->line, ':');
    put_excerpt(report->out, line, at);
}

bool files_report_is_full(const struct report *report) {
    return report->out->size > report->options->cap || report->out->failed ||
           (report->matches && report->options->output == FILES_FILES);
}

void files_report_end(struct report *report) {
    if (report->matches && report->options->output != FILES_LINES) {
        tenon_buffer_name(report->out, report->path);
        if (report->options->output == FILES_COUNT)
            tenon_buffer_printf(report->out, ":%zu", report->matches);
        tenon_buffer_putc(report->out, '\n');
    }
    report->out->failed |= report->held.failed;
    tenon_buffer_free(&report->held);
}
