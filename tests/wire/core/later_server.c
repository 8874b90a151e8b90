/* later_server.c - a server that needs an option, has a deadline of its own, and answers later. */
#include <tenon/tenon.h>
#include <uv.h>

enum { MOST = 10000 };

struct room {
    tenon_call *waiting[MOST];
    size_t count;
};

TENON_STRUCT(room_options, required(room, cstring, "Any name"));

static bool open_room(tenon_setup *setup, struct room *room, const struct room_options *options) {
    return setup && room && options;
}

static void close_room(struct room *room) {
    (void)room;
}

static tenon_result wait_in_room(tenon_call *call, struct room *room) {
    if (room->count == MOST)
        return tenon_refuse(call, "the room is full.");
    room->waiting[room->count++] = call;
    return tenon_later(call, NULL, NULL);
}
TENON_TOOL(wait_in_room, (writes, uses(room)), "Waits until the room is emptied.",
    .run = TENON_INLINE);

static tenon_result empty_room(tenon_call *call, struct room *room) {
    for (size_t i = 0; i < room->count; i++)
        tenon_finish(room->waiting[i], tenon_text(room->waiting[i], "%d", (int)i));
    room->count = 0;
    return tenon_text(call, "emptied");
}
TENON_TOOL(empty_room, (writes, uses(room)), "Answers all the waiting calls.", .run = TENON_INLINE);

static void finish(void *call) {
    uv_sleep(10);
    tenon_progress(call, 1, 1, NULL);
    tenon_finish(call, tenon_text(call, "from a thread"));
}

static void join(void *thread) {
    uv_thread_join(thread);
}

static tenon_result hand_over(tenon_call *call) {
    uv_thread_t *thread = tenon_alloc(call, 1, sizeof *thread);
    if (!thread || !tenon_defer(call, join, thread))
        return tenon_no_memory(call);
    uv_thread_create(thread, finish, call);
    return tenon_later(call, NULL, NULL);
}
TENON_TOOL(hand_over, (reads), "Answers from another thread.");

static tenon_result hand_over_apart(tenon_call *call) {
    return hand_over(call);
}
TENON_TOOL(hand_over_apart, (reads), "Does so in another process.", .run = TENON_ISOLATED);

TENON_STRUCT(consent, required(sure, boolean, "Whether to go on"));

static tenon_result ask_at_last(tenon_call *call) {
    struct consent consent;
    TENON_ASK(call, consent, &consent, NULL, "Sure?");
    return tenon_text(call, "sure: %d", consent.sure);
}

static tenon_result ask_from_callback(tenon_call *call) {
    tenon_finish(call, ask_at_last(call));
    return tenon_later(call, NULL, NULL);
}
TENON_TOOL(ask_from_callback, (reads), "Finishes with a question for the user.");

TENON_TOOLSET(rooms, (opens(room, room_options, open_room, close_room), independent), "Waiting",
    tool(wait_in_room), tool(empty_room), tool(hand_over), tool(hand_over_apart),
    tool(ask_from_callback), command(hand_over));

int main(int argc, char **argv) {
    const tenon_program program = {
        .name = "later", .toolsets = TENON_TOOLSETS(rooms_toolset()), .timeout = 120};
    return tenon_main(&program, argc, argv);
}
