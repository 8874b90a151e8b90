#include "zone.h"

#include <errno.h>

#include "old_names.h"
#include "zone_hint.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { MAX_OFFSET_MINUTES = 18 * 60, MAX_FILE = 1 << 20 };

static const basics_zone utc = {"UTC", {.yearly.standard.abbreviation = {"UTC", 3}}};

static tenon_result check_rules(tenon_call *call, const basics_zone *zone) {
    const int64_t lately = 1500000000;
    /* This is tzdata's mark for a time that nobody has set. */
    if (tenon_string_is(basics_tzif_at(&zone->rules, lately).abbreviation, "-00"))
        return tenon_refuse(call,
                            "The time zone '%s' stands for one that is not known. Ask the user, "
                            "and pass a name such as Europe/Oslo.",
                            zone->name);
    if (zone->rules.has_leap_seconds)
        return tenon_refuse(call,
                            "The time zone '%s' counts leap seconds, which Unix time does not. "
                            "Pass a tzdata name such as Europe/Oslo.",
                            zone->name);
    return tenon_done();
}

/* Leaves `found` false if there is no file of rules at `path`. */
static tenon_result read_rules(tenon_call *call, const char *path, basics_zone *zone, bool *found) {
    tenon_buffer *file = tenon_call_buffer(call);
    int error = tenon_path_read(path, MAX_FILE, file);
    *found = !error && file->size >= 4 && !memcmp(file->data, "TZif", 4);
    if (error && error != ENOENT && error != EILSEQ && error != ENOTDIR && error != EISDIR &&
        error != ENAMETOOLONG && error != EFBIG)
        return tenon_fail(call, "The rules of the time zone could not be read: %s.",
                          strerror(error));
    if (!*found)
        return tenon_done();
    if (!basics_tzif_parse(file->data, file->size, &zone->rules))
        return tenon_fail(call, "The rules of the time zone '%s' are damaged. Reinstall tzdata.",
                          zone->name);
    return check_rules(call, zone);
}

/* Some systems leave tzdata's old names out. */
static tenon_result read_named(tenon_call *call, const char *name, basics_zone *zone, bool *found) {
    const char *path = tenon_format(call, "%s/%s", tenon_zone_folder(), name);
    TENON_STEP(read_rules(call, path, zone, found));
    const char *present = *found ? NULL : basics_present_name(name);
    return present ? read_named(call, present, zone, found) : tenon_done();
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

    zone->rules.yearly.standard =
        (basics_time_type){(*sign == '+' ? 60 : -60) * minutes,
                           .abbreviation = tenon_string_of(tenon_format(
                               call, "UTC%c%02d%02d", *sign, minutes / 60, minutes % 60))};
    return tenon_done();
}

static tenon_result find_local(tenon_call *call, basics_zone *zone) {
    tenon_local_zone local;
    tenon_local_zone_get(&local);
    const char *setting = tenon_format(call, "%s", local.setting);
    if (!*setting) {
        *zone = utc;
        return tenon_done();
    }

    bool found;
    if (is_zone_name(local.name))
        zone->name = tenon_format(call, "%s", local.name);
    TENON_STEP((local.is_path ? read_rules : read_named)(call, setting, zone, &found));
    if (found)
        return tenon_done();
    zone->name = "local";
    if (basics_tz_string_parse(setting, &zone->rules.yearly))
        return check_rules(call, zone);
    return tenon_refuse(call,
                        "The local time zone is unknown: %s'%s' is no zone that this system "
                        "has. Ask the user, and pass a name such as Europe/Oslo or an offset "
                        "such as +05:30.",
                        local.is_from_tz ? "the server's TZ setting " : "",
                        tenon_excerpt(call, tenon_string_of(setting)));
}

static tenon_result refuse_unknown(tenon_call *call, const char *name) {
    const char *folder = tenon_zone_folder();
    const char *shown = tenon_excerpt(call, tenon_string_of(name));
    if (tenon_path_describe(tenon_format(call, "%s/Europe/London", folder),
                            &(tenon_file_info){0}) == ENOENT)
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
    *zone = (basics_zone){name, utc.rules};
    if (!strcmp(name, utc.name))
        return tenon_done();
    if (!strcmp(name, "local"))
        return find_local(call, zone);

    const char *sign = name + (!strncmp(name, "UTC", 3) || !strncmp(name, "GMT", 3) ? 3 : 0);
    if (*sign == '+' || *sign == '-')
        return find_offset(call, name, sign, zone);

    bool found = false;
    if (is_zone_name(name))
        TENON_STEP(read_named(call, name, zone, &found));
    return found ? tenon_done() : refuse_unknown(call, name);
}
