/* policy.h - the middleware that leaves tools out: --read-only, --allow and --deny. */
#ifndef TENON_RUN_POLICY_H
#define TENON_RUN_POLICY_H

#include <tenon/tenon.h>

/* Starts as {.read_only}. A tool is kept if no deny matches it, and an allow does or there is none.
 */
typedef struct tenon_policy {
    bool read_only;
    struct name_rule *rules;
} tenon_policy;

/* Refuses a pattern that matches no tool of `registry`: a misspelt deny would protect nothing. */
bool tenon_policy_add(tenon_policy *policy, const char *pattern, bool denies,
                      const tenon_registry *registry, tenon_error *error);

tenon_middleware tenon_policy_middleware(tenon_policy *policy);
void tenon_policy_free(tenon_policy *policy);

#endif
