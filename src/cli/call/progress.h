/* progress.h - a call's progress as a bar on stderr, where that is a terminal. */
#ifndef TENON_CLI_PROGRESS_H
#define TENON_CLI_PROGRESS_H

#include "tool/call.h"

void tenon_progress_bar_draw(const tenon_report *report);

/* Wipes the bar, if one was drawn. */
void tenon_progress_bar_clear(void);

#endif
