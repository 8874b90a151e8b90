/* lines.h - from the bytes of the input to the lines of a session, in bounded memory. */
#ifndef TENON_STDIO_LINES_H
#define TENON_STDIO_LINES_H

#include "mcp/session.h"
#include "stdio/streams.h"

/* Starts as {0}. */
typedef struct tenon_lines {
    tenon_buffer bytes;
    size_t start, searched; /* the next line starts here, and has no line feed before there */
    enum { LINE_KEPT, LINE_TOO_LONG, LINE_WITHOUT_MEMORY } fate; /* of that line */
    bool ended;
    int fault; /* the errno that ended the input, or 0 */
} tenon_lines;

/* One read, whose bytes it returns. Only when tenon_lines_serve has no whole line left. */
tenon_string tenon_lines_read(tenon_lines *lines, tenon_stream *input, tenon_session *session);

/* What was read and not yet served. It is all of that only while the line's fate is to be kept. */
tenon_string tenon_lines_unserved(const tenon_lines *lines);

/* Hands over lines while the session has room. Returns whether it ran out of lines first. */
bool tenon_lines_serve(tenon_lines *lines, tenon_session *session);

/* Frees a buffer that is empty and has grown far past what ordinary messages need. */
void tenon_give_back_if_huge(tenon_buffer *buffer);

#endif
