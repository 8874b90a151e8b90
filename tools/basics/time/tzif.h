/* tzif.h - a zone's rules, from a file of tzdata (RFC 8536).
 *
 * libc reads these too, but for one zone in a process, and not on every system.
 */
#ifndef TENON_BASICS_TZIF_H
#define TENON_BASICS_TZIF_H

#include "tz_string.h"

/* It points into the file's bytes. With only `yearly` set, it is a zone that has no history. */
typedef struct basics_tzif {
    size_t count, time_size; /* of the transitions */
    const uint8_t *times, *type_numbers, *types;
    const char *abbreviations;
    bool has_leap_seconds;
    basics_tz_string yearly; /* after the last transition, if it has an abbreviation */
} basics_tzif;

/* False if the bytes are damaged. Their last newline becomes a NUL. */
bool basics_tzif_parse(char *bytes, size_t size, basics_tzif *rules);

basics_time_type basics_tzif_at(const basics_tzif *rules, int64_t instant);

#endif
