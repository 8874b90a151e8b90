/* append.c - append_file, which never leaves two encodings in one file. */
#include "bytes/bytes.h"
#include "lines.h"
#include "parameters.h"
#include "rewrite.h"
#include "text_checks.h"

#include <errno.h>

TENON_STRUCT(files_append_args,
    required(path, cstring, "The file"),
    required(content, string, "The text to add, exactly; no line break is put before or after it"),
    optional(encoding, cstring, FILES_ENCODING, .blank_is_absent = true));

struct appending {
    struct seen *seen;
    const struct files_append_args *args;
    tenon_file_info old;
    tenon_string bytes;
};

/* What a file's bytes say of UTF-8, as far as the first that is not. */
struct evidence {
    bool has_multibyte, has_invalid;
    int64_t offset; /* of the invalid byte */
};

static int gather_evidence(const struct target *target, struct evidence *found) {
    enum { LONGEST_CHARACTER = 4 };
    tenon_buffer *chunk = tenon_call_buffer(target->call);
    do {
        if (tenon_should_stop(target->call))
            return ECANCELED;
        chunk->size = 0;
        int error = tenon_file_read(target->file, found->offset, FILES_CHUNK, chunk);
        if (error)
            return error;
        size_t valid = tenon_utf8_prefix((tenon_string){chunk->data, chunk->size});
        found->offset += (int64_t)valid;
        found->has_multibyte =
            found->has_multibyte || !bytes_are_ascii((tenon_string){chunk->data, valid});
        found->has_invalid =
            chunk->size - valid >= (chunk->size < FILES_CHUNK ? 1 : LONGEST_CHARACTER);
    } while (!found->has_invalid && chunk->size == FILES_CHUNK);
    return 0;
}

/* Refuses an encoding that the bytes of a file with no mark speak against. */
static tenon_result need_fitting_bytes(const struct target *target, const struct encoding *encoding,
                                       tenon_string head) {
    struct evidence found = {0};
    TENON_STEP(files_check(target, "read", gather_evidence(target, &found)));

    /* A log in UTF-8 can have a stray byte, and naming UTF-8 says that this is one. */
    if (!encoding->name && found.has_invalid && !(encoding->named && found.has_multibyte))
        return files_refuse(target,
                            "is not UTF-8: it has an invalid byte at offset %jd, so this text "
                            "would be in a second encoding. Give the file's own as encoding, such "
                            "as windows-1252 or shift_jis.",
                            (intmax_t)found.offset);

    bool is_utf8 = !found.has_invalid &&
                   (encoding->unit > 1 ? !memchr(head.data, '\0', head.size) : found.has_multibyte);
    if (encoding->name && is_utf8)
        return files_refuse(target,
                            "is UTF-8, so text in %s would be in a second encoding. Leave "
                            "encoding out.",
                            encoding->name);
    return tenon_done();
}

static tenon_result need_one_encoding(const struct target *target, const struct encoding *encoding,
                                      tenon_string head, const char *read_as, bool is_plain) {
    const tenon_bom *mark = tenon_bom_find(head);
    if (mark && strcmp(mark->encoding, encoding->name ? encoding->name : "UTF-8") != 0)
        return files_refuse(target,
                            "starts with the byte order mark of %s, so this text would be in a "
                            "second encoding. Leave encoding out.",
                            mark->encoding);
    if (mark || !head.size)
        return tenon_done();

    struct encoding known;
    TENON_STEP(files_choose_encoding(target->call, read_as, head, &known));
    if (known.name && (is_plain ? known.unit != encoding->unit : !encoding->named))
        return files_refuse(target, "was last read or written as %s. Give that as encoding.",
                            read_as);
    return is_plain ? tenon_done() : need_fitting_bytes(target, encoding, head);
}

static tenon_result plan_append(const struct target *target, void *context,
                                struct rewrite *rewrite) {
    struct appending *appending = context;
    const struct files_append_args *args = appending->args;
    tenon_call *call = target->call;
    char read_as[FILES_MAX_ENCODING_NAME];
    files_seen_encoding(appending->seen, target, read_as);

    tenon_string head, bytes;
    struct encoding encoding;
    TENON_STEP(files_read_head(target, &head));
    TENON_STEP(files_choose_encoding(call, args->encoding, head, &encoding));
    TENON_STEP(files_need_text(target, head, &encoding, read_as));
    TENON_STEP(files_need_uncut(target, args->content, NULL));
    TENON_STEP(files_encode(target, &encoding, args->content, &bytes));

    bool is_plain = bytes_are_ascii(bytes) && tenon_string_equal(bytes, args->content);
    TENON_STEP(need_one_encoding(target, &encoding, head, read_as, is_plain));
    if (!target->place.info.size)
        TENON_STEP(files_put_mark(target, &encoding, head, &bytes));

    appending->old = target->place.info;
    appending->bytes = bytes;
    *rewrite = (struct rewrite){.kind = REWRITE_APPEND, .bytes = bytes};
    return files_success(call, "Successfully appended to %s", args->path);
}

static tenon_result files_append(tenon_call *call, struct files_state *state,
                                 const struct files_append_args *args) {
    TARGET(target, call, args->path);
    target.verb = "append to";
    struct appending appending = {.seen = state->seen, .args = args};
    tenon_result answer =
        files_rewrite(state, "append_file", &target, TENON_FIND_NEW, plan_append, &appending);
    if (answer.outcome == TENON_OK && appending.old.type == TENON_FILE_MISSING)
        files_seen_written(state->seen, &target, appending.bytes, args->encoding);
    else if (answer.outcome == TENON_OK)
        files_seen_appended(state->seen, &target, &appending.old, appending.bytes);
    return answer;
}

TENON_EXTERN_TOOL(files_append, (writes, uses(files_state), takes(files_append_args)),
    "Adds text to the end of a file, and creates the file if it is missing.",
    .key = "append_file", .title = "Append to a file", .additive = true);
