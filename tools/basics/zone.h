/* zone.h - time zones by name, and what their clocks show.
 *
 * libc holds the rules, but takes a zone only from TZ and reads whatever it cannot load as UTC. So
 * a name is checked before libc sees it, and entering a zone changes the whole process: only an
 * isolated tool may do so.
 */
#ifndef TENON_BASICS_ZONE_H
#define TENON_BASICS_ZONE_H

#include <tenon/tenon.h>

typedef struct basics_zone {
    const char *name; /* for `local`, the tzdata name that it stands for, if that is known */
    const char *tz;   /* what TZ must be */
} basics_zone;

/* `local` is read from TZ, so find every zone before entering any. */
tenon_result basics_zone_find(tenon_call *call, const char *name, basics_zone *zone);

/* Makes it the zone of localtime_r. */
tenon_result basics_zone_enter(tenon_call *call, const basics_zone *zone);

#endif
