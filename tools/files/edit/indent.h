/* indent.h - carrying an edit over to lines that are indented otherwise than it says.
 *
 * The matched lines pair each depth of oldText with one of the file. Those are the levels, and they
 * must rise together. A depth that only newText has lies as many steps from a level in the file as
 * it does in the edit.
 */
#ifndef FILES_INDENT_H
#define FILES_INDENT_H

#include <tenon/tenon.h>

/* A line less its line feed, and less the spaces and tabs at both ends. */
tenon_string files_trim(tenon_string line);

/* {0} for a blank line. */
tenon_string files_indentation(tenon_string line);

/* How a text is usually indented. */
struct style {
    char blank; /* a space, a tab, or 0 if nothing is indented */
    long step;  /* in columns */
};

struct style files_indent_style(tenon_string text);

/* Starts as {0}, and can be used again. Without memory, `levels` has failed. */
struct nesting {
    tenon_buffer levels;
    struct style edit, file;
    char old_blank; /* what oldText is indented with, or 0 */
    bool same;      /* the file is indented just as oldText says */
    bool doubtful;  /* a depth that is no level's may be meant as it stands, so must not move */
};

/* Learns the levels from `old`, which is not all blank, and the lines that it `matched`. False if
 * they nest differently. */
bool files_nesting_learn(struct nesting *nesting, tenon_string old, tenon_string matched,
                         struct style edit, struct style file);

/* Appends what stands in the file for an `indentation` of newText. False if no depth would leave
 * the lines nested as newText has them. */
bool files_nesting_indent(struct nesting *nesting, tenon_string indentation, tenon_buffer *out);

#endif
