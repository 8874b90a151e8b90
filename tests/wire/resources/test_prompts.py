"""Prompts and completion, in every revision."""
import pytest

LETTER = {"type": "ref/prompt", "name": "letter"}
NOTE = {"type": "ref/resource", "uri": "note://{number}"}
FILE = {"type": "ref/resource", "uri": "repo://{owner}/files/{+path}.md{?line,tone}"}


def complete(client, ref, name, value, **params):
    return client.result("completion/complete", ref=ref, argument={"name": name, "value": value},
                         **params)["completion"]


def test_a_prompt_lists_its_arguments(each):
    tour, letter = each.result("prompts/list")["prompts"]
    assert tour == {"name": "tour", "description": "Every kind of message.", "arguments": []}
    assert ("title" in letter) == (each.revision >= "2025-06-18")
    assert letter["arguments"] == [
        {"name": "recipient", "description": "Who it is for", "required": True},
        {"name": "tone", "description": "How it sounds", "required": False},
        {"name": "urgent", "description": "Whether it can wait", "required": False}]


def test_each_block_is_a_message_in_the_form_that_the_revision_has(each):
    messages = each.result("prompts/get", name="tour")["messages"]
    assert [(message["role"], message["content"]["type"]) for message in messages] == [
        ("user", "text"), ("user", "image"),
        ("assistant", "audio" if each.revision >= "2025-03-26" else "text"),
        ("user", "resource"), ("user", "resource"),
        ("user", "resource_link" if each.revision >= "2025-06-18" else "text")]


@pytest.mark.parametrize("arguments, text", [
    ({"recipient": "Ada", "tone": "rude", "urgent": "true"}, "Ada 2 1"),
    ({"recipient": "7", "tone": "", "urgent": ""}, "7 0 0")])
def test_text_arrives_typed(client, arguments, text):
    (message,) = client.result("prompts/get", name="letter", arguments=arguments)["messages"]
    assert message == {"role": "user", "content": {"type": "text", "text": text}}


def test_a_bad_request_for_a_prompt_names_its_cause(each):
    for params, cause in [
            ({}, "name must be a string"), ({"name": "stock"}, "unknown prompt 'stock'"),
            ({"name": "note://{number}"}, "unknown prompt"),
            ({"name": "letter", "arguments": []}, "arguments must be an object"),
            ({"name": "letter"}, "'recipient'"),
            ({"name": "letter", "arguments": {"recipient": "A", "tone": "x"}}, "'polite'"),
            ({"name": "letter", "arguments": {"recipient": ""}}, "letter: a letter needs a name.")]:
        code, message = each.error("prompts/get", **params)
        assert code == -32602 and cause in message, message


def test_enums_and_booleans_complete_by_themselves(each):
    assert complete(each, LETTER, "tone", "P") == {
        "values": ["plain", "polite"], "total": 2, "hasMore": False}
    assert complete(each, LETTER, "urgent", "")["values"] == ["true", "false"]
    assert complete(each, FILE, "tone", "r")["values"] == ["rude"]
    assert complete(each, FILE, "tone", "ruder")["values"] == []
    assert complete(each, FILE, "owner", "")["values"] == []


def test_a_completer_gets_the_field_and_its_context(each):
    assert complete(each, LETTER, "recipient", "A")["values"] == ["recipient A -"]
    assert complete(each, LETTER, "recipient", "", context={"arguments": {"tone": "rude"}}) == {
        "values": ["recipient  rude"], "total": 1, "hasMore": False}


@pytest.mark.parametrize("count", [0, 100, 101])
def test_suggestions_past_a_hundred_are_counted(client, count):
    client.result("tools/call", name="stock", arguments={"count": count})
    assert complete(client, NOTE, "number", "") == {
        "values": [str(i) for i in range(min(count, 100))], "total": count, "hasMore": count > 100}


def test_a_bad_request_for_completion_names_its_cause(client):
    tone = {"name": "tone", "value": ""}
    for params, cause in [
            ({}, "ref must be"), ({"ref": {"type": "ref/resource"}}, "ref must be"),
            ({"ref": {**LETTER, "name": "x"}, "argument": tone}, "unknown prompt 'x'"),
            ({"ref": {**NOTE, "uri": "note"}, "argument": tone}, "unknown resource template"),
            ({"ref": NOTE, "argument": tone}, "unknown argument 'tone'"),
            ({"ref": LETTER}, "argument needs"),
            ({"ref": LETTER, "argument": {"name": "recipient", "value": ""},
              "context": {"arguments": 1}}, "'context'")]:
        code, message = client.error("completion/complete", **params)
        assert code == -32602 and cause in message, message
