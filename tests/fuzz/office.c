/* office.c - an Office file gives lines of UTF-8, or a cause. A case is a zip file, or the parts of
 * one: each is its name on a line, its XML, and a form feed. */
#include "document/office/office.h"
#include "fuzz.h"

static void put_numbers(tenon_buffer *out, const size_t *numbers, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        tenon_buffer_putc(out, (char)(numbers[i / 4] >> i % 4 * 8));
}

/* With only the fields that the reader looks at. */
static tenon_string zipped(tenon_string parts) {
    tenon_buffer *zip = fuzz_buffer(), *list = fuzz_buffer();
    while (parts.size) {
        tenon_string name = fuzz_take(&parts, '\n'), xml = fuzz_take(&parts, '\f');
        size_t checksum = crc32(0, (const Bytef *)xml.data, (uInt)xml.size);
        put_numbers(list,
                    (size_t[]){0x02014b50, 0, 0, 0, checksum, xml.size, xml.size, name.size, 0, 0},
                    10);
        tenon_buffer_append(list, "\0", 2);
        put_numbers(list, &(size_t){zip->size}, 1);
        tenon_buffer_append(list, name.data, name.size);
        tenon_buffer_append(zip, (char[30]){"PK\3\4"}, 30);
        tenon_buffer_append(zip, xml.data, xml.size);
    }
    size_t end[] = {0x06054b50, 0, 0, list->size, zip->size, 0};
    tenon_buffer_append(zip, list->data, list->size);
    put_numbers(zip, end, TENON_COUNT(end));
    return tenon_buffer_string(zip);
}

void fuzz_one(tenon_string input) {
    tenon_file file, output;
    REQUIRE(!tenon_file_create_scratch(&file) && !tenon_file_create_scratch(&output));
    REQUIRE(
        !tenon_file_write(file, 0, tenon_ascii_starts_with(input, "PK") ? input : zipped(input)));
    tenon_error error = {""};
    if (document_convert_office("", file, output, &error)) {
        tenon_buffer *written = fuzz_buffer();
        tenon_file_info info;
        REQUIRE(!tenon_file_describe(output, &info) &&
                !tenon_file_read(output, 0, (size_t)info.size, written));
        tenon_string text = tenon_buffer_string(written);
        REQUIRE(fuzz_is_utf8(text) && !fuzz_has_nul(text));
        REQUIRE(!text.size || text.data[text.size - 1] == '\n');
    } else {
        REQUIRE(*error.message && fuzz_is_utf8(tenon_string_of(error.message)));
    }
    tenon_file_close(&file);
    tenon_file_close(&output);
}
