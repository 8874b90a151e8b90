/* server.c - a shelf of notes, and every other kind of resource and prompt. */
#include <tenon/tenon.h>

struct shelf {
    int64_t count, edition;
};

TENON_STRUCT(note_args,
    required(number, integer_in(0, INT64_MAX), "Which note"));

static tenon_result note(tenon_call *call, const struct shelf *shelf,
                         const struct note_args *args) {
    if (args->number >= shelf->count)
        return tenon_refuse(call, "there are %d notes.", (int)shelf->count);
    return tenon_text(call, "note %d, edition %d", (int)args->number, (int)shelf->edition);
}

static tenon_result list_notes(tenon_call *call, const struct shelf *shelf,
                               struct tenon_resources *out) {
    for (int i = 0; i < shelf->count; i++) {
        const tenon_resource each = {.uri = tenon_format(call, "note://%d", i),
                                     .name = tenon_format(call, "note-%d", i),
                                     .title = i ? NULL : "The first"};
        if (!tenon_resources_add(call, out, &each))
            break;
    }
    return tenon_done();
}

static tenon_result suggest_note(tenon_call *call, const struct shelf *shelf,
                                 const struct tenon_partial *typed, struct tenon_suggestions *out) {
    for (int i = 0; i < shelf->count; i++) {
        const char *number = tenon_format(call, "%d", i);
        if (tenon_ascii_starts_with(tenon_string_of(number), typed->value.data))
            tenon_suggestions_add(call, out, number);
    }
    return tenon_done();
}

TENON_STRUCT(stock_args,
    required(count, integer, "How many notes there are to be"),
    defaulted(seconds, number, 0, "How long that takes"));

static tenon_result stock(tenon_call *call, struct shelf *shelf, const struct stock_args *args) {
    if (!tenon_sleep(call, args->seconds))
        return tenon_stopped(call);
    shelf->count = args->count;
    tenon_resource_changed(NULL);
    return tenon_text(call, "stocked");
}

static tenon_result revise(tenon_call *call, struct shelf *shelf, const struct note_args *args) {
    shelf->edition++;
    tenon_resource_changed(tenon_format(call, "note://%d", (int)args->number));
    return tenon_text(call, "revised");
}

TENON_LISTER(list_notes, (reads, uses(shelf)), "Names the notes.");
TENON_COMPLETER(suggest_note, (reads, uses(shelf)), "Suggests numbers.");
TENON_RESOURCE(note, (reads, uses(shelf), takes(note_args)), "note://{number}", "A note.",
    .mime_type = "text/markdown", .lister = TENON_TOOL_OF(list_notes),
    .completer = TENON_TOOL_OF(suggest_note));
TENON_TOOL(stock, (writes, uses(shelf), takes(stock_args)), "Sets the number of notes.",
    .icons = TENON_ICONS({.src = "data:,a"}, {"data:,b", "image/png", "48x48", "dark"}),
    .meta = "{\n  \"example.com/shelf\": [1, 2]\n}");
TENON_TOOL(revise, (writes, uses(shelf), takes(note_args)), "Changes a note.");
TENON_TOOLSET(notes, (uses(shelf)), "Notes", resource(note), tool(stock), tool(revise));

static tenon_result gallery(tenon_call *call) {
    tenon_string bytes = tenon_string_of("AAEC");
    return TENON_JOIN(call, tenon_text(call, "words"), tenon_image(call, "image/png", bytes),
                      tenon_as_assistant(call, tenon_audio(call, "audio/wav", bytes)),
                      tenon_text_resource(call, "part://text", "text/csv", tenon_string_of("a,b")),
                      tenon_blob_resource(call, "part://blob", NULL, bytes),
                      tenon_link(call, "part://link", NULL, "link"));
}

static tenon_result tour(tenon_call *call) {
    return gallery(call);
}

static tenon_result slow(tenon_call *call) {
    tenon_progress(call, 1, 2, NULL);
    tenon_sleep(call, 3600);
    return tenon_stopped(call);
}

static tenon_result hasty(tenon_call *call) {
    return slow(call);
}

