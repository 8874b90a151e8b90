#include "approval.h"

TENON_STRUCT(approval, defaulted(allow, boolean, false, "Allow it, this once"));

/* How many bytes at the start of `text` could end the quotes, break the line or turn it around. */
static size_t misleading_size(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < ' ' || at[0] == 0x7F || at[0] == '\'')
        return 1;
    if (at[0] == 0xC2 && at[1] < 0xA0)
        return 2;
    bool is_layout = at[0] == 0xE2 && ((at[1] == 0x80 && at[2] >= 0xA8 && at[2] <= 0xAE) ||
                                       (at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9));
    return is_layout ? 3 : 0;
}

/* The model chose the name, and must not be able to word the question with it. */
static void put_quoted(tenon_call *call, tenon_buffer *out, const char *path) {
    tenon_buffer *name = tenon_call_buffer(call);
    tenon_buffer_name(name, tenon_string_of(path));
    tenon_buffer_putc(out, '\'');
    for (const char *at = tenon_buffer_string(name).data; *at;) {
        size_t size = misleading_size(at);
        if (!size)
            tenon_buffer_putc(out, *at++);
        while (size--)
            tenon_buffer_printf(out, "\\x%02x", (unsigned char)*at++);
    }
    tenon_buffer_putc(out, '\'');
}

/* By the real path, so that the answer holds for no other file if a link changes meanwhile. */
static const char *describe_action(const struct target *target) {
    tenon_buffer *text = tenon_call_buffer(target->call);
    tenon_buffer_printf(text, "%s ", target->verb);
    put_quoted(target->call, text, target->place.path);
    if (target->other) {
        tenon_buffer_puts(text, target->place.exists ? " to " : " from ");
        put_quoted(target->call, text, target->other);
    }
    return tenon_buffer_string(text).data;
}

static tenon_result ask(const struct target *target, int fault, tenon_result refusal) {
    const char *action = describe_action(target);
    const char *risk = fault == TENON_FAULT_PROTECTED
                           ? "Other programs run that file, or take their settings from it."
                       : target->place.exists
                           ? "That file is a secret, and the model may get to see what is in it."
                           : "Other programs may take that file for a key or a login.";
    struct approval approval;
    tenon_response response;
    TENON_ASK(target->call, approval, &approval, &response, "Allow the model to %s?\n%s", action,
              risk);
    if (response == TENON_CANNOT_ASK)
        return refusal;
    return approval.allow ? tenon_done()
                          : tenon_refuse(target->call,
                                         "Access denied: the user was asked, and did not allow you "
                                         "to %s. Do not try to reach it in another way.",
                                         action);
}

tenon_result files_ask_approval(struct target *target, int flags, tenon_result refusal) {
    tenon_place *place = &target->place;
    int fault = place->fault;
    if (!tenon_place_find(place, tenon_call_folders(target->call), target->sent,
                          flags | TENON_FIND_APPROVED))
        return refusal;
    bool is_file = files_need_file_name(target).outcome == TENON_OK;
    tenon_result result = is_file ? ask(target, fault, refusal) : refusal;
    target->is_secret = fault == TENON_FAULT_SECRET;
    if (result.outcome != TENON_OK)
        tenon_place_close(place);
    return result;
}
