/* The basics inside someone else's program, and with faults that only a program can arrange. */
#include <errno.h>
#include <stdlib.h>
#include <uv.h>

#include "basics.h"
#include "unit.h"

/* The linker takes this in place of libuv's. */
int uv_random(uv_loop_t *loop, uv_random_t *request, void *buffer, size_t size, unsigned flags,
              uv_random_cb done) {
    (void)loop, (void)request, (void)buffer, (void)size, (void)flags, (void)done;
    return UV_ENOSYS;
}

static tenon_answer *invoke(const char *tool, const char *arguments) {
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(basics_toolset()), NULL);
    ck_assert_ptr_nonnull(registry);
    tenon_answer *answer = tenon_invoke(registry, tool, arguments);
    tenon_registry_free(registry);
    return answer;
}

START_TEST(there_is_no_uuid_without_the_kernel) {
    tenon_answer *answer = invoke("generate_uuid", NULL);
    ck_assert_int_eq(answer->result.outcome, TENON_FAILED);
    ck_assert_ptr_nonnull(strstr(answer->text, "no random bits"));
    tenon_answer_free(answer);
}
END_TEST

START_TEST(the_hosts_zone_stays_as_it_is) {
    uv_os_setenv("TZ", "Asia/Tokyo");
    tenon_answer *answer =
        invoke("convert_time", "{\"source_timezone\":\"local\",\"time\":\"12:00\","
                               "\"target_timezone\":\"UTC\"}");
    ck_assert_ptr_nonnull(strstr(answer->text, "T03:00:00+00:00"));
    char zone[32] = "";
    uv_os_getenv("TZ", zone, &(size_t){sizeof zone});
    ck_assert_str_eq(zone, "Asia/Tokyo");
    tenon_answer_free(answer);
}
END_TEST

static size_t allocations_left = SIZE_MAX;

static void *failing_malloc(size_t size) {
    if (!allocations_left) {
        errno = ENOMEM;
        return NULL;
    }
    allocations_left--;
    return malloc(size);
}

static const struct {
    const char *arguments, *text;
} json_calls[] = {
    {"{\"operation\":\"validate\",\"json\":\"{\\\"a\\\":[1e999,\\\"b\\\"]}\"}",
     "{\"success\":true,\"result\":true,\"formatted\":\"Valid JSON\"}"},
    {"{\"operation\":\"query\",\"json\":\"{\\\"a\\\":[1.5]}\",\"path\":\"[\\\"\\\\u0061\\\"][0]\"}",
     "{\"success\":true,\"result\":1.5,\"formatted\":\"1.5\"}"},
};

START_TEST(a_lack_of_memory_is_never_blamed_on_the_json) {
    tenon_registry *registry = tenon_registry_create(TENON_TOOLSETS(basics_toolset()), NULL);
    size_t granted = 0;
    for (bool answered = false; !answered; granted++) {
        allocations_left = granted;
        tenon_answer *answer = tenon_invoke(registry, "json_tool", json_calls[_i].arguments);
        answered = answer && answer->result.outcome == TENON_OK;
        if (answered)
            ck_assert_str_eq(answer->text, json_calls[_i].text);
        else if (answer)
            ck_assert_msg(answer->result.outcome == TENON_FAILED, "%s", answer->text);
        tenon_answer_free(answer);
    }
    ck_assert_uint_gt(granted, 5);
    allocations_left = SIZE_MAX;
    tenon_registry_free(registry);
}
END_TEST

void unit_suite(TCase *tests) {
    json_set_alloc_funcs(failing_malloc, free); /* before any text is parsed */
    tcase_add_test(tests, there_is_no_uuid_without_the_kernel);
    tcase_add_test(tests, the_hosts_zone_stays_as_it_is);
    tcase_add_loop_test(tests, a_lack_of_memory_is_never_blamed_on_the_json, 0,
                        TENON_COUNT(json_calls));
}
