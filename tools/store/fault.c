#include "fault.h"

#include "content/dialect.h"
#include "sqlite/sqlite.h"

#include <inttypes.h>

typedef struct words {
    bool request_at_fault;
    const char *text;
} words;

#define REFUSAL(...) ((words){true, tenon_format(call, __VA_ARGS__)})
#define FAILURE(...) ((words){false, tenon_format(call, __VA_ARGS__)})

static words conflict(tenon_call *call, store_hashes heads) {
    if (!heads.count)
        return REFUSAL("conflict: the subject has no heads, so 'expectedHeads' must be [].");
    tenon_buffer *list = tenon_call_buffer(call);
    store_write_hashes(list, heads);
    return REFUSAL("conflict: the subject's heads are not those in 'expectedHeads'. Read them, and "
                   "build on them. They are now:\n%s",
                   tenon_buffer_string(list).data);
}

/* Where a revision was asked for. */
static const char *source(tenon_call *call, const char *argument) {
    return argument ? tenon_format(call, "given in '%s'", argument) : "a first parent on the way";
}

static words words_for(tenon_call *call, store_error error) {
    store_spelling spelling = store_hash_spell(&error.hash);
    const char *hash = spelling.text, *argument = error.argument, *path = error.path;
    const char *text = error.text.size ? tenon_excerpt(call, error.text) : "";
    const char *cause = error.cause ? strerror(error.cause) : "";

    TENON_SWITCH(error.fault) {
    case STORE_NOT_A_HASH:
        return REFUSAL("'%s' must be a hash: 52 letters and digits, as cas_add and evo_add return "
                       "them%s%s%s.",
                       argument, *text ? ", not '" : "", text, *text ? "'" : "");
    case STORE_BAD_BASE64:
        return REFUSAL("'%s' is not strict base64: use A-Z, a-z, 0-9, + and /, padded with = to a "
                       "multiple of four, with no white space and no spare bits set.",
                       argument);
    case STORE_BLOB_TOO_LARGE:
        return REFUSAL("'%s' is over the limit of %d MiB. Store it in several parts.", argument,
                       STORE_MAX_BLOB >> 20);
    case STORE_NO_SUCH_BLOB: return REFUSAL("no such hash: %s", hash);
    case STORE_PAST_THE_END:
        return REFUSAL("'offset' is past the end of the blob, which has %zu bytes.", error.size);
    case STORE_PIECE_TOO_LARGE: /* JSON may take six bytes for one */
        return REFUSAL("the answer would pass the limit of %zu bytes. Read the blob's %zu bytes in "
                       "parts: pass 'offset' and a 'length' such as %zu, and go on from 'next'.",
                       tenon_max_result(call), error.size, tenon_max_result(call) / 8 + 1);
    case STORE_NO_SUCH_REVISION:
        return REFUSAL("revision not found: %s (%s). evo_head gives a subject's latest revisions.",
                       text, source(call, argument));
    case STORE_NOT_A_REVISION:
        return REFUSAL("not a revision blob: %s (%s). cas_get reads any blob.", hash,
                       source(call, argument));
    case STORE_NEEDS_SUBJECT:
        return REFUSAL("'subject' is required unless there is exactly one parent to take it from.");
    case STORE_OTHER_SUBJECT:
        return REFUSAL("every one of 'parents' must belong to 'subject', but %s belongs to '%s'.",
                       hash, text);
    case STORE_NEEDS_SNAPSHOT:
        return REFUSAL("'snapshot' is required unless there is exactly one parent to take it from, "
                       "or there is none and the subject is a hash. Store the content with "
                       "cas_add, and pass its hash.");
    case STORE_LAST_GENERATION:
        return REFUSAL("one of 'parents' has the last generation there can be, %" PRId64 ".",
                       STORE_MAX_GENERATION);
    case STORE_REVISION_TOO_LARGE:
        return REFUSAL("the revision would be over the limit of %d bytes. Shorten 'subject', "
                       "'parents' or 'lock'.",
                       STORE_MAX_DOCUMENT);
    case STORE_LOCK_TOO_DEEP:
        return REFUSAL("'lock' may nest at most %d maps.", TENON_JSON_MAX_DEPTH - 1);
    case STORE_CONFLICT: return conflict(call, error.heads);

    case STORE_CORRUPT_BLOB:
        return FAILURE("blob %s is corrupt: the stored bytes do not have that hash. Adding the "
                       "right bytes again repairs it.",
                       hash);
    case STORE_WRONG_HEADS:
        return FAILURE("the heads of subject '%s' do not follow from its sound revisions", text);
    case STORE_DAMAGED: return FAILURE("the store %s is corrupt: %s", path, text);
    case STORE_FOREIGN:
        return FAILURE("%s is not a tenon store, and is left as it is. Name another file with "
                       "--store.",
                       path);
    case STORE_TOO_NEW:
        return FAILURE("the store %s has a newer format, and is left as it is. Use a later release "
                       "of tenon, or name another file with --store.",
                       path);
    case STORE_UNUSABLE:
        return FAILURE("the store %s cannot be used: %s%s%s. Try again once the user has seen to "
                       "that, or named another file with --store.",
                       path, text, *cause ? ": " : "", cause);
    case STORE_NO_SQLITE:
        return FAILURE("SQLite could not be loaded (%s). Install SQLite " LIBSQLITE_OLDEST
                       " or later, which on Debian is libsqlite3-0.",
                       text);
    case STORE_NO_PLACE:
        return FAILURE("there is no home folder to keep the store in. Name a file with --store.");
    case STORE_READ_ONLY: return REFUSAL("the store cannot be changed under --read-only.");

    case STORE_CANNOT_READ: return FAILURE("cannot read the folder %s: %s", path, cause);
    case STORE_CANNOT_WRITE: return FAILURE("cannot write %s: %s", path, cause);
    case STORE_FILE_UNREADABLE: return FAILURE("%s: cannot read %s: %s", hash, path, cause);
    case STORE_FILE_TOO_LARGE:
        return FAILURE("%s: %s is over the limit of %d MiB", hash, path, STORE_MAX_BLOB >> 20);
    case STORE_FILE_MISNAMED:
        return FAILURE("%s: %s is corrupt: its bytes do not have that hash", hash, path);

    case STORE_OK:
    case STORE_NO_MEMORY:
    case STORE_STOPPED: break; /* the core has words for these */
    }
    return (words){.text = ""};
}

tenon_result store_explain(tenon_call *call, store_error error) {
    if (error.fault == STORE_NO_MEMORY)
        return tenon_no_memory(call);
    if (error.fault == STORE_STOPPED)
        return tenon_stopped(call);
    words said = words_for(call, error);
    if (error.fault == STORE_DAMAGED) /* a command's list of problems need not repeat this */
        return tenon_fail(call,
                          "%s. To save what is sound, run `tenon store export DIR`, and import DIR "
                          "into a new file.",
                          said.text);
    return said.request_at_fault ? tenon_refuse(call, "%s", said.text)
                                 : tenon_fail(call, "%s", said.text);
}

void store_report(tenon_call *call, store_tally *tally, store_error problem) {
    tally->problems++;
    tenon_warn(call, "%s", words_for(call, problem).text);
}
