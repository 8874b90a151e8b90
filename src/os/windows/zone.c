/* zone.c - tzdata's files lie beside the program, and Windows has its own names for zones. */
#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>
#include <uv.h>

#include "os/windows/convert.h"
#include "os/windows/zone_names.h"

static char folder[TENON_PATH_MAX];

static void find_folder(void) {
    static const char beside[] = "\\zoneinfo";
    if (!uv_os_getenv("TZDIR", folder, &(size_t){sizeof folder}) && tenon_path_is_absolute(folder))
        return;
    if (uv_exepath(folder, &(size_t){sizeof folder - sizeof beside}))
        *folder = '\0';
    char *name = strrchr(folder, '\\');
    strcpy(name ? name : folder, beside);
}

const char *tenon_zone_folder(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, find_folder);
    return folder;
}

/* A zone that is not in the table keeps its own name, so that the refusal can show it. */
static void name_system_zone(char *name, size_t room) {
    DYNAMIC_TIME_ZONE_INFORMATION system = {0};
    GetDynamicTimeZoneInformation(&system);
    const wchar_t *key = *system.TimeZoneKeyName ? system.TimeZoneKeyName : L"unknown";
    tenon_text_from_wide(key, wcslen(key), name, room);

    /* The user may have turned daylight saving time off. A rule's sign is as that of the bias. */
    if (system.DynamicDaylightTimeDisabled) {
        long minutes = labs(system.Bias);
        snprintf(name, room, "<%c%02ld%02ld>%c%ld:%02ld", system.Bias > 0 ? '-' : '+', minutes / 60,
                 minutes % 60, system.Bias > 0 ? '+' : '-', minutes / 60, minutes % 60);
        return;
    }
    char *usual_end = strstr(name, " Standard Time");
    for (size_t i = 0; i < TENON_COUNT(zone_names); i++) {
        const char *known = zone_names[i][0];
        bool is_short_form = usual_end && !usual_end[strlen(" Standard Time")] &&
                             tenon_string_is((tenon_string){name, usual_end - name}, known);
        if (is_short_form || !strcmp(name, known)) {
            strcpy(name, zone_names[i][1]);
            return;
        }
    }
}

void tenon_local_zone_get(tenon_local_zone *zone) {
    char *name = zone->name;
    zone->is_from_tz = !uv_os_getenv("TZ", name, &(size_t){sizeof zone->name}) && *name;
    if (!zone->is_from_tz)
        name_system_zone(name, sizeof zone->name);
    if (*name == ':')
        memmove(name, name + 1, strlen(name));
    zone->setting = name;
    zone->is_path = tenon_path_is_absolute(name);
}
