/* hidden.c - a file that a toolset hides is never so much as opened by the file tools. */
#include "files.h"
#include "scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

struct keeper {
    int unused;
};

TENON_STRUCT(keeper_options,
    defaulted(keep, cstring, "data/db", "The file to hide"));

static bool open_keeper(tenon_setup *setup, struct keeper *keeper,
                        const struct keeper_options *options) {
    (void)keeper;
    tenon_setup_hide(setup, options->keep);
    return true;
}

static void close_keeper(struct keeper *keeper) {
    (void)keeper;
}

TENON_STRUCT(enter_args,
    required(path, cstring, "A folder"));

static tenon_file entered = TENON_NO_FILE;

static tenon_result enter(tenon_call *call, const struct enter_args *args) {
    tenon_result result = tenon_done();
    tenon_file_close(&entered);
    entered = tenon_open_folder(call, args->path, &result);
    return result;
}

TENON_TOOL(enter, (reads, takes(enter_args)), "Keeps a folder open");

TENON_TOOLSET(keeper, (opens(keeper, keeper_options, open_keeper, close_keeper), needs_folders),
    "Keeps a file to itself", tool(enter));

static tenon_registry *registry;

static void serve(const char *hidden) {
    tenon_error error;
    registry = tenon_registry_open(TENON_TOOLSETS(files_toolset(), keeper_toolset()),
                                   (const char *[]){"--root", ".", "--keep", hidden, NULL}, &error);
    ck_assert_msg(registry, "%s", error.message);
}

static void stop(void) {
    tenon_registry_free(registry);
}

static void expect(const char *tool, const char *arguments, const char *words) {
    tenon_answer *answer = tenon_invoke(registry, tool, arguments);
    if (!strstr(answer->text, words) || (!*words && *answer->text))
        ck_abort_msg("%s %s gave %s", tool, arguments, answer->text);
    tenon_answer_free(answer);
}

#ifndef _WIN32 /* where closing a file drops no other handle's lock, and a symlink takes a right   \
                */
static bool is_locked(int file) {
    int status;
    pid_t child = fork();
    if (!child)
        _exit(lockf(file, F_TLOCK, 0) < 0);
    return waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 1;
}

START_TEST(keeps_its_lock_under_every_name) {
    serve("data/db");
    ck_assert(!mkdir("data", 0700) && !mkdir("other", 0700));
    scratch_write("data/db", "secret");
    ck_assert(!link("data/db", "other/.gitignore") && !symlink("data/db", "soft"));
    int file = open("data/db", O_RDWR);
    ck_assert(!lockf(file, F_TLOCK, 0) && is_locked(file));

    expect("read_text_file", "{\"path\":\"data/db\"}", "Access denied");
    expect("read_text_file", "{\"path\":\"soft\"}", "Access denied");
    expect("read_media_file", "{\"path\":\"other/.gitignore\"}", "Access denied");
    expect("append_file", "{\"path\":\"other/.gitignore\",\"content\":\"x\"}", "Access denied");
    expect("grep_files", "{\"path\":\"\",\"pattern\":\"secret\"}", "No matches found");
    expect("search_files", "{\"path\":\"\",\"pattern\":\"*/*\"}", "No matches found");
    expect("delete_file", "{\"path\":\"other\",\"recursive\":true}", "Access denied");
    expect("move_file", "{\"source\":\"data\",\"destination\":\"x\"}", "Access denied");
    ck_assert(is_locked(file));
    close(file);
}
END_TEST

START_TEST(cannot_be_made_before_it_exists) {
    ck_assert(!mkdir("real", 0700) && !symlink("real", "link") && !symlink("deep/db", "real/db"));
    serve("link/db");
    expect("create_directory", "{\"path\":\"real/deep/db/x\"}", "Access denied");
    expect("create_directory", "{\"path\":\"fake\"}", "Successfully");
    expect("move_file", "{\"source\":\"fake\",\"destination\":\"real/deep\"}", "Access denied");
    expect("delete_file", "{\"path\":\"link\"}", "Access denied");
    expect("create_directory", "{\"path\":\"real/deep\"}", "Successfully");
    expect("write_file", "{\"path\":\"link/deep/db\",\"content\":\"\"}", "Access denied");
}
END_TEST
#endif

