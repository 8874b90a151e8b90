/* charset.h - from the label that a person or a page gives a charset to the name that iconv knows.
 *
 * The labels are those of the WHATWG Encoding Standard, and any other name that iconv has. Convert
 * with tenon_buffer_convert or tenon_buffer_decode. The name always settles the byte order, so a
 * byte order mark converts like any other character.
 */
#ifndef TENON_LIB_CHARSET_H
#define TENON_LIB_CHARSET_H

#include <tenon/tenon.h>

struct charset {
    const char *name; /* for iconv: constant, or the label itself */
    bool is_utf8;
    size_t unit;     /* the bytes in a code unit: 2 for UTF-16, 4 for UTF-32, else 1 */
    bool needs_mark; /* the label leaves the byte order open, so a new file starts with a mark */
};

/* Both take the text's first bytes, of which four are enough, and a label that may be NULL or
 * empty. With neither a label nor a mark the text is UTF-8. They return 0, EINVAL for a label that
 * is unknown, or an errno that tenon_is_shortage knows. */

/* The label comes before a mark, and means no more than it says: latin1 has no euro sign, so that
 * what is written stays readable to the file's other programs. */
int charset_of_file(const char *label, tenon_string start, struct charset *charset);

/* As in a browser, a mark comes before the label, and latin1 means windows-1252. */
int charset_of_page(const char *label, tenon_string start, struct charset *charset);

#endif
