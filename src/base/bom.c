#include <tenon/tenon.h>

/* The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
static const tenon_bom marks[] = {
    {"UTF-8", {TENON_UTF8_BOM, 3}, 1},    {"UTF-32LE", {"\xff\xfe\0\0", 4}, 4},
    {"UTF-32BE", {"\0\0\xfe\xff", 4}, 4}, {"UTF-16LE", {"\xff\xfe", 2}, 2},
    {"UTF-16BE", {"\xfe\xff", 2}, 2},
};

static bool starts_with(tenon_string text, const tenon_bom *mark) {
    return text.size >= mark->bytes.size && !memcmp(text.data, mark->bytes.data, mark->bytes.size);
}

const tenon_bom *tenon_bom_find(tenon_string text) {
    for (size_t i = 0; i < TENON_COUNT(marks); i++)
        if (starts_with(text, &marks[i]))
            return &marks[i];
    return NULL;
}

tenon_string tenon_utf8_skip_bom(tenon_string text) {
    size_t size = marks->bytes.size;
    return starts_with(text, marks) ? (tenon_string){text.data + size, text.size - size} : text;
}
