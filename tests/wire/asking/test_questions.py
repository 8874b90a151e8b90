"""A handler's questions to the user, with a handshake and without."""
import subprocess
import time

import pytest

from asking import ASKING_SERVER, DECLINE, DISMISS, ERAS, Call, Client, accept
from core import PROGRESS, STATELESS_REVISION, cancel, error_type
from harness import notification, text_of, tool_call
from schemas import validate

MODES = ["on_loop", "on_worker", "apart"]
ADA = accept(name="Ada")


@pytest.fixture
def server(serve):
    return serve(program=ASKING_SERVER)


@pytest.fixture(params=ERAS)
def client(server, request):
    return Client(server, request.param)


@pytest.fixture
def stateless(server):
    return Client(server, STATELESS_REVISION)


@pytest.fixture
def shaken(server):
    return Client(server, "2025-11-25")


@pytest.mark.parametrize("tool", [*MODES, "finished_later"])
def test_each_question_gets_its_own_answer(client, tool):
    call = client.begin(tool, times=4)
    assert call.question == {"message": "Who?", "requestedSchema": {
        "type": "object", "required": ["name"], "properties": {
            "name": {"type": "string", "description": "Your name"},
            "age": {"type": "integer", "minimum": 0, "maximum": 150, "description": "Your age",
                    "default": 30}}}}
    call.answer(ADA).answer(DECLINE).answer(DISMISS).answer(accept(name="Bo", age=7))
    said = "accepted Ada 30, declined, dismissed, accepted Bo 7"
    assert text_of(call.result) == said
    assert client.server.text("effects") == ("" if tool == "apart" else f"[{said}]")
    assert client.server.text("counts") == "before 1 after 1 timeout 0 cancelled 0 held 0"


@pytest.mark.parametrize("response, words", [(DECLINE, "the user declined: Who?"),
                                             (DISMISS, "the user did not answer: Who?"),
                                             ({**ADA, **DECLINE}, "the user declined: Who?")])
def test_a_handler_that_insists_goes_on_only_with_an_acceptance(client, response, words):
    result = client.begin("on_worker", insist=True).answer(response).result
    assert error_type(result) == "handler_error" and text_of(result).endswith(words)
    assert client.server.text("effects") == ""


@pytest.mark.parametrize("tool", MODES)
def test_a_slow_user_costs_no_timeout_and_holds_up_no_writer(serve, tool):
    server = serve("--timeout", 2, program=ASKING_SERVER)
    calls = [Client(server, era).begin(tool) for era in ERAS]
    assert server.text("on_worker", times=0) == ""
    time.sleep(2.2)
    assert server.text("counts") == "before 3 after 1 timeout 0 cancelled 0 held 0"
    for call in reversed(calls):
        assert text_of(call.answer(ADA).result) == "accepted Ada 30"


def test_an_answer_counts_only_for_the_words_that_were_shown(client):
    call = client.begin("wipe")
    assert call.question["message"] == "Wipe 0 bytes?"
    client.server.text("on_loop", times=0)
    assert call.answer(ADA).question["message"] == "Wipe 2 bytes?"
    assert client.server.text("effects") == "[]"
    assert text_of(call.answer(ADA).result) == "wiped"


def test_a_resource_can_ask(client):
    call = Call(client, {"uri": "card:id", "_meta": client.meta}, "resources/read")
    if client.stateless:
        other = Call(client, {**call.params, "uri": "card:bank", "requestState": call.state},
                     "resources/read")
        assert "another request" in other.error["message"]
    assert call.answer(ADA).result["contents"][0]["text"] == "id of Ada"


def test_questions_come_to_an_end(client):
    call = client.begin("on_loop", times=33)
    for _ in range(32):
        call.answer(DECLINE)
    assert "32 questions" in text_of(call.result)


@pytest.mark.parametrize("response, words", [
    (accept(), "required parameter 'name'"), ({"action": "accept"}, "required parameter 'name'"),
    (accept(name="Ada", age=151), "'age' must be between 0 and 150"),
    (accept(name=True), "'name' has wrong type")])
