"""A full queue holds back new calls, and nothing that those before them depend on."""
import json
import subprocess
import threading

import pytest

from core import EXAMPLES, TEST_SERVER, cancel, eventually, receive_results
from harness import PATIENCE, SANITIZED, line_of, peak_memory, request, text_of, tool_call
from systems import WINDOWS, needs_proc

MIB = 1 << 20


def roots_answer(server, folder):
    server.initialize(capabilities={"roots": {}})
    return {"jsonrpc": "2.0", "id": server.receive()["id"],
            "result": {"roots": [{"uri": folder.as_uri()}]}}


def fill_queue(server, gate):
    server.send(tool_call("stuck", "append", {"until": str(gate)}),
                tool_call("heavy", "append", {"entry": "a", "_padding": "x" * 17 * MIB}))


@pytest.mark.parametrize("count", [1, 3])
def test_roots_are_heard_behind_large_calls(server, tmp_path, count):
    answer = roots_answer(server, tmp_path)
    large = {"how": "folders", "_padding": "x" * 17 * MIB}
    server.send(*(tool_call(id, "on_worker", large) for id in range(count)), answer)
    assert list(map(text_of, receive_results(server, count).values())) == [str(tmp_path)] * count


def test_roots_are_heard_behind_more_calls_than_can_be_held(server, tmp_path):
    answer = roots_answer(server, tmp_path)
    kept = 2048 + 16384
    server.send(*(tool_call(id, "on_loop", {"how": "folders"}) for id in range(kept + 5)), answer)
    replies = sorted(server.close(), key=lambda reply: reply["id"])
    assert {text_of(reply["result"]) for reply in replies[:kept]} == {str(tmp_path)}
    assert ["too many calls" in reply["error"]["message"] for reply in replies[kept:]] == [True] * 5


def test_held_calls_keep_their_order_and_can_be_cancelled(server, tmp_path):
    fill_queue(server, tmp_path / "go")
    server.send(*(tool_call(entry, "append", {"entry": entry}) for entry in "bcd"), cancel("c"))
    assert server.ask("ping")["result"] == {} and "look" in server.tools()
    server.send(tool_call("look", "look"))
    (tmp_path / "go").touch()
    results = {reply["id"]: text_of(reply["result"]) for reply in server.close()}
    assert results.pop("look") == "abd" and set(results) == {"stuck", "heavy", "b", "d"}


def test_cancelling_what_fills_the_queue_lets_held_calls_begin(server, tmp_path):
    fill_queue(server, tmp_path / "go")
    server.send(tool_call("held", "add", {"a": 1, "b": 2}), cancel("heavy"))
    assert server.receive()["id"] == "held"
    (tmp_path / "go").touch()


def test_a_batch_waits_for_its_held_members(server, tmp_path):
    server.initialize("2025-03-26")
    fill_queue(server, tmp_path / "go")
    server.send([tool_call(1, "look"), request(2, "ping"), tool_call(3, "look")], cancel(3))
    server.ask("ping")
    (tmp_path / "go").touch()
    (batch,) = [reply for reply in server.close() if isinstance(reply, list)]
    assert [reply["id"] for reply in batch] == [2, 1] and text_of(batch[1]["result"]) == "a"


def test_a_cancellation_is_heard_while_replies_are_unread(tmp_path):
    with open(tmp_path / "errors", "wb") as errors, subprocess.Popen(
            [TEST_SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as process:
        process.stdin.write(line_of(tool_call(1, "on_worker", {"how": "wait_on_pipe"},
                                              _meta={"progressToken": 1})))
        process.stdin.flush()
        process.stdout.readline()
        process.stdin.write(line_of(tool_call(2, "echo", {"text": "x" * 4 * MIB})) +
                            line_of(tool_call(3, "add", {"a": 1, "b": 2})) + line_of(cancel(1)))
        process.stdin.flush()
        eventually(lambda: b"woke to stop" in (tmp_path / "errors").read_bytes())
        output = process.communicate(timeout=PATIENCE)[0]
    assert [json.loads(line)["id"] for line in output.splitlines()] == [2, 3]


@needs_proc
@pytest.mark.parametrize("message", [request(1, "tools/list"),
                                     tool_call(1, "echo", {"text": "x" * 20_000})],
                         ids=["answered at once", "held"])
def test_a_client_that_reads_nothing_costs_bounded_memory(message):
    count = 10_000
    with subprocess.Popen([TEST_SERVER, *EXAMPLES], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        writer = threading.Thread(daemon=True, target=lambda: (
            process.stdin.write(line_of(message) * count), process.stdin.flush()))
        writer.start()
        writer.join(1)
        peak = peak_memory(process)
        assert all(b'"result"' in process.stdout.readline() for _ in range(count))
        writer.join()
    assert SANITIZED or peak < (64_000 if WINDOWS else 32_000) << 10
