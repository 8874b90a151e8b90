/* store.c - the store's tools and commands: a table over storage.h. */
#include "store.h"

#include "base64.h"
#include "explain.h"
#include "place.h"
#include "show.h"

/* The store guards itself, so readers may share it. */
struct store_state {
    struct store *store;
};

static bool should_stop(void *call) {
    return tenon_should_stop(call);
}

static void progress(void *call, size_t done, size_t total) {
    tenon_progress(call, (double)done, (double)total, NULL);
}

static void report(void *call, store_error problem) {
    store_warn(call, problem);
}

static store_job job(tenon_call *call, const struct store_state *state) {
    return (store_job){state->store,
                       tenon_call_buffer(call),
                       tenon_max_result(call),
                       .caller = call,
                       should_stop,
                       progress,
                       report};
}

/* An optional string as the store takes it. */
#define GIVEN(args, field) ((args)->has_##field ? (args)->field : (tenon_string){0})
#define PAGE(args) ((store_page){GIVEN(args, after), (args)->limit})

/* Blobs */

TENON_ENUM(encoding, value(AS_TEXT, "text"), value(AS_BASE64, "base64"));

TENON_STRUCT(cas_add_args,
    required(content, string, "What to store: up to 32 MiB"),
    defaulted(type, enum(encoding), AS_TEXT, "How content is written; use base64 for binary data"));

static tenon_result cas_add(tenon_call *call, struct store_state *state,
                            const struct cas_add_args *args) {
    tenon_string bytes = args->content;
    if (args->type == AS_BASE64)
        TENON_TRY(call, store_base64_read("content", bytes, tenon_call_buffer(call), &bytes),
                  store_explain);
    TENON_ANSWER(call, store_put(job(call, state), bytes, TENON_OUT), store_show_hash,
                 store_explain);
}

TENON_TOOL(cas_add, (writes, uses(store_state), takes(cas_add_args)),
    "Saves text or binary data in the store, a memory that lasts across conversations, and returns "
    "its hash. The same content always has the same hash. To find a note again later, give it a "
    "name: pass this hash to evo_add as the snapshot of a subject.",
    .title = "Store a blob", .additive = true, .idempotent = true);

TENON_STRUCT(cas_get_args,
    required(hash, string, "The blob's hash, such as one from cas_add or a revision's snapshot"),
    defaulted(content, boolean, false, "Whether to return the content too"),
    optional(offset, integer_in(0, INT64_MAX), "Return the content from this byte on"),
    optional(length, integer_in(1, INT64_MAX), "Return this many bytes of the content"));

static store_range range_of(const struct cas_get_args *args) {
    if (args->has_offset || args->has_length)
        return (store_range){STORE_PART, args->offset, args->has_length ? args->length : INT64_MAX};
    return (store_range){.extent = args->content ? STORE_WHOLE : STORE_NO_CONTENT};
}

static tenon_result cas_get(tenon_call *call, const struct store_state *state,
                            const struct cas_get_args *args) {
    TENON_ANSWER(call, store_get(job(call, state), args->hash, range_of(args), TENON_OUT),
                 store_show_piece, store_explain);
}

TENON_TOOL(cas_get, (reads, uses(store_state), takes(cas_get_args)),
    "Reads a stored blob by its hash. Returns JSON with its length, mimeType and type, and with "
    "content: true also its text, or its base64 as blob. Read a large one in parts with offset and "
    "length: next is the offset of the part that follows.",
    .title = "Read a blob");

TENON_STRUCT(cas_list_args,
    optional(after, string, "List only the hashes after this one: the last of the page before"),
    optional(limit, integer_in(1, INT64_MAX), "The most hashes to return; all if left out"));

static tenon_result cas_list(tenon_call *call, const struct store_state *state,
                             const struct cas_list_args *args) {
    TENON_ANSWER(call, store_list(job(call, state), PAGE(args), TENON_OUT), store_show_blobs,
                 store_explain);
}

