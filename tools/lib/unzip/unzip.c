/* unzip.c - offsets are those of PKWARE's APPNOTE.TXT, section 4.3. */
#include "unzip.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    END_SIZE = 22,
    LOCATOR_SIZE = 20,
    END64_SIZE = 56,
    RECORD_SIZE = 46,
    HEADER_SIZE = 30,
    MAX_DIRECTORY = 32 << 20,
    READ_SIZE = 32 << 10,
    /* Real documents shrink to a thirtieth at best. */
    MAX_RATIO = 200,
    ALWAYS_INFLATED = 64 << 20,
};

struct unzip_entry {
    tenon_string name;
    uint64_t size, packed_size, offset;
    uint32_t checksum;
    bool is_stored, is_deflated, is_encrypted;
};

bool unzip_fail(struct unzip *zip, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!zip->failed)
        vsnprintf(zip->error.message, sizeof zip->error.message, format, values);
    va_end(values);
    zip->failed = true;
    return false;
}

bool unzip_damaged(struct unzip *zip, const char *what) {
    return unzip_fail(
        zip, "it is damaged (%s). Repair it in the program that made it, or use a copy", what);
}

bool unzip_no_memory(struct unzip *zip) {
    return unzip_fail(zip, "out of memory");
}

static uint64_t number_at(const char *bytes, int size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | (uint8_t)bytes[size];
    return value;
}

static bool load(struct unzip *zip, uint64_t at, size_t size, tenon_buffer *out) {
    out->size = 0;
    int error = at > INT64_MAX / 2 ? 0 : tenon_file_read(zip->file, (int64_t)at, size, out);
    if (error)
        return unzip_fail(zip, "%s", strerror(error));
    return out->size == size || unzip_damaged(zip, "it is cut short");
}

/* Writers differ in the case of names, and in their slashes. */
static int folded(char byte) {
    return byte == '\\' ? '/' : tenon_ascii_lower(byte);
}

static int compare_entries(const void *first, const void *second) {
    tenon_string one = ((const struct unzip_entry *)first)->name;
    tenon_string other = ((const struct unzip_entry *)second)->name;
    int order = (one.size > other.size) - (one.size < other.size);
    for (size_t i = 0; !order && i < one.size; i++)
        order = folded(one.data[i]) - folded(other.data[i]);
    return order;
}

static bool load_directory(struct unzip *zip, uint64_t file_size) {
    tenon_buffer *bytes = &zip->directory;
    size_t most = LOCATOR_SIZE + END_SIZE + UINT16_MAX, size = file_size < most ? file_size : most;
    if (!load(zip, file_size - size, size, bytes))
        return false;
    while (size >= END_SIZE && memcmp(bytes->data + size - END_SIZE, "PK\5\6", 4) != 0)
        size--;
    if (size < END_SIZE)
        return unzip_damaged(zip, "its end is missing");

    const char *end = bytes->data + size - END_SIZE;
    uint64_t length = number_at(end + 12, 4), start = number_at(end + 16, 4);
    if (size >= END_SIZE + LOCATOR_SIZE && !memcmp(end - LOCATOR_SIZE, "PK\6\7", 4)) {
        if (!load(zip, number_at(end - LOCATOR_SIZE + 8, 8), END64_SIZE, bytes))
            return false;
        length = number_at(bytes->data + 40, 8);
        start = number_at(bytes->data + 48, 8);
    }
    if (length > MAX_DIRECTORY)
        return unzip_fail(zip, "its list of parts is larger than %d MiB", MAX_DIRECTORY >> 20);
    return load(zip, start, length, bytes);
}

/* A number too large for its field is in the extra field of Zip64. */
static void widen(struct unzip_entry *entry, const char *extra, size_t size) {
    uint64_t *numbers[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t at = 0; at + 4 <= size; at += 4 + number_at(extra + at + 2, 2)) {
        if (number_at(extra + at, 2) != 1)
            continue;
        for (size_t i = 0, next = at + 4; i < TENON_COUNT(numbers) && next + 8 <= size; i++)
            if (*numbers[i] == UINT32_MAX) {
                *numbers[i] = number_at(extra + next, 8);
                next += 8;
            }
    }
}

