#include "run/policy.h"

#include <stdlib.h>

#include "tool/registry.h"

struct name_rule {
    struct name_rule *next;
    tenon_glob *glob;
    bool denies;
};

static bool matches(const struct name_rule *rule, const tenon_tool *tool) {
    return tenon_glob_matches(rule->glob, tenon_string_of(tenon_tool_key(tool)));
}

bool tenon_policy_add(tenon_policy *policy, const char *pattern, bool denies,
                      const tenon_registry *registry, tenon_error *error) {
    struct name_rule *rule = malloc(sizeof *rule);
    if (!rule)
        return tenon_error_set(error, "out of memory");
    *rule = (struct name_rule){policy->rules, tenon_glob_create(pattern, 0, error), denies};
    policy->rules = rule;
    if (!rule->glob)
        return false;

    for (size_t i = 0; i < tenon_registry_size(registry); i++)
        if (matches(rule, tenon_registry_entry(registry, i)->tool))
            return true;
    return tenon_error_set(error, "--%s '%s' matches no tool of the chosen toolsets",
                           denies ? "deny" : "allow", pattern);
}

static bool admit(void *state, const tenon_tool *tool) {
    const tenon_policy *policy = state;
    bool has_allow = false, allowed = false;
    for (const struct name_rule *rule = policy->rules; rule; rule = rule->next) {
        bool matched = matches(rule, tool);
        if (matched && rule->denies)
            return false;
        has_allow |= !rule->denies;
        allowed |= matched;
    }
    return (allowed || !has_allow) && !(policy->read_only && tool->effect == TENON_WRITES);
}

tenon_middleware tenon_policy_middleware(tenon_policy *policy) {
    return (tenon_middleware){.state = policy, .admit = admit};
}

void tenon_policy_free(tenon_policy *policy) {
    for (struct name_rule *rule = policy->rules, *next; rule; rule = next) {
        next = rule->next;
        tenon_glob_free(rule->glob);
        free(rule);
    }
}
