/* reload.h - becoming the new program, when the executable is replaced.
 *
 * There is no way back from exec. So a new file must first stay the same between two looks, and
 * then pass a trial: in a process of its own, with the same arguments, it takes over a copy of the
 * session, lists its tools and exits. Serving goes on meanwhile.
 *
 * The session passes in a *handover*: a file with no name, which the environment points to.
 */
#ifndef TENON_STDIO_RELOAD_H
#define TENON_STDIO_RELOAD_H

#include "mcp/session.h"

/* A trial finds its handover on stdin, which is then also at the end of its input. */
enum { TENON_HANDOVER_OF_TRIAL = TENON_STDIN };

/* Starts as {0}, in which state nothing is ever ready. */
typedef struct tenon_reload {
    enum { RELOAD_IDLE, RELOAD_SETTLING, RELOAD_ON_TRIAL, RELOAD_READY } stage;
    double since; /* when the trial began, or was passed */
    const char *path;
    const tenon_session *session;
    tenon_file_info seen;
    uv_timer_t timer;
    tenon_process *trial;
    tenon_file trial_output;
} tenon_reload;

/* The owner of the loop closes the timer. */
void tenon_reload_watch(tenon_reload *reload, const char *path, const tenon_session *session,
                        uv_loop_t *loop);
void tenon_reload_close(tenon_reload *reload);

/* Whether new calls must wait, because a new program is ready and the calls never pause. */
bool tenon_reload_holds_calls(const tenon_reload *reload);

/* Does not return if a new program is ready, no call would be lost, and it can be started. */
void tenon_reload_if_due(tenon_reload *reload);

/* The handover that was left to this program, or TENON_NO_FILE. Ask once, before any call. */
tenon_file tenon_reload_claim_handover(void);

/* For a session that was just opened. Returns why it could not, or NULL. */
const char *tenon_reload_take_over(tenon_session *session, tenon_file handover);

#endif
