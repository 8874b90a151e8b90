#include "stdio/handover.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/spawn.h"

#define VARIABLE "TENON_HANDOVER"

int tenon_handover_write(const tenon_session *session, tenon_string unserved, tenon_string unsent) {
    json_t *head = json_pack("{s:o, s:I}", "session", tenon_session_state_create(session),
                             "unserved", (json_int_t)unserved.size);
    tenon_buffer line = {.failed = !head};
    if (head)
        tenon_json_write(&line, head, 0);
    tenon_buffer_putc(&line, '\n');
    json_decref(head);

    int fd = -1, fault = line.failed ? ENOMEM : tenon_file_create_scratch(&fd);
    const tenon_string parts[] = {tenon_buffer_string(&line), unserved, unsent};
    for (size_t i = 0; i < TENON_COUNT(parts) && !fault; i++)
        fault = tenon_file_write(fd, TENON_AT_POSITION, parts[i]);
    bool written = !fault;
    if (fd >= 0 && !written)
        close(fd);
    tenon_buffer_free(&line);
    errno = fault;
    return written ? fd : -1;
}

static bool take_over(tenon_string all, tenon_session *session, tenon_buffer *unserved) {
    size_t head_size = strcspn(all.data, "\n") + 1;
    json_t *head = tenon_json_parse((tenon_string){all.data, head_size - 1}, 0, NULL), *state;
    json_int_t size;
    bool taken = json_unpack(head, "{s:o, s:I}", "session", &state, "unserved", &size) == 0 &&
                 size >= 0 && head_size + (size_t)size <= all.size;
    if (taken) {
        size_t unsent_start = head_size + (size_t)size;
        tenon_buffer_append(unserved, all.data + head_size, (size_t)size);
        tenon_buffer_append(&session->out, all.data + unsent_start, all.size - unsent_start);
        taken = !unserved->failed && !session->out.failed && tenon_session_resume(session, state);
    }
    json_decref(head);
    return taken;
}

bool tenon_handover_read(int fd, tenon_session *session, tenon_buffer *unserved) {
    tenon_buffer all = {0};
    bool taken = !tenon_file_read_all(fd, SIZE_MAX, &all) &&
                 take_over(tenon_buffer_string(&all), session, unserved);
    tenon_buffer_free(&all);
    return taken;
}

char **tenon_handover_environment(tenon_arena *arena, int fd) {
    return tenon_environment_with(arena, VARIABLE "=%d", fd);
}

int tenon_handover_claim(void) {
    const char *number = getenv(VARIABLE);
    int fd = number ? (int)strtol(number, NULL, 10) : -1;
    unsetenv(VARIABLE);
    return fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 ? fd : -1;
}
