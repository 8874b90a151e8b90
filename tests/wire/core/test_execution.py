"""Workers, order, deadlines, cancellation, progress and isolation."""
import os
import signal
import time

import pytest

from core import (PROGRESS, STATELESS, cancel, error_type, eventually, is_running, receive_results)
from harness import SANITIZED, notification, request, text_of, tool_call
from systems import SIGKILL, needs_proc, not_on_windows, not_under_wine, resource


@not_on_windows("stdin and stdout have threads")
@needs_proc
def test_no_thread_exists_until_a_call_needs_one(examples):
    examples.text("add", a=1, b=1)
    assert SANITIZED or len(os.listdir(f"/proc/{examples.process.pid}/task")) == 1


def test_sixty_four_run_at_once_and_delay_no_other_tool(server, tmp_path):
    gate = tmp_path / "gate"
    server.send(*(tool_call(f"slow{id}", "look", {"until": str(gate)}) for id in range(100)))
    eventually(lambda: server.text("most_readers") == "64")
    assert server.text("add", a=1, b=1) == "2"
    assert server.text("wait", seconds=0) == "waited"
    gate.touch()
    assert len(receive_results(server, 100)) == 100
    assert server.text("most_readers") == "64"


@pytest.mark.parametrize("hard", [512, 1024])
def test_sixty_four_isolated_calls_outgrow_a_low_soft_limit(serve_tests, hard):
    server = serve_tests(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard)))
    server.send(*(tool_call(id, "apart", {"how": "hang"}, _meta=PROGRESS) for id in range(64)))
    assert [server.receive().get("method") for _ in range(64)] == ["notifications/progress"] * 64
    server.send(*map(cancel, range(64)))
    assert server.close() == []


def test_each_call_sees_the_writes_before_it_and_none_after(server):
    for id in range(0, 150, 3):
        server.send(tool_call(id, "append", {"entry": f"{id} ", "seconds": 0.001}),
                    tool_call(id + 1, "look", {"seconds": 0.002}), tool_call(id + 2, "glance"))
    for id, result in receive_results(server, 150).items():
        if id % 3:
            assert text_of(result).split() == [str(earlier) for earlier in range(0, id, 3)]


def test_independent_writers_overlap(server):
    server.send(*(tool_call(id, "on_worker", {"how": "wait_on_pipe"}, _meta=PROGRESS)
                  for id in "ab"))
    assert [server.receive()["params"]["message"] for _ in "ab"] == ["waiting"] * 2
    server.send(cancel("a"), cancel("b"))
    eventually(lambda: server.stderr().count("woke to stop") == 2)
    assert server.close() == []


def test_calls_behind_a_stuck_writer_time_out_and_never_run(serve_tests, tmp_path):
    server = serve_tests("--timeout", "1")
    server.send(tool_call("stuck", "append", {"entry": "a", "until": str(tmp_path / "go")}),
                tool_call("behind", "append", {"entry": "b"}), tool_call("inline", "glance"))
    assert server.text("wait", seconds=0) == "waited"
    results = receive_results(server, 3)
    assert set(map(error_type, results.values())) == {"timeout"}
    assert text_of(results["stuck"]) == (
        "Tool call 'append' failed with error: it timed out after 1 second. "
        "It may still take effect: check before repeating it.")
    assert "an earlier call" in text_of(results["behind"])
    assert "was not run" in text_of(results["inline"])
    (tmp_path / "go").touch()
    assert server.text("look") == "a"


def test_each_deadline_is_kept_though_later_calls_have_longer(serve_tests):
    server = serve_tests("--timeout", 3600)
    server.send(tool_call(1, "hasty", {"how": "hang"}))
    time.sleep(0.02)
    server.send(tool_call(2, "hasty", {"how": "hang"}), tool_call(3, "wait", {"seconds": 3600}))
    assert list(map(error_type, receive_results(server, 2).values())) == ["timeout"] * 2
    server.send(cancel(3))


def test_a_call_that_gets_no_worker_says_so(serve_tests):
    server = serve_tests("--timeout", 3600)
    server.send(*(tool_call(id, "on_worker", {"how": "wait_on_pipe"}) for id in range(100, 164)))
    assert "a free worker" in server.error("hasty", how="none")
    server.send(*map(cancel, range(100, 164)))


def test_answered_calls_give_back_their_share_of_the_budget(examples):
    for _ in range(20):
        assert examples.text("wait", seconds=0, _padding=[0] * 100_000) == "waited"


def test_a_timeout_needs_no_digit_before_its_point(serve_tests):
    assert "after 0.01 seconds" in serve_tests("--timeout", ".01").error("wait", seconds=3600)


def test_a_tool_may_have_a_shorter_limit_but_not_a_longer(serve_tests):
    assert "after 0.05 seconds" in serve_tests().error("hasty", how="wait_on_pipe")
    assert "after 0.01 seconds" in serve_tests("--timeout", "0.01").error("hasty",
                                                                          how="wait_on_pipe")


