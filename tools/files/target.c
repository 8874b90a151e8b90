#include "target.h"

#include "approval.h"

#include <errno.h>

void files_close(struct target *target) {
    tenon_file_close(&target->file);
    tenon_place_close(&target->place);
}

tenon_result files_find(struct target *target, int flags) {
    tenon_call *call = target->call;
    if (tenon_place_find(&target->place, tenon_call_folders(call), target->sent, flags))
        return tenon_done();
    int fault = target->place.fault;
    tenon_result refusal =
        tenon_refuse(call, "%s", tenon_place_refusal(call, &target->place, target->sent));
    bool is_rule = fault == TENON_FAULT_SECRET || fault == TENON_FAULT_PROTECTED;
    return is_rule && target->verb ? files_ask_approval(target, flags, refusal) : refusal;
}

tenon_result files_need_file_name(const struct target *target) {
    const char *slash = NULL;
    for (const char *at = target->sent; (at = strpbrk(at, tenon_path_separators));)
        slash = at++;
    if (target->place.exists || !slash || (slash[1] && strcmp(slash + 1, ".")))
        return tenon_done();
    return files_refuse(target, "names a directory that does not exist. Make it with "
                                "create_directory, and add the file's name to the path.");
}

tenon_result files_need_regular(const struct target *target) {
    enum tenon_file_type type = target->place.info.type;
    if (type == TENON_FILE_REGULAR)
        return tenon_done();
    if (type == TENON_FILE_FOLDER)
        return files_refuse(target, "is a directory, not a file. list_directory shows its files.");
    return files_refuse(target, "is a %s, not a regular file. get_file_info can describe it.",
                        type == TENON_FILE_FIFO     ? "FIFO"
                        : type == TENON_FILE_SOCKET ? "socket"
                                                    : "device");
}

tenon_result files_open(struct target *target, int flags) {
    tenon_place *place = &target->place;
    /* Before, because merely opening a device can act on it; after, in case it was swapped. */
    TENON_STEP(files_need_regular(target));
    int error = tenon_place_open_entry(place, place->folder, place->name, flags, &target->file,
                                       &place->info);
    TENON_STEP(files_check(target, flags == TENON_OPEN_READ ? "read" : "write", error));
    return files_need_regular(target);
}

tenon_result files_find_to_read(struct target *target) {
    target->verb = target->verb ? target->verb : "read";
    TENON_STEP(files_find(target, 0));
    return files_open(target, TENON_OPEN_READ);
}

tenon_result files_refuse(const struct target *target, const char *format, ...) {
    tenon_buffer *rest = tenon_call_buffer(target->call);
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(rest, format, values);
    va_end(values);
    return tenon_refuse(target->call, "'%s' %s",
                        tenon_excerpt(target->call, tenon_string_of(target->sent)),
                        tenon_buffer_string(rest).data);
}

static const char *remedy(int error) {
    switch (error) {
    case EACCES:
    case EPERM: return " The user who runs this server lacks the right; ask them to grant it.";
#ifdef EDQUOT /* which standard C lacks */
    case EDQUOT:
#endif
    case ENOSPC: return " Free some space and try again.";
    case EROFS: return " Choose a place that can be written.";
    case ENAMETOOLONG: return " Use a shorter name.";
    case EEXIST: return " Choose another name.";
    default: return "";
    }
}

tenon_result files_check_path(tenon_call *call, const char *verb, const char *path, int error) {
    if (!error)
        return tenon_done();
    if (error == ENOMEM)
        return tenon_no_memory(call);
    if (error == ECANCELED)
        return tenon_stopped(call);
    return tenon_fail(call, "Cannot %s '%s': %s.%s", verb,
                      tenon_excerpt(call, tenon_string_of(path)), strerror(error), remedy(error));
}

tenon_result files_check(const struct target *target, const char *verb, int error) {
    return files_check_path(target->call, verb, target->sent, error);
}
