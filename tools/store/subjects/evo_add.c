/* evo_add.c - making a revision.
 *
 * Stored revisions never change, so the new one is worked out in a read, and a refused one neither
 * waits for writers nor makes the file. Only the heads are tested again in the write.
 */
#include "content/canonical.h"
#include "database/tables.h"

#include <stdlib.h>

TENON_UNION(lock,
    variant(LOCK_MAP, map, object, "Names, each with a hash or another such map"),
    variant(LOCK_HASH, hash, string, "The hash of a blob that holds such a map"));

TENON_STRUCT(evo_add_args,
    required(parents, array(string),
        "The revisions that this one follows: [] for a new subject, else its heads from evo_head"),
    optional(snapshot, string,
        "The hash of the content, from cas_add; that of the only parent if left out",
        .blank_is_absent = true),
    optional(subject, string,
        "The name to save under, such as notes/trip; that of the only parent if left out"),
    defaulted(archived, boolean, false, "Retire the subject from evo_list; its history stays"),
    optional(lock, union(lock),
        "The hashes that this revision depends on; recorded, never followed",
        .blank_is_absent = true),
    optional(expected_heads, array(string),
        "Refuse unless these are the subject's heads now; [] means that it must be new",
        .key = "expectedHeads"),
    optional(generation, integer, "Ignored, so that an answer of evo_revision can be sent back"));

struct commit {
    const store_job *job;
    const struct evo_add_args *args;
    store_revision first_parent; /* what is inherited points into it */
    store_revision revision;
    tenon_buffer expected; /* hashes, ascending, each once */
    tenon_buffer bytes;
};

/* The argument at fault is the path that the job's memory holds. */
static store_error check_hash_at(tenon_buffer *path, tenon_string text, store_hash *hash) {
    return store_hash_argument(tenon_buffer_string(path).data, text, hash);
}

/* Appends the hashes to `out`, if there is one. */
static store_error check_hashes(tenon_buffer *path, const char *argument, const tenon_string *texts,
                                size_t count, tenon_buffer *out) {
    for (size_t i = 0; i < count; i++) {
        store_hash hash;
        if (!store_hash_parse(texts[i], &hash)) {
            tenon_buffer_printf(path, "%s[%zu]", argument, i);
            return check_hash_at(path, texts[i], &hash);
        }
        if (out)
            tenon_buffer_append(out, &hash, sizeof hash);
    }
    return STORE_FINE;
}

static store_error check_lock(tenon_buffer *path, const char *name, json_t *lock) {
    size_t above = path->size;
    tenon_buffer_puts(path, above ? "." : "");
    tenon_buffer_excerpt(path, tenon_string_of(name));

    const char *key;
    json_t *value;
    json_object_foreach(lock, key, value)
        STORE_TRY(check_lock(path, key, value));
    if (!json_is_object(lock))
        STORE_TRY(check_hash_at(path, tenon_json_string(lock), &(store_hash){0}));
    path->size = above;
    return STORE_FINE;
}

static void sort_as_set(tenon_buffer *hashes) {
    store_hash *items = (store_hash *)hashes->data;
    size_t count = hashes->size / sizeof *items, distinct = 0;
    if (count)
        qsort(items, count, sizeof *items, store_hash_compare);
    for (size_t i = 0; i < count; i++)
        if (!distinct || store_hash_compare(&items[distinct - 1], &items[i]))
            items[distinct++] = items[i];
    hashes->size = distinct * sizeof *items;
}

static store_error check_arguments(struct commit *commit) {
    const struct evo_add_args *args = commit->args;
    tenon_buffer *path = commit->job->memory;
    STORE_TRY(check_hashes(path, "parents", args->parents.items, args->parents.count, NULL));
    if (args->has_snapshot)
        STORE_TRY(store_hash_argument("snapshot", args->snapshot, &(store_hash){0}));
    if (commit->revision.lock)
        STORE_TRY(check_lock(path, "lock", commit->revision.lock));
    STORE_TRY(check_hashes(path, "expectedHeads", args->expected_heads.items,
                           args->expected_heads.count, &commit->expected));
    sort_as_set(&commit->expected);
    /* So many could never fit, and are not worth reading. */
    if (args->parents.count > STORE_MAX_DOCUMENT / STORE_HASH_LETTERS)
        return STORE_ERROR(STORE_REVISION_TOO_LARGE);
    return store_appended(&commit->expected);
}

/* Reads every parent before it complains of one with another subject. */
static store_error read_parents(struct commit *commit) {
    const struct evo_add_args *args = commit->args;
    store_revision *revision = &commit->revision;
    store_error other_subject = STORE_FINE;
    for (size_t i = 0; i < args->parents.count; i++) {
        tenon_string reference = args->parents.items[i];
        if (json_array_append_new(revision->parents, json_stringn(reference.data, reference.size)))
            return STORE_ERROR(STORE_NO_MEMORY);

        store_hash hash;
        store_revision parent;
        STORE_TRY(store_load_revision(commit->job, "parents", reference, &hash, &parent));
        if (parent.generation >= revision->generation)
            revision->generation = parent.generation + 1;
        if (!other_subject.fault && args->has_subject &&
            !tenon_string_equal(parent.subject, args->subject)) {
            tenon_buffer_append(commit->job->memory, parent.subject.data, parent.subject.size);
            other_subject = STORE_ERROR(STORE_OTHER_SUBJECT, .hash = hash,
                                        .text = tenon_buffer_string(commit->job->memory));
        }
        if (i == 0)
            commit->first_parent = parent;
        else
            store_revision_free(&parent);
    }
    return other_subject;
}