@pytest.mark.parametrize("tool", ["on_loop", "on_worker", "apart"])
def test_a_handler_has_the_same_api_in_every_mode(serve_tests, tmp_path, tool):
    server = serve_tests("--timeout", "1000", tmp_path)
    assert 900 < float(server.text(tool, how="time_left")) <= 1000
    assert server.text(tool, how="folders") == str(tmp_path)
    assert server.text(tool, how="read_stdin") == "-1"
    assert error_type(server.call(tool, how="refuse")) == "handler_error"

    server.send(tool_call(9, tool, {"how": "flood"}, _meta=PROGRESS))
    *reports, reply = server.close()
    steps = [report["params"]["progress"] for report in reports]
    assert text_of(reply["result"]) == "fine" and len(steps) > 100 and steps == sorted(set(steps))


@pytest.mark.parametrize("tool", ["on_loop", "on_worker", "apart"])
def test_a_waiting_handler_wakes_at_its_deadline(serve_tests, tool):
    assert error_type(serve_tests("--timeout", "0.2").call(tool, how="wait_on_pipe")) == "timeout"


@pytest.mark.parametrize("token", ["", "t", 0, 7, 10**25])
def test_progress_carries_the_token_as_sent(examples, token):
    examples.send(tool_call(1, "wait", {"seconds": 0.3}, _meta={"progressToken": token}))
    *reports, reply = examples.close()
    assert [report["params"] for report in reports] == [
        {"progressToken": token, "progress": step, "total": 0.3} for step in (0, 0.125, 0.25)]
    assert text_of(reply["result"]) == "waited"


@pytest.mark.parametrize("meta", [{}, {"progressToken": None}, {"progressToken": 1.5}, 5])
def test_there_is_no_progress_unless_asked_for(examples, meta):
    examples.send(tool_call(1, "wait", {"seconds": 0.01}, _meta=meta))
    assert len(examples.close()) == 1


def test_a_cancellation_stops_just_the_call_that_it_names(server, tmp_path):
    gate = {"until": str(tmp_path / "go")}
    server.send(tool_call(1, "append", {"entry": "kept", **gate}, _meta=PROGRESS),
                tool_call(10**25, "append", {"entry": " cancelled"}),
                tool_call("running", "wait", {"seconds": 3600}))
    server.receive()
    server.send(*map(cancel, ["1", 99, None, [1], 10**25, "running"]), request(2, "ping"))
    assert server.receive()["id"] == 2
    (tmp_path / "go").touch()
    assert server.receive()["id"] == 1
    assert server.text("look") == "kept" and server.close() == []


@pytest.mark.parametrize("tool", ["on_loop", "on_worker", "apart"])
def test_only_the_client_can_cancel_a_reply(server, tool):
    server.send(tool_call(1, tool, {"how": "claim_cancelled"}))
    (reply,) = server.close()
    assert error_type(reply["result"]) == "execution_error"
    assert text_of(reply["result"]).endswith("it gave no reason.")


def test_a_cancellation_gets_through_a_long_queue(examples):
    ids = range(1200)
    examples.send(*(tool_call(id, "wait", {"seconds": 3600}) for id in ids), request("p", "ping"))
    assert examples.receive()["id"] == "p"
    examples.send(*map(cancel, ids))
    assert examples.text("wait", seconds=0) == "waited" and examples.close() == []


@pytest.mark.parametrize("how, words", [
    ("segfault", "SIGSEGV"), ("abort", "SIGABRT"), ("exit", "exited with status 3"),
    ("print", "printed to stdout, where a tool must not write: 'stray words\\n'")])
def test_an_isolated_handlers_fault_is_named_and_the_next_call_works(server, how, words):
    result = server.call("apart", how=how)
    assert error_type(result) == "execution_error" and words in text_of(result)
    assert server.text("apart", how="none") == "fine"


@not_on_windows("there are no signals")
@pytest.mark.parametrize("number, words", [
    (SIGKILL, "SIGKILL, perhaps for using too much memory"),
    (signal.SIGILL, "SIGILL"), (signal.SIGTERM, f"ended by signal {signal.SIGTERM:d}")])
def test_an_isolated_process_that_is_ended_from_outside_is_named(server, number, words):
    server.send(tool_call(1, "apart", {"how": "fork_and_hang"}, _meta=PROGRESS))
    os.kill(int(server.receive()["params"]["message"].split()[0]), number)
    assert words in text_of(server.receive()["result"])


@not_under_wine("a job cannot limit memory")
@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under a cap on memory")
def test_an_isolated_call_that_runs_out_of_memory_says_so(server):
    server.send(tool_call(1, "apart", {"how": "starve"}, _meta=PROGRESS))
    report, reply = server.close()
    assert report["params"]["message"] == "still here"
    assert text_of(reply["result"]) == (
        "Tool call 'apart' failed with error: out of memory. "
        "It may have taken effect: check before repeating it.")


