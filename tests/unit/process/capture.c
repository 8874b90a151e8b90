/* A pipe hands a stream over in pieces of any size, which a test over the wire cannot choose. */
#include "capture.h"

#include "unit.h"

static void random_text(uint64_t *seed, size_t size, tenon_buffer *text) {
    static const char *const characters[] = {"a", "b", "\xC3\xA9", "\xE6\x97\xA5",
                                             "\xF0\x9F\x99\x82"};
    while (text->size < size)
        tenon_buffer_puts(text, characters[unit_below(seed, TENON_COUNT(characters))]);
}

static void capture_in_pieces(uint64_t *seed, tenon_string text, tenon_buffer *out) {
    process_capture capture = {0};
    size_t largest = (size_t)1 << unit_below(seed, 17);
    for (size_t at = 0, size; at < text.size; at += size) {
        size = 1 + unit_below(seed, largest < text.size - at ? largest : text.size - at);
        process_capture_add(&capture, text.data + at, size);
    }
    process_capture_write(&capture, out);
}

static void expected_of(tenon_string text, tenon_buffer *out) {
    if (text.size <= 2 * PROCESS_KEPT) {
        tenon_buffer_append(out, text.data, text.size);
        return;
    }
    int head = PROCESS_KEPT, tail = (int)text.size - PROCESS_KEPT;
    while ((text.data[head] & 0xC0) == 0x80)
        head--;
    while ((text.data[tail] & 0xC0) == 0x80)
        tail++;
    tenon_buffer_printf(out, "%.*s\n[... %d bytes left out ...]\n%s", head, text.data, tail - head,
                        text.data + tail);
}

START_TEST(the_pieces_make_no_difference) {
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        tenon_buffer text = {0}, kept = {0}, expected = {0};
        size_t near_the_limit = 2 * PROCESS_KEPT - 4 + unit_below(&seed, 9);
        random_text(&seed, round % 2 ? near_the_limit : unit_below(&seed, 60000), &text);
        capture_in_pieces(&seed, tenon_buffer_string(&text), &kept);
        expected_of(tenon_buffer_string(&text), &expected);
        ck_assert_msg(
            tenon_string_is(tenon_buffer_string(&kept), tenon_buffer_string(&expected).data),
            "round %d", round);
        tenon_buffer_free(&text);
        tenon_buffer_free(&kept);
        tenon_buffer_free(&expected);
    }
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_test(tests, the_pieces_make_no_difference);
}
