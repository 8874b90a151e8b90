/* server.c - handlers that ask, in each mode, and a record of all that took effect. */
#include <tenon/tenon.h>

struct record {
    tenon_buffer effects;
};
static int befores, afters, timeouts, cancellations;
static _Atomic int held;

TENON_STRUCT(person,
    required(name, cstring, "Your name"),
    defaulted(age, integer_in(0, 150), 30, "Your age"));
TENON_STRUCT(ask_args,
    defaulted(times, integer, 1, "How often to ask"),
    defaulted(word, cstring, "Who?", "The question"),
    defaulted(insist, boolean, false, "Whether to go on only with an answer"));

static void let_go(void *unused) {
    (void)unused;
    held--;
}

static tenon_result interview(tenon_call *call, struct record *record,
                              const struct ask_args *args) {
    static const char *const names[] = {"cannot ask", "dismissed", "declined", "accepted"};
    held++;
    tenon_defer(call, let_go, NULL);
    tenon_buffer *said = tenon_call_buffer(call);
    for (int64_t i = 0; i < args->times; i++) {
        struct person person;
        tenon_response response = TENON_ACCEPTED;
        tenon_progress(call, (double)i, 0, NULL);
        TENON_ASK(call, person, &person, args->insist ? NULL : &response, "%s", args->word);
        tenon_buffer_printf(said, "%s%s", i ? ", " : "", names[response]);
        if (person.name)
            tenon_buffer_printf(said, " %s %d", person.name, (int)person.age);
    }
    tenon_buffer_printf(&record->effects, "[%s]", tenon_buffer_string(said).data);
    return tenon_text_of(call, tenon_buffer_string(said));
}

#define INTERVIEW(name, mode)                                                                      \
    static tenon_result name(tenon_call *call, struct record *record,                              \
                             const struct ask_args *args) {                                        \
        return interview(call, record, args);                                                      \
    }                                                                                              \
    TENON_TOOL(name, (writes, uses(record), takes(ask_args)), "Asks, and acts.", .run = (mode))
INTERVIEW(on_loop, TENON_INLINE);
INTERVIEW(on_worker, TENON_WORKER);
INTERVIEW(apart, TENON_ISOLATED);

static tenon_result wipe(tenon_call *call, struct record *record) {
    struct person person;
    TENON_ASK(call, person, &person, NULL, "Wipe %zu bytes?", record->effects.size);
    record->effects.size = 0;
    return tenon_text(call, "wiped");
}
TENON_TOOL(wipe, (writes, uses(record)), "Asks in words that can change.");

static tenon_result heedless(tenon_call *call, struct record *record) {
    (void)wipe(call, record);
    tenon_buffer_puts(&record->effects, "[heedless]");
    return tenon_text(call, "done");
}
TENON_TOOL(heedless, (writes, uses(record)), "Drops the result of the function that asks.");

static tenon_result misreads(tenon_call *call, void *data, const tenon_args *args) {
    (void)data;
    struct person person;
    TENON_ASK(call, person, &person, NULL, "Drop %s?", tenon_args_string(args, "nothing").data);
    return tenon_text(call, "dropped");
}

static tenon_result effects(tenon_call *call, const struct record *record) {
    tenon_string text = {record->effects.data, record->effects.size};
    return tenon_text_of(call, tenon_copy(call, text));
}
TENON_TOOL(effects, (reads, uses(record)), "Says what took effect.");

static tenon_result counts(tenon_call *call) {
    return tenon_text(call, "before %d after %d timeout %d cancelled %d held %d", befores, afters,
                      timeouts, cancellations, held);
}
TENON_TOOL(counts, (reads), "Says what the middleware saw of writers.", .run = TENON_INLINE);

TENON_ENUM(color, value(RED, "r"), value(BLUE, "b"));
TENON_STRUCT(single,
    defaulted(ratio, number_in(0, 1), 0.5, "A ratio"),
    optional(sure, boolean, "Whether you are sure"),
    defaulted(plain, enum(color), BLUE, "A color"),
    required(labelled, enum(color), "Another", .labels = TENON_LABELS("Red", "Blue")));
TENON_STRUCT(multiple,
    required(plain, array_in(enum(color), 1, 2), "Some colors"),
    optional(labelled, array(enum(color)), "More", .labels = TENON_LABELS("Red", "Blue")));
