#include "answer.h"

#include "lines.h"

#include <errno.h>

static void free_glob(void *glob) {
    tenon_glob_free(glob);
}

tenon_result files_glob(tenon_call *call, const char *pattern, const tenon_glob **glob) {
    tenon_error why;
    tenon_glob *made = tenon_glob_create(pattern, 0, &why);
    if (!made && errno == EINVAL)
        return tenon_refuse(call, "The glob '%s' cannot be used: %s.",
                            tenon_excerpt(call, tenon_string_of(pattern)), why.message);
    if (!made || !tenon_defer(call, free_glob, made))
        return tenon_no_memory(call);
    *glob = made;
    return tenon_done();
}

bool files_fit(tenon_call *call, tenon_buffer *text) {
    size_t cap = tenon_max_result(call);
    if (text->size <= cap)
        return false;
    size_t lines = files_line_start(text->data, cap);
    text->size = lines ? lines : tenon_utf8_start(text->data, cap);
    return true;
}

void files_note_cut(tenon_call *call, tenon_buffer *text, const char *advice) {
    if (!text->size || text->data[text->size - 1] != '\n')
        tenon_buffer_putc(text, '\n');
    tenon_buffer_printf(text, "[Cut at the limit of %zu bytes. %s]", tenon_max_result(call),
                        advice);
}

tenon_result files_answer(tenon_call *call, tenon_buffer *text, const char *advice) {
    if (files_fit(call, text))
        files_note_cut(call, text, advice);
    tenon_string whole = tenon_buffer_string(text);
    return text->failed ? tenon_no_memory(call) : tenon_text_of(call, whole);
}

tenon_result files_success(tenon_call *call, const char *format, ...) {
    tenon_buffer *text = tenon_call_buffer(call);
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(text, format, values);
    va_end(values);
    return files_answer(call, text, "The call itself succeeded in full.");
}
