#include "tool/ask.h"

#include "schema/decode.h"
#include "tool/call.h"
#include "json/write.h"

/* So that a question whose words never settle does not come back for ever. */
enum { MOST_QUESTIONS = 32 };

/* By way of text, so that it equals the same question after a trip to another process. */
static json_t *question_of(tenon_call *call, const char *key, tenon_string message,
                           const tenon_type *form) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_putc(text, '{');
    tenon_json_write_member(text, "key", key);
    tenon_buffer_puts(text, ",\"params\":{\"message\":");
    tenon_json_write_string(text, message);
    tenon_json_write_key(text, "requestedSchema");
    tenon_form_describe(text, form, call->asking.forms);
    tenon_buffer_puts(text, "}}");
    return tenon_json_take(call, tenon_json_parse(tenon_buffer_string(text), 0, NULL));
}

/* Each answer serves once in a run, and in order: a later one may rest on an earlier. */
static const json_t *take_answer(tenon_asking *asking, const json_t *question) {
    for (size_t i = asking->passed; i < json_array_size(asking->answers); i++) {
        const json_t *answer = json_array_get(asking->answers, i);
        if (json_equal(json_object_get(answer, "question"), question)) {
            asking->passed = i + 1;
            return answer;
        }
    }
    return NULL;
}

static tenon_result fill(tenon_call *call, const tenon_type *form, json_t *content, void *filled) {
    tenon_decoder decoder = {.problems.arena = &call->arena};
    const void *value = tenon_decode(&decoder, form, content);
    if (decoder.problems.count)
        return tenon_fail(call, "the user's answer does not fit the form: %s",
                          tenon_failure_cause(tenon_problems_result(&decoder.problems)));
    if (tenon_arena_failed(&call->arena))
        return tenon_no_memory(call);
    memcpy(filled, value, form->size);
    return tenon_done();
}

static tenon_result await_answer(tenon_call *call) {
    return tenon_fail(call, "it needs an answer from the user before it can go on.");
}

static tenon_result ask(tenon_call *call, const char *key, tenon_string message,
                        const tenon_type *form, void *filled, tenon_response *response) {
    tenon_asking *asking = &call->asking;
    const char *unfit = tenon_form_unfit_field(form, TENON_FORMS_FULL);
    if (unfit)
        return tenon_fail(call,
                          "the field '%s' of its form '%s' must be a string, a number, a boolean, "
                          "an enum or an array of enums, with a label for each value or for none.",
                          unfit, key);
    if (call->tool->pure)
        return tenon_fail(call, "it is declared pure, so it cannot ask the user.");
    if (asking->question)
        return await_answer(call);
    if (asking->forms == TENON_FORMS_NONE || tenon_form_unfit_field(form, asking->forms))
        return tenon_done();

    json_t *question = question_of(call, key, message, form);
    if (!question || tenon_arena_failed(&call->arena))
        return tenon_no_memory(call);
    const json_t *answer = take_answer(asking, question);
    if (!answer && json_array_size(asking->answers) >= MOST_QUESTIONS)
        return tenon_fail(call, "it has asked the user %d questions, which is the limit.",
                          MOST_QUESTIONS);
    if (!answer) {
        asking->question = json_incref(question);
        return await_answer(call);
    }
    *response = (tenon_response)json_integer_value(json_object_get(answer, "action"));
    return *response == TENON_ACCEPTED
               ? fill(call, form, json_object_get(answer, "content"), filled)
               : tenon_done();
}

tenon_result tenon_ask(tenon_call *call, const char *key, const tenon_type *form, void *filled,
                       tenon_response *response, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_string message = tenon_arena_vformat(&call->arena, format, values);
    va_end(values);

    tenon_response given = TENON_CANNOT_ASK;
    memset(filled, 0, form->size);
    tenon_result result = ask(call, key, message, form, filled, &given);
    if (response)
        *response = result.outcome == TENON_OK ? given : TENON_CANNOT_ASK;
    if (response || result.outcome != TENON_OK || given == TENON_ACCEPTED)
        return result;

    call->asking.needs_forms = call->asking.forms == TENON_FORMS_NONE;
    return tenon_refuse(call, "%s: %s",
                        given == TENON_DECLINED    ? "the user declined"
                        : given == TENON_DISMISSED ? "the user did not answer"
                                                   : "this client cannot ask the user",
                        message.data);
}

bool tenon_asking_answer(tenon_asking *asking, tenon_response response, json_t *content) {
    json_t *answer = json_pack("{s:O, s:i}", "question", asking->question, "action", (int)response);
    bool is_whole = !content || json_object_set(answer, "content", content) == 0;
    json_decref(asking->question);
    asking->question = NULL;
    asking->passed = 0;
    if (!asking->answers)
        asking->answers = json_array();
    return json_array_append_new(asking->answers, answer) == 0 && is_whole;
}

void tenon_asking_free(tenon_asking *asking) {
    json_decref(asking->question);
    json_decref(asking->answers);
}