static tenon_result broken(tenon_call *call) {
    return tenon_fail(call, "the disk is gone.");
}

TENON_ENUM(tone, value(PLAIN, "plain"), value(POLITE, "polite"), value(RUDE, "rude"));

TENON_STRUCT(file_args,
    required(owner, string, "Whose"),
    required(path, string, "Which"),
    defaulted(line, integer, 1, "Where"),
    optional(tone, enum(tone), "How"));

static tenon_result file(tenon_call *call, const struct file_args *args, struct file_args *out) {
    (void)call;
    *out = *args;
    return tenon_done();
}

static tenon_result list_files(tenon_call *call, struct tenon_resources *out) {
    tenon_resources_add(call, out,
                        &(tenon_resource){.uri = "repo://me/files/a.md",
                                          .name = "a",
                                          .description = "A file.",
                                          .mime_type = "text/x-a"});
    return tenon_done();
}

TENON_STRUCT(letter_args,
    required(to, cstring, "Who it is for", .key = "recipient"),
    defaulted(tone, enum(tone), PLAIN, "How it sounds"),
    defaulted(urgent, boolean, false, "Whether it can wait"));

static tenon_result letter(tenon_call *call, const struct letter_args *args) {
    if (!*args->to)
        return tenon_refuse(call, "a letter needs a name.");
    return tenon_text(call, "%s %d %d", args->to, (int)args->tone, args->urgent);
}

static tenon_result mirror(tenon_call *call, const struct tenon_partial *typed,
                           struct tenon_suggestions *out) {
    const char *tone = json_string_value(json_object_get(typed->context, "tone"));
    tenon_suggestions_add(
        call, out,
        tenon_format(call, "%s %s %s", typed->name, typed->value.data, tone ? tone : "-"));
    return tenon_done();
}

static tenon_result secret(tenon_call *call) {
    return tenon_text(call, "the secret");
}

TENON_RESOURCE(gallery, (reads), "show://gallery", "Every kind of block.",
    .title = "Gallery", .ttl = 1.5, .icons = TENON_ICONS({.src = "data:,c"}), .meta = "{\"a\":1}");
TENON_RESOURCE(slow, (reads), "show://slow", "Never ends.");
TENON_RESOURCE(hasty, (reads), "show://hasty", "Runs out of time.", .timeout = 0.05);
TENON_RESOURCE(broken, (reads), "show://broken", "Fails.");
TENON_RESOURCE(secret, (reads), "show://secret", "The middleware refuses it.");
TENON_LISTER(list_files, (reads), "Names one file.", .run = TENON_ISOLATED);
TENON_RESOURCE(file, (reads, takes(file_args), gives(file_args)),
    "repo://{owner}/files/{+path}.md{?line,tone}", "Its own variables.",
    .lister = TENON_TOOL_OF(list_files));
TENON_PROMPT(tour, (reads), "Every kind of message.", .run = TENON_ISOLATED);
TENON_COMPLETER(mirror, (reads), "Suggests what it was asked.");
TENON_PROMPT(letter, (reads, takes(letter_args)), "Its own arguments.",
    .title = "Letter", .completer = TENON_TOOL_OF(mirror));
TENON_TOOLSET(shows, (stateless, needs_folders), "One of each kind",
    resource(gallery), resource(slow), resource(hasty), resource(broken), resource(secret),
    resource(file), prompt(tour), prompt(letter));

static bool guard(void *state, const tenon_request *request, tenon_call *call, void **note,
                  tenon_result *answer) {
    (void)state, (void)note;
    if (request->tool != TENON_TOOL_OF(secret))
        return false;
    *answer = tenon_refuse(call, "it is not for you.");
    return true;
}

int main(int argc, char **argv) {
    struct shelf shelf = {.count = 3};
    const tenon_program program = {
        .name = "shelf-server",
        .version = "1",
        .toolsets = TENON_TOOLSETS(notes_toolset(&shelf), shows_toolset()),
        .middleware = &(const tenon_middleware){.before = guard},
        .middleware_count = 1,
    };
    return tenon_main(&program, argc, argv);
}