def test_arguments_that_outgrow_the_way_to_an_isolated_process_are_named(server):
    error = server.error("mirror_apart", flag=True, text="\u2028" * 12_000_000)
    assert "could not read its arguments" in error and "64 MiB" in error


def test_an_isolated_call_carries_what_any_call_does(server):
    assert server.call("gallery_apart") == server.call("gallery")
    large = {"flag": True, "text": 'é\0"\n' * 500_000, "any": {"a": [0.1, 2**62]}}
    assert server.call("mirror_apart", **large) == server.call("mirror", **large)


@pytest.mark.parametrize("how, ending", [
    ("fork_and_return", None), ("fork_and_abort", "execution_error"), ("fork_and_hang", "timeout"),
    ("fork_and_hang", "cancel"), ("fork_and_hang", "terminate"), ("fork_and_hang", "kill")])
def test_no_child_outlives_its_call_or_its_server(serve_tests, how, ending):
    server = serve_tests("--timeout", 2 if ending == "timeout" else 3600)
    server.send(tool_call(1, "apart", {"how": how}, _meta=PROGRESS))
    processes = server.receive()["params"]["message"].split()
    if ending == "cancel":
        server.send(cancel(1))
    elif ending in ("terminate", "kill"):
        getattr(server.process, ending)()
        server.process.wait()
    else:
        result = server.receive()["result"]
        assert error_type(result) == ending if ending else text_of(result) == "fine"
    eventually(lambda: not any(map(is_running, processes)))


@not_on_windows("there is no fork")
def test_an_isolated_child_dies_with_its_server_though_a_fork_holds_their_socket(server):
    server.send(tool_call(1, "apart", {"how": "fork_and_hang"}, _meta=PROGRESS))
    isolated = server.receive()["params"]["message"].split()
    server.send(tool_call(2, "on_worker", {"how": "fork_and_hang"}, _meta=PROGRESS))
    holder = int(server.receive()["params"]["message"].split()[1])
    try:
        server.kill()
        eventually(lambda: not any(map(is_running, isolated)))
    finally:
        os.kill(holder, SIGKILL)


def answer_roots(server, *uris):
    asked = server.receive()
    assert asked["method"] == "roots/list"
    return {"jsonrpc": "2.0", "id": asked["id"], "result": {"roots": [{"uri": u} for u in uris]}}


@pytest.mark.parametrize("tool", ["on_loop", "on_worker", "apart"])
def test_a_call_waits_for_the_roots_and_a_change_replaces_them(server, tmp_path, tool):
    spaced = tmp_path / "a é"
    spaced.mkdir()
    server.initialize(capabilities={"roots": {}})
    answer = answer_roots(server, spaced.as_uri(), "https://example.com/", "file:///a%00b")
    server.send(tool_call(9, tool, {"how": "folders"}))
    assert server.text("add", a=1, b=1) == "2"
    server.send(answer)
    assert text_of(server.receive()["result"]) == str(spaced)

    stateless = {"name": tool, "arguments": {"how": "folders"}, "_meta": STATELESS}
    assert text_of(server.ask("tools/call", stateless)["result"]) == ""
    server.send(notification("notifications/roots/list_changed"))
    server.send(answer_roots(server, tmp_path.as_uri().replace("//", "//localhost", 1)), answer)
    assert server.text(tool, how="folders") == str(tmp_path)


def test_a_root_that_is_no_folder_is_passed_over(server, tmp_path):
    for name in "100%", "%4g":
        (tmp_path / name).mkdir()
    server.initialize(capabilities={"roots": {}})
    server.send(answer_roots(server, None, 7, *(f"file://{tmp_path}/{name}"
                                                for name in ("absent", "100%", "%4g"))))
    assert server.text("on_loop", how="folders") == f"{tmp_path}/100%\n{tmp_path}/%4g"
    assert "absent" in server.stderr()


@pytest.mark.parametrize("ending", ["error", "silence", "end of input"])
def test_calls_go_on_without_roots_that_never_come(serve_tests, ending):
    server = serve_tests("--timeout", 2 if ending == "silence" else 3600)
    server.initialize(capabilities={"roots": {}})
    id = answer_roots(server)["id"]
    server.send(tool_call(9, "on_loop", {"how": "folders"}))
    if ending == "error":
        server.send({"jsonrpc": "2.0", "id": id, "error": {"code": -32601, "message": "no"}})
    reply = server.close()[0] if ending == "end of input" else server.receive()
    assert reply["result"] == {"content": [{"type": "text", "text": ""}]}


def test_roots_are_not_asked_for_without_need(serve_tests, examples, tmp_path):
    for server, capabilities in [(examples, {"roots": {}}), (serve_tests(tmp_path), {"roots": {}}),
                                 (serve_tests(), {})]:
        server.initialize(capabilities=capabilities)
        assert server.close() == []
