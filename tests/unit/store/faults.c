/* faults.c - each step of a write is made to fail, once and for good, and the store must stay
 * whole.
 *
 * The faults come from a file system that wraps SQLite's own, and from the allocators of SQLite and
 * jansson. A round fails one step later than the last, until a round meets no fault.
 */
#include "files/scratch.h"
#include "store.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum trouble { NONE, FULL_DISK, BROKEN_DISK, NO_MEMORY };

/* Of the test's own thread, so that a checkpoint in a pause takes none of its steps. */
static _Thread_local struct {
    enum trouble trouble;
    bool lasting, struck;
    int steps_left;
} fault;

static bool strikes(enum trouble trouble) {
    if (trouble != fault.trouble || fault.steps_left-- > 0 || (fault.struck && !fault.lasting))
        return false;
    return fault.struck = true;
}

/* The database has one table of methods, and its journals another. */
static struct methods {
    sqlite3_io_methods faulty;
    const sqlite3_io_methods *real;
} tables[2];

static sqlite3_vfs faulty_vfs, *real_vfs;
static sqlite3_mem_methods real_memory;
static _Thread_local int unsynced_writes;

static const sqlite3_io_methods *real(const sqlite3_file *file) {
    return ((const struct methods *)file->pMethods)->real;
}

static int faulty_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 at) {
    return strikes(BROKEN_DISK) ? SQLITE_IOERR_READ : real(file)->xRead(file, bytes, size, at);
}

static int faulty_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 at) {
    if (strikes(FULL_DISK)) {
        real(file)->xWrite(file, bytes, size / 2, at);
        return SQLITE_FULL;
    }
    unsynced_writes++;
    return strikes(BROKEN_DISK) ? SQLITE_IOERR_WRITE : real(file)->xWrite(file, bytes, size, at);
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return strikes(BROKEN_DISK) ? SQLITE_IOERR_TRUNCATE : real(file)->xTruncate(file, size);
}

/* No power is cut here, so a sync is only counted. */
static int faulty_sync(sqlite3_file *file, int flags) {
    (void)file;
    if ((flags & 0xf) == SQLITE_SYNC_FULL)
        unsynced_writes = 0;
    return strikes(BROKEN_DISK) ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                       int *out) {
    (void)vfs;
    file->pMethods = NULL;
    int code =
        strikes(BROKEN_DISK) ? SQLITE_CANTOPEN : real_vfs->xOpen(real_vfs, name, file, flags, out);
    if (code != SQLITE_OK)
        return code;
    struct methods *table = &tables[!(flags & SQLITE_OPEN_MAIN_DB)];
    *table = (struct methods){*file->pMethods, file->pMethods};
    table->faulty.xRead = faulty_read;
    table->faulty.xWrite = faulty_write;
    table->faulty.xTruncate = faulty_truncate;
    table->faulty.xSync = faulty_sync;
    file->pMethods = &table->faulty;
    return SQLITE_OK;
}

static void *faulty_sqlite_malloc(int size) {
    return strikes(NO_MEMORY) ? NULL : real_memory.xMalloc(size);
}

static void *faulty_json_malloc(size_t size) {
    if (!strikes(NO_MEMORY))
        return malloc(size);
    errno = ENOMEM;
    return NULL;
}

static const char path[] = "store.db";

static void set_up(void) {
    if (real_vfs) /* Without fork, as on Windows, the tests share one process. */
        return;
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
    sqlite3_mem_methods memory = real_memory;
    memory.xMalloc = faulty_sqlite_malloc;
    ck_assert_int_eq(sqlite3_config(SQLITE_CONFIG_MALLOC, &memory), SQLITE_OK);
    json_set_alloc_funcs(faulty_json_malloc, free);

    real_vfs = sqlite3_vfs_find(NULL);
    faulty_vfs = *real_vfs;
    faulty_vfs.zName = "faulty";
    faulty_vfs.xOpen = faulty_open;
    ck_assert_int_eq(sqlite3_vfs_register(&faulty_vfs, true), SQLITE_OK);
}

static void remove_store(void) {
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    for (size_t i = 0; i < TENON_COUNT(endings); i++) {
        char name[sizeof path + 16];
        (void)snprintf(name, sizeof name, "%s%s", path, endings[i]);
        unlink(name);
    }
}

static tenon_registry *open_store(void) {
    const char *const options[] = {"--store", path, NULL};
    tenon_error error;
    tenon_registry *registry =
        tenon_registry_open(TENON_TOOLSETS(store_toolset()), options, &error);
    ck_assert_msg(registry, "%s", error.message);
    return registry;
}

/* Appends the answer to `text`, if there is one. */
static bool succeeds(tenon_registry *registry, const char *tool, const char *arguments,
                     tenon_buffer *text) {
    tenon_answer *answer = tenon_invoke(registry, tool, arguments);
    bool fine = answer && answer->result.outcome == TENON_OK;
    if (fine && text)
        tenon_buffer_printf(text, "%s;", answer->text);
    if (answer)
        tenon_answer_free(answer);
    return fine;
}

