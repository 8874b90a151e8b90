/* encoding.h - between a file's bytes and UTF-8. An encoding is named or marked, never guessed.
 *
 * Byte order is always settled before iconv is called, so a byte order mark converts like any
 * other character, and one test for it serves every encoding.
 */
#ifndef FILES_ENCODING_H
#define FILES_ENCODING_H

#include "answer.h"

struct encoding {
    const char *name; /* for iconv; NULL for UTF-8 */
    size_t unit;      /* the bytes in a code unit */
    bool named;       /* by the caller, who then gets NUL as text too */
    bool needs_mark;  /* its name leaves the byte order open, so a new file starts with a mark */
};

/* The size of the byte order mark that UTF-8 `text` starts with, or 0. */
size_t files_mark_size(tenon_string text);

/* Settles the encoding of a file from `asked`, which may be NULL, and its first four bytes. */
tenon_result files_choose_encoding(tenon_call *call, const char *asked, tenon_string start,
                                   struct encoding *encoding);

/* The whole of an open file. */
tenon_result files_load_whole(const struct target *target, tenon_string *bytes);

/* Checks bytes that are meant as UTF-8 and lie at `offset` in the file. */
tenon_result files_check_utf8(const struct target *target, const struct encoding *encoding,
                              tenon_string bytes, uintmax_t offset);

/* All of a file's bytes as UTF-8, with any mark still there. */
tenon_result files_decode(const struct target *target, const struct encoding *encoding,
                          tenon_string bytes, tenon_string *text);

/* Starts `bytes` with a byte order mark, unless they bring their own, if the encoding needs one or
 * the file that they replace, which starts with `head`, has it. */
tenon_result files_put_mark(const struct target *target, const struct encoding *encoding,
                            tenon_string head, tenon_string *bytes);

/* Refuses text that would not read back as it is. */
tenon_result files_encode(const struct target *target, const struct encoding *encoding,
                          tenon_string text, tenon_string *bytes);

#endif