def test_an_answer_must_fit_its_form(client, response, words):
    result = client.begin("on_worker").answer(response).result
    assert error_type(result) == "execution_error" and words in text_of(result)
    assert client.server.text("effects") == ""


@pytest.mark.parametrize("revision", ["2025-06-18", *ERAS])
def test_forms_have_what_each_revision_knows(server, revision):
    client = Client(server, revision)
    call = client.begin("ask_single")
    options = [{"const": "r", "title": "Red"}, {"const": "b", "title": "Blue"}]
    labels = ({"enum": ["r", "b"], "enumNames": ["Red", "Blue"]} if revision == "2025-06-18"
              else {"oneOf": options})
    fields = call.question["requestedSchema"]["properties"]
    assert fields["labelled"] == {"type": "string", "description": "Another", **labels}
    assert (fields["plain"]["enum"], fields["plain"]["default"]) == (["r", "b"], "b")
    assert text_of(call.answer(accept(labelled="r")).result) == "0.5 0 1 0"

    call = client.begin("ask_multiple")
    if revision == "2025-06-18":
        assert "this client cannot ask the user" in text_of(call.result)
    else:
        assert call.question["requestedSchema"]["properties"]["labelled"]["items"] == {
            "anyOf": options}
        assert text_of(call.answer(accept(plain=["b", "r"])).result) == "2 1"


@pytest.mark.parametrize("tool, words", [
    ("ask_nested", "the field 'owner' of its form 'nested' must be"),
    ("ask_texts", "the field 'lines'"), ("ask_mislabelled", "the field 'color'"),
    ("cached", "declared pure")])
def test_an_authors_mistake_shows_with_any_client(server, tool, words):
    assert words in server.error(tool)
    assert words in text_of(Client(server, "2025-11-25").result(tool))


@pytest.mark.parametrize("revision, capabilities", [
    *((era, none) for era in ERAS for none in [{}, {"elicitation": {"url": {}}}]),
    ("2025-03-26", {"elicitation": {}})])
@pytest.mark.parametrize("tool", ["on_loop", "apart"])
def test_a_client_without_forms_is_not_asked(server, revision, capabilities, tool):
    client = Client(server, revision, capabilities)
    assert text_of(client.result(tool)) == "cannot ask"
    call = client.begin(tool, insist=True)
    if client.stateless:
        validate(revision, {"jsonrpc": "2.0", "id": 1, "error": call.error},
                 "MissingRequiredClientCapabilityError")
        assert call.error["data"] == {"requiredCapabilities": {"elicitation": {"form": {}}}}
    else:
        assert text_of(call.result).endswith("this client cannot ask the user: Who?")


def test_nobody_is_asked_without_a_client(shaken):
    assert text_of(shaken.result("invoked")) == "cannot ask"
    assert subprocess.check_output([ASKING_SERVER, "call", "apart"], text=True) == "cannot ask\n"


@pytest.mark.parametrize("reply", [{"error": {"code": -32601, "message": "no"}}, {"result": {}},
                                   {"result": {"action": "accept", "content": []}}])
def test_a_client_that_fails_to_ask_cannot_ask(shaken, reply):
    call = shaken.begin("on_worker")
    shaken.server.send({"jsonrpc": "2.0", "id": call.asked_with, **reply})
    assert text_of(call.receive().result) == "cannot ask"


def test_cancelling_a_call_withdraws_its_question(shaken):
    server, call = shaken.server, shaken.begin("on_worker")
    server.send(cancel(call.id), {"jsonrpc": "2.0", "id": call.asked_with, "result": ADA})
    assert server.receive() == cancel(call.asked_with)
    assert server.text("effects") == ""
    assert server.text("counts") == "before 1 after 1 timeout 0 cancelled 1 held 0"


