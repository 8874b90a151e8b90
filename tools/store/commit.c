/* commit.c - making a revision from a draft.
 *
 * Stored revisions never change, so the draft is worked out in a read, and a refused one neither
 * waits for writers nor makes the file. Only the heads are tested again in the write.
 */
#include "canonical.h"
#include "tables.h"

#include <stdlib.h>

struct commit {
    const store_job *job;
    const store_draft *draft;
    store_revision first_parent; /* what is inherited points into it */
    store_revision revision;     /* owns only its parents */
    tenon_buffer expected;       /* hashes, ascending, each once */
    tenon_buffer bytes;
};

/* The argument at fault is the path that the job's memory holds. */
static store_error check_hash_at(tenon_buffer *path, tenon_string text, store_hash *hash) {
    return store_hash_argument(tenon_buffer_string(path).data, text, hash);
}

/* Appends the hashes to `out`, if there is one. */
static store_error check_hashes(tenon_buffer *path, const char *argument, store_texts texts,
                                tenon_buffer *out) {
    for (size_t i = 0; i < texts.count; i++) {
        store_hash hash;
        if (!store_hash_parse(texts.items[i], &hash)) {
            tenon_buffer_printf(path, "%s[%zu]", argument, i);
            return check_hash_at(path, texts.items[i], &hash);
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
    const store_draft *draft = commit->draft;
    tenon_buffer *path = commit->job->memory;
    STORE_TRY(check_hashes(path, "parents", draft->parents, NULL));
    if (draft->snapshot.data)
        STORE_TRY(store_hash_argument("snapshot", draft->snapshot, &(store_hash){0}));
    if (draft->lock)
        STORE_TRY(check_lock(path, "lock", draft->lock));
    if (draft->expected_heads)
        STORE_TRY(check_hashes(path, "expectedHeads", *draft->expected_heads, &commit->expected));
    sort_as_set(&commit->expected);
    /* So many could never fit, and are not worth reading. */
    if (draft->parents.count > STORE_MAX_DOCUMENT / STORE_HASH_LETTERS)
        return STORE_ERROR(STORE_REVISION_TOO_LARGE);
    return store_appended(&commit->expected);
}

static bool same_text(tenon_string one, tenon_string other) {
    return one.size == other.size && (!one.size || !memcmp(one.data, other.data, one.size));
}

/* Reads every parent before it complains of one with another subject. */
static store_error read_parents(struct commit *commit) {
    const store_draft *draft = commit->draft;
    store_revision *revision = &commit->revision;
    store_error stranger = STORE_FINE;
    for (size_t i = 0; i < draft->parents.count; i++) {
        tenon_string reference = draft->parents.items[i];
        if (json_array_append_new(revision->parents, json_stringn(reference.data, reference.size)))
            return STORE_ERROR(STORE_NO_MEMORY);

        store_hash hash;
        store_revision parent;
        STORE_TRY(store_load_revision(commit->job, "parents", reference, &hash, &parent));
        if (parent.generation >= revision->generation)
            revision->generation = parent.generation + 1;
        if (!stranger.fault && draft->subject.data && !same_text(parent.subject, draft->subject)) {
            tenon_buffer_append(commit->job->memory, parent.subject.data, parent.subject.size);
            stranger = STORE_ERROR(STORE_OTHER_SUBJECT, .hash = hash,
                                   .text = tenon_buffer_string(commit->job->memory));
        }
        if (i == 0)
            commit->first_parent = parent;
        else
            store_revision_free(&parent);
    }
    return stranger;
}

static store_error inherit(struct commit *commit) {
    store_revision *revision = &commit->revision;
    size_t parents = commit->draft->parents.count;
    if (!revision->subject.data && parents != 1)
        return STORE_ERROR(STORE_NEEDS_SUBJECT);
    if (!revision->subject.data)
        revision->subject = commit->first_parent.subject;

    if (revision->snapshot.data)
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
    if (!commit->draft->expected_heads)
        return STORE_FINE;
    store_hashes heads;
    STORE_TRY(store_load_heads(commit->job, commit->revision.subject, &heads));
    tenon_string found = {(const char *)heads.items, heads.count * sizeof *heads.items};
    if (same_text(found, (tenon_string){commit->expected.data, commit->expected.size}))
        return STORE_FINE;
    return STORE_ERROR(STORE_CONFLICT, .heads = heads);
}

static store_error work_out(struct commit *commit) {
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

static store_error carry_out(struct commit *commit, store_hash *hash) {
    if (!commit->revision.parents)
        return STORE_ERROR(STORE_NO_MEMORY);
    STORE_TRY(check_arguments(commit));
    STORE_TRY(store_begin(commit->job, STORE_READ));
    STORE_TRY(store_end(commit->job, work_out(commit)));
    /* Memory that failed here would fail the answer to a write that was made. */
    STORE_TRY(store_appended(commit->job->memory));
    STORE_TRY(store_begin(commit->job, STORE_WRITE));
    return store_end(commit->job, compare_and_insert(commit, hash));
}

store_error store_commit(store_job job, const store_draft *draft, store_hash *hash) {
    struct commit commit = {
        .job = &job,
        .draft = draft,
        .revision = {.subject = draft->subject,
                     .snapshot = draft->snapshot,
                     .parents = json_array(),
                     .lock = draft->lock,
                     .archived = draft->archived},
    };
    store_error error = carry_out(&commit, hash);
    store_revision_free(&commit.first_parent);
    json_decref(commit.revision.parents);
    tenon_buffer_free(&commit.expected);
    tenon_buffer_free(&commit.bytes);
    return error;
}
