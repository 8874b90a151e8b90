#include "cli/call/progress.h"

#include <stdio.h>

enum { BAR_WIDTH = 30, MESSAGE_WIDTH = 40 };
static const double SECONDS_BETWEEN_DRAWINGS = 0.1;

/* There is one terminal, so there is one bar. */
static double last_drawn;

void tenon_progress_bar_draw(const tenon_report *report) {
    double now = tenon_clock();
    if (last_drawn && now - last_drawn < SECONDS_BETWEEN_DRAWINGS)
        return;
    last_drawn = now;

    tenon_buffer line = {0};
    if (report->total > 0) {
        double share = report->done < report->total ? report->done / report->total : 1;
        tenon_buffer_putc(&line, '[');
        for (int i = 0; i < BAR_WIDTH; i++)
            tenon_buffer_putc(&line, i < share * BAR_WIDTH ? '#' : ' ');
        tenon_buffer_printf(&line, "] %3.0f%% ", share * 100);
    } else {
        tenon_buffer_number(&line, report->done);
        tenon_buffer_putc(&line, ' ');
    }
    tenon_string message = tenon_string_of(report->message ? report->message : "");
    message.size = message.size < MESSAGE_WIDTH ? message.size : MESSAGE_WIDTH;
    tenon_buffer_excerpt(&line, message);
    fprintf(stderr, "\r%s\033[K", tenon_buffer_string(&line).data);
    tenon_buffer_free(&line);
}

void tenon_progress_bar_clear(void) {
    if (last_drawn)
        fputs("\r\033[K", stderr);
    last_drawn = 0;
}