static store_error inherit(struct commit *commit) {
    store_revision *revision = &commit->revision;
    size_t parents = commit->args->parents.count;
    if (!commit->args->has_subject && parents != 1)
        return STORE_ERROR(STORE_NEEDS_SUBJECT);
    if (!commit->args->has_subject)
        revision->subject = commit->first_parent.subject;

    if (commit->args->has_snapshot)
        return STORE_FINE;
    if (parents == 1)
        revision->snapshot = commit->first_parent.snapshot;
    else if (parents == 0 && store_hash_parse(revision->subject, &(store_hash){0}))
        revision->snapshot = revision->subject;
    else
        return STORE_ERROR(STORE_NEEDS_SNAPSHOT);
    return STORE_FINE;
}

static store_error encode(struct commit *commit) {
    if (commit->revision.generation > STORE_MAX_GENERATION)
        return STORE_ERROR(STORE_LAST_GENERATION);
    store_write_revision(&commit->bytes, &commit->revision);
    tenon_string bytes = tenon_buffer_string(&commit->bytes);
    STORE_TRY(store_appended(&commit->bytes));
    if (bytes.size > STORE_MAX_DOCUMENT)
        return STORE_ERROR(STORE_REVISION_TOO_LARGE);
    if (!json_is_object(commit->revision.lock))
        return STORE_FINE;

    /* The revision nests one level deeper than its lock, which may be one too many to read. */
    store_revision read_back;
    STORE_TRY(store_revision_parse(bytes, &read_back));
    bool readable = read_back.document;
    store_revision_free(&read_back);
    return STORE_ERROR(readable ? STORE_OK : STORE_LOCK_TOO_DEEP);
}

static store_error compare_heads(const struct commit *commit) {
    if (!commit->args->has_expected_heads)
        return STORE_FINE;
    store_hashes heads;
    STORE_TRY(store_load_heads(commit->job, commit->revision.subject, &heads));
    tenon_string found = {(const char *)heads.items, heads.count * sizeof *heads.items};
    if (tenon_string_equal(found, (tenon_string){commit->expected.data, commit->expected.size}))
        return STORE_FINE;
    return STORE_ERROR(STORE_CONFLICT, .heads = heads);
}

static store_error prepare(struct commit *commit) {
    STORE_TRY(read_parents(commit));
    STORE_TRY(inherit(commit));
    STORE_TRY(encode(commit));
    return compare_heads(commit);
}

static store_error compare_and_insert(struct commit *commit, store_hash *hash) {
    STORE_TRY(compare_heads(commit));
    tenon_string bytes = tenon_buffer_string(&commit->bytes);
    *hash = store_hash_of(bytes);
    return store_insert(&commit->job->store->sql, hash, bytes, NULL);
}

static store_error add_revision(struct commit *commit, store_hash *hash) {
    if (!commit->revision.parents || (commit->args->has_lock && !commit->revision.lock))
        return STORE_ERROR(STORE_NO_MEMORY);
    STORE_TRY(check_arguments(commit));
    STORE_TRY(store_begin(commit->job, STORE_READ));
    STORE_TRY(store_end(commit->job, prepare(commit)));
    /* Memory that failed here would fail the answer to a write that was made. */
    STORE_TRY(store_appended(commit->job->memory));
    STORE_TRY(store_begin(commit->job, STORE_WRITE));
    return store_end(commit->job, compare_and_insert(commit, hash));
}

static json_t *lock_of(tenon_call *call, struct lock lock) {
    if (lock.tag == LOCK_MAP)
        return lock.map;
    return tenon_json_take(call, json_stringn(lock.hash.data, lock.hash.size));
}

static tenon_result store_evo_add(tenon_call *call, struct store_state *state,
                                  const struct evo_add_args *args) {
    const store_job job = store_job_for(call, state);
    struct commit commit = {
        .job = &job,
        .args = args,
        .revision = {.subject = args->subject,
                     .snapshot = args->snapshot,
                     .parents = tenon_json_take(call, json_array()),
                     .lock = args->has_lock ? lock_of(call, args->lock) : NULL,
                     .archived = args->archived},
    };
    store_hash hash;
    store_error error = add_revision(&commit, &hash);
    store_revision_free(&commit.first_parent);
    tenon_buffer_free(&commit.expected);
    tenon_buffer_free(&commit.bytes);
    return error.fault ? store_explain(call, error)
                       : tenon_text(call, "%s", store_hash_spell(&hash).text);
}

TENON_EXTERN_TOOL(store_evo_add, (writes, uses(store_state), takes(evo_add_args)),
    "Saves a new revision of a named subject, so that a later conversation can find it with "
    "evo_list, and returns the revision's hash. To save a note, store its text with cas_add, then "
    "pass parents: [], a subject, and that hash as snapshot. To update it, pass the heads from "
    "evo_head as both parents and expectedHeads, with the new snapshot. Earlier revisions are kept.",
    .key = "evo_add",
    .title = "Save a revision", .additive = true, .idempotent = true);
