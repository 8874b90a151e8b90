#include "show.h"

tenon_result store_show_text(tenon_call *call, tenon_string text, const char *advice) {
    if (text.size <= tenon_max_result(call))
        return tenon_text_of(call, text);
    return tenon_refuse(call, "the answer would pass the limit of %zu bytes. %s",
                        tenon_max_result(call), advice);
}

tenon_result store_show_hashes(tenon_call *call, store_hashes hashes, const char *advice) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_reserve(text, hashes.count * (STORE_HASH_LETTERS + 1));
    store_write_hashes(text, hashes);
    return store_show_text(call, tenon_buffer_string(text), advice);
}

int64_t store_line_limit(const tenon_call *call, int64_t limit) {
    int64_t enough = (int64_t)(tenon_max_result(call) / (STORE_HASH_LETTERS + 1)) + 2;
    return limit && limit < enough ? limit : enough;
}

const char *store_counted(tenon_call *call, size_t count, const char *noun) {
    return tenon_format(call, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

tenon_result store_show_copied(tenon_call *call, const char *verb, store_tally tally) {
    return tenon_text(call, "%s %s, %zu already there, %s", store_counted(call, tally.done, "blob"),
                      verb, tally.present, store_counted(call, tally.problems, "problem"));
}
