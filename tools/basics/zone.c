#include "zone.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "zone_hint.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define SYSTEM_ZONE "/etc/localtime"

enum { MAX_OFFSET_MINUTES = 18 * 60 };

static const basics_zone utc = {"UTC", "UTC0"};

static const char *tzdata_folder(void) {
    const char *folder = getenv("TZDIR");
    return folder && *folder == '/' ? folder : "/usr/share/zoneinfo";
}

/* If not, errno tells whether a shortage is the cause. */
static bool is_tzif(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    char magic[4];
    ssize_t size;
    do {
        errno = 0;
        size = read(file, magic, sizeof magic);
    } while (size < 0 && errno == EINTR);
    close(file);
    return size == sizeof magic && !memcmp(magic, "TZif", 4);
}

static tenon_result fail_for_shortage(tenon_call *call) {
    return tenon_fail(call, "The rules of the time zone could not be read: %s.", strerror(errno));
}

/* The capital keeps out what lies among the zones but is none: right/, posixrules, localtime. */
static bool is_zone_name(const char *name) {
    return strspn(name, CAPITALS) && !strstr(name, "//") &&
           !name[strspn(name, CAPITALS "abcdefghijklmnopqrstuvwxyz" DIGITS "/_+-")];
}

/* H, HH, HHMM, H:MM or HH:MM in minutes, or -1. */
static int offset_minutes(const char *text) {
    size_t digits = strspn(text, DIGITS);
    size_t hour_digits = digits == 4 && !text[4] ? 2 : digits;
    if (hour_digits < 1 || hour_digits > 2)
        return -1;
    int hours = hour_digits == 1 ? text[0] - '0' : (text[0] - '0') * 10 + text[1] - '0';
    if (!text[hour_digits])
        return hours * 60;

    const char *minutes = text + hour_digits + (text[hour_digits] == ':');
    if (strspn(minutes, DIGITS) != 2 || minutes[2] || minutes[0] > '5')
        return -1;
    return hours * 60 + (minutes[0] - '0') * 10 + minutes[1] - '0';
}

static tenon_result find_offset(tenon_call *call, const char *name, const char *sign,
                                basics_zone *zone) {
    int minutes = offset_minutes(sign + 1);
    if (minutes < 0 || minutes > MAX_OFFSET_MINUTES)
        return tenon_refuse(call,
                            "'%s' is not an offset from UTC. Write one like +05:30 or UTC-3, "
                            "between -18:00 and +18:00.",
                            tenon_excerpt(call, tenon_string_of(name)));

    /* TZ counts westward. */
    zone->tz = tenon_format(call, "<UTC%c%02d%02d>%c%d:%02d", *sign, minutes / 60, minutes % 60,
                            *sign == '+' ? '-' : '+', minutes / 60, minutes % 60);
    return tenon_done();
}

/* Whether TZ spells its rule out, as in CET-1CEST,M3.5.0,M10.5.0/3 (POSIX, and RFC 8536). */
static bool is_rule(const char *tz) {
#define NAME "([A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)"
#define MINUTES "(:[0-5]?[0-9]){0,2}"
#define OFFSET "[+-]?([01]?[0-9]|2[0-4])" MINUTES
#define CHANGE ",(J?[0-9]{1,3}|M(0?[1-9]|1[0-2])\\.[1-5]\\.[0-6])(/[+-]?[0-9]{1,3}" MINUTES ")?"
    regex_t rule;
    if (regcomp(&rule, "^" NAME OFFSET "(" NAME "(" OFFSET ")?(" CHANGE CHANGE ")?)?$",
                REG_EXTENDED | REG_NOSUB))
        return false;
    bool matches = !regexec(&rule, tz, 0, NULL, 0);
    regfree(&rule);
    return matches;
}

/* The name of the zone at `path`, as far as the path or the link there tells. */
static const char *name_at(tenon_call *call, const char *path) {
    char target[PATH_MAX] = "";
    const char *folder = strstr(path, "/zoneinfo/");
    if (!folder && readlink(path, target, sizeof target - 1) > 0)
        folder = strstr(target, "/zoneinfo/");
    const char *name = folder ? folder + strlen("/zoneinfo/") : "";
    return is_zone_name(name) ? tenon_format(call, "%s", name) : "local";
}

