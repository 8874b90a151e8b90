/* sessions.c - two sessions on one server, fed and drained by a loop of the test's own. */
#include "mcp/session.h"
#include "unit.h"

struct board {
    atomic_bool open; /* a write stays until it is */
    atomic_int writers, writes;
};
static struct board board;

static tenon_result put(tenon_call *call, struct board *state) {
    bool overlaps = ++state->writers > 1;
    while (!state->open && tenon_sleep(call, 0.001))
        continue;
    int writes = ++state->writes;
    state->writers--;
    return tenon_text(call, "%s %d", overlaps ? "overlap" : "write", writes);
}
TENON_TOOL(put, (writes, uses(board)), "Counts a write.");

static tenon_result touch(tenon_call *call, struct board *state) {
    return tenon_text(call, "write %d", ++state->writes);
}
TENON_TOOL(touch, (writes, uses(board)), "Counts a write, on the loop.", .run = TENON_INLINE);

static tenon_result where(tenon_call *call) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_folders_list(tenon_call_folders(call), " ", text);
    return tenon_text(call, "in %s.", tenon_buffer_string(text).data);
}
TENON_TOOL(where, (reads), "Lists the folders.");

static tenon_result huge(tenon_call *call) {
    return tenon_text(call, "%*s", 2 << 20, "");
}
TENON_TOOL(huge, (reads), "Gives more than may go unread.", .run = TENON_INLINE);

TENON_STRUCT(consent, defaulted(sure, boolean, true, "Whether you are sure"));

static tenon_result confirm(tenon_call *call, struct board *state) {
    while (!state->open && tenon_sleep(call, 0.001))
        continue;
    struct consent consent;
    tenon_response response;
    TENON_ASK(call, consent, &consent, &response, "Write?");
    return touch(call, state);
}
TENON_TOOL(confirm, (writes, uses(board)), "Asks, and counts a write whatever the answer.");

TENON_TOOLSET(disk, (uses(board), needs_folders), "Files",
    tool(put), tool(touch), tool(where), tool(huge), tool(confirm));

static tenon_result count(tenon_call *call) {
    return tenon_text(call, "saw %d", board.writes);
}
TENON_TOOL(count, (writes), "Counts the writes.", .run = TENON_INLINE);

static tenon_result linger(tenon_call *call) {
    tenon_sleep(call, 3600);
    return tenon_stopped(call);
}
TENON_TOOL(linger, (writes), "Runs until it is stopped.");

TENON_TOOLSET(shell, (stateless, independent, needs_folders, runs_programs), "Programs",
    tool(count), tool(linger));

static uv_loop_t loop;
static tenon_settings *settings;
static tenon_service service;
static tenon_server server;
static tenon_session first, second;

static void open_server(void) {
    static const tenon_program program = {.name = "test", .version = "1"};
    settings = tenon_settings_create();
    service = (tenon_service){.program = &program,
                              .settings = settings,
                              .registry = tenon_registry_create(
                                  TENON_TOOLSETS(disk_toolset(&board), shell_toolset()), NULL)};
    board.open = false;
    board.writes = 0;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    ck_assert_int_eq(tenon_server_open(&server, &service, &loop), 0);
    tenon_session_open(&first, &server);
    tenon_session_open(&second, &server);
}

static void close_server(void) {
    tenon_session_abandon(&first);
    tenon_session_abandon(&second);
    while (server.scheduler.jobs)
        uv_run(&loop, UV_RUN_ONCE);
    tenon_session_close(&first);
    tenon_session_close(&second);
    tenon_server_close(&server);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    tenon_registry_free(service.registry);
    tenon_settings_free(settings);
}

static void feed(tenon_session *session, const char *members) {
    ck_assert(tenon_session_wants_input(session));
    tenon_buffer_printf(tenon_session_input(session), "{\"jsonrpc\":\"2.0\",%s}\n", members);
    tenon_server_advance(&server);
}

