#include "seen.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_RECORDS = 4096, MAX_KEPT = 8 << 20, MAX_KEPT_IN_ALL = 32 << 20 };

struct record {
    tenon_file_info info; /* of the version that the model knows */
    tenon_buffer bytes;   /* of that version; without them, `info` alone tells a change */
    char encoding[FILES_MAX_ENCODING_NAME];
    struct cut cut;

    /* The version that was read last, and if it is a newer one, a run of it that was shown.
     */
    tenon_file_info latest;
    struct span shown;

    char path[];
};

/* What a search looks at lies side by side, so that a miss costs little. */
struct slot {
    uint64_t hash; /* of the path, ignoring case */
    uint64_t inode;
    struct record *record;
};

struct seen {
    uv_mutex_t lock; /* over everything, and never held while a file is read */
    size_t count, kept;
    struct slot slots[MAX_RECORDS]; /* the one used longest ago first */
};

static void drop_bytes(struct seen *seen, struct record *record) {
    seen->kept -= record->bytes.capacity;
    tenon_buffer_free(&record->bytes);
}

static void free_record(struct seen *seen, struct record *record) {
    drop_bytes(seen, record);
    free(record);
}

static struct record *take_out(struct seen *seen, size_t index) {
    struct slot *slot = &seen->slots[index];
    struct record *record = slot->record;
    memmove(slot, slot + 1, (--seen->count - index) * sizeof *slot);
    return record;
}

/* Clearing the slots would touch two dozen pages at every start. */
struct seen *files_seen_create(void) {
    struct seen *seen = malloc(sizeof *seen);
    if (!seen || uv_mutex_init(&seen->lock)) {
        free(seen);
        return NULL;
    }
    seen->count = seen->kept = 0;
    return seen;
}

void files_seen_free(struct seen *seen) {
    if (!seen)
        return;
    for (size_t i = 0; i < seen->count; i++)
        free_record(seen, seen->slots[i].record);
    uv_mutex_destroy(&seen->lock);
    free(seen);
}

/* Over the budget, it first makes room for many more files. The smallest files fit in half of the
 * budget, so they keep their bytes. */
static void unlock(struct seen *seen) {
    size_t most = seen->kept > MAX_KEPT_IN_ALL ? MAX_KEPT_IN_ALL - MAX_KEPT / 2 : MAX_KEPT_IN_ALL;
    for (size_t i = 0; i < seen->count && seen->kept > most; i++)
        if (seen->slots[i].record->bytes.capacity > MAX_KEPT_IN_ALL / MAX_RECORDS / 2)
            drop_bytes(seen, seen->slots[i].record);
    uv_mutex_unlock(&seen->lock);
}

/* Another path can lead to the same file: a hard link, or other case where case is ignored. An
 * inode alone proves nothing, since a deleted file's is used again. */
static bool is_of(const struct slot *slot, const tenon_place *place, uint64_t hash) {
    if (slot->hash != hash && slot->inode != place->info.id.inode)
        return false;
    const char *path = slot->record->path;
    tenon_file_info now;
    return !strcmp(path, place->path) ||
           (!tenon_path_describe(path, &now) && tenon_file_id_equal(now.id, place->info.id));
}

static uint64_t hash_of(const char *path) {
    uint64_t hash = 0;
    for (; *path; path++)
        hash = hash * 131 + (uint8_t)tenon_ascii_lower(*path);
    return hash;
}

/* Takes the lock, and makes the file's record the newest. NULL if there is none. */
static struct record *lock_record(struct seen *seen, const tenon_place *place, bool create) {
    uint64_t hash = hash_of(place->path);
    uv_mutex_lock(&seen->lock);
    size_t end = seen->count;
    while (end && !is_of(&seen->slots[end - 1], place, hash))
        end--;

    struct record *record;
    if (end) {
        hash = seen->slots[end - 1].hash;
        record = take_out(seen, end - 1);
    } else {
        size_t size = strlen(place->path) + 1;
        record = create ? calloc(1, sizeof *record + size) : NULL;
        if (!record)
            return NULL;
        memcpy(record->path, place->path, size);
        if (seen->count == MAX_RECORDS)
            free_record(seen, take_out(seen, 0));
    }
    seen->slots[seen->count++] = (struct slot){hash, place->info.id.inode, record};
    return record;
}

