"""Every kind of stdin and stdout, backpressure, and the ways that a server ends."""
import json
import os
import signal
import socket
import subprocess
import threading
import time

import pytest

from core import EXAMPLES, PROGRESS, TEST_SERVER, error_type, eventually, state_of, receive_results
from harness import PATIENCE, SANITIZED, TENON, line_of, peak_memory, request, text_of, tool_call
from systems import WINE, fcntl, needs_full_device, not_on_windows, pty

CALLS = line_of(tool_call(1, "wait", {"seconds": 0.01})) + line_of(request(2, "ping"))


@pytest.fixture
def start():
    processes = []

    def run(*arguments, program=TENON, **streams):
        processes.append(subprocess.Popen([program, *arguments], **streams))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()


def ids_in(output):
    return sorted(json.loads(line)["id"] for line in output.splitlines())


def test_files(start, tmp_path):
    (tmp_path / "in").write_bytes(CALLS * 3000)
    with open(tmp_path / "in") as stdin, open(tmp_path / "out", "w") as stdout:
        assert start(*EXAMPLES, stdin=stdin, stdout=stdout).wait(PATIENCE) == 0
    assert ids_in((tmp_path / "out").read_bytes()) == [1] * 3000 + [2] * 3000


@not_on_windows("a socket is no standard stream")
def test_one_socket_for_both(start):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        process = start(*EXAMPLES, stdin=theirs, stdout=theirs)
        ours.sendall(CALLS)
        ours.shutdown(socket.SHUT_WR)
        assert process.wait(PATIENCE) == 0
        assert ids_in(ours.recv(1 << 16)) == [1, 2]
        assert os.get_blocking(theirs.fileno())


@not_on_windows("a console has no flags")
def test_a_terminal_is_left_as_it_was_found(start):
    ours, theirs = pty.openpty()
    flags = fcntl.fcntl(theirs, fcntl.F_GETFL)
    process = start(*EXAMPLES, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL)
    os.write(ours, CALLS)
    shown = b""
    while b"waited" not in shown:
        shown += os.read(ours, 4096)
    assert fcntl.fcntl(theirs, fcntl.F_GETFL) == flags
    os.write(ours, b"\x04")
    assert process.wait(PATIENCE) == 0
    os.close(ours)
    os.close(theirs)


def test_the_null_device(start):
    process = start(*EXAMPLES, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE)
    assert process.communicate(timeout=PATIENCE)[1] == b"" and process.returncode == 0


@not_on_windows("it needs sh")
@pytest.mark.parametrize("redirection", ["</dev/null", ">/dev/null", "<&-", ">&-", "<&- >&- 2>&-"])
def test_null_and_closed_streams(redirection):
    command = ["sh", "-c", f'exec "$0" --tools examples {redirection}', TENON]
    outcome = subprocess.run(command, input=CALLS, capture_output=True, timeout=PATIENCE)
    assert (outcome.returncode, outcome.stdout, outcome.stderr) == (0, b"", b"")


@not_on_windows("a folder is no stream")
def test_an_input_that_cannot_be_read_is_reported(start, tmp_path):
    folder = os.open(tmp_path, os.O_RDONLY)
    process = start(*EXAMPLES, stdin=folder, stderr=subprocess.PIPE)
    os.close(folder)
    assert b"cannot read stdin: Is a directory" in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 1


@needs_full_device
def test_a_full_disk_under_stdout_is_reported(start):
    with open("/dev/full", "w") as full:
        process = start(*EXAMPLES, stdin=subprocess.PIPE, stdout=full, stderr=subprocess.PIPE)
    assert b"No space left" in process.communicate(CALLS, PATIENCE)[1] and process.returncode == 1


@pytest.mark.parametrize("tool", ["on_loop", "on_worker"])
def test_a_handler_cannot_touch_the_stream(server, tool):
    assert server.text(tool, how="print") == "fine" and "stray words" in server.stderr()
    assert server.text(tool, how="read_stdin") == "-1"
    assert server.text(tool, how="bad_bytes") == "a\ufffd"


def test_an_unread_stderr_blocks_nothing(serve_tests):
    server = serve_tests("--log", "-", stderr=subprocess.PIPE)
    assert server.text("on_loop", how="warn") == "fine"
    assert server.text("add", a=1, b=1) == "2"
    server.close()
    server.process.stderr.close()


