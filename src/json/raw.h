/* raw.h - finding the text of a value as it was written.
 *
 * A tree cannot give back the digits of a huge id, and a refused line has no tree. So these know
 * only strings and nesting, and work on text that is broken or that arrives in pieces.
 */
#ifndef TENON_JSON_RAW_H
#define TENON_JSON_RAW_H

#include <tenon/tenon.h>

/* Finds the last member called `key` of the outermost object. Starts as {.key, .limit}. */
typedef struct tenon_member_finder {
    const char *key;
    size_t limit;       /* a longer value counts as not found */
    tenon_buffer value; /* its text; empty if not found */

    tenon_buffer name; /* the start of the latest string of the outermost object */
    size_t depth;
    bool in_string, escaped, in_value, done;
} tenon_member_finder;

void tenon_member_finder_feed(tenon_member_finder *finder, tenon_string piece);
void tenon_member_finder_free(tenon_member_finder *finder);

/* Takes the next item off the text of a valid array, or the next member off that of an object. The
 * text starts at its bracket or brace. */
tenon_string tenon_json_next_item(tenon_string *array);

#endif
