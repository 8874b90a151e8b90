/* scan.h - one pass over a JSON text before jansson's, which knows only strings and nesting.
 *
 * It measures the text, since 4 MiB of "{}," costs jansson 300 MiB. It also spares jansson long
 * string values and indentation, which it reads a byte at a time, and integers past 64 bits, which
 * it refuses. The scan judges nothing: whatever is invalid stays as it is, for jansson.
 */
#ifndef TENON_JSON_SCAN_H
#define TENON_JSON_SCAN_H

#include <tenon/tenon.h>

typedef struct tenon_scan {
    size_t depth, values;  /* the scan stops as soon as one of them is past its limit */
    tenon_buffer skeleton; /* what jansson should read in place of the text; empty if the same */
    tenon_buffer lifted;   /* the strings for which the skeleton has stand-ins */
} tenon_scan;

/* `scan` starts as {0}. Returns false without memory. */
bool tenon_scan_text(tenon_scan *scan, tenon_string text, bool keep_big_integers);

/* Puts the lifted strings back into what jansson made of the skeleton. False without memory. */
bool tenon_scan_restore(const tenon_scan *scan, json_t *value);

/* Overwrites each number that no double holds with a zero of the same length. Returns where the
 * first one ends, or 0. */
size_t tenon_scan_zero_huge_numbers(tenon_buffer *text, bool *out_of_memory);

void tenon_scan_free(tenon_scan *scan);

#endif