#define CALL(id, tool) "\"id\":" #id ",\"method\":\"tools/call\",\"params\":{\"name\":\"" tool "\"}"
#define CANCEL(id) "\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":" #id "}"
#ifdef _WIN32
#define URI_DRIVE "/C:"
#define DRIVE "C:"
#define SYSTEM_FOLDER "/ProgramData"
#else
#define URI_DRIVE ""
#define DRIVE ""
#define SYSTEM_FOLDER "/usr"
#endif
#define ROOTS(path) "\"id\":1,\"result\":{\"roots\":[{\"uri\":\"file://" path "\"}]}"

/* Waits for the session's next line, which must hold `text`. */
static void expect(tenon_session *session, const char *text) {
    for (tenon_server_advance(&server); !tenon_session_output(session).size;
         tenon_server_advance(&server))
        uv_run(&loop, UV_RUN_ONCE);
    tenon_string output = tenon_session_output(session);
    const char *end = memchr(output.data, '\n', output.size);
    tenon_buffer line = {0};
    tenon_buffer_append(&line, output.data, (size_t)(end - output.data) + 1);
    ck_assert_msg(strstr(tenon_buffer_string(&line).data, text), "no %s in %.300s", text,
                  line.data);
    tenon_session_note_sent(session, line.size);
    tenon_buffer_free(&line);
}

static void expect_nothing(const tenon_session *session) {
    ck_assert_uint_eq(tenon_session_output(session).size, 0);
}

static void offer_roots(tenon_session *session) {
    feed(session,
         "\"id\":0,\"method\":\"initialize\",\"params\":{\"capabilities\":{\"roots\":{}}}");
    expect(session, "serverInfo");
    feed(session, "\"method\":\"notifications/initialized\"");
    expect(session, "\"id\":1,\"method\":\"roots/list\"");
}

START_TEST(each_has_its_own_roots_and_waits_only_for_those) {
    offer_roots(&first);
    offer_roots(&second);
    feed(&first, CALL(7, "where"));
    feed(&second, CALL(7, "where"));
    feed(&second, ROOTS(URI_DRIVE SYSTEM_FOLDER));
    expect(&second, "in " DRIVE SYSTEM_FOLDER ".");
    expect_nothing(&first);
    feed(&first, ROOTS(URI_DRIVE "/"));
    expect(&first, "in " DRIVE "/.");
}
END_TEST

START_TEST(their_writers_take_turns) {
    feed(&first, CALL(1, "put"));
    feed(&second, CALL(1, "touch"));
    feed(&first, CALL(2, "put"));
    expect_nothing(&second);
    board.open = true;
    expect(&first, "write 1");
    expect(&second, "write 2");
    expect(&first, "write 3");
}
END_TEST

START_TEST(one_cannot_cancel_or_end_the_calls_of_the_other) {
    feed(&first, CALL(1, "put"));
    feed(&second, CANCEL(1));
    tenon_session_end_input(&second);
    tenon_server_advance(&server);
    ck_assert(tenon_session_is_finished(&second) && !tenon_session_is_finished(&first));
    board.open = true;
    expect(&first, "write 1");
}
END_TEST

START_TEST(one_that_is_not_read_holds_up_only_itself) {
    feed(&second, CALL(1, "put"));
    feed(&first, CALL(1, "huge"));
    feed(&first, CALL(2, "touch"));
    feed(&second, CALL(2, "touch"));
    board.open = true;
    expect(&second, "write 1");
    expect(&second, "write 2");
    expect(&first, "\"id\":1");
    expect(&first, "write 3");
}
END_TEST

START_TEST(a_program_runs_after_the_writes_before_it) {
    feed(&first, CALL(1, "put"));
    feed(&first, CALL(2, "touch"));
    feed(&first, CALL(3, "count"));
    feed(&second, CALL(3, "count"));
    expect(&second, "saw 0");
    expect_nothing(&first);
    board.open = true;
    expect(&first, "write 1");
    expect(&first, "write 2");
    expect(&first, "saw 2");
}
END_TEST

