/* store.c - the store against bare SQLite, and against itself at a thousand times the size.
 *
 * The peer `original` is FunctionalScript's server, as in original="fjs mcp". It gets a home folder
 * of its own.
 */
#include "bench.h"
#include "content/hash.h"
#include "database/format.h"

#include <dirent.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL = 100, LARGE = 100000, MIB = 1 << 20, NUMBER_DIGITS = 12 };

static const char prose[] = "The quick brown fox jumps over the lazy dog, and then it rests. ";

static char *scratch(const char *name) {
    return bench_format("%s/%s", bench_scratch(), name);
}

static bench_server *tenon_on(const char *name, const char *file) {
    return bench_tenon(name, bench_format("--tools store --store \"%s\"", scratch(file)));
}

/* Prose that starts with a number, so that each can differ from all others. */
static char *text_of_size(size_t size) {
    char *text = bench_repeat(prose, size + sizeof prose);
    text[size] = '\0';
    return text;
}

static store_hash renumber(char *text, size_t size, size_t number) {
    for (int i = 0; i < NUMBER_DIGITS; i++, number /= 10)
        text[i] = (char)('0' + number % 10);
    return store_hash_of((tenon_string){text, size});
}

/* Bare SQLite, with the store's table and its durability */

static sqlite3 *bare_open(const char *file) {
    sqlite3 *db;
    if (sqlite3_open(scratch(file), &db) ||
        sqlite3_exec(db,
                     "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                     "BEGIN;" STORE_SCHEMA "COMMIT",
                     NULL, NULL, NULL))
        bench_die("cannot make %s: %s", file, sqlite3_errmsg(db));
    return db;
}

struct blobs {
    char *text;
    size_t size, count;
    sqlite3_stmt *statement; /* or else */
    bench_server *server;
};

static struct blobs *blobs_for(size_t size, sqlite3 *db, const char *sql, bench_server *server) {
    struct blobs *blobs = bench_alloc(sizeof *blobs);
    *blobs = (struct blobs){text_of_size(size), size, .server = server};
    if (db && sqlite3_prepare_v2(db, sql, -1, &blobs->statement, NULL))
        bench_die("%s", sqlite3_errmsg(db));
    return blobs;
}

static struct blobs *inserts_into(sqlite3 *db, size_t size) {
    return blobs_for(size, db, "INSERT INTO blobs VALUES (?, ?)", NULL);
}

static double bare_insert(void *state) {
    struct blobs *blobs = state;
    double start = bench_now();
    store_hash hash = renumber(blobs->text, blobs->size, blobs->count++);
    sqlite3_bind_blob(blobs->statement, 1, &hash, sizeof hash, SQLITE_STATIC);
    sqlite3_bind_blob(blobs->statement, 2, blobs->text, (int)blobs->size, SQLITE_STATIC);
    sqlite3_step(blobs->statement);
    return sqlite3_reset(blobs->statement) ? bench_failed("no insert") : bench_now() - start;
}

static double add_new_blob(void *state) {
    static char arguments[LARGE + 32];
    struct blobs *blobs = state;
    store_hash hash = renumber(blobs->text, blobs->size, blobs->count++);
    (void)snprintf(arguments, sizeof arguments, "{\"content\":\"%s\"}", blobs->text);
    return bench_time_call(
        blobs->server, &(bench_call){"cas_add", arguments, .equals = store_hash_spell(&hash).text});
}

static bench_entry adding(const char *name, bench_server *server, size_t size) {
    return bench_sampling(server ? name : NULL, add_new_blob, blobs_for(size, NULL, NULL, server));
}

static void add_row(const char *work, size_t size, bench_server *original) {
    sqlite3 *db = bare_open(bench_format("bare-%zu.db", size));
    BENCH_ROW(work, adding("tenon", tenon_on("tenon", bench_format("add-%zu.db", size)), size),
              bench_within(
                  1.5, bench_sampling("SQLite and the hash", bare_insert, inserts_into(db, size))),
              adding("original", original, size));
}

static double bare_read_and_echo(void *state) {
    static char arguments[LARGE + 32];
    struct blobs *blobs = state;
    store_hash hash = renumber(blobs->text, blobs->size, 0);
    double start = bench_now();
    sqlite3_bind_blob(blobs->statement, 1, &hash, sizeof hash, SQLITE_STATIC);
    if (sqlite3_step(blobs->statement) != SQLITE_ROW)
        return bench_failed("no row");
    store_hash found =
        store_hash_of((tenon_string){sqlite3_column_blob(blobs->statement, 0), blobs->size});
    sqlite3_reset(blobs->statement);
    double seconds = bench_now() - start;
    if (store_hash_compare(&found, &hash))
        return bench_failed("other bytes");
    (void)snprintf(arguments, sizeof arguments, "{\"text\":\"%s\"}", blobs->text);
    return seconds +
           bench_time_call(blobs->server, &(bench_call){"echo", arguments, .equals = blobs->text});
}