static tenon_string bytes_of(const struct record *record) {
    return (tenon_string){record->bytes.data, record->bytes.size};
}

static void keep_more(struct seen *seen, struct record *record, tenon_string bytes) {
    bool fits = bytes.data && record->bytes.size + bytes.size <= MAX_KEPT;
    seen->kept -= record->bytes.capacity;
    if (fits)
        tenon_buffer_append(&record->bytes, bytes.data, bytes.size);
    if (!fits || record->bytes.failed)
        tenon_buffer_free(&record->bytes);
    seen->kept += record->bytes.capacity;
}

static void know(struct seen *seen, struct record *record, const tenon_file_info *info,
                 tenon_string bytes) {
    record->info = record->latest = *info;
    record->shown = (struct span){0};
    record->bytes.size = 0;
    keep_more(seen, record, bytes);
}

static bool is_same_version(const tenon_file_info *one, tenon_file_info other) {
    other.mode = one->mode;
    return tenon_file_is_unchanged(one, &other);
}

/* The open file's bytes, or NULL if they are too many to keep or cannot be read. */
static tenon_string load(const struct target *target) {
    tenon_buffer *bytes = tenon_call_buffer(target->call);
    if (target->file == TENON_NO_FILE || target->place.info.size > MAX_KEPT ||
        tenon_file_read_all(target->file, MAX_KEPT, bytes))
        return (tenon_string){0};
    return tenon_buffer_string(bytes);
}

static bool has_changed(const struct record *record, const tenon_file_info *info,
                        tenon_string now) {
    return record->bytes.data && now.data ? !tenon_string_equal(bytes_of(record), now)
                                          : !is_same_version(&record->info, *info);
}

/* The part of `now` from its first difference with `before` to its last. */
static struct span changed_span(tenon_string before, tenon_string now) {
    size_t start = 0, end = now.size, old_end = before.size;
    while (start < end && start < old_end && before.data[start] == now.data[start])
        start++;
    while (start < end && start < old_end && before.data[old_end - 1] == now.data[end - 1])
        end--, old_end--;
    return (struct span){(int64_t)start, (int64_t)end};
}

