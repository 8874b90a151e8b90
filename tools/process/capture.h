/* capture.h - the start and the end of a stream of any length, in fixed memory. */
#ifndef TENON_PROCESS_CAPTURE_H
#define TENON_PROCESS_CAPTURE_H

#include <tenon/tenon.h>

enum { PROCESS_KEPT = 8 << 10 }; /* bytes, at each end */

/* Starts with a total of 0. */
typedef struct process_capture {
    uint64_t total;
    char bytes[2 * PROCESS_KEPT];
} process_capture;

void process_capture_add(process_capture *capture, const char *bytes, size_t size);

static inline bool process_capture_is_cut(const process_capture *capture) {
    return capture->total > sizeof capture->bytes;
}

/* Appends what was kept, with a line in place of what was not. No character is split. */
void process_capture_write(const process_capture *capture, tenon_buffer *out);

#endif
