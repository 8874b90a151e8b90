#include "tool/settings.h"

#include <stdlib.h>

#include "base/log.h"
#include "folders/folders.h"

tenon_settings *tenon_settings_create(void) {
    tenon_settings *settings = malloc(sizeof *settings);
    if (!settings)
        return NULL;
    *settings = (tenon_settings){.references = 1,
                                 .program = "tenon",
                                 .timeout = TENON_DEFAULT_TIMEOUT,
                                 .max_result = TENON_DEFAULT_MAX_RESULT,
                                 .worker_stack = TENON_DEFAULT_WORKER_STACK,
                                 .folders = tenon_folders_create(NULL)};
    if (settings->folders)
        return settings;
    free(settings);
    return NULL;
}

tenon_settings *tenon_settings_retain(tenon_settings *settings) {
    settings->references++;
    return settings;
}

void tenon_settings_free(tenon_settings *settings) {
    if (!settings || --settings->references)
        return;
    tenon_folders_free(settings->folders);
    tenon_arena_free(&settings->arena);
    free(settings);
}

void tenon_settings_log(const tenon_settings *settings, const char *format, ...) {
    tenon_buffer text = {0};
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(&text, format, values);
    va_end(values);
    const char *message = text.failed ? "out of memory" : tenon_buffer_string(&text).data;
    if (settings->log)
        settings->log(settings->log_context, message);
    else
        tenon_log(settings->program, "%s", message);
    tenon_buffer_free(&text);
}

tenon_folders *tenon_settings_roots_create(const tenon_settings *settings, const json_t *paths) {
    tenon_folders *folders = tenon_folders_create(settings->folders);
    for (size_t i = 0; folders && i < json_array_size(paths); i++) {
        tenon_error error;
        if (!tenon_folders_allow(folders, json_string_value(json_array_get(paths, i)), false,
                                 &error))
            tenon_settings_log(settings, "%s", error.message);
    }
    return folders;
}