bool unzip_open(struct unzip *zip, tenon_file file) {
    *zip = (struct unzip){.file = file};
    tenon_file_info info;
    int error = tenon_file_describe(file, &info);
    if (error)
        return unzip_fail(zip, "%s", strerror(error));
    zip->budget = ALWAYS_INFLATED + (uint64_t)info.size * MAX_RATIO;
    if (!load_directory(zip, (uint64_t)info.size))
        return false;

    for (size_t at = 0; at + RECORD_SIZE <= zip->directory.size;) {
        const char *record = zip->directory.data + at;
        size_t name_size = number_at(record + 28, 2), extra_size = number_at(record + 30, 2);
        at += RECORD_SIZE + name_size + extra_size + number_at(record + 32, 2);
        if (memcmp(record, "PK\1\2", 4) != 0 || at > zip->directory.size)
            return unzip_damaged(zip, "its list of parts is broken");
        struct unzip_entry entry = {.name = {record + RECORD_SIZE, name_size},
                                    .size = number_at(record + 24, 4),
                                    .packed_size = number_at(record + 20, 4),
                                    .offset = number_at(record + 42, 4),
                                    .checksum = (uint32_t)number_at(record + 16, 4),
                                    .is_stored = number_at(record + 10, 2) == 0,
                                    .is_deflated = number_at(record + 10, 2) == Z_DEFLATED,
                                    .is_encrypted = record[8] & 1};
        widen(&entry, record + RECORD_SIZE + name_size, extra_size);
        tenon_buffer_append(&zip->entries, &entry, sizeof entry);
    }
    if (zip->entries.failed)
        return unzip_no_memory(zip);
    if (!zip->entries.size)
        return unzip_damaged(zip, "it has no parts");
    qsort(zip->entries.data, zip->entries.size / sizeof(struct unzip_entry),
          sizeof(struct unzip_entry), compare_entries);
    return true;
}

void unzip_close(struct unzip *zip) {
    tenon_buffer_free(&zip->directory);
    tenon_buffer_free(&zip->entries);
}

static const struct unzip_entry *find(const struct unzip *zip, const char *name) {
    struct unzip_entry wanted = {.name = tenon_string_of(name)};
    return bsearch(&wanted, zip->entries.data, zip->entries.size / sizeof wanted, sizeof wanted,
                   compare_entries);
}

bool unzip_has(const struct unzip *zip, const char *name) {
    return find(zip, name);
}

bool unzip_reader_open(struct unzip_reader *reader, struct unzip *zip, const char *name) {
    const struct unzip_entry *entry = find(zip, name);
    *reader = (struct unzip_reader){.zip = zip, .entry = entry};
    if (!entry)
        return unzip_damaged(zip, "a part is missing");
    if (entry->is_encrypted)
        return unzip_fail(zip, "it has a password. Open it with that, and save a copy with none");
    if (!entry->is_stored && !entry->is_deflated)
        return unzip_damaged(zip, "a part is packed in an unknown way");
    if (entry->size > zip->budget)
        return unzip_fail(zip, "it unpacks to over %d times its size, as a zip bomb does",
                          MAX_RATIO);
    zip->budget -= entry->size;

    if (!load(zip, entry->offset, HEADER_SIZE, &reader->packed))
        return false;
    const char *header = reader->packed.data;
    reader->at =
        entry->offset + HEADER_SIZE + number_at(header + 26, 2) + number_at(header + 28, 2);
    reader->packed_left = entry->packed_size;
    reader->left = entry->size;
    return inflateInit2(&reader->stream, -MAX_WBITS) == Z_OK || unzip_no_memory(zip);
}

void unzip_reader_close(struct unzip_reader *reader) {
    inflateEnd(&reader->stream);
    tenon_buffer_free(&reader->packed);
}

static bool inflate_into(struct unzip_reader *reader, char *out, size_t size) {
    z_stream *stream = &reader->stream;
    stream->next_out = (Bytef *)out;
    for (stream->avail_out = (uInt)size; stream->avail_out;) {
        if (!stream->avail_in && reader->packed_left) {
            size_t more = reader->packed_left < READ_SIZE ? reader->packed_left : READ_SIZE;
            if (!load(reader->zip, reader->at, more, &reader->packed))
                return false;
            reader->at += more;
            reader->packed_left -= more;
            stream->next_in = (Bytef *)reader->packed.data;
            stream->avail_in = (uInt)more;
        }
        int status = inflate(stream, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR)
            return unzip_no_memory(reader->zip);
        if (status != Z_OK && stream->avail_out)
            return unzip_damaged(reader->zip, "a part does not unpack");
    }
    return true;
}

static bool copy_into(struct unzip_reader *reader, char *out, size_t size) {
    if (!load(reader->zip, reader->at, size, &reader->packed))
        return false;
    reader->at += size;
    memcpy(out, reader->packed.data, size);
    return true;
}

size_t unzip_read(struct unzip_reader *reader, char *out, size_t size) {
    size = size < reader->left ? size : reader->left;
    if (!size || !(reader->entry->is_stored ? copy_into : inflate_into)(reader, out, size))
        return 0;
    reader->left -= size;
    reader->checksum = (uint32_t)crc32(reader->checksum, (const Bytef *)out, (uInt)size);
    if (!reader->left && reader->checksum != reader->entry->checksum)
        return unzip_damaged(reader->zip, "a part has the wrong checksum");
    return size;
}
