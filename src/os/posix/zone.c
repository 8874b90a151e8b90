/* zone.c - TZDIR, TZ and /etc/localtime. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tenon/tenon.h>
#include <unistd.h>

const char *tenon_zone_folder(void) {
    const char *folder = getenv("TZDIR");
    return folder && *folder == '/' ? folder : "/usr/share/zoneinfo";
}

void tenon_local_zone_get(tenon_local_zone *zone) {
    static const char system_zone[] = "/etc/localtime", folder[] = "/zoneinfo/";
    const char *tz = getenv("TZ"), *setting = tz ? tz + (*tz == ':') : system_zone;
    if (!tz && lstat(system_zone, &(struct stat){0}) < 0 && errno == ENOENT)
        setting = "";
    *zone = (tenon_local_zone){setting, .is_path = *setting == '/', .is_from_tz = tz};

    /* A file's name is known as far as its path, or the link there, tells. */
    const char *name = setting;
    char target[TENON_PATH_MAX] = "";
    if (zone->is_path) {
        name = strstr(setting, folder);
        if (!name && readlink(setting, target, sizeof target - 1) > 0)
            name = strstr(target, folder);
        name = name ? name + strlen(folder) : "";
    }
    (void)snprintf(zone->name, sizeof zone->name, "%s", name);
}