#define EMPTY "werc8gmrzge196qvyk49jvxs4gktwgf4cjds6k54jpchpy2jq1ar"
#define HELLO "b28vbd92tqfggv8fy2rh1yyst8dv9z3hceqk9m42gtheghqpqr1r"
#define ROOT "g4vamvs5aj2cttprtwcakrsvykcpmvs5p3q98edqnz4yf6wx4q08"
static const char root[] = "{\"parents\":[],\"subject\":\"plan\",\"snapshot\":\"" HELLO "\"}";

static const struct write {
    bool is_first;
    const char *tool, *arguments;
} writes[] = {
    {true, "evo_add", root},
    {false, "evo_add",
     "{\"parents\":[\"" ROOT "\"],\"expectedHeads\":[\"" ROOT "\"],\"archived\":true,"
     "\"lock\":{\"a\":\"" EMPTY "\"}}"},
    {false, "cas_add",
     "{\"content\":\"{\\\"dialect\\\":\\\"vnd.fjs.revision\\\",\\\"subject\\\":\\\"plan\\\","
     "\\\"parents\\\":[\\\"" ROOT "\\\"],\\\"snapshot\\\":\\\"a\\\",\\\"generation\\\":1}\"}"},
};

static tenon_registry *open_before(const struct write *write) {
    remove_store();
    tenon_registry *registry = open_store();
    if (!write->is_first)
        ck_assert(succeeds(registry, "evo_add", root, NULL));
    return registry;
}

/* What the tools say of the store. The caller frees it. */
static char *state_of(tenon_registry *registry) {
    tenon_buffer text = {0};
    ck_assert(succeeds(registry, "cas_list", NULL, &text));
    ck_assert(succeeds(registry, "evo_list", NULL, &text));
    ck_assert(succeeds(registry, "evo_head", "{\"subject\":\"plan\"}", &text));
    succeeds(registry, "evo_revision", "{\"hash\":\"" ROOT "\"}", &text);
    tenon_buffer_string(&text);
    return text.data;
}

static bool is_in_state(tenon_registry *registry, const char *expected) {
    char *state = state_of(registry);
    bool same = !strcmp(state, expected);
    free(state);
    return same;
}

/* With `restarts`, the fault may also strike as the file is opened, and as it is closed. */
static void fail_at(int step, const struct write *write, const char *before, const char *after,
                    enum trouble trouble, bool restarts) {
    tenon_registry *registry = open_before(write);
    if (restarts) {
        tenon_registry_free(registry);
        registry = open_store();
    }
    fault.trouble = trouble;
    fault.steps_left = step;
    fault.struck = false;
    bool answered = succeeds(registry, write->tool, write->arguments, NULL);
    if (restarts)
        tenon_registry_free(registry);
    fault.trouble = NONE;
    if (restarts)
        registry = open_store();

    ck_assert(answered || fault.struck);
    if (!answered && is_in_state(registry, before))
        ck_assert(succeeds(registry, write->tool, write->arguments, NULL));
    else /* a disk that fails to sync a commit may hold it all the same */
        ck_assert_msg(answered || trouble == BROKEN_DISK, "step %d stored something", step);
    ck_assert_msg(is_in_state(registry, after), "step %d left half a write", step);
    tenon_registry_free(registry);
}

static void fail_each_step(const struct write *write, enum trouble trouble) {
    tenon_registry *registry = open_before(write);
    char *before = state_of(registry);
    ck_assert(succeeds(registry, write->tool, write->arguments, NULL));
    char *after = state_of(registry);
    ck_assert_str_ne(before, after);
    tenon_registry_free(registry);

    /* Opening takes memory a thousand times, and the first write has to open the file anyway. */
    for (int way = 0; way < (trouble == NO_MEMORY ? 2 : 4); way++) {
        fault.lasting = way & 1;
        int step = 0;
        do
            fail_at(step++, write, before, after, trouble, way & 2);
        while (fault.struck);
        ck_assert_int_gt(step, 3);
    }
    free(before);
    free(after);
}

START_TEST(a_full_disk_leaves_the_store_whole) {
    fail_each_step(&writes[_i], FULL_DISK);
}
END_TEST

START_TEST(an_io_error_leaves_the_store_whole) {
    fail_each_step(&writes[_i], BROKEN_DISK);
}
END_TEST

START_TEST(a_lack_of_memory_leaves_the_store_whole) {
    fail_each_step(&writes[_i], NO_MEMORY);
}
END_TEST

START_TEST(a_write_is_synced_before_it_is_answered) {
    tenon_registry *registry = open_before(&writes[_i]);
    unsynced_writes = 1;
    ck_assert(succeeds(registry, writes[_i].tool, writes[_i].arguments, NULL));
    ck_assert_int_eq(unsynced_writes, 0);
    tenon_registry_free(registry);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, a_full_disk_leaves_the_store_whole, 0, TENON_COUNT(writes));
    tcase_add_loop_test(tests, an_io_error_leaves_the_store_whole, 0, TENON_COUNT(writes));
    tcase_add_loop_test(tests, a_lack_of_memory_leaves_the_store_whole, 0, TENON_COUNT(writes));
    tcase_add_loop_test(tests, a_write_is_synced_before_it_is_answered, 0, TENON_COUNT(writes));
}
