#include "difference.h"

#include "diff.h"
#include "lines.h"

enum { LONG_TEXT = 8 << 10, SLOT_BITS = 20 };

tenon_string files_load_to_compare(tenon_call *call, tenon_file file, size_t limit) {
    tenon_buffer *bytes = tenon_call_buffer(call);
    if (file == TENON_NO_FILE || tenon_file_read_all(file, limit, bytes))
        return (tenon_string){0};
    return tenon_buffer_string(bytes);
}

/* False for a binary file. An encoding without a mark stays as it is, to be shown as \xNN. */
static bool as_text(tenon_call *call, tenon_string *content) {
    const tenon_bom *mark = tenon_bom_find(*content);
    if (mark && mark->unit > 1) {
        tenon_buffer *text = tenon_call_buffer(call);
        if (tenon_buffer_convert(text, "UTF-8", mark->encoding, content))
            return false;
        *content = tenon_buffer_string(text);
    }
    return !memchr(content->data, '\0', content->size);
}

/* The middle of a line tells it from others better than its indentation does. */
static size_t slot_of(tenon_string line) {
    uint64_t middle = 0;
    size_t size = line.size < sizeof middle ? line.size : sizeof middle;
    memcpy(&middle, line.data + (line.size - size) / 2, size);
    return (size_t)((middle + line.size) * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS));
}

/* Whether two long texts have so little in common that the search for it, whose time grows with the
 * square of the changed lines, would be most of a write's. */
static bool is_rewritten(tenon_call *call, tenon_string old, tenon_string fresh) {
    tenon_string longer = old.size > fresh.size ? old : fresh;
    tenon_string shorter = old.size > fresh.size ? fresh : old;
    if (longer.size < LONG_TEXT)
        return false;
    uint8_t *seen = tenon_alloc(call, (1 << SLOT_BITS) / 8, 1);
    if (!seen)
        return false;
    while (shorter.size && longer.size) {
        size_t slot = slot_of(files_take_line(&longer));
        seen[slot / 8] |= 1 << slot % 8;
    }
    size_t shared = 0, little = shorter.size / 4;
    while (shorter.size && shared <= little) {
        tenon_string line = files_take_line(&shorter);
        size_t slot = slot_of(line);
        shared += seen[slot / 8] & 1 << slot % 8 ? line.size : 0;
    }
    return shared <= little;
}

tenon_string files_difference(const struct target *target, tenon_string old, tenon_string fresh) {
    tenon_call *call = target->call;
    const tenon_place *place = &target->place;
    bool is_new_secret =
        !place->exists && tenon_place_access(place, place->folder, place->path, TENON_FILE_MISSING,
                                             0) <= TENON_ACCESS_SECRET;
    if (target->is_secret || is_new_secret ||
        tenon_is_private_key(old.data ? old : tenon_string_of("")) ||
        tenon_is_private_key(fresh.data ? fresh : tenon_string_of("")))
        return tenon_string_of("[The content is a secret.]\n");
    if (!old.data || !fresh.data || old.size > FILES_MAX_COMPARED ||
        fresh.size > FILES_MAX_COMPARED)
        return tenon_string_of("[The file was too large to compare, or could not be read.]\n");
    if (!as_text(call, &old) || !as_text(call, &fresh))
        return tenon_string_of("[The file is binary.]\n");

    tenon_buffer *hunks = tenon_call_buffer(call), *diff = tenon_call_buffer(call);
    if (is_rewritten(call, old, fresh))
        files_diff_rewrite(old, fresh, FILES_MAX_RECORDED_DIFF, hunks);
    else
        files_diff(old, fresh, FILES_MAX_RECORDED_DIFF, hunks);
    tenon_string kept = tenon_buffer_string(hunks);
    bool cut = kept.size > FILES_MAX_RECORDED_DIFF;
    if (cut)
        kept.size = files_line_start(kept.data, FILES_MAX_RECORDED_DIFF);
    tenon_buffer_name(diff, kept);
    tenon_buffer_puts(diff, cut ? "[The rest of the diff was not recorded.]\n" : "");
    return tenon_buffer_string(diff);
}

static void put_reversed_header(tenon_buffer *out, tenon_string line) {
    const char *minus = line.data + strlen("@@ -"), *plus = memchr(line.data, '+', line.size);
    if (plus)
        tenon_buffer_printf(out, "@@ -%.*s +%.*s @@\n", (int)strcspn(plus + 1, " "), plus + 1,
                            (int)strcspn(minus, " "), minus);
}

/* In each run of changed lines, those that are removed come first. */
tenon_string files_reverse_difference(tenon_call *call, tenon_string diff) {
    tenon_buffer *out = tenon_call_buffer(call), *added = tenon_call_buffer(call), *last = out;
    while (diff.size) {
        tenon_string line = files_take_line(&diff);
        char sign = *line.data;
        if (sign != '-' && sign != '+' && sign != '\\') {
            tenon_buffer_append(out, added->data, added->size);
            added->size = 0;
        }
        last = sign == '\\' ? last : sign == '-' ? added : out;
        if (sign == '@') {
            put_reversed_header(out, line);
            continue;
        }
        tenon_buffer_putc(last, sign == '-' ? '+' : sign == '+' ? '-' : sign);
        tenon_buffer_append(last, line.data + 1, line.size - 1);
    }
    tenon_buffer_append(out, added->data, added->size);
    return tenon_buffer_string(out);
}