/* Under another case the file does not exist, so only its path can hide an entry. */
START_TEST(a_walk_passes_it_by_from_any_folder_above) {
    scratch_folder("data");
    scratch_write("data/db", "secret");
    serve("data/DB");
    expect("list_directory", "{\"path\":\"data\"}", "");
    expect("search_files", "{\"path\":\"\",\"pattern\":\"**/db\"}", "No matches found");
#ifndef _WIN32
    stop();

    registry = tenon_registry_open(TENON_TOOLSETS(files_toolset(), keeper_toolset()),
                                   (const char *[]){"--root", "/", "--keep", "/USR", NULL}, NULL);
    tenon_answer *answer = tenon_invoke(registry, "list_directory", "{\"path\":\"/\"}");
    ck_assert(strstr(answer->text, "] dev") && !strstr(answer->text, "] usr"));
    tenon_answer_free(answer);
#endif
}
END_TEST

START_TEST(a_name_that_only_begins_like_its_path_is_free) {
    serve("data/db");
    scratch_folder("data");
    scratch_folder("dat");
    scratch_write("data/d", "");
    expect("move_file", "{\"source\":\"data/d\",\"destination\":\"dat/d\"}", "Successfully");
    expect("delete_file", "{\"path\":\"dat\",\"recursive\":true}", "Successfully");
}
END_TEST

START_TEST(is_hidden_from_a_registry_opened_apart) {
    scratch_write("db", "secret");
    registry = tenon_registry_open(TENON_TOOLSETS(files_toolset()),
                                   (const char *[]){"--root", ".", NULL}, NULL);
    for (int round = 0; round <= TENON_MAX_HIDDEN_FILES; round++) {
        tenon_registry *apart = tenon_registry_open(TENON_TOOLSETS(keeper_toolset()),
                                                    (const char *[]){"--keep", "db", NULL}, NULL);
        expect("read_text_file", "{\"path\":\"db\"}", "Access denied");
        expect("list_directory", "{\"path\":\"\"}", "");
        tenon_registry_free(apart);
        expect("read_text_file", "{\"path\":\"db\"}", "secret");
    }
}
END_TEST

START_TEST(the_last_that_fits_is_hidden_and_one_more_is_refused) {
    enum { KEEPERS = TENON_MAX_HIDDEN_FILES - 1 }; /* beside the undo journal */
    tenon_registry *keepers[KEEPERS];
    tenon_error error;
    char name[16];
    const char *options[] = {"--keep", name, NULL};
    for (int i = 0; i < KEEPERS; i++) {
        snprintf(name, sizeof name, "db%d", i);
        scratch_write(name, "secret");
        keepers[i] = tenon_registry_open(TENON_TOOLSETS(keeper_toolset()), options, &error);
        ck_assert_msg(keepers[i], "%s", error.message);
    }
    scratch_hard_link(name, "alias");
    registry = tenon_registry_open(TENON_TOOLSETS(files_toolset()),
                                   (const char *[]){"--root", ".", NULL}, NULL);
    expect("read_text_file", "{\"path\":\"alias\"}", "Access denied");

    snprintf(name, sizeof name, "extra");
    ck_assert(!tenon_registry_open(TENON_TOOLSETS(keeper_toolset()), options, &error));
    ck_assert_msg(strstr(error.message, "more than 256 files"), "%s", error.message);
    for (int i = 0; i < KEEPERS; i++)
        tenon_registry_free(keepers[i]);
}
END_TEST

START_TEST(a_folder_opens_for_other_toolsets) {
    serve("data/db");
    scratch_folder("inner");
    scratch_write("inner/mark", "");
    expect("enter", "{\"path\":\"..\"}", "Access denied");
    expect("enter", "{\"path\":\"inner/mark\"}", "needs a folder");
    expect("enter", "{\"path\":\"inner\"}", "");
    ck_assert(!tenon_entry_describe(entered, "mark", &(tenon_file_info){0}));
    expect("enter", "{\"path\":\"\"}", "");
    ck_assert(!tenon_entry_describe(entered, "inner", &(tenon_file_info){0}));
    tenon_file_close(&entered);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_checked_fixture(tests, NULL, stop);
#ifndef _WIN32
    tcase_add_test(tests, keeps_its_lock_under_every_name);
    tcase_add_test(tests, cannot_be_made_before_it_exists);
#endif
    tcase_add_test(tests, a_walk_passes_it_by_from_any_folder_above);
    tcase_add_test(tests, a_name_that_only_begins_like_its_path_is_free);
    tcase_add_test(tests, is_hidden_from_a_registry_opened_apart);
    tcase_add_test(tests, the_last_that_fits_is_hidden_and_one_more_is_refused);
    tcase_add_test(tests, a_folder_opens_for_other_toolsets);
}
