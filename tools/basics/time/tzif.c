#include "tzif.h"

#include "calendar.h"

enum { VERSION_AT = 4, COUNTS_AT = 20, HEADER_SIZE = 44, TYPE_SIZE = 6 };
enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, TRANSITIONS, TYPES, LETTERS, COUNTS };

static int64_t big_endian(const uint8_t *bytes, size_t size) {
    int64_t value = bytes[0] < 128 ? bytes[0] : bytes[0] - 256;
    for (size_t i = 1; i < size; i++)
        value = value * 256 + bytes[i];
    return value;
}

static basics_time_type type_of(const basics_tzif *rules, size_t number) {
    const uint8_t *type = rules->types + number * TYPE_SIZE;
    return (basics_time_type){(int32_t)big_endian(type, 4), type[4],
                              tenon_string_of(rules->abbreviations + type[5])};
}

static bool is_sound(const basics_tzif *rules, size_t types, size_t letters) {
    bool sound = types && letters && !rules->abbreviations[letters - 1];
    for (size_t i = 0; sound && i < rules->count; i++)
        sound = rules->type_numbers[i] < types;
    for (size_t i = 0; sound && i < types; i++) {
        const uint8_t *type = rules->types + i * TYPE_SIZE;
        int64_t offset = big_endian(type, 4);
        sound = type[5] < letters && offset > -25 * BASICS_HOUR && offset < 26 * BASICS_HOUR;
    }
    return sound;
}

/* Reads a header and its data. Returns their size, or 0. */
static size_t read_block(const char *bytes, size_t size, size_t time_size, basics_tzif *rules) {
    if (size < HEADER_SIZE || memcmp(bytes, "TZif", 4))
        return 0;
    const uint8_t *header = (const uint8_t *)bytes;
    const size_t item_sizes[COUNTS] = {1, 1, time_size + 4, time_size + 1, TYPE_SIZE, 1};
    size_t counts[COUNTS];
    uint64_t end = HEADER_SIZE;
    for (size_t i = 0; i < COUNTS; i++) {
        counts[i] = (uint32_t)big_endian(header + COUNTS_AT + 4 * i, 4);
        end += (uint64_t)counts[i] * item_sizes[i];
    }
    if (end > size)
        return 0;

    *rules = (basics_tzif){counts[TRANSITIONS], time_size, .times = header + HEADER_SIZE,
                           .has_leap_seconds = counts[LEAP_SECONDS]};
    rules->type_numbers = rules->times + rules->count * time_size;
    rules->types = rules->type_numbers + rules->count;
    rules->abbreviations = (const char *)rules->types + counts[TYPES] * TYPE_SIZE;
    return is_sound(rules, counts[TYPES], counts[LETTERS]) ? (size_t)end : 0;
}

/* From version 2 on, a block with times of 4 bytes is followed by one with 8, and a line. */
bool basics_tzif_parse(char *bytes, size_t size, basics_tzif *rules) {
    size_t first = read_block(bytes, size, 4, rules);
    if (!first || !bytes[VERSION_AT])
        return first;
    size_t second = read_block(bytes + first, size - first, 8, rules);
    char *line = bytes + first + second, *last = bytes + size - 1;
    if (!second || line >= last || *line != '\n' || *last != '\n')
        return false;
    *last = '\0';
    return !line[1] || basics_tz_string_parse(line + 1, &rules->yearly);
}

basics_time_type basics_tzif_at(const basics_tzif *rules, int64_t instant) {
    size_t passed = 0;
    for (size_t end = rules->count; passed < end;) {
        size_t middle = passed + (end - passed) / 2;
        if (big_endian(rules->times + middle * rules->time_size, rules->time_size) <= instant)
            passed = middle + 1;
        else
            end = middle;
    }
    if (passed == rules->count && rules->yearly.standard.abbreviation.size)
        return basics_tz_string_at(&rules->yearly, instant);
    return type_of(rules, passed ? rules->type_numbers[passed - 1] : 0);
}