START_TEST(a_cancelled_write_is_waited_for_until_it_returns) {
    feed(&first, CALL(1, "put"));
    while (!board.writers)
        uv_sleep(1);
    feed(&first, CALL(2, "count"));
    feed(&first, CANCEL(1));
    expect(&first, "saw 1");
}
END_TEST

START_TEST(nothing_waits_for_a_program) {
    feed(&first, CALL(1, "linger"));
    feed(&first, CALL(2, "touch"));
    expect(&first, "write 1");
    feed(&first, CALL(3, "count"));
    expect(&first, "saw 1");
    feed(&first, CANCEL(1));
}
END_TEST

#define CONFIRM(more)                                                                              \
    "\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"confirm\"," more "\"_meta\":{"      \
    "\"" MCP_META("protocolVersion") "\":\"2026-07-28\","                                          \
                                     "\"" MCP_META(                                                \
                                         "clientCapabilities") "\":{\"elicitation\":{}}}}"

/* Has the first session ask, and fills `retry` with the request that answers. */
static void ask_first(char *retry, size_t size) {
    static const char key[] = "\"requestState\":\"";
    board.open = true;
    for (feed(&first, CONFIRM("")); !first.out.size; tenon_server_advance(&server))
        uv_run(&loop, UV_RUN_ONCE);
    snprintf(retry, size,
             CONFIRM("%s%.32s\",\"inputResponses\":{\"consent\":{\"action\":\"accept\"}},"), key,
             strstr(tenon_buffer_string(&first.out).data, key) + strlen(key));
    expect(&first, "input_required");
}

START_TEST(a_request_state_is_good_only_in_its_own_session) {
    char retry[512];
    ask_first(retry, sizeof retry);
    feed(&second, retry);
    expect(&second, "requestState is unknown");
    feed(&first, retry);
    expect(&first, "write 1");
}
END_TEST

START_TEST(a_request_state_expires_and_its_call_goes_with_it) {
    char retry[512];
    first.request_state_seconds = 0;
    ask_first(retry, sizeof retry);
    ck_assert_uint_eq(server.scheduler.jobs, 0);
    feed(&first, retry);
    expect(&first, "has expired");
    ck_assert_int_eq(board.writes, 0);
}
END_TEST

START_TEST(a_writer_that_asks_after_its_client_has_gone_does_not_run_again) {
    feed(&first,
         "\"id\":0,\"method\":\"initialize\",\"params\":{\"capabilities\":{\"elicitation\":{}}}");
    expect(&first, "serverInfo");
    feed(&first, CALL(1, "confirm"));
    tenon_session_abandon(&first);
    for (board.open = true; server.scheduler.jobs; tenon_server_advance(&server))
        uv_run(&loop, UV_RUN_ONCE);
    expect_nothing(&first);
    ck_assert_int_eq(board.writes, 0);
}
END_TEST

void unit_suite(TCase *tests) {
    tcase_add_checked_fixture(tests, open_server, close_server);
    tcase_add_test(tests, each_has_its_own_roots_and_waits_only_for_those);
    tcase_add_test(tests, their_writers_take_turns);
    tcase_add_test(tests, one_cannot_cancel_or_end_the_calls_of_the_other);
    tcase_add_test(tests, one_that_is_not_read_holds_up_only_itself);
    tcase_add_test(tests, a_program_runs_after_the_writes_before_it);
    tcase_add_test(tests, a_cancelled_write_is_waited_for_until_it_returns);
    tcase_add_test(tests, nothing_waits_for_a_program);
    tcase_add_test(tests, a_request_state_is_good_only_in_its_own_session);
    tcase_add_test(tests, a_request_state_expires_and_its_call_goes_with_it);
    tcase_add_test(tests, a_writer_that_asks_after_its_client_has_gone_does_not_run_again);
}
