/* main.c - runs one program's tests, each in a process of its own, and reports them as TAP. */
#include "unit.h"

#include <stdlib.h>

int main(void) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    unit_suite(tests);

    Suite *suite = suite_create("tenon");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