static tenon_result find_local(tenon_call *call, basics_zone *zone) {
    const char *tz = getenv("TZ");
    char link;
    bool is_unset = !tz && access(SYSTEM_ZONE, F_OK) && readlink(SYSTEM_ZONE, &link, 1) < 0;
    const char *setting = !tz ? SYSTEM_ZONE : tz + (*tz == ':');
    if (is_unset || !*setting) { /* the two ways in which a system says that it keeps UTC */
        *zone = utc;
        return tenon_done();
    }

    const char *path =
        *setting == '/' ? setting : tenon_format(call, "%s/%s", tzdata_folder(), setting);
    if (is_tzif(path)) {
        zone->name =
            is_zone_name(setting) ? tenon_format(call, "%s", setting) : name_at(call, path);
        zone->tz = tenon_format(call, ":%s", path);
    } else if (tenon_is_shortage(errno)) {
        return fail_for_shortage(call);
    } else if (is_rule(setting)) {
        zone->tz = tenon_format(call, "%s", setting);
    } else {
        return tenon_refuse(call,
                            "The local time zone is unknown: %s'%s' is no zone that this system "
                            "has. Ask the user, and pass a name such as Europe/Oslo or an offset "
                            "such as +05:30.",
                            tz ? "the server's TZ setting " : "",
                            tenon_excerpt(call, tenon_string_of(setting)));
    }
    return tenon_done();
}

static tenon_result refuse_unknown(tenon_call *call, const char *name) {
    const char *folder = tzdata_folder();
    const char *shown = tenon_excerpt(call, tenon_string_of(name));
    if (!is_tzif(tenon_format(call, "%s/Europe/London", folder)))
        return tenon_refuse(call,
                            "Cannot look up the time zone '%s': tzdata is missing from %s. Until "
                            "it is installed, use UTC or an offset such as +05:30.",
                            shown, folder);

    const char *hint = basics_zone_hint(call, folder, name);
    return tenon_refuse(call,
                        "Unknown time zone '%s'. %sUse a tzdata name such as Europe/Oslo, UTC, an "
                        "offset such as +05:30, or local.",
                        shown, *hint ? tenon_format(call, "Did you mean %s? ", hint) : "");
}

tenon_result basics_zone_find(tenon_call *call, const char *name, basics_zone *zone) {
    *zone = (basics_zone){name, utc.tz};
    if (!strcmp(name, utc.name))
        return tenon_done();
    if (!strcmp(name, "local"))
        return find_local(call, zone);

    const char *sign = name + (!strncmp(name, "UTC", 3) || !strncmp(name, "GMT", 3) ? 3 : 0);
    if (*sign == '+' || *sign == '-')
        return find_offset(call, name, sign, zone);

    const char *path = tenon_format(call, "%s/%s", tzdata_folder(), name);
    if (!is_zone_name(name))
        return refuse_unknown(call, name);
    if (!is_tzif(path))
        return tenon_is_shortage(errno) ? fail_for_shortage(call) : refuse_unknown(call, name);
    zone->tz = tenon_format(call, ":%s", path);
    return tenon_done();
}

tenon_result basics_zone_enter(tenon_call *call, const basics_zone *zone) {
    if (setenv("TZ", zone->tz, 1))
        return tenon_no_memory(call);
    errno = 0;
    tzset();

    /* The only sign that glibc gave up on a file is a zone with no abbreviation. */
    const time_t probe = 1500000000;
    struct tm clock;
    bool is_read = localtime_r(&probe, &clock) && clock.tm_zone && *clock.tm_zone;
    if (!is_read && tenon_is_shortage(errno))
        return fail_for_shortage(call);
    if (!is_read)
        return tenon_fail(call, "The rules of the time zone '%s' are damaged. Reinstall tzdata.",
                          zone->name);
    if (!strcmp(clock.tm_zone, "-00")) /* tzdata's mark for a time that nobody has set */
        return tenon_refuse(call,
                            "The time zone '%s' stands for one that is not known. Ask the user, "
                            "and pass a name such as Europe/Oslo.",
                            zone->name);
    if ((probe + clock.tm_gmtoff) % 60 != clock.tm_sec)
        return tenon_refuse(call,
                            "The time zone '%s' counts leap seconds, which Unix time does not. "
                            "Pass a tzdata name such as Europe/Oslo.",
                            zone->name);
    return tenon_done();
}
