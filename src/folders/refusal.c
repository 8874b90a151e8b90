/* refusal.c - why a place was not found, in words. */
#include "internal.h"

#include <errno.h>

static const char *denial(tenon_call *call, const tenon_place *place, const char *path,
                          const char *cause) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, "Access denied: '%s' %s. The allowed folders are: ", path, cause);
    tenon_folders_list(place->folders, ", ", text);
    return tenon_buffer_string(text).data;
}

const char *tenon_place_refusal(tenon_call *call, const tenon_place *place, const char *path) {
    path = tenon_excerpt(call, tenon_string_of(path));
    const char *cause;
    switch (place->fault) {
    case TENON_FAULT_NO_FOLDERS:
        return "Access denied: no folder is allowed. Ask the user to name one on the command line "
               "that starts this server.";
    case TENON_FAULT_OUTSIDE: return denial(call, place, path, "leads outside the allowed folders");
    case TENON_FAULT_HIDDEN: return denial(call, place, path, "is hidden by the server's settings");
    case TENON_FAULT_READ_ONLY:
        return denial(call, place, path, "is in a folder that is read-only");
    case TENON_FAULT_SECRET:
        cause = "is a secret. The user can allow it with --expose GLOB.";
        break;
    case TENON_FAULT_PROTECTED:
        cause = "is protected. The user can allow it with --expose GLOB.";
        break;
    case FAULT_DRIVE:
        return denial(call, place, path, "is a Windows path, and this system has no drives");
    case FAULT_NO_START:
        return denial(call, place, path,
                      "is relative to the first folder, which could not be used; give an "
                      "absolute path");
    case FAULT_NO_HOME: cause = "starts with ~, but HOME is not set. Give an absolute path."; break;
    case FAULT_AMBIGUOUS:
        cause = "is ambiguous: several entries look like that name, and none is spelt exactly so. "
                "List the folder and copy the name.";
        break;
    case FAULT_NO_PARENT:
        cause = "cannot be made, because its parent folder does not exist. Create that folder "
                "first.";
        break;
    case ENOENT:
        cause = "does not exist (ENOENT: no such file or directory). List its folder to see what "
                "is there.";
        break;
    case ENOTDIR: cause = "needs a folder where there is something else. Check the path."; break;
    case ELOOP: cause = "leads through too many symbolic links, or through a loop of them."; break;
    default: return tenon_format(call, "'%s' cannot be reached: %s.", path, strerror(place->fault));
    }
    return tenon_format(call, "'%s' %s", path, cause);
}