def test_the_end_of_input_answers_what_is_open_and_nothing_else(shaken, stateless):
    stateless.begin("on_worker")
    call = shaken.begin("on_worker", times=2)
    (reply,) = shaken.server.close()
    assert (reply["id"], text_of(reply["result"])) == (call.id, "dismissed, cannot ask")


def test_a_last_stateless_line_still_shows_its_question(stateless):
    stateless.server.send(tool_call(1, "on_worker", _meta=stateless.meta))
    (reply,) = stateless.server.close()
    assert reply["result"]["resultType"] == "input_required"


def test_a_state_serves_once(stateless):
    call = stateless.begin("on_worker")
    again = {"inputResponses": {"person": ADA}, "requestState": call.state}
    assert text_of(call.send(**again).result) == "accepted Ada 30"
    assert call.send(**again).error["code"] == -32602
    assert stateless.server.text("effects") == "[accepted Ada 30]"


def test_a_state_serves_only_its_own_call_and_survives_mistakes(stateless):
    call = stateless.begin("on_worker", word="Keep?")
    good = {"inputResponses": {"person": ADA}, "requestState": call.state}
    for change in [{"requestState": call.state + "0"}, {"requestState": call.state[:-1]},
                   {"requestState": ""}, {"requestState": 7}, {"name": "on_loop"},
                   {"arguments": {"word": "Drop?"}}, {"arguments": {}},
                   {"inputResponses": {"person": 7}},
                   {"inputResponses": {"person": {"action": "yes"}}}]:
        assert call.send(**{**good, **change}).error["code"] == -32602, change
    assert stateless.server.text("effects") == ""
    assert text_of(call.send(**good).result) == "accepted Ada 30"


def test_a_missing_answer_is_asked_for_again_under_a_new_state(stateless):
    call = stateless.begin("on_worker")
    first = call.state
    assert call.send(requestState=first, inputResponses={"other": ADA}).question
    assert call.state != first
    assert text_of(call.answer(ADA).result) == "accepted Ada 30"


def test_an_answer_with_no_state_serves_a_reader(stateless):
    call = Call(stateless, {"uri": "card:id", "_meta": stateless.meta,
                            "inputResponses": {"person": ADA, "other": 7}}, "resources/read")
    assert call.result["contents"][0]["text"] == "id of Ada"


def test_an_answer_with_no_state_does_not_repeat_an_effect(stateless):
    call = stateless.begin("on_worker").answer(ADA)
    assert call.send(inputResponses={"person": ADA}).question
    assert stateless.server.text("effects") == "[accepted Ada 30]"


def test_a_writer_that_went_on_past_its_question_does_not_act_twice(client):
    assert text_of(client.result("heedless")) == "done"
    assert client.server.text("effects") == "[heedless]"


def test_a_question_made_of_misread_arguments_is_not_asked(client):
    assert "reads 'nothing' as a string" in text_of(client.result("misreads"))


def test_progress_goes_to_the_latest_request_and_still_rises(stateless):
    call = stateless.begin("on_worker", times=2)
    stateless.server.send(tool_call(9, "on_worker", {"times": 2}, requestState=call.state,
                                    inputResponses={"person": ADA},
                                    _meta={**stateless.meta, **PROGRESS}))
    reports = list(iter(lambda: stateless.server.receive().get("params"), None))
    assert reports[-1] == {**PROGRESS, "progress": 1}


def test_the_oldest_question_gives_way_at_the_limit(shaken, stateless):
    server, forgotten, oldest = shaken.server, stateless.begin("on_loop"), shaken.begin("on_loop")
    server.send(*(tool_call(i, "on_loop", _meta=stateless.meta) for i in range(1024)))
    messages = [server.receive() for _ in range(1026)]
    others = [m for m in messages if not isinstance(m.get("id"), int)]
    assert others[0] == notification("notifications/cancelled", {"requestId": oldest.asked_with})
    assert text_of(others[1]["result"]) == "dismissed"
    assert forgotten.answer(ADA).error["code"] == -32602
