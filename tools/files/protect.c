#include "protect.h"

static tenon_result need_rules_kept(const struct target *source, const struct target *destination) {
    tenon_call *call = source->call;
    if (tenon_place_holds_allowed(&source->place))
        return files_refuse(source, "is an allowed directory, or holds one, so it is never moved "
                                    "or deleted. Work on the entries in it instead.");
    char culprit[TENON_PATH_MAX];
    int fault = tenon_place_check_move(call, &source->place,
                                       destination ? &destination->place : NULL, culprit);
    if (fault >= 0)
        return files_check_path(call, "look into", culprit, fault);
    return tenon_refuse(call,
                        "Access denied: '%s' holds, or would hold, an entry that the server's "
                        "settings hide. Work on the entries in it one by one.",
                        tenon_excerpt(call, tenon_string_of(source->sent)));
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
