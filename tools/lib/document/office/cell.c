/* cell.c - number formats are in ECMA-376 part 1, 18.8.30 and 18.8.31; dates in 18.17.4. */
#include "cell.h"

#include <math.h>
#include <stdlib.h>

enum { DAY_MILLISECONDS = 86400000, DAYS_TO_YEAR_10000 = 2958466, DAYS_TO_1904 = 1462 };

static enum cell_format built_in_format(int id) {
    if (id == 46)
        return CELL_DURATION;
    if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || id == 45 || id == 47)
        return CELL_TIME;
    bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ||
                   (id >= 71 && id <= 81);
    return is_date ? CELL_DATE : CELL_NUMBER;
}

enum cell_format document_cell_format(int id, const char *code) {
    if (!*code)
        return built_in_format(id);
    bool has_day = false, has_month = false, has_time = false;
    for (; *code && *code != ';'; code++) {
        if (*code == '[') {
            size_t units = strspn(code + 1, "hHmMsS");
            if (units && code[1 + units] == ']')
                return CELL_DURATION;
        }
        if (*code == '"' || *code == '[') {
            if (!(code = strchr(code + 1, *code == '[' ? ']' : '"')))
                break;
        } else if (strchr("\\_*", *code) && code[1]) {
            code++;
        } else {
            has_day |= strchr("dDyY", *code) != NULL;
            has_month |= strchr("mM", *code) != NULL;
            has_time |= strchr("hHsS", *code) != NULL;
        }
    }
    return has_day ? CELL_DATE : has_time ? CELL_TIME : has_month ? CELL_DATE : CELL_NUMBER;
}

/* At least two digits. */
static void put_field(tenon_buffer *out, const char *before, int64_t value) {
    tenon_buffer_puts(out, before);
    if (value < 10)
        tenon_buffer_putc(out, '0');
    tenon_buffer_integer(out, value);
}

static void put_time(tenon_buffer *out, const char *before, int64_t milliseconds) {
    put_field(out, before, milliseconds / 3600000);
    put_field(out, ":", milliseconds / 60000 % 60);
    put_field(out, ":", milliseconds / 1000 % 60);
    if (milliseconds % 1000)
        tenon_buffer_printf(out, ".%03d", (int)(milliseconds % 1000));
}

/* Day 1 is 1900-01-01, and day 60 is a 29th of February that only spreadsheets have. */
static void put_day(tenon_buffer *out, int64_t serial) {
    enum { FROM_MARCH_OF_YEAR_0 = 693899, ERA = 146097 };
    int64_t days = serial + (serial < 60) + FROM_MARCH_OF_YEAR_0, of_era = days % ERA;
    int64_t year = (of_era - of_era / 1460 + of_era / 36524 - of_era / (ERA - 1)) / 365;
    int64_t of_year = of_era - (365 * year + year / 4 - year / 100);
    int64_t from_march = (5 * of_year + 2) / 153;
    put_field(out, "", days / ERA * 400 + year + (from_march >= 10));
    put_field(out, "-", (from_march + 2) % 12 + 1);
    put_field(out, "-", of_year - (153 * from_march + 2) / 5 + 1 + (serial == 60));
}

static void put_moment(tenon_buffer *out, double serial, enum cell_format format, bool from_1904) {
    int64_t milliseconds = (int64_t)(fabs(serial) * DAY_MILLISECONDS + 0.5);
    int64_t day = milliseconds / DAY_MILLISECONDS;
    if (format == CELL_DURATION || (!day && (format == CELL_TIME || !from_1904))) {
        put_time(out, serial < 0 ? "-" : "", milliseconds);
        return;
    }
    put_day(out, day + (from_1904 ? DAYS_TO_1904 : 0));
    if (milliseconds % DAY_MILLISECONDS)
        put_time(out, "T", milliseconds % DAY_MILLISECONDS);
}

/* Whether printing a number anew could only lose digits or time. */
static bool is_shortest(tenon_string number) {
    const char *start = number.data + (*number.data == '-'), *at = start;
    while (*at >= '0' && *at <= '9')
        at++;
    if (at == start || (*start == '0' && at > start + 1))
        return false;
    if (*at != '.')
        return !*at;
    while (*++at >= '0' && *at <= '9')
        continue;
    return !*at && at[-1] > '0' && at - start <= 16;
}

enum workbook_type document_put_cell_number(tenon_buffer *out, tenon_string stored,
                                            enum cell_format format, bool counts_from_1904) {
    if (format == CELL_NUMBER && is_shortest(stored)) {
        tenon_buffer_append(out, stored.data, stored.size);
        return WORKBOOK_NUMBER;
    }
    char *end;
    double value = strtod(stored.data, &end);
    if (end == stored.data || end[strspn(end, " \t\r\n")] || !isfinite(value)) {
        document_put_cell_text(out, stored);
        return WORKBOOK_TEXT;
    }
    if (format == CELL_NUMBER || fabs(value) >= DAYS_TO_YEAR_10000 ||
        (value < 0 && format != CELL_DURATION)) {
        tenon_buffer_number(out, value);
        return WORKBOOK_NUMBER;
    }
    put_moment(out, value, format, counts_from_1904);
    return WORKBOOK_DATE;
}

enum { ESCAPE_SIZE = sizeof "_x000D_" - 1 };

/* The UTF-16 unit that is escaped at `at`, or -1. */
static long escape_at(const char *at, const char *end) {
    if (end - at < ESCAPE_SIZE || at[0] != '_' || at[1] != 'x' || at[6] != '_' ||
        strspn(at + 2, "0123456789abcdefABCDEF") != 4)
        return -1;
    return strtol(at + 2, NULL, 16);
}

static void put_character(tenon_buffer *out, long code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    tenon_buffer_putc(out, (char)((more ? 0xff80 >> more : 0) | code >> 6 * more));
    while (more--)
        tenon_buffer_putc(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

void document_put_cell_text(tenon_buffer *out, tenon_string stored) {
    const char *at = stored.data, *end = at + stored.size;
    for (const char *mark; at < end && (mark = memchr(at, '_', (size_t)(end - at)));) {
        long code = escape_at(mark, end);
        tenon_buffer_append(out, at, (size_t)(mark - at) + (code < 0));
        at = mark + (code < 0 ? 1 : ESCAPE_SIZE);
        long low = code >> 10 == 0xd800 >> 10 ? escape_at(at, end) : -1;
        if (low >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            at += ESCAPE_SIZE;
        }
        if (code >= 0)
            put_character(out, !code || code >> 11 == 0xd800 >> 11 ? 0xfffd : code);
    }
    tenon_buffer_append(out, at, (size_t)(end - at));
}
