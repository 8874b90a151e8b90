/* blobs.c - adding, reading and listing blobs. */
#include "tables.h"

store_error store_put(store_job job, tenon_string content, store_hash *hash) {
    if (content.size > STORE_MAX_BLOB)
        return STORE_ERROR(STORE_BLOB_TOO_LARGE, .argument = "content");
    *hash = store_hash_of(content);
    STORE_TRY(store_begin(&job, STORE_WRITE));
    return store_end(&job, store_insert(&job.store->sql, hash, content, NULL));
}

static store_error load_and_judge(struct store *store, const store_hash *hash, tenon_string *bytes,
                                  store_media *media) {
    STORE_TRY(store_load(&store->sql, hash, bytes));
    return store_media_of(*bytes, media);
}

static bool is_kept_in(const struct store_kept *slot, const store_hash *hash) {
    return slot->media.mime_type && !store_hash_compare(&slot->hash, hash);
}

/* Hashing all of a blob for each of its parts would take time in the square of its size. The parts
 * come from the very copy that was hashed, so no later damage can reach them. */
static store_error load_and_keep(struct store *store, const store_hash *hash, tenon_string *bytes,
                                 store_media *media) {
    struct store_kept *latest = &store->kept[0], *older = &store->kept[1];
    if (!is_kept_in(latest, hash)) {
        struct store_kept displaced = *latest;
        *latest = *older;
        *older = displaced;
    }
    if (!is_kept_in(latest, hash)) {
        tenon_buffer_free(&latest->bytes);
        *latest = (struct store_kept){.hash = *hash};
        STORE_TRY(load_and_judge(store, hash, bytes, media));
        tenon_buffer_append(&latest->bytes, bytes->data, bytes->size);
        STORE_TRY(store_appended(&latest->bytes));
        latest->media = *media;
    }
    *bytes = tenon_buffer_string(&latest->bytes);
    *media = latest->media;
    return STORE_FINE;
}

/* The first place at or after `at` where the blob may be cut. */
static size_t boundary(tenon_string bytes, bool is_text, uint64_t at) {
    while (is_text && at < bytes.size && (bytes.data[at] & 0xc0) == 0x80)
        at++;
    return at < bytes.size ? (size_t)at : bytes.size;
}

static store_error read_piece(const store_job *job, const store_hash *hash, store_range range,
                              store_piece *piece) {
    tenon_string bytes = {0};
    store_media media = {0};
    STORE_TRY(range.extent == STORE_PART ? load_and_keep(job->store, hash, &bytes, &media)
                                         : load_and_judge(job->store, hash, &bytes, &media));

    size_t start = 0, end = range.extent == STORE_WHOLE ? bytes.size : 0;
    if (range.extent == STORE_PART) {
        if (range.offset > bytes.size)
            return STORE_ERROR(STORE_PAST_THE_END, .size = bytes.size);
        start = boundary(bytes, media.is_text, range.offset);
        end = boundary(bytes, media.is_text, range.offset + range.length);
    }
    if (end - start > job->room)
        return STORE_ERROR(STORE_PIECE_TOO_LARGE, .size = bytes.size);

    tenon_buffer_append(job->memory, bytes.data + start, end - start);
    *piece =
        (store_piece){bytes.size, media, range.extent, start, tenon_buffer_string(job->memory)};
    return store_appended(job->memory);
}

store_error store_get(store_job job, tenon_string hash, store_range range, store_piece *piece) {
    store_hash wanted;
    STORE_TRY(store_hash_argument("hash", hash, &wanted));
    STORE_TRY(store_begin(&job, STORE_READ));
    return store_end(&job, read_piece(&job, &wanted, range, piece));
}

store_error store_list(store_job job, store_page page, store_hashes *hashes) {
    store_hash after;
    if (page.after.data)
        STORE_TRY(store_hash_argument("after", page.after, &after));
    STORE_TRY(store_begin(&job, STORE_READ));
    sqlite3_stmt *query =
        SQL_QUERY(&job.store->sql, "SELECT hash FROM blobs WHERE hash > ? ORDER BY hash LIMIT ?",
                  page.after.data ? sql_hash(&after) : sql_bytes(page.after),
                  sql_number(store_line_limit(&job, page.limit)));
    return store_end(&job, store_collect(&job, query, hashes));
}
