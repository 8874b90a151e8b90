/* zone.h - where the system keeps its time zones, and which one the user is in. */
#ifndef TENON_ZONE_H
#define TENON_ZONE_H

#include <tenon/file.h>

TENON_BEGIN_DECLS

/* The folder of tzdata's files, each under its zone's name. It need not exist. */
const char *tenon_zone_folder(void);

typedef struct tenon_local_zone {
    const char *setting; /* a zone's name, a rule as TZ spells it, or a path; empty for UTC */
    bool is_path, is_from_tz;
    char name[TENON_PATH_MAX]; /* what the zone may be called; empty if nothing tells */
} tenon_local_zone;

void tenon_local_zone_get(tenon_local_zone *zone);

TENON_END_DECLS

#endif