static bench_entry getting(bench_server *server, const char *text) {
    if (!server)
        return (bench_entry){0};
    const char *hash = bench_ask(server, "cas_add", bench_format("{\"content\":\"%s\"}", text));
    const char *arguments = bench_format("{\"hash\":\"%s\",\"content\":true}", hash);
    return bench_calling(server, &(bench_call){"cas_get", arguments, .contains = text});
}

static void get_row(const char *work, bench_server *original) {
    if (!bench_wanted(work))
        return;
    sqlite3 *db = bare_open("bare-get.db");
    struct blobs *stored = inserts_into(db, LARGE);
    bare_insert(stored);
    struct blobs *reads = blobs_for(LARGE, db, "SELECT bytes FROM blobs WHERE hash = ?",
                                    bench_tenon("tenon", "--tools examples"));
    BENCH_ROW(
        work, getting(tenon_on("tenon", "get.db"), stored->text),
        bench_within(2, bench_sampling("SQLite, the hash and echo", bare_read_and_echo, reads)),
        getting(original, stored->text));
}

/* A large store against a small one. Each call asks about another blob or subject. */

struct filled {
    bench_server *server;
    size_t count, asked;
    char *text;
};

/* One blob in ten stands in for the head of a subject, as evo_head reads no blobs. */
static struct filled *fill(const char *name, size_t count) {
    const char *file = bench_format("%zu.db", count);
    sqlite3 *db = bare_open(file);
    struct blobs *blobs = inserts_into(db, SMALL);
    sqlite3_exec(db, "PRAGMA cache_size = -400000; BEGIN", NULL, NULL, NULL);
    while (blobs->count < count)
        bare_insert(blobs);
    if (sqlite3_exec(db,
                     "INSERT INTO subjects SELECT rowid, CAST('s' || rowid AS BLOB), 0 FROM blobs"
                     " WHERE rowid % 10 = 1;"
                     "INSERT INTO heads SELECT id, 0, hash FROM subjects JOIN blobs"
                     " ON blobs.rowid = id; COMMIT",
                     NULL, NULL, NULL))
        bench_die("cannot fill %s: %s", file, sqlite3_errmsg(db));
    sqlite3_finalize(blobs->statement);
    sqlite3_close(db);

    struct filled *filled = bench_alloc(sizeof *filled);
    *filled = (struct filled){tenon_on(name, file), count, .text = blobs->text};
    return filled;
}

/* Steps by a prime, so as to reach every blob before any comes again. */
static size_t another(struct filled *filled) {
    return ++filled->asked * 7919 % filled->count;
}

static store_spelling hash_number(struct filled *filled, size_t number) {
    store_hash hash = renumber(filled->text, SMALL, number);
    return store_hash_spell(&hash);
}

static double start_and_read(void *state) {
    struct filled *filled = state;
    bench_stop(filled->server);
    double start = bench_now();
    bench_ask(filled->server, "evo_head", "{\"subject\":\"s1\"}");
    return bench_now() - start;
}

static double get_any(void *state) {
    struct filled *filled = state;
    const char *arguments = bench_format("{\"hash\":\"%s\",\"content\":true}",
                                         hash_number(filled, another(filled)).text);
    return bench_time_call(filled->server,
                           &(bench_call){"cas_get", arguments, .contains = filled->text});
}

static double head_of_any(void *state) {
    struct filled *filled = state;
    size_t number = another(filled) / 10 * 10;
    const char *arguments = bench_format("{\"subject\":\"s%zu\"}", number + 1);
    return bench_time_call(
        filled->server,
        &(bench_call){"evo_head", arguments, .equals = hash_number(filled, number).text});
}

static double list_from_any(void *state) {
    struct filled *filled = state;
    const char *arguments =
        bench_format("{\"after\":\"%s\",\"limit\":100}", hash_number(filled, another(filled)).text);
    return bench_time_call(filled->server, &(bench_call){"cas_list", .arguments = arguments});
}

static double add_revision(void *state) {
    struct filled *filled = state;
    size_t number = another(filled);
    const char *arguments =
        bench_format("{\"parents\":[],\"subject\":\"s%zu.%zu\",\"snapshot\":\"%s\"}", number,
                     filled->asked, hash_number(filled, number).text);
    return bench_time_call(filled->server, &(bench_call){"evo_add", .arguments = arguments});
}

