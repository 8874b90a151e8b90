"""--watch: the server becomes the new program, and the client loses nothing."""
import json
import os
import shutil
import subprocess
import sys
import threading
import time
import urllib.parse

import pytest

from asking import Client, accept
from harness import BUILD, PATIENCE, line_of, notification, request, text_of, tool_call
from systems import not_on_windows

pytestmark = not_on_windows("there is no --watch")

CHANGED = "notifications/tools/list_changed"
META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {}}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="relies on what Linux does")


def built(edition):
    return BUILD / "tests/wire/setup" / f"edition-{edition}"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Program:
    """An executable that is replaced as a build or a package manager does it."""

    def __init__(self, folder):
        self.path = folder / "server"
        self.install(1)

    def write(self, contents):
        draft = self.path.with_name("draft")
        draft.write_bytes(contents)
        draft.chmod(0o755)
        draft.replace(self.path)

    def install(self, edition):
        self.write(built(edition).read_bytes())


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def server(serve, program):
    server = serve("--watch", program=program.path)
    assert server.initialize()["capabilities"]["tools"]["listChanged"] is True
    return server


def reload(server, program, edition=2):
    program.install(edition)
    assert server.receive()["method"] == CHANGED


def install_behind_call(server, program):
    program.install(2)
    wait_until(lambda: "waiting for the calls in flight" in server.stderr())


def test_the_same_process_becomes_each_new_program(server, program):
    for edition in 2, 1, 2:
        reload(server, program, edition)
        assert server.text("edition") == server.text("isolated") == str(edition)
        assert server.process.poll() is None
    assert server.stderr() == ""


def test_a_change_within_the_same_second_is_noticed(server, program):
    modified = program.path.stat().st_mtime_ns
    os.utime(program.path, ns=(modified, modified - modified % 10**9 + (modified + 10**8) % 10**9))
    assert server.receive()["method"] == CHANGED


@linux_only
def test_no_descriptor_is_left_over(server, program):
    def descriptors():
        server.text("edition")
        return len(os.listdir(f"/proc/{server.process.pid}/fd"))

    before = descriptors()
    reload(server, program)
    assert descriptors() == before


def test_without_the_option_nothing_is_watched(serve, program):
    server = serve(program=program.path)
    assert server.initialize()["capabilities"]["tools"]["listChanged"] is False
    program.install(2)
    time.sleep(0.6)
    assert server.text("edition") == "1"


def test_a_link_on_path_is_followed_to_its_new_target(serve, tmp_path):
    (tmp_path / "server").symlink_to(built(1))
    server = serve("--watch", program="server", env={**os.environ, "PATH": str(tmp_path)})
    server.initialize()
    (tmp_path / "next").symlink_to(built(2))
    (tmp_path / "next").replace(tmp_path / "server")
    assert server.receive()["method"] == CHANGED
    assert server.text("edition") == "2"


def test_the_agreed_revision_stays(serve, program):
    server = serve("--watch", program=program.path)
    server.initialize("2025-03-26")
    reload(server, program)
    server.send([request("in a batch", "ping")])
    assert server.receive() == [{"jsonrpc": "2.0", "id": "in a batch", "result": {}}]


def test_an_open_question_is_waited_for_and_the_new_program_can_ask_too(serve, program):
    client = Client(serve("--watch", program=program.path), "2025-11-25")
    old = client.begin("ask")
    install_behind_call(client.server, program)
    assert client.server.text("edition") == "1"
    assert text_of(old.answer(accept()).result) == "1"
    assert client.server.receive()["method"] == CHANGED
    new = client.begin("ask")
    assert new.asked_with != old.asked_with
    assert text_of(new.answer(accept()).result) == "2"


def test_subscriptions_stay_with_their_exact_ids(serve, program):
    server = serve("--watch", program=program.path)
    huge = 123456789012345678901234567890
    for id, wanted in (huge, True), ("quiet", False):
        server.send(request(id, "subscriptions/listen",
                            {"_meta": META, "notifications": {"toolsListChanged": wanted}}))
        assert server.receive()["method"] == "notifications/subscriptions/acknowledged"
    for edition in 2, 1:
        program.install(edition)
        notice = server.receive()
        assert notice["method"] == CHANGED
        assert notice["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"] == huge
    assert [each["id"] for each in server.close() if "result" in each] == [huge, "quiet"]


@linux_only
@pytest.mark.parametrize("answered_first", [True, False])
def test_roots_stay_even_if_still_awaited(serve, program, tmp_path, answered_first):
    folder = os.fsencode(tmp_path) + b"/100%41 \xff"
    os.mkdir(folder)
    server = serve("--watch", program=program.path)
    server.initialize(capabilities={"roots": {}})
    answer = {"jsonrpc": "2.0", "id": server.receive()["id"],
              "result": {"roots": [{"uri": "file://" + urllib.parse.quote(folder)}]}}
    if answered_first:
        server.send(answer)
    reload(server, program)
    server.send(tool_call("which", "folders"), *([] if answered_first else [answer]))
    assert text_of(server.receive()["result"]) == f"{tmp_path}/100%41 \\xff"


def test_a_cursor_from_before_is_refused(serve, program):
    server = serve("--watch", "--page-size", 2, program=program.path)
    server.initialize()
    cursor = {"cursor": server.ask("tools/list")["result"]["nextCursor"]}
    assert "result" in server.ask("tools/list", cursor)
    reload(server, program)
    assert server.ask("tools/list", cursor)["error"]["code"] == -32602


def test_half_a_line_is_kept(server, program):
    line = line_of(tool_call("split", "edition"))
    server.send(line[:30])
    reload(server, program)
    server.send(line[30:])
    assert text_of(server.receive()["result"]) == "2"


