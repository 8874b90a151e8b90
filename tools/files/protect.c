#include "protect.h"

static tenon_result need_rules_kept(const struct target *source, const struct target *destination) {
    tenon_call *call = source->call;
    if (tenon_place_holds_allowed(&source->place))
        return files_refuse(source, "is an allowed directory, or holds one, so it is never moved "
                                    "or deleted. Work on the entries in it instead.");
    const char *refusal;
    int fault = tenon_place_check_move(call, &source->place,
                                       destination ? &destination->place : NULL, &refusal);
    return fault < 0 ? tenon_refuse(call, "%s", refusal)
                     : files_check(source, "look through", fault);
}

tenon_result files_need_removable(const struct target *target) {
    return need_rules_kept(target, NULL);
}

tenon_result files_need_movable(const struct target *source, const struct target *destination) {
    const char *from = source->place.path, *to = destination->place.path;
    size_t size = strlen(from);
    if (!strncmp(to, from, size) && to[size] == '/' && !tenon_place_holds_allowed(&source->place))
        return files_refuse(source, "cannot be moved into itself. Choose another destination.");
    return need_rules_kept(source, destination);
}