TENON_TOOL(cas_list, (reads, uses(store_state), takes(cas_list_args)),
    "Lists the hashes of all stored blobs, one a line, in ascending order. To look for something "
    "by name, use evo_list.",
    .title = "List blobs");

/* Subjects */

TENON_STRUCT(evo_list_args,
    defaulted(archived, boolean, false, "List the archived subjects instead of the active ones"),
    optional(after, string, "List only the subjects after this one: the last of the page before"),
    optional(limit, integer_in(1, INT64_MAX), "The most subjects to return; all if left out"));

static tenon_result evo_list(tenon_call *call, const struct store_state *state,
                             const struct evo_list_args *args) {
    TENON_ANSWER(call, store_subjects(job(call, state), args->archived, PAGE(args), TENON_OUT),
                 store_show_subjects, store_explain);
}

TENON_TOOL(evo_list, (reads, uses(store_state), takes(evo_list_args)),
    "Lists the subjects in the store, as a sorted JSON array: the names under which notes and "
    "documents were saved, in this or an earlier conversation. To read one, call evo_head with the "
    "subject, evo_revision with that head, and cas_get with its snapshot and content: true.",
    .title = "List subjects");

TENON_STRUCT(evo_head_args,
    required(subject, string, "The subject's name, exactly as it was saved"));

static tenon_result evo_head(tenon_call *call, const struct store_state *state,
                             const struct evo_head_args *args) {
    TENON_ANSWER(call, store_heads(job(call, state), args->subject, TENON_OUT), store_show_heads,
                 store_explain);
}

TENON_TOOL(evo_head, (reads, uses(store_state), takes(evo_head_args)),
    "Returns the hashes of a subject's latest revisions, its heads, one a line: usually one, "
    "several if it has forked, and none for an unknown subject. Read a head with evo_revision.",
    .title = "Find a subject's heads");

TENON_STRUCT(evo_revision_args,
    required(hash, string, "The revision's hash, from evo_head, evo_add or evo_history"));

static tenon_result evo_revision(tenon_call *call, const struct store_state *state,
                                 const struct evo_revision_args *args) {
    TENON_ANSWER(call, store_describe(job(call, state), args->hash, TENON_OUT), store_show_summary,
                 store_explain);
}

TENON_TOOL(evo_revision, (reads, uses(store_state), takes(evo_revision_args)),
    "Returns a revision as JSON: its subject, parents, snapshot and generation, and archived and "
    "lock if it has them. The snapshot is the hash of its content, which cas_get reads.",
    .title = "Read a revision");

TENON_UNION(lock,
    variant(LOCK_MAP, map, object, "Names, each with a hash or another such map"),
    variant(LOCK_HASH, hash, string, "The hash of a blob that holds such a map"));

TENON_STRUCT(evo_add_args,
    required(parents, array(string),
        "The revisions that this one follows: [] for a new subject, else its heads from evo_head"),
    optional(snapshot, string,
        "The hash of the content, from cas_add; that of the only parent if left out"),
    optional(subject, string,
        "The name to save under, such as notes/trip; that of the only parent if left out"),
    defaulted(archived, boolean, false, "Retire the subject from evo_list; its history stays"),
    optional(lock, union(lock), "The hashes that this revision depends on; recorded, never followed"),
    optional(expected_heads, array(string),
        "Refuse unless these are the subject's heads now; [] means that it must be new",
        .key = "expectedHeads"),
    optional(generation, integer, "Ignored, so that an answer of evo_revision can be sent back"));

static json_t *lock_of(tenon_call *call, struct lock lock) {
    if (lock.tag == LOCK_MAP)
        return lock.map;
    return tenon_json_take(call, json_stringn(lock.hash.data, lock.hash.size));
}