static bool covers(struct span outer, struct span inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

/* Adds `span` to the run that was shown if they touch. If not, the earlier of them is the run, so
 * that a look at the end does not disturb reading in order. */
static void extend(struct span *run, struct span span) {
    if (span.start > run->end)
        return;
    if (span.end >= run->end || span.end < run->start)
        run->end = span.end;
    if (span.start < run->start)
        run->start = span.start;
}

/* Follows reads that go on, one from another, from the start of the text. */
static void note_cut(struct cut *cut, const struct showing *showing) {
    tenon_string text = showing->cut;
    if (showing->span.start > cut->shown)
        return;
    if (text.size) {
        *cut = (struct cut){.shown = showing->span.end, .text_size = showing->text_size};
        cut->ending_size = text.size < FILES_CUT_ENDING ? text.size : FILES_CUT_ENDING;
        memcpy(cut->ending, text.data + text.size - cut->ending_size, cut->ending_size);
    } else if (showing->span.end >= showing->text_size) {
        *cut = (struct cut){0};
    }
}

static bool shows_change(const struct record *record, const struct showing *showing,
                         tenon_string now) {
    return covers(record->shown, (struct span){0, showing->text_size}) ||
           (record->bytes.data && now.data && !showing->converted &&
            covers(record->shown, changed_span(bytes_of(record), now)));
}

void files_seen_read(struct seen *seen, const struct target *target,
                     const struct showing *showing) {
    const tenon_file_info *info = &target->place.info;
    tenon_string now = showing->bytes;
    if (!now.data) {
        /* Reading a file in parts loads it for the first part only. */
        const struct record *known = lock_record(seen, &target->place, false);
        bool current = known && is_same_version(&known->info, *info);
        unlock(seen);
        now = current ? now : load(target);
    }

    struct record *record = lock_record(seen, &target->place, true);
    if (record) {
        bool first = record->info.type == TENON_FILE_MISSING;
        bool changed = !first && has_changed(record, info, now);
        if (changed && !is_same_version(&record->latest, *info))
            record->shown = showing->span;
        extend(&record->shown, showing->span);
        record->latest = *info;
        if (changed ? shows_change(record, showing, now) : !record->bytes.data) {
            know(seen, record, info, now);
        } else if (!changed) {
            record->info = *info;
            record->shown = (struct span){0};
        }

        /* A part may be plain ASCII where the whole is not. */
        if (showing->encoding || changed ||
            covers(showing->span, (struct span){0, showing->text_size}))
            snprintf(record->encoding, sizeof record->encoding, "%s",
                     showing->encoding ? showing->encoding : "");
        note_cut(&record->cut, showing);
    }
    unlock(seen);
}

void files_seen_recall(struct seen *seen, const struct target *target, struct recalled *recalled) {
    *recalled = (struct recalled){0};
    if (!target->place.exists)
        return;
    const struct record *record = lock_record(seen, &target->place, false);
    bool comparable = record && record->bytes.data;
    unlock(seen);
    tenon_string now = comparable ? load(target) : (tenon_string){0};

    record = lock_record(seen, &target->place, false);
    if (record) {
        recalled->changed = has_changed(record, &target->place.info, now);
        if (recalled->changed && record->bytes.data)
            recalled->before = tenon_copy(target->call, bytes_of(record));
        recalled->now = now;
        recalled->size_before = record->info.size;
        memcpy(recalled->encoding, record->encoding, sizeof record->encoding);
        recalled->cut = record->cut;
    }
    unlock(seen);
}

void files_seen_encoding(struct seen *seen, const struct target *target,
                         char encoding[FILES_MAX_ENCODING_NAME]) {
    const struct record *record = lock_record(seen, &target->place, false);
    snprintf(encoding, FILES_MAX_ENCODING_NAME, "%s", record ? record->encoding : "");
    unlock(seen);
}

void files_seen_told(struct seen *seen, const struct target *target) {
    struct record *record = lock_record(seen, &target->place, false);
    if (record) {
        record->info.modified = (struct timespec){0}; /* so that the next read loads the file */
        record->latest = target->place.info;
        record->shown = (struct span){0, INT64_MAX};
    }
    unlock(seen);
}

void files_seen_written(struct seen *seen, const struct target *target, tenon_string bytes,
                        const char *encoding) {
    struct record *record = lock_record(seen, &target->place, true);
    if (record) {
        know(seen, record, &target->place.info, bytes);
        snprintf(record->encoding, sizeof record->encoding, "%s", encoding ? encoding : "");
        record->cut = (struct cut){0};
    }
    unlock(seen);
}

void files_seen_edited(struct seen *seen, const struct target *target, const tenon_file_info *old,
                       tenon_string before, tenon_string after, const char *encoding) {
    struct record *record = lock_record(seen, &target->place, encoding != NULL);
    if (record && (record->info.type == TENON_FILE_MISSING || !has_changed(record, old, before)))
        know(seen, record, &target->place.info, after);
    if (record && encoding)
        snprintf(record->encoding, sizeof record->encoding, "%s", encoding);
    unlock(seen);
}

void files_seen_appended(struct seen *seen, const struct target *target, const tenon_file_info *old,
                         tenon_string added) {
    struct record *record = lock_record(seen, &target->place, false);
    if (record && record->bytes.data)
        keep_more(seen, record, added);
    if (record && is_same_version(&record->info, *old))
        record->info = record->latest = target->place.info;
    unlock(seen);
}

void files_seen_forget(struct seen *seen, const char *real_path) {
    uv_mutex_lock(&seen->lock);
    size_t left = 0;
    for (size_t i = 0; i < seen->count; i++) {
        if (tenon_path_is_within(seen->slots[i].record->path, real_path))
            free_record(seen, seen->slots[i].record);
        else
            seen->slots[left++] = seen->slots[i];
    }
    seen->count = left;
    unlock(seen);
}
