"""The agent of tenon-agents(7), against a model's side of a conversation.

replies.jsonl was composed for this test, in the form that OpenAI's SDK declares for a reply.
"""
import json
import pathlib

from commands import run
from harness import BUILD

REPLIES = (pathlib.Path(__file__).parent / "replies.jsonl").read_text()


def converse(replies):
    status, out, err = run("some-model", "What is 22/7?", input=replies,
                           program=BUILD / "tests/wire/cli/agent")
    return status, [json.loads(line) for line in out.splitlines()], err.replace("\r\n", "\n")


def test_the_model_gets_each_result_and_each_failure_as_text():
    status, requests, answer = converse(REPLIES)
    assert (status, len(requests), answer) == (0, 4, "About 3.1429.\n")
    (tool,) = requests[0]["tools"]
    assert tool["function"]["strict"] is True
    assert tool["function"]["parameters"]["required"] == ["dividend", "divisor", "places"]

    messages = requests[-1]["messages"]
    assert "".join(message["role"][0] for message in messages) == "uatatttatt"
    texts = {message["tool_call_id"]: message["content"] for message in messages
             if message["role"] == "tool"}
    failed = "Tool call 'divide' failed with error: "
    assert texts.pop("call_20").startswith(failed + "its arguments are not JSON: ")
    assert texts == {
        "call_10": "Tool call 'division' failed with error: Unknown tool 'division'. "
                   "The tools are: divide",
        "call_21": failed + "parameter 'divisor' has wrong type - expected number but got string",
        "call_22": failed + "the divisor must not be 0.",
        "call_30": "3.14",
        "call_31": "3.1429",
    }


def test_it_gives_up_on_an_error_and_on_a_model_that_never_ends():
    assert converse('{"error": {"message": "busy"}}')[::2] == (1, "the model gave no answer\n")
    status, requests, _ = converse(REPLIES.splitlines(keepends=True)[0] * 20)
    assert (status, len(requests)) == (1, 10)
