/* file_info.c - one entry's details. */
#include "answer.h"
#include "parameters.h"

#include <stdlib.h>

/* As JavaScript prints a date, but for the names of zones, which only ICU has. */
static void put_time(tenon_buffer *text, const char *label, time_t when) {
    tenon_local_time local;
    char shown[80];
    if (!tenon_local_time_of(when, &local) ||
        !strftime(shown, sizeof shown, "%a %b %d %Y %H:%M:%S", &local.clock)) {
        tenon_buffer_printf(text, "%s: Invalid Date\n", label);
        return;
    }
    long minutes = labs(local.offset) / 60;
    tenon_buffer_printf(text, "%s: %s GMT%c%02ld%02ld (%s)\n", label, shown,
                        local.offset < 0 ? '-' : '+', minutes / 60, minutes % 60,
                        strcmp(local.zone, "UTC") ? local.zone : "Coordinated Universal Time");
}

static tenon_result files_describe(tenon_call *call, const struct files_path_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_LISTING));

    const tenon_file_info *info = &target.place.info;
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_printf(text, "size: %jd\n", (intmax_t)info->size);
    put_time(text, "created", tenon_entry_birth_time(target.place.folder, target.place.name));
    put_time(text, "modified", info->modified.tv_sec);
    put_time(text, "accessed", info->accessed.tv_sec);
    tenon_buffer_printf(text, "isDirectory: %s\nisFile: %s\npermissions: %03o",
                        info->type == TENON_FILE_FOLDER ? "true" : "false",
                        info->type == TENON_FILE_REGULAR ? "true" : "false", info->mode & 0777);
    return files_answer(call, text, "Ask the user to raise --max-result.");
}

TENON_EXTERN_TOOL(files_describe, (reads, takes(files_path_args)),
    "Returns the size, times, type and permissions of a file or directory, without reading it.",
    .key = "get_file_info", .title = "Describe a file");
