#include "host.h"

static void wake(void *context) {
    struct host *host = context;
    host->wakes++;
    uv_mutex_lock(&host->lock);
    host->is_woken = true;
    uv_cond_signal(&host->woken);
    uv_mutex_unlock(&host->lock);
}

static void note(void *context, const char *message) {
    struct host *host = context;
    uv_mutex_lock(&host->lock);
    tenon_buffer_printf(&host->log, "%s\n", message);
    uv_mutex_unlock(&host->lock);
}

void host_open(struct host *host, tenon_program program, tenon_host settings) {
    *host = (struct host){0};
    uv_mutex_init(&host->lock);
    uv_cond_init(&host->woken);
    settings.context = host;
    settings.wake = wake;
    settings.log = note;
    tenon_error error;
    host->server = tenon_embed_open(&program, &settings, &error);
    ck_assert_msg(host->server, "%s", error.message);
    host->client = tenon_connection_open(host->server);
}

void host_close(struct host *host) {
    ck_assert(tenon_embed_close(host->server, 60));
    tenon_buffer_free(&host->log);
    tenon_buffer_free(&host->output);
    uv_cond_destroy(&host->woken);
    uv_mutex_destroy(&host->lock);
}

static void feed_take(tenon_connection *client, tenon_buffer *line) {
    if (!tenon_connection_feed(client, tenon_buffer_string(line)))
        ck_abort();
    tenon_buffer_free(line);
}

void host_call(tenon_connection *client, int id, const char *tool, const char *arguments) {
    tenon_buffer line = {0};
    tenon_buffer_printf(&line,
                        "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{"
                        "\"name\":\"%s\",\"arguments\":{%s},\"_meta\":{\"progressToken\":%d}}}\n",
                        id, tool, arguments, id);
    feed_take(client, &line);
}

void host_cancel(tenon_connection *client, int id) {
    tenon_buffer line = {0};
    tenon_buffer_printf(&line,
                        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\","
                        "\"params\":{\"requestId\":%d}}\n",
                        id);
    feed_take(client, &line);
}

static double run_until_quiet(struct host *host) {
    for (;;) {
        double seconds = tenon_embed_run(host->server);
        tenon_string output = tenon_connection_output(host->client);
        if (!output.size)
            return seconds;
        tenon_buffer_append(&host->output, output.data, output.size);
        tenon_connection_note_sent(host->client, output.size);
    }
}

const char *host_run(struct host *host) {
    run_until_quiet(host);
    return tenon_buffer_string(&host->output).data;
}

const char *host_await(struct host *host, const char *part) {
    enum { PATIENCE = 40 }; /* under the default deadline, which would hide a lost wake */
    host->output.size = 0;
    for (;;) {
        double seconds = run_until_quiet(host);
        const char *output = tenon_buffer_string(&host->output).data;
        if (strstr(output, part))
            return output;
        uint64_t pause = (uint64_t)((seconds < PATIENCE ? seconds : PATIENCE) * 1e9);
        uv_mutex_lock(&host->lock);
        bool slept = !host->is_woken && uv_cond_timedwait(&host->woken, &host->lock, pause) != 0;
        host->is_woken = false;
        uv_mutex_unlock(&host->lock);
        ck_assert_msg(!slept || seconds < PATIENCE, "no '%s' in: %.900s", part, output);
    }
}