static tenon_result evo_add(tenon_call *call, struct store_state *state,
                            const struct evo_add_args *args) {
    const store_texts expected = {args->expected_heads.items, args->expected_heads.count};
    const store_draft draft = {
        .parents = {args->parents.items, args->parents.count},
        .subject = GIVEN(args, subject),
        .snapshot = GIVEN(args, snapshot),
        .archived = args->archived,
        .lock = args->has_lock ? lock_of(call, args->lock) : NULL,
        .expected_heads = args->has_expected_heads ? &expected : NULL,
    };
    if (args->has_lock && !draft.lock)
        return tenon_no_memory(call);
    TENON_ANSWER(call, store_commit(job(call, state), &draft, TENON_OUT), store_show_hash,
                 store_explain);
}

TENON_TOOL(evo_add, (writes, uses(store_state), takes(evo_add_args)),
    "Saves a new revision of a named subject, so that a later conversation can find it with "
    "evo_list, and returns the revision's hash. To save a note, store its text with cas_add, then "
    "pass parents: [], a subject, and that hash as snapshot. To update it, pass the heads from "
    "evo_head as both parents and expectedHeads, with the new snapshot. Earlier revisions are kept.",
    .title = "Save a revision", .additive = true, .idempotent = true);

TENON_STRUCT(evo_history_args,
    required(start, string, "The revision to begin at: a head, or the last of the page before"),
    defaulted(limit, integer_in(2, INT64_MAX), 1000, "The most hashes to return"));

static tenon_result evo_history(tenon_call *call, const struct store_state *state,
                                const struct evo_history_args *args) {
    TENON_ANSWER(call, store_history(job(call, state), args->start, args->limit, TENON_OUT),
                 store_show_history, store_explain);
}

TENON_TOOL(evo_history, (reads, uses(store_state), takes(evo_history_args)),
    "Lists a revision and those before it, newest first, one hash a line, following each one's "
    "first parent. Read any of them with evo_revision.",
    .title = "List earlier revisions");

/* Commands */

TENON_STRUCT(folder_args,
    required(folder, cstring, "A folder of blobs, such as FunctionalScript's ~/.cas",
        .placeholder = "DIR"));

static tenon_result import_blobs(tenon_call *call, struct store_state *state,
                                 const struct folder_args *args) {
    TENON_ANSWER(call, store_import(job(call, state), args->folder, TENON_OUT), store_show_imported,
                 store_explain);
}

TENON_TOOL(import_blobs, (writes, uses(store_state), takes(folder_args)),
    "Add the blobs in a folder to the store", .key = "import");

static tenon_result export_blobs(tenon_call *call, const struct store_state *state,
                                 const struct folder_args *args) {
    TENON_ANSWER(call, store_export(job(call, state), args->folder, TENON_OUT), store_show_exported,
                 store_explain);
}

TENON_TOOL(export_blobs, (reads, uses(store_state), takes(folder_args)),
    "Write the store's blobs to a folder", .key = "export");

static tenon_result check(tenon_call *call, const struct store_state *state) {
    TENON_ANSWER(call, store_check(job(call, state), TENON_OUT), store_show_checked, store_explain);
}

TENON_TOOL(check, (reads, uses(store_state)), "Look for damage in the store");

/* The toolset */

TENON_STRUCT(store_options,
    optional(store, cstring, "The store's file; tenon/store.db in the XDG data folder by default",
        .placeholder = "FILE"));

static bool open_store(tenon_setup *setup, struct store_state *state,
                       const struct store_options *options) {
    if (options->has_store && !*options->store)
        return tenon_setup_fail(setup, "--store needs the name of a file");
    const char *path = store_claim_place(setup, options->has_store ? options->store : NULL);
    state->store = store_create(path, tenon_setup_read_only(setup));
    return state->store || tenon_setup_fail(setup, "out of memory");
}

static void close_store(struct store_state *state) {
    store_free(state->store);
}

TENON_TOOLSET(store, (opens(store_state, store_options, open_store, close_store)),
    "A lasting memory: blobs under their hashes, and named subjects with a history",
    tool(cas_add), tool(cas_get), tool(cas_list),
    tool(evo_list), tool(evo_head), tool(evo_revision), tool(evo_add), tool(evo_history),
    command(import_blobs), command(export_blobs), command(check));
