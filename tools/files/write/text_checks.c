#include "text_checks.h"

#include "bytes/bytes.h"
#include "lines.h"
#include "media/media.h"

#include <errno.h>
#include <stdio.h>

tenon_result files_read_head(const struct target *target, tenon_string *head) {
    tenon_buffer *bytes = tenon_call_buffer(target->call);
    int64_t size = target->file == TENON_NO_FILE ? 0 : target->place.info.size;
    size_t asked = size < MEDIA_HEAD_SIZE ? (size_t)size : MEDIA_HEAD_SIZE;
    int error = asked ? tenon_file_read(target->file, 0, asked, bytes) : 0;
    *head = tenon_buffer_string(bytes);
    return files_check(target, "read", bytes->failed ? ENOMEM : error);
}

static bool is_utf8(tenon_string head) {
    size_t cut_character = head.size == MEDIA_HEAD_SIZE ? 3 : 0;
    return tenon_utf8_prefix(head) + cut_character >= head.size;
}

/* Whether it has a control that neither a terminal nor an old editor leaves in text. */
static bool has_odd_control(tenon_string head) {
    for (size_t i = 0; i < head.size; i++)
        if ((uint8_t)head.data[i] < ' ' && !strchr("\a\b\t\n\v\f\r\x1a\x1b", head.data[i]))
            return true;
    return false;
}

tenon_result files_need_text(const struct target *target, tenon_string head,
                             const struct encoding *asked, const char *read_as) {
    const media_format *format = media_format_of(head);
    if (media_is_binary(format))
        return files_refuse(target,
                            "is %s, which text would destroy. Write the text to another file, "
                            "such as a .md or .txt; or, to replace it, call delete_file first.",
                            format->name);

    bool utf8 = is_utf8(head);
    bool looks_binary = memchr(head.data, '\0', head.size) || (!utf8 && has_odd_control(head));
    bool has_nul_as_text = asked->unit > 1 || (asked->named && !asked->name && utf8);
    if (!looks_binary || has_nul_as_text || tenon_bom_find(head) || *read_as)
        return tenon_done();
    return files_refuse(target,
                        "is a binary file, which text would destroy. Write the text to another "
                        "file; or, to replace it, call delete_file first. If it is text after all, "
                        "give its encoding, such as utf-16le, or utf-8 for text that holds NUL.");
}

/* How many lines start as this server's notice of a cut does, after the first `skipped` bytes. */
static size_t count_notices(tenon_call *call, tenon_string text, size_t skipped) {
    char notice[64];
    snprintf(notice, sizeof notice, "[Cut at the limit of %zu bytes. ", tenon_max_result(call));
    size_t count = 0;
    for (size_t at = skipped; (at = bytes_find(text, at, tenon_string_of(notice))) < text.size;
         at++)
        count += at && (text.data[at - 1] == '\n' || text.data[at - 1] == '\r');
    return count;
}

/* A file may quote a notice. One that marks a cut follows about a cap's worth of text, or is
 * written over a file that was or would be cut, and that does not have it already. */
static bool has_notice(const struct target *target, tenon_string content,
                       const struct recalled *replaced) {
    size_t cap = tenon_max_result(target->call);
    bool long_file = replaced && (replaced->cut.shown || (uint64_t)target->place.info.size > cap);
    size_t count = count_notices(target->call, content, long_file ? 0 : cap / 2);
    if (!count || !replaced || target->file == TENON_NO_FILE)
        return count;
    tenon_buffer *old = tenon_call_buffer(target->call);
    return tenon_file_read_all(target->file, FILES_MAX_LOADED, old) ||
           count > count_notices(target->call, tenon_buffer_string(old), 0);
}

/* Whether the content is about as long as what was shown, and has the text where that stopped. */
static bool stops_at(const struct cut *cut, tenon_string content) {
    tenon_string ending = {cut->ending, cut->ending_size};
    while (ending.size > 1 && tenon_ascii_is_blank(ending.data[ending.size - 1]))
        ending.size--;
    int64_t size = (int64_t)content.size;
    return ending.size && size >= cut->shown / 2 && size <= (cut->shown + cut->text_size) / 2 &&
           bytes_find(content, 0, ending) < content.size;
}

tenon_result files_need_uncut(const struct target *target, tenon_string content,
                              const struct recalled *replaced) {
    if (has_notice(target, content, replaced))
        return files_refuse(target,
                            "was not written: the content has the line '[Cut at the limit...]', so "
                            "it is an answer that was cut short, and the rest would be lost. Use "
                            "edit_file to change part of a long file, or copy_file to copy it.");
    if (replaced && stops_at(&replaced->cut, content))
        return files_refuse(target,
                            "was not written: its answer was cut after %jd of %jd bytes, and the "
                            "content stops there too, so the rest would be lost. Use edit_file to "
                            "change part of it, or first read on to its end.",
                            (intmax_t)replaced->cut.shown, (intmax_t)replaced->cut.text_size);
    return tenon_done();
}
