#include "difference.h"

#include "diff.h"
#include "lines.h"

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

tenon_string files_difference(const struct target *target, tenon_string old, tenon_string fresh) {
    tenon_call *call = target->call;
    if (target->is_secret ||
        tenon_folders_access(tenon_call_folders(call), target->place.path) <= TENON_ACCESS_SECRET ||
        tenon_is_private_key(old.data ? old : tenon_string_of("")) ||
        tenon_is_private_key(fresh.data ? fresh : tenon_string_of("")))
        return tenon_string_of("[The content is a secret.]\n");
    if (!old.data || !fresh.data || old.size > FILES_MAX_COMPARED ||
        fresh.size > FILES_MAX_COMPARED)
        return tenon_string_of("[The file was too large to compare, or could not be read.]\n");
    if (!as_text(call, &old) || !as_text(call, &fresh))
        return tenon_string_of("[The file is binary.]\n");

    tenon_buffer *hunks = tenon_call_buffer(call), *diff = tenon_call_buffer(call);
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
