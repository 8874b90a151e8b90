/* checkpoints.c - no write may begin while the log is being moved into the file.
 *
 * A second connection stands for another server, and tries to write as each checkpoint begins.
 */
#include "files/scratch.h"
#include "store.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHECKPOINT_LOCK = 1 };

static sqlite3_vfs watched_vfs, *real_vfs;
static sqlite3_io_methods watched_methods;
static const sqlite3_io_methods *real_methods;
static sqlite3 *_Atomic rival;
static atomic_int checkpoints, intrusions;

static bool rival_can_write(void) {
    return sqlite3_exec(rival, "BEGIN IMMEDIATE; ROLLBACK", NULL, NULL, NULL) == SQLITE_OK;
}

static int watched_lock(sqlite3_file *file, int first, int count, int flags) {
    if (rival && first == CHECKPOINT_LOCK && flags == (SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE)) {
        checkpoints++;
        intrusions += rival_can_write();
    }
    return real_methods->xShmLock(file, first, count, flags);
}

static int watched_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                        int *out) {
    (void)vfs;
    int code = real_vfs->xOpen(real_vfs, name, file, flags, out);
    if (code == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB)) {
        real_methods = file->pMethods;
        watched_methods = *real_methods;
        watched_methods.xShmLock = watched_lock;
        file->pMethods = &watched_methods;
    }
    return code;
}

static void watch_locks(void) {
    real_vfs = sqlite3_vfs_find(NULL);
    watched_vfs = *real_vfs;
    watched_vfs.zName = "watched";
    watched_vfs.xOpen = watched_open;
    ck_assert_int_eq(sqlite3_vfs_register(&watched_vfs, true), SQLITE_OK);
}

static void add_megabyte(tenon_registry *registry, int number) {
    tenon_buffer arguments = {0};
    tenon_buffer_printf(&arguments, "{\"content\":\"%*d\"}", 1 << 20, number);
    tenon_answer *answer = tenon_invoke(registry, "cas_add", tenon_buffer_string(&arguments).data);
    ck_assert_msg(answer->result.outcome == TENON_OK, "%s", answer->text);
    tenon_answer_free(answer);
    tenon_buffer_free(&arguments);
}

START_TEST(a_checkpoint_keeps_writers_out_and_the_log_short) {
    const char *path = "store.db";
    watch_locks();
    tenon_registry *registry = tenon_registry_open(TENON_TOOLSETS(store_toolset()),
                                                   (const char *[]){"--store", path, NULL}, NULL);
    add_megabyte(registry, 0);
    sqlite3 *other;
    ck_assert_int_eq(sqlite3_open_v2(path, &other, SQLITE_OPEN_READWRITE, real_vfs->zName), 0);
    rival = other;

    for (int number = 1; number < 14; number++) {
        add_megabyte(registry, number);
        while (!rival_can_write()) /* the lock is given back, if not at once after a pause */
            usleep(1000);
    }
    ck_assert_int_ge(checkpoints, 2);
    int so_far = checkpoints;
    add_megabyte(registry, 14);
    while (checkpoints == so_far) /* until the one for the pause that now begins */
        usleep(1000);
    struct stat log;
    ck_assert_int_eq(stat("store.db-wal", &log), 0);
    ck_assert_int_lt(log.st_size, 6 << 20);

    tenon_registry_free(registry);
    ck_assert_int_eq(intrusions, 0);
    rival = NULL;
    sqlite3_close(other);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, a_checkpoint_keeps_writers_out_and_the_log_short);
}