def test_a_call_in_flight_finishes_first_and_others_are_served(server, program, tmp_path):
    server.send(tool_call("slow", "gate", {"path": str(tmp_path / "go")}))
    install_behind_call(server, program)
    assert server.text("edition") == "1"
    (tmp_path / "go").touch()
    reply = server.receive()
    assert (reply["id"], text_of(reply["result"])) == ("slow", "1")
    assert server.receive()["method"] == CHANGED
    assert server.text("edition") == "2"


def test_calls_that_never_pause_do_not_put_it_off(server, program, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    server.send(tool_call("first", "gate", {"path": str(first)}))
    install_behind_call(server, program)
    server.send(tool_call("second", "gate", {"path": str(second)}))
    server.ask("ping")
    first.touch()
    assert server.receive()["id"] == "first"
    server.send(tool_call("third", "gate", {"path": str(first)}),
                tool_call("dropped", "gate", {"path": str(first)}),
                notification("notifications/cancelled", {"requestId": "dropped"}))
    assert server.ask("ping")["result"] == {}
    second.touch()
    assert server.receive()["id"] == "second"
    assert server.receive()["method"] == CHANGED
    assert [(reply["id"], text_of(reply["result"])) for reply in server.close()] == [("third", "2")]


@pytest.mark.parametrize("tool", ["gate", "write_gate"])
def test_a_cancelled_handler_that_goes_on_is_awaited_only_if_it_writes(
        server, program, tmp_path, tool):
    server.send(tool_call("stuck", tool, {"path": str(tmp_path / "go"), "stubborn": True}))
    install_behind_call(server, program)
    server.send(notification("notifications/cancelled", {"requestId": "stuck"}))
    if tool == "write_gate":
        time.sleep(2.3)
        assert server.ask("ping")["result"] == {}
        (tmp_path / "go").touch()
    assert server.receive()["method"] == CHANGED


def test_a_flood_of_requests_is_answered_once_each(server, program):
    stop, sent = threading.Event(), []

    def flood():
        while not stop.is_set():
            ids = range(len(sent), len(sent) + 200)
            server.send(*(tool_call(id, "gate", {"path": "/"}) for id in ids))
            sent.extend(ids)
            time.sleep(0.005)

    writer = threading.Thread(target=flood)
    writer.start()
    replies = []
    try:
        for edition in 2, 1, 2:
            program.install(edition)
            while "id" in (message := server.receive()):
                replies.append(message)
    finally:
        stop.set()
        writer.join()
    replies += server.close()
    assert sorted(reply["id"] for reply in replies) == sent
    assert {text_of(reply["result"]) for reply in replies} == {"1", "2"}


def test_replies_that_the_client_has_not_read_are_kept(program, tmp_path):
    trace = tmp_path / "trace"
    with subprocess.Popen([program.path, "--watch", "--trace", trace], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        ids = range(1000)
        process.stdin.write(b"".join(line_of(request(id, "tools/list")) for id in ids))
        process.stdin.flush()
        wait_until(lambda: trace.exists() and b" out " in trace.read_bytes())
        program.install(2)
        wait_until(lambda: b"a new program took over" in trace.read_bytes())
        output, _ = process.communicate(timeout=PATIENCE)
    assert [json.loads(line)["id"] for line in output.splitlines()] == list(ids)
    assert b"trial" not in trace.read_bytes()


@linux_only
@pytest.mark.parametrize("contents, cause", [
    (lambda whole: whole[:len(whole) // 2], "only partly written"),
    (lambda whole: whole[:-1], "only partly written"),
    (lambda whole: whole[:4096].ljust(len(whole), b"\0"), "cannot take over"),
    (lambda whole: b"", "cannot take over"),
    (lambda whole: b"#!/bin/sh\n", "did not list its tools"),
    (lambda whole: b"#!/bin/sh\nexit 3\n", "exited with an error"),
    (lambda whole: b"#!/bin/sh\nkill -KILL $$\n", "crashed"),
], ids=["half", "all but a byte", "unfilled", "empty", "no server", "fails", "crashes"])
def test_the_old_program_outlives_a_bad_file(server, program, contents, cause):
    program.write(contents(built(2).read_bytes()))
    wait_until(lambda: "the old program goes on" in server.stderr())
    assert cause in server.stderr()
    assert server.text("edition") == server.text("isolated") == "1"
    reload(server, program)
    assert server.text("edition") == "2"


@linux_only
def test_a_file_is_awaited_while_missing_and_while_being_written(server, program):
    program.path.unlink()
    time.sleep(0.3)
    with open(program.path, "wb") as file, open(built(2), "rb") as source:
        os.fchmod(file.fileno(), 0o755)
        shutil.copyfileobj(source, file)
        file.flush()
        time.sleep(0.5)
        assert server.text("edition") == "1"
    assert server.receive()["method"] == CHANGED


def test_a_hung_trial_neither_stalls_nor_outlives_the_server(server, program, tmp_path):
    mark = tmp_path / "pid"
    program.write(f"#!/bin/sh\necho $$ >'{mark}'\nexec sleep 60\n".encode())
    wait_until(lambda: mark.exists() and mark.read_text())
    assert server.text("edition") == "1"
    server.close()
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)


def test_serving_goes_on_when_exec_itself_fails(server, program, tmp_path):
    """The script passes its trial, and then its interpreter is gone."""
    shell = tmp_path / "sh"
    shell.symlink_to("/bin/sh")
    program.write(f"#!{shell}\nrm '{shell}'\nexec '{built(2)}' \"$@\"\n".encode())
    wait_until(lambda: "the old program goes on" in server.stderr())
    assert server.text("edition") == "1"
    reload(server, program)
