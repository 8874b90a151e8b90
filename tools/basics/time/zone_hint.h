/* zone_hint.h - the zones that a name which is none may have meant. */
#ifndef TENON_BASICS_ZONE_HINT_H
#define TENON_BASICS_ZONE_HINT_H

#include <tenon/tenon.h>

/* Such as "Europe/Oslo" or "America/Chicago or Asia/Shanghai". Empty if nothing comes near. */
const char *basics_zone_hint(tenon_call *call, const char *tzdata_folder, const char *name);

#endif
