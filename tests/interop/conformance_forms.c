#include "conformance_forms.h"

/* The suite knows some forms by the name of their struct, which is their key on the wire. */

TENON_STRUCT(user_name, required(name, cstring, "Your name"));
TENON_STRUCT(user_context, required(context, cstring, "What it is about"));
TENON_STRUCT(confirm, required(ok, boolean, "Whether to go on"));
TENON_STRUCT(favourite, required(color, cstring, "Your favourite colour"));
TENON_STRUCT(account,
    required(username, cstring, "Your user name"),
    required(email, cstring, "Your email address"));
TENON_STRUCT(question, required(message, cstring, "What to ask"));

static tenon_result greet(tenon_call *call) {
    struct user_name user;
    TENON_ASK(call, user_name, &user, NULL, "Who are you?");
    return tenon_text(call, "Hello, %s!", user.name);
}

static tenon_result needs_forms(tenon_call *call) {
    return greet(call);
}

static tenon_result streams(tenon_call *call) {
    return greet(call);
}

static tenon_result keeps_state(tenon_call *call) {
    struct confirm answer;
    TENON_ASK(call, confirm, &answer, NULL, "Go on?");
    return answer.ok ? tenon_text(call, "state-ok") : tenon_refuse(call, "the answer was no.");
}

static tenon_result guards_state(tenon_call *call) {
    return keeps_state(call);
}

static tenon_result asks_twice(tenon_call *call) {
    struct user_name user;
    struct favourite favourite;
    TENON_ASK(call, user_name, &user, NULL, "Who are you?");
    TENON_ASK(call, favourite, &favourite, NULL, "Which colour do you like, %s?", user.name);
    return tenon_text(call, "%s likes %s.", user.name, favourite.color);
}

static tenon_result asking_prompt(tenon_call *call) {
    struct user_context answer;
    TENON_ASK(call, user_context, &answer, NULL, "What is it about?");
    return tenon_text(call, "Write about %s.", answer.context);
}

static tenon_result test_elicitation(tenon_call *call, const struct question *args) {
    struct account account;
    TENON_ASK(call, account, &account, NULL, "%s", args->message);
    return tenon_text(call, "%s <%s>", account.username, account.email);
}

TENON_ENUM(status, value(ACTIVE, "active"), value(INACTIVE, "inactive"), value(PENDING, "pending"));
TENON_STRUCT(profile,
    defaulted(name, cstring, "John Doe", "Your name"),
    defaulted(age, integer, 30, "Your age"),
    defaulted(score, number, 95.5, "Your score"),
    defaulted(status, enum(status), ACTIVE, "Your status"),
    defaulted(verified, boolean, true, "Whether you were checked"));

static tenon_result has_defaults(tenon_call *call) {
    struct profile profile;
    TENON_ASK(call, profile, &profile, NULL, "Is this right?");
    return tenon_text(call, "%s is %d.", profile.name, (int)profile.age);
}

TENON_ENUM(option, value(OPTION_1, "option1"), value(OPTION_2, "option2"));
TENON_ENUM(named, value(VALUE_1, "value1"), value(VALUE_2, "value2"));
TENON_ENUM(old, value(OLD_1, "opt1"), value(OLD_2, "opt2"));
TENON_STRUCT(choices,
    required(untitledSingle, enum(option), "One"),
    required(titledSingle, enum(named), "One, by its label", .labels = TENON_LABELS("A", "B")),
    required(legacyEnum, enum(old), "One, by its label", .labels = TENON_LABELS("A", "B"),
        .labels_as_enum_names = true),
    required(untitledMulti, array(enum(option)), "Several"),
    required(titledMulti, array(enum(named)), "Several, by their labels",
        .labels = TENON_LABELS("A", "B")));

static tenon_result has_enums(tenon_call *call) {
    struct choices choices;
    TENON_ASK(call, choices, &choices, NULL, "Choose.");
    return tenon_text(call, "%zu were chosen.", choices.titledMulti.count);
}

TENON_TOOL(greet, (reads), "Asks for a name.", .key = "test_input_required_result_elicitation");
TENON_TOOL(needs_forms, (reads), "Asks for a name.", .key = "test_missing_capability");
TENON_TOOL(streams, (reads), "Asks for a name.", .key = "test_streaming_elicitation");
TENON_TOOL(keeps_state, (reads), "Asks first.", .key = "test_input_required_result_request_state");
TENON_TOOL(guards_state, (reads), "Asks first.",
    .key = "test_input_required_result_tampered_state");
TENON_TOOL(asks_twice, (reads), "Asks twice.", .key = "test_input_required_result_multi_round");
TENON_TOOL(test_elicitation, (reads, takes(question)), "Asks for an account.");
TENON_TOOL(has_defaults, (reads), "Shows defaults.", .key = "test_elicitation_sep1034_defaults");
TENON_TOOL(has_enums, (reads), "Shows each kind of list.", .key = "test_elicitation_sep1330_enums");
TENON_PROMPT(asking_prompt, (reads), "Asks first.", .key = "test_input_required_result_prompt");

TENON_TOOLSET(forms, (stateless), "Questions for the person",
    tool(greet), tool(needs_forms), tool(streams), tool(keeps_state), tool(guards_state),
    tool(asks_twice), tool(test_elicitation), tool(has_defaults), tool(has_enums),
    prompt(asking_prompt));

static tenon_result count_roots(tenon_call *call) {
    return tenon_text(call, "%zu folders.", tenon_folders_count(tenon_call_folders(call)));
}

TENON_TOOL(count_roots, (reads), "Counts the allowed folders.",
    .key = "test_input_required_result_list_roots");
TENON_TOOLSET(rooted, (stateless, needs_folders), "Needs the client's roots", tool(count_roots));