TENON_STRUCT(nested, required(owner, struct(person), "A form in a form"));
TENON_STRUCT(texts, required(lines, array(string), "A list of texts"));
TENON_STRUCT(mislabelled, required(color, enum(color), "A color", .labels = TENON_LABELS("Red")));

#define FORM_TOOL(form, ...)                                                                       \
    static tenon_result ask_##form(tenon_call *call) {                                             \
        struct form filled;                                                                        \
        TENON_ASK(call, form, &filled, NULL, "Fill it in.");                                       \
        return tenon_text(call, __VA_ARGS__);                                                      \
    }                                                                                              \
    TENON_TOOL(ask_##form, (reads), "Shows a form.")
FORM_TOOL(single, "%g %d %d %d", filled.ratio, filled.has_sure, filled.plain, filled.labelled);
FORM_TOOL(multiple, "%zu %d", filled.plain.count, filled.plain.items[0]);
FORM_TOOL(nested, "shown");
FORM_TOOL(texts, "shown");
FORM_TOOL(mislabelled, "shown");

static tenon_result cached(tenon_call *call) {
    return ask_single(call);
}
TENON_TOOL(cached, (reads), "Asks, though it says that it is pure.", .pure = true);

/* With no server around it. */
static tenon_result invoked(tenon_call *call) {
    struct record record = {0};
    tenon_answer *answer = tenon_invoke_tool(TENON_TOOL_OF(on_worker), &record, NULL);
    tenon_result result = tenon_text(call, "%s", answer->text);
    tenon_answer_free(answer);
    tenon_buffer_free(&record.effects);
    return result;
}
TENON_TOOL(invoked, (reads), "Invokes a tool that asks.");

static tenon_result finished_later(tenon_call *call, struct record *record,
                                   const struct ask_args *args) {
    tenon_result later = tenon_later(call, NULL, NULL);
    tenon_finish(call, interview(call, record, args));
    return later;
}
TENON_TOOL(finished_later, (writes, uses(record), takes(ask_args)), "Asks as a callback would.");

TENON_STRUCT(card_args, required(kind, cstring, "Which card"));

static tenon_result card(tenon_call *call, const struct card_args *args) {
    struct person person;
    TENON_ASK(call, person, &person, NULL, "Who?");
    return tenon_text(call, "%s of %s", args->kind, person.name);
}
TENON_RESOURCE(card, (reads, takes(card_args)), "card:{kind}", "A card with the user's name.");

TENON_TOOLSET(asking, (uses(record)), "Asks", tool(on_loop), tool(on_worker), tool(apart),
    tool(wipe), tool(effects), tool(counts), tool(ask_single), tool(ask_multiple), tool(ask_nested),
    tool(ask_texts), tool(ask_mislabelled), tool(cached), tool(invoked), tool(finished_later),
    tool(heedless), resource(card));

static bool before(void *state, const tenon_request *request, tenon_call *call, void **note,
                   tenon_result *answer) {
    (void)state, (void)answer;
    befores += request->tool->effect == TENON_WRITES;
    *note = (void *)tenon_format(call, "noted");
    return false;
}

static void after(void *state, const tenon_request *request, void *note,
                  const tenon_result *result) {
    (void)state;
    afters += request->tool->effect == TENON_WRITES && note && strcmp(note, "noted") == 0;
    timeouts += result->outcome == TENON_TIMED_OUT;
    cancellations += result->outcome == TENON_CANCELLED;
}

int main(int argc, char **argv) {
    struct record record = {0};
    tenon_builder *builder = tenon_builder_create("misreads", TENON_READS, "Misreads.", NULL);
    tenon_builder_handler(builder, misreads, NULL, NULL);
    tenon_tool *built = tenon_builder_finish_take(builder, NULL);
    if (!built)
        return 1;
    const tenon_toolset made = {
        .name = "made", .doc = "Made", .tools = &(const tenon_tool *){built}, .tool_count = 1};
    const tenon_program program = {
        .name = "asking-server",
        .version = "1",
        .toolsets = TENON_TOOLSETS(asking_toolset(&record), made),
        .middleware = &(tenon_middleware){.before = before, .after = after},
        .middleware_count = 1,
    };
    int status = tenon_main(&program, argc, argv);
    tenon_buffer_free(&record.effects);
    tenon_tool_free(built);
    return status;
}
