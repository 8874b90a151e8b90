/* zone.h - time zones by name. */
#ifndef TENON_BASICS_ZONE_H
#define TENON_BASICS_ZONE_H

#include "tzif.h"

typedef struct basics_zone {
    const char *name; /* for `local`, the tzdata name that it stands for, if that is known */
    basics_tzif rules;
} basics_zone;

/* The zone lasts as long as the call. */
tenon_result basics_zone_find(tenon_call *call, const char *name, basics_zone *zone);

#endif
