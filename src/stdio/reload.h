/* reload.h - becoming the new program, when the executable is replaced.
 *
 * There is no way back from exec. So a new file must first stay the same between two looks, and
 * then pass a trial: in a process of its own, with the same arguments, it takes over a copy of the
 * session, lists its tools and exits. Serving goes on meanwhile.
 */
#ifndef TENON_STDIO_RELOAD_H
#define TENON_STDIO_RELOAD_H

#include "mcp/session.h"
#include "stdio/streams.h"

/* A trial finds its handover on stdin, which is then also at the end of its input. */
enum { TENON_HANDOVER_OF_TRIAL = STDIN_FILENO };

/* Starts as {0}, in which state nothing is ever ready. */
typedef struct tenon_reload {
    enum { RELOAD_IDLE, RELOAD_SETTLING, RELOAD_ON_TRIAL, RELOAD_READY } stage;
    double since; /* when the trial began, or was passed */
    const char *path;
    const tenon_session *session;
    tenon_file_info seen;
    uv_timer_t timer;
    pid_t trial;
    int trial_output;
} tenon_reload;

/* The owner of the loop closes the timer. */
void tenon_reload_watch(tenon_reload *reload, const char *path, const tenon_session *session,
                        uv_loop_t *loop);
void tenon_reload_close(tenon_reload *reload);

/* Whether new lines must wait, because a new program is ready and the calls never pause. */
bool tenon_reload_holds_input(const tenon_reload *reload);

/* Whether a new program is ready, and no call would be lost. */
bool tenon_reload_is_due(const tenon_reload *reload);

/* Returns only if the old program must go on. */
void tenon_reload_now(tenon_reload *reload, tenon_stream *input, tenon_stream *output,
                      tenon_string unserved);

#endif
