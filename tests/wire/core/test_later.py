"""Calls that are finished from a callback, and what a program can say of its own calls."""
import os
import subprocess

import pytest

from harness import BUILD, PATIENCE, request, text_of, tool_call
from systems import LINUX

PROGRAM = BUILD / "tests/wire/core/later-server"


def run(*words):
    return subprocess.run([str(PROGRAM), *words], stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, timeout=PATIENCE)


@pytest.fixture
def server(serve):
    return serve("--room=a", program=PROGRAM)


def test_ten_thousand_calls_wait_with_no_thread(server):
    server.initialize()
    server.send(*(tool_call(f"w{i}", "wait_in_room") for i in range(10000)))
    assert server.error("wait_in_room").endswith("the room is full.")
    if LINUX:
        assert len(os.listdir(f"/proc/{server.process.pid}/task")) <= 2  # a sanitizer has one
    server.send(tool_call("last", "empty_room"))
    answers = {reply["id"]: text_of(reply["result"]) for reply in server.close()}
    assert answers == {"last": "emptied", **{f"w{i}": str(i) for i in range(10000)}}


@pytest.mark.parametrize("tool", ["hand_over", "hand_over_apart"])
def test_the_end_of_input_waits_for_progress_and_result(server, tool):
    server.send(tool_call(1, tool, _meta={"progressToken": "p"}))
    progress, reply = server.close()
    assert progress["params"]["progress"] == 1
    assert text_of(reply["result"]) == "from a thread"


def test_a_call_that_is_never_finished_times_out_and_the_server_ends(serve):
    server = serve("--room=a", "--timeout=0.05", program=PROGRAM)
    server.send(tool_call(1, "wait_in_room"), request(2, "ping"))
    replies = {reply["id"]: reply["result"] for reply in server.close()}
    assert "timed out after 0.05 seconds" in text_of(replies[1])
    assert replies[2] == {}


def test_a_callback_can_ask_the_user(server):
    server.initialize(capabilities={"elicitation": {}})
    server.send(tool_call("question", "ask_from_callback"))
    question = server.receive()
    server.send({"jsonrpc": "2.0", "id": question["id"],
                 "result": {"action": "accept", "content": {"sure": True}}})
    assert text_of(server.receive()["result"]) == "sure: 1"


@pytest.mark.parametrize("words", ["call hand_over", "call hand_over_apart", "rooms hand_over"])
def test_the_command_line_waits_for_the_finish(words):
    done = run("--room=a", *words.split())
    assert (done.returncode, done.stdout) == (0, "from a thread\n")


def test_the_command_line_keeps_the_deadline():
    done = run("--room=a", "--timeout=0.05", "call", "wait_in_room")
    assert done.returncode == 1
    assert "timed out after 0.05 seconds" in done.stderr


def test_help_shows_the_programs_own_timeout():
    assert "The deadline of a call (default 120)" in run("--help").stdout


@pytest.mark.parametrize("words, status", [("serve", 0), ("list", 0), ("list --lint", 1)])
def test_a_server_without_tools_names_the_option_that_it_lacks(words, status):
    done = run(*words.split())
    assert done.returncode == status
    assert done.stderr == "later: no tool is served: the rooms toolset needs --room\n"
    given = run("--room=a", *words.split())
    assert (given.returncode, given.stderr) == (0, "")
