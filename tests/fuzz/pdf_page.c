/* pdf_page.c - however a page is rearranged, it keeps each letter and digit, once. A case is a page
 * as pdftotext draws it. */
#include "document/page.h"
#include "fuzz.h"

static void count(tenon_string text, int counts[128], int step) {
    for (size_t i = 0; i < text.size; i++)
        if (tenon_ascii_is_letter(text.data[i]) || tenon_ascii_is_digit(text.data[i]))
            counts[(int)text.data[i]] += step;
}

void fuzz_one(tenon_string input) {
    tenon_buffer *drawn = fuzz_buffer(), *out = fuzz_buffer();
    tenon_buffer_append(drawn, input.data, input.size);
    bool has_text = document_put_page(out, drawn);
    tenon_string text = tenon_buffer_string(out);
    REQUIRE(has_text == (text.size > 0) && fuzz_is_utf8(text) && !fuzz_has_nul(text));

    int counts[128] = {0};
    count(input, counts, 1);
    count(text, counts, -1);
    for (size_t i = 0; i < TENON_COUNT(counts); i++)
        REQUIRE(!counts[i]);
}
