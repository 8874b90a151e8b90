#include "encoding.h"

#include "bytes/bytes.h"
#include "charset/charset.h"
#include "lines.h"

#include <errno.h>

size_t files_mark_size(tenon_string text) {
    return text.size - tenon_utf8_skip_bom(text).size;
}

tenon_result files_choose_encoding(tenon_call *call, const char *asked, tenon_string start,
                                   struct encoding *encoding) {
    struct charset charset = {0};
    int error = charset_of_file(asked, start, &charset);
    *encoding = (struct encoding){.name = charset.is_utf8 ? NULL : charset.name,
                                  .unit = charset.unit,
                                  .named = asked && *asked,
                                  .needs_mark = charset.needs_mark};
    if (error == EINVAL && asked)
        return tenon_refuse(call,
                            "The encoding '%s' is unknown. Give a name that iconv knows, with "
                            "no suffix, such as windows-1252, iso-8859-1, shift_jis or utf-16le.",
                            tenon_excerpt(call, tenon_string_of(asked)));
    if (error)
        return tenon_fail(call, "The encoding could not be loaded: %s.", strerror(error));
    return tenon_done();
}

tenon_result files_load_whole(const struct target *target, tenon_string *bytes) {
    tenon_buffer *loaded = tenon_call_buffer(target->call);
    int error = tenon_file_read_all(target->file, FILES_MAX_LOADED, loaded);
    if (error == EFBIG)
        return files_refuse(target,
                            "is larger than %d MiB, the most that can be edited or converted from "
                            "another encoding. Split it, or use another program.",
                            FILES_MAX_LOADED >> 20);
    *bytes = tenon_buffer_string(loaded);
    return files_check(target, "read", loaded->failed ? ENOMEM : error);
}

static tenon_result refuse_bytes(const struct target *target, const struct encoding *encoding,
                                 const char *what, uintmax_t offset) {
    return files_refuse(target,
                        "is not %s text: it has %s at byte offset %ju. If it is text in another "
                        "encoding, name that with the encoding parameter of read_text_file or "
                        "edit_file (such as windows-1252 or utf-16le). If it is binary, use "
                        "read_media_file.",
                        encoding->name ? encoding->name : "UTF-8", what, offset);
}

static const char *stray_nul(const struct encoding *encoding, tenon_string text) {
    return encoding->named || !text.size ? NULL : memchr(text.data, '\0', text.size);
}

tenon_result files_check_utf8(const struct target *target, const struct encoding *encoding,
                              tenon_string bytes, uintmax_t offset) {
    tenon_string valid = {bytes.data, tenon_utf8_prefix(bytes)};
    const char *nul = stray_nul(encoding, valid);
    if (nul)
        return refuse_bytes(target, encoding, "a NUL", offset + (size_t)(nul - bytes.data));
    if (valid.size < bytes.size)
        return refuse_bytes(target, encoding, "an invalid byte", offset + valid.size);
    return tenon_done();
}

tenon_result files_decode(const struct target *target, const struct encoding *encoding,
                          tenon_string bytes, tenon_string *text) {
    *text = bytes;
    if (!encoding->name)
        return files_check_utf8(target, encoding, bytes, 0);

    tenon_buffer *out = tenon_call_buffer(target->call);
    tenon_string rest = bytes;
    int error = tenon_buffer_convert(out, "UTF-8", encoding->name, &rest);
    *text = tenon_buffer_string(out);
    if (error == EILSEQ)
        return refuse_bytes(target, encoding, "an invalid byte", bytes.size - rest.size);

    const char *nul = stray_nul(encoding, *text);
    if (nul) {
        tenon_buffer *before = tenon_call_buffer(target->call);
        rest = (tenon_string){text->data, (size_t)(nul - text->data)};
        error = tenon_buffer_convert(before, encoding->name, "UTF-8", &rest);
        if (!error)
            return refuse_bytes(target, encoding, "a NUL", before->size);
    }
    return files_check(target, "convert", out->failed ? ENOMEM : error);
}

/* Empty if the encoding has no such character. */
static tenon_result encode_mark(const struct target *target, const struct encoding *encoding,
                                tenon_string *mark) {
    *mark = tenon_string_of(TENON_UTF8_BOM);
    if (!encoding->name)
        return tenon_done();
    tenon_buffer *out = tenon_call_buffer(target->call);
    int error = tenon_buffer_convert(out, encoding->name, "UTF-8", mark);
    *mark = error ? tenon_string_of("") : tenon_buffer_string(out);
    return files_check(target, "convert", out->failed ? ENOMEM : error == EILSEQ ? 0 : error);
}

tenon_result files_put_mark(const struct target *target, const struct encoding *encoding,
                            tenon_string head, tenon_string *bytes) {
    tenon_string mark;
    TENON_STEP(encode_mark(target, encoding, &mark));
    bool had = mark.size && bytes_have_at(head, 0, mark);
    bool had_two = had && bytes_have_at(head, mark.size, mark);
    if ((!had && !encoding->needs_mark) || (bytes_have_at(*bytes, 0, mark) && !had_two))
        return tenon_done();

    tenon_buffer *marked = tenon_call_buffer(target->call);
    tenon_buffer_append(marked, mark.data, mark.size);
    tenon_buffer_append(marked, bytes->data, bytes->size);
    *bytes = tenon_buffer_string(marked);
    return marked->failed ? tenon_no_memory(target->call) : tenon_done();
}

tenon_result files_encode(const struct target *target, const struct encoding *encoding,
                          tenon_string text, tenon_string *bytes) {
    *bytes = text;
    if (!encoding->name)
        return tenon_done();

    tenon_buffer *out = tenon_call_buffer(target->call), *back = tenon_call_buffer(target->call);
    tenon_string rest = text;
    int error = tenon_buffer_convert(out, encoding->name, "UTF-8", &rest);
    tenon_string written = *bytes = tenon_buffer_string(out);

    /* iconv may put a near character for one that is lacking, so read the bytes back. */
    if (!error || error == EILSEQ)
        error = tenon_buffer_convert(back, "UTF-8", encoding->name, &written);
    if (out->failed || (error && error != EILSEQ))
        return files_check(target, "convert", out->failed ? ENOMEM : error);

    size_t same = 0;
    while (same < text.size && same < back->size && text.data[same] == back->data[same])
        same++;
    if (same == text.size && same == back->size)
        return tenon_done();

    size_t start = tenon_utf8_start(text.data, same - (same && same == text.size));
    size_t end = start + (start < text.size);
    while (end < text.size && tenon_utf8_is_continuation(text.data[end]))
        end++;
    return files_refuse(
        target,
        "is in the encoding %s, which lacks the character '%s'. Leave that "
        "character out, or convert the whole file: write_file with encoding utf-8.",
        encoding->name,
        tenon_excerpt(target->call, (tenon_string){text.data + start, end - start}));
}