@pytest.mark.parametrize("tool, arguments", [("add", {"a": 1, "b": 2}), ("wait", {"seconds": 0})])
def test_pipelined_calls_with_a_reader_that_pauses(start, tool, arguments):
    count = 200_000
    process = start(*EXAMPLES, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    form = line_of(tool_call("ID", tool, arguments)).replace(b'"ID"', b"%d")
    writer = threading.Thread(daemon=True, target=lambda: (
        process.stdin.write(b"".join(form % id for id in range(count))), process.stdin.flush()))
    writer.start()
    ids = []
    while len(ids) < count:
        if len(ids) % 100_000 == 0:
            time.sleep(1)
        reply = process.stdout.readline()
        assert b"isError" not in reply
        ids.append(int(reply.split(b'"id":')[1].split(b",")[0]))
    assert sorted(ids) == list(range(count))
    for_workers = 64_000 if WINE and tool == "wait" else 0  # wine's threads are heavy
    assert SANITIZED or peak_memory(process) < (32_000 + for_workers) << 10
    assert process.communicate(timeout=PATIENCE)[0] == b"" and process.returncode == 0


def test_large_replies_wait_for_the_reader_rather_than_pile_up(start):
    process = start(program=TEST_SERVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdin.write(line_of(tool_call(0, "append", {"entry": "x" * 200_000})) +
                        line_of(tool_call(1, "look")) * 600)
    process.stdin.flush()
    time.sleep(1)
    assert SANITIZED or peak_memory(process) < 64_000 << 10
    assert process.communicate(timeout=PATIENCE)[0].count(b"\n") == 601


@pytest.mark.parametrize("tool, megabytes", [("append", 200), ("wait", 500)])
def test_calls_are_weighed_by_their_trees_whether_queued_or_running(server, tool, megabytes):
    def call(id, tool, seconds):
        return tool_call(id, tool, {"seconds": seconds, "_unused": [{}] * 100_000})

    server.send(*(call(id, tool, 1.5 if tool == "wait" or id == 0 else 0) for id in range(36)))
    assert not any("isError" in result for result in receive_results(server, 36).values())
    assert SANITIZED or server.peak_memory() < megabytes << 20


def test_a_handler_that_never_returns_holds_up_neither_reply_nor_exit(serve_tests):
    server = serve_tests("--timeout", "0.2")
    server.send(tool_call(1, "on_worker", {"how": "hang"}))
    (reply,) = server.close()
    assert error_type(reply["result"]) == "timeout"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_server_under_its_calls(server, number):
    server.send(tool_call(1, "wait", {"seconds": 3600}),
                tool_call(2, "on_worker", {"how": "hang"}, _meta=PROGRESS))
    server.receive()
    server.process.send_signal(number)
    assert server.process.wait(PATIENCE) == 0


def test_a_signal_ends_an_idle_server(examples):
    examples.ask("ping")
    eventually(lambda: state_of(examples.process.pid) == "S")
    examples.process.terminate()
    assert examples.process.wait(PATIENCE) == 0


@not_on_windows("a socket is no standard stream")
def test_an_input_that_was_left_non_blocking_is_waited_for(start):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.setblocking(False)
        process = start(*EXAMPLES, stdin=theirs, stdout=subprocess.PIPE)
        for id in range(3):
            eventually(lambda: state_of(process.pid) == "S")
            ours.sendall(line_of(request(id, "ping")))
            assert ids_in(process.stdout.readline()) == [id]
    assert process.communicate(timeout=PATIENCE)[0] == b"" and process.returncode == 0


def test_a_signal_ends_the_server_even_when_the_loop_is_stuck(server):
    server.ask("ping")
    server.send(tool_call(1, "on_loop", {"how": "hang"}))
    time.sleep(0.1)
    server.process.terminate()
    assert server.process.wait(PATIENCE) in (0, 1)


def test_a_writer_under_way_finishes_before_a_signal_is_obeyed(server, tmp_path):
    server.send(tool_call(1, "append", {"until": str(tmp_path / "go")}, _meta=PROGRESS),
                tool_call(2, "append"))
    server.receive()
    server.process.terminate()
    time.sleep(0.05)
    (tmp_path / "go").touch()
    assert server.process.wait(PATIENCE) == 0
    assert [(reply["id"], text_of(reply["result"])) for reply in server.close()] == [(1, "added")]


def test_a_writer_that_cannot_finish_in_time_is_asked_to_stop(server):
    server.send(tool_call(1, "append", {"seconds": 3600}, _meta=PROGRESS))
    server.receive()
    server.process.terminate()
    assert server.process.wait(PATIENCE) == 0
    assert "stopped before it had finished" in text_of(server.receive()["result"])


def test_a_closed_output_ends_the_server_though_its_input_is_open(start):
    process = start(*EXAMPLES, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.close()
    process.stdin.write(line_of(tool_call(3, "wait", {"seconds": 3600})) + CALLS)
    process.stdin.flush()
    eventually(lambda: process.poll() is not None)
    assert process.returncode == 0
    process.stdin.close()


def test_a_batch_of_slow_calls_has_a_bounded_reply(server):
    server.initialize("2025-03-26")
    server.text("append", entry="x" * (8 << 20))
    server.send([*(tool_call(id, "look") for id in range(12)), tool_call("writer", "append")])
    replies = {reply["id"]: reply for reply in server.receive()}
    assert text_of(replies.pop("writer")["result"]) == "added"
    refused = [reply["error"]["message"] for reply in replies.values() if "error" in reply]
    assert len(replies) == 12 and len(refused) == 4 and "past the limit" in refused[0]
