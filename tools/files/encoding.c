#include "encoding.h"

#include "lines.h"

#include <errno.h>

static bool starts_with(tenon_string text, const char *bytes, size_t size) {
    return text.size >= size && !memcmp(text.data, bytes, size);
}

const char *files_marked_utf16(tenon_string start) {
    return starts_with(start, "\xff\xfe", 2)   ? "UTF-16LE"
           : starts_with(start, "\xfe\xff", 2) ? "UTF-16BE"
                                               : NULL;
}

size_t files_mark_size(tenon_string text) {
    return starts_with(text, FILES_BOM, 3) ? 3 : 0;
}

static bool is_utf(const char *name, const char *bits) {
    return !tenon_ascii_compare(name, "utf", 3) && !strcmp(name + 3 + (name[3] == '-'), bits);
}

tenon_result files_choose_encoding(tenon_call *call, const char *asked, tenon_string start,
                                   struct encoding *encoding) {
    const char *marked = files_marked_utf16(start);
    *encoding = (struct encoding){.named = true};
    if (!asked || !*asked) {
        *encoding = (struct encoding){.name = marked};
    } else if (is_utf(asked, "16")) {
        encoding->name = marked ? marked : "UTF-16LE";
        encoding->needs_mark = !start.size;
    } else if (is_utf(asked, "32")) {
        encoding->name = starts_with(start, "\0\0\xfe\xff", 4) ? "UTF-32BE" : "UTF-32LE";
        encoding->needs_mark = !start.size;
    } else if (!is_utf(asked, "8")) {
        tenon_string nothing = tenon_string_of("");
        int error = tenon_buffer_convert(tenon_call_buffer(call), "UTF-8", asked, &nothing);
        if (tenon_is_shortage(error))
            return tenon_fail(call, "The encoding could not be loaded: %s.", strerror(error));
        if (error)
            return tenon_refuse(
                call,
                "The encoding '%s' is unknown. Give a name that iconv knows, with "
                "no suffix, such as windows-1252, iso-8859-1, shift_jis or utf-16le.",
                tenon_excerpt(call, tenon_string_of(asked)));
        encoding->name = asked;
    }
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
        tenon_string before = {text->data, (size_t)(nul - text->data)};
        return refuse_bytes(target, encoding, "a NUL", 2 * files_utf16_units(before));
    }
    return files_check(target, "convert", out->failed ? ENOMEM : error);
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
        "character out, or write the whole file as UTF-8 with write_file.",
        encoding->name,
        tenon_excerpt(target->call, (tenon_string){text.data + start, end - start}));
}