static void scale_rows(void) {
    static const struct {
        const char *work;
        double (*sample)(void *);
    } rows[] = {
        {"start and a first call, at 1,000,000 blobs", start_and_read},
        {"cas_get, at 1,000,000 blobs", get_any},
        {"evo_head, at 1,000,000 blobs", head_of_any},
        {"cas_list of 100, at 1,000,000 blobs", list_from_any},
        {"evo_add, at 1,000,000 blobs", add_revision},
    };
    struct filled *large = NULL, *small = NULL;
    for (size_t i = 0; i < TENON_COUNT(rows); i++) {
        if (!bench_wanted(rows[i].work))
            continue;
        large = large ? large : fill("tenon", 1000000);
        small = small ? small : fill("tenon, at 1,000", 1000);
        BENCH_ROW(rows[i].work, bench_sampling("tenon", rows[i].sample, large),
                  bench_within(2, bench_sampling("tenon, at 1,000", rows[i].sample, small)));
    }
}

/* Ranges */

struct ranged {
    bench_server *server;
    const char *hash;
    size_t size;
};

/* A fresh server has verified nothing yet. */
static double read_by_ranges(void *state) {
    enum { PART = 128 << 10 };
    const struct ranged *blob = state;
    bench_stop(blob->server);
    double seconds = 0;
    for (size_t at = 0; at < blob->size; at += PART) {
        const char *arguments =
            bench_format("{\"hash\":\"%s\",\"offset\":%zu,\"length\":%d}", blob->hash, at, PART);
        seconds +=
            bench_time_call(blob->server, &(bench_call){"cas_get", arguments, .contains = prose});
    }
    return seconds;
}

static bench_entry ranging(const char *name, size_t size) {
    struct ranged *blob = bench_alloc(sizeof *blob);
    *blob = (struct ranged){tenon_on(name, "ranges.db"), .size = size};
    const char *arguments = bench_format("{\"content\":\"%s\"}", text_of_size(size));
    blob->hash = bench_format("%s", bench_ask(blob->server, "cas_add", arguments));
    return bench_sampling(name, read_by_ranges, blob);
}

static void range_row(const char *work) {
    if (bench_wanted(work)) /* linear is 8 times as long, and quadratic 64 */
        BENCH_ROW(work, ranging("tenon", 32 * MIB), bench_within(12, ranging("4 MiB", 4 * MIB)));
}

/* Import */

enum { FILES = 100000 };

static void write_files(const char *folder) {
    char *text = text_of_size(SMALL);
    mkdir(folder, 0700);
    for (size_t i = 0; i < FILES; i++) {
        store_hash hash = renumber(text, SMALL, i);
        store_spelling name = store_hash_spell(&hash);
        mkdir(bench_format("%s/%.2s", folder, name.text), 0700);
        const char *inner = bench_format("%s/%.2s/%.2s", folder, name.text, name.text + 2);
        mkdir(inner, 0700);
        FILE *file = fopen(bench_format("%s/%s", inner, name.text + 4), "w");
        if (!file || fputs(text, file) < 0 || fclose(file))
            bench_die("cannot write in %s", inner);
    }
}

/* Takes the descriptor, and returns how many files it hashed. */
static size_t hash_all(int descriptor, int levels) {
    if (!levels) {
        char bytes[SMALL];
        ssize_t size = read(descriptor, bytes, sizeof bytes);
        close(descriptor);
        store_hash_of((tenon_string){bytes, sizeof bytes});
        return size == SMALL;
    }
    size_t count = 0;
    DIR *folder = fdopendir(descriptor);
    if (!folder)
        bench_die("cannot list the blobs");
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            count += hash_all(openat(descriptor, entry->d_name, O_RDONLY), levels - 1);
    closedir(folder);
    return count;
}

static double read_and_hash(void *folder) {
    double start = bench_now();
    return hash_all(open(folder, O_RDONLY), 3) == FILES ? bench_now() - start
                                                        : bench_failed("files are missing");
}

static double import_anew(void *folder) {
    const char *tenon = getenv("TENON") ? getenv("TENON") : bench_built("tenon");
    const char *store = scratch("import.db");
    unlink(store);
    return bench_time_command(
        bench_format("\"%s\" store import \"%s\" --store \"%s\"", tenon, (char *)folder, store),
        "100000 blobs imported");
}

static void import_row(const char *work) {
    if (!bench_wanted(work))
        return;
    char *folder = scratch("cas");
    write_files(folder);
    BENCH_ROW(work, bench_sampling("tenon", import_anew, folder),
              bench_within(3, bench_sampling("reading and hashing", read_and_hash, folder)));
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ONE_CORE);
    setenv("HOME", bench_scratch(), true);
    bench_server *original = bench_peer("original");
    BENCH_ROW("start, with an empty store", bench_starting(tenon_on("tenon", "none.db")),
              bench_starting(original));
    get_row("cas_get of 100 KB", original);
    add_row("cas_add of 100 bytes", SMALL, original);
    add_row("cas_add of 100 KB", LARGE, original);
    scale_rows();
    range_row("32 MiB, range by range");
    import_row("import of 100,000 blobs");
    return bench_end();
}
