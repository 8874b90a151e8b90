/* client.c - what the scheduler keeps for whoever sends calls: its share of the queue, its roots.
 */
#include <assert.h>

#include "folders/folders.h"
#include "run/job.h"
#include "schema/decode.h"

enum { MOST_WAITING = 2048, MOST_WAITING_BYTES = 16 << 20 };

/* Running calls count only towards the larger budget, so that one with the largest arguments can
 * still be cancelled. A value costs jansson far more than the three bytes that can spell it. */
enum { MOST_UNANSWERED_BYTES = 256 << 20, BYTES_FOR_A_VALUE = 192 };

void tenon_client_open(tenon_client *client, tenon_scheduler *scheduler,
                       const tenon_job_hooks *hooks) {
    *client = (tenon_client){.scheduler = scheduler, .hooks = hooks};
    list_init(&client->unanswered);
    list_init(&client->file_writes);
    list_append(&scheduler->clients, &client->link);
}

size_t tenon_weight_of(json_t *value, size_t size) {
    return size + tenon_count_values(value) * BYTES_FOR_A_VALUE;
}

bool tenon_client_has_room(const tenon_client *client) {
    return client->waiting < MOST_WAITING && client->waiting_bytes < MOST_WAITING_BYTES &&
           client->unanswered_bytes < MOST_UNANSWERED_BYTES;
}

static void drop_roots(tenon_client *client) {
    json_decref(client->roots);
    tenon_folders_free(client->root_folders);
    client->roots = NULL;
    client->root_folders = NULL;
}

void tenon_client_await_roots(tenon_client *client) {
    drop_roots(client);
    client->awaits_roots = true;
}

void tenon_client_set_roots(tenon_client *client, json_t *paths) {
    drop_roots(client);
    client->awaits_roots = false;
    client->roots = json_incref(paths);
    client->root_folders =
        paths ? tenon_settings_roots_create(client->scheduler->settings, paths) : NULL;
    LIST_EACH(link, &client->unanswered) {
        tenon_job *job = ITEM_OF(link, tenon_job, unanswered);
        if (job->uses_roots)
            tenon_job_bind_roots(job);
    }
}

void tenon_client_abandon(tenon_client *client) {
    LIST_EACH(link, &client->unanswered) {
        tenon_job *job = ITEM_OF(link, tenon_job, unanswered);
        /* A call that waits on the outside world cannot hurry: it needs the time to clean up. */
        if (!tenon_job_is_under_way(job) || !tenon_job_writes(job) || job->call.tool->open_world)
            tenon_job_cancel(job);
    }
}

void tenon_client_close(tenon_client *client) {
    assert(!client->jobs);
    drop_roots(client);
    list_remove(&client->link);
}
