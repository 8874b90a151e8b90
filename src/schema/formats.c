#include "schema/formats.h"

#include <uv.h>

/* Takes `shape` off the start of `text`. In a shape, 9 is any digit and x any hexadecimal one. */
static bool take(tenon_string *text, const char *shape) {
    size_t size = strlen(shape);
    if (text->size < size)
        return false;
    for (size_t i = 0; i < size; i++) {
        char byte = tenon_ascii_lower(text->data[i]);
        if (shape[i] == '9'   ? !tenon_ascii_is_digit(byte)
            : shape[i] == 'x' ? tenon_ascii_hex_value(byte) < 0
                              : byte != shape[i])
            return false;
    }
    *text = (tenon_string){text->data + size, text->size - size};
    return true;
}

static int two_digits(const char *at) {
    return (at[0] - '0') * 10 + at[1] - '0';
}

static bool take_date(tenon_string *text) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const char *at = text->data;
    if (!take(text, "9999-99-99"))
        return false;
    int year = two_digits(at) * 100 + two_digits(at + 2);
    int month = two_digits(at + 5), day = two_digits(at + 8);
    bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] + has_leap_day;
}

static bool take_hour_and_minute(tenon_string *text) {
    const char *at = text->data;
    return take(text, "99:99") && two_digits(at) < 24 && two_digits(at + 3) < 60;
}

static bool is_date(tenon_string text) {
    return take_date(&text) && !text.size;
}

/* RFC 3339's full-time, which has an offset and may have a leap second. */
static bool is_time(tenon_string text) {
    if (!take_hour_and_minute(&text) || !take(&text, ":99") || two_digits(text.data - 2) > 60)
        return false;
    for (bool in_fraction = take(&text, ".9"); in_fraction;)
        in_fraction = take(&text, "9");
    if (take(&text, "z"))
        return !text.size;
    return (take(&text, "+") || take(&text, "-")) && take_hour_and_minute(&text) && !text.size;
}

static bool is_date_time(tenon_string text) {
    return take_date(&text) && take(&text, "t") && is_time(text);
}

static bool is_uuid(tenon_string text) {
    return take(&text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") && !text.size;
}

/* Takes letters, digits and `others` off the start of `text`, and says whether there were any. */
static bool take_word(tenon_string *text, const char *others) {
    size_t size = 0;
    for (; size < text->size; size++) {
        char byte = text->data[size];
        if (!tenon_ascii_is_letter(byte) && !tenon_ascii_is_digit(byte) &&
            !(byte && strchr(others, byte)))
            break;
    }
    *text = (tenon_string){text->data + size, text->size - size};
    return size;
}

static bool take_dotted_words(tenon_string *text, const char *others) {
    bool taken = take_word(text, others);
    while (taken && take(text, "."))
        taken = take_word(text, others);
    return taken;
}

/* RFC 5321's usual form: no quoted name, and no numeric address in brackets. */
static bool is_email(tenon_string text) {
    return take_dotted_words(&text, "!#$%&'*+-/=?^_`{|}~") && take(&text, "@") &&
           take_dotted_words(&text, "-") && !text.size;
}

/* A scheme, and then only the characters that RFC 3986 allows. */
static bool is_uri(tenon_string text) {
    if (!text.size || !tenon_ascii_is_letter(*text.data) || !take_word(&text, "+-.") ||
        !take(&text, ":"))
        return false;
    for (bool more = true; more;)
        more = take_word(&text, "-._~:/?#[]@!$&'()*+,;=") || take(&text, "%xx");
    return !text.size;
}

static bool is_address(int family, tenon_string text) {
    char spelt[64] = "", address[16];
    tenon_string rest = text;
    if (text.size >= sizeof spelt || !take_word(&rest, ".:") || rest.size)
        return false;
    memcpy(spelt, text.data, text.size);
    return uv_inet_pton(family, spelt, address) == 0;
}

static bool is_ipv4(tenon_string text) {
    return is_address(AF_INET, text);
}

static bool is_ipv6(tenon_string text) {
    return is_address(AF_INET6, text);
}

const struct string_format *tenon_string_format(const char *name) {
    static const struct string_format formats[] = {
        {"date", "a date such as 2026-01-31", is_date, true},
        {"time", "a time with its offset, such as 09:30:00Z", is_time, true},
        {"date-time", "a date and time such as 2026-01-31T09:30:00Z", is_date_time, true},
        {"uuid", "a UUID such as 123e4567-e89b-12d3-a456-426614174000", is_uuid, true},
        {"email", "an email address such as name@example.com", is_email, true},
        {"uri", "a URI such as https://example.com/a%20b", is_uri, false},
        {"ipv4", "an IPv4 address such as 192.0.2.1", is_ipv4, true},
        {"ipv6", "an IPv6 address such as 2001:db8::1", is_ipv6, true},
    };
    for (size_t i = 0; name && i < TENON_COUNT(formats); i++)
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}
