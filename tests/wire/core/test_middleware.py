"""An author's hooks, the log, the policy and the cache; pages, and registries that change."""
import datetime
import json
import subprocess

import pytest

from core import EXAMPLES, PROGRESS, cancel, error_type, receive_results
from harness import PATIENCE, SANITIZED, TENON, line_of, text_of, tool_call
from systems import WINDOWS, not_on_windows


@pytest.mark.parametrize("arguments, trail", [
    ({"_traced": ""}, "before:a before:b after:a:ok:noted after:b:ok:noted "),
    ({"_traced": "a"}, "before:a after:a:handler_error:noted after:b:handler_error "),
    ({"_traced": "", "size": []}, "after:a:invalid_arguments after:b:invalid_arguments ")])
def test_hooks_run_in_the_order_given(server, arguments, trail):
    server.call("stamp", **arguments)
    assert server.text("trail") == trail


def test_a_before_hook_answers_in_place_of_the_handler_and_of_the_cache(server):
    assert server.text("stamp") == "run 1"
    assert server.error("stamp", _traced="b").endswith("b forbids it.")
    server.error("append", entry="x", _traced="a")
    assert server.text("look") == ""


def test_the_log_has_a_line_for_each_call_and_none_of_its_data(serve_tests, tmp_path):
    log = tmp_path / "log"
    server = serve_tests("--log", log)
    server.text("echo", text="a secret")
    server.error("add", a="a secret")
    server.error("hasty", how="wait_on_pipe")
    server.send(tool_call(9, "wait", {"seconds": 3600}), cancel(9))
    server.close()

    lines = list(map(json.loads, log.open()))
    assert [(line["tool"], line["outcome"]) for line in lines] == [
        ("echo", "ok"), ("add", "invalid_arguments"), ("hasty", "timeout"), ("wait", "cancelled")]
    assert "secret" not in log.read_text()
    assert WINDOWS or log.stat().st_mode & 0o777 == 0o600
    assert lines[0]["request_bytes"] == len(line_of(tool_call(1, "echo", {"text": "a secret"}))) - 1
    assert lines[0]["result_bytes"] == 8 and lines[2]["duration_ms"] >= 50
    logged = datetime.datetime.strptime(lines[0]["time"], "%Y-%m-%dT%H:%M:%S.%f%z")
    assert abs(datetime.datetime.now(datetime.timezone.utc) - logged).total_seconds() < 3600


def test_a_full_disk_under_the_log_stalls_nothing(serve):
    server = serve(*EXAMPLES, "--log", "/dev/full")
    assert [server.text("add", a=1, b=n) for n in range(3)] == ["1", "2", "3"]


@pytest.mark.parametrize("options, kept", [
    (["--read-only"], ["look", "glance", "most_readers"]),
    (["--allow", "*l*", "--allow", "append"], ["append", "look", "glance"]),
    (["--allow", "*l*", "--deny", "g*"], ["look"]),
    (["--deny", "g*", "--allow", "*l*"], ["look"]),
    (["--read-only", "--deny", "{append,glance}"], ["look", "most_readers"])])
def test_a_tool_that_is_left_out_is_neither_listed_nor_callable(serve_tests, options, kept):
    server = serve_tests("--tools", "ledger", *options)
    assert list(server.tools()) == kept
    for name in {"append", "look", "glance", "most_readers"} - set(kept):
        assert server.ask("tools/call", {"name": name})["error"]["code"] == -32602


@pytest.mark.parametrize("option, value", [("--deny", "ad"), ("--allow", "x*"),
                                           ("--log", "/no/such/folder/log")])
def test_an_option_that_would_do_nothing_stops_the_start(option, value):
    outcome = subprocess.run([TENON, *EXAMPLES, option, value], input="", text=True,
                             capture_output=True, timeout=PATIENCE)
    assert outcome.returncode != 0 and f"{value}'" in outcome.stderr


def test_an_option_too_large_to_hold_is_not_called_too_small():
    outcome = subprocess.run([TENON, "--max-result", "1e30"], input="", text=True,
                             capture_output=True, timeout=PATIENCE)
    assert "--max-result must be an integer that fits in 64 bits, not '1e30'" in outcome.stderr


def test_the_cache_is_keyed_on_decoded_arguments_and_keeps_no_errors(server):
    spellings = [{}, {"size": 0}, {"size": "0.0", "other": 1}, {"size": None}]
    assert {server.text("stamp", **arguments) for arguments in spellings} == {"run 1"}
    assert server.text("stamp", size=1) == "run 2 "
    assert [server.error("stamp", size=-1)[-5:] for _ in range(2)] == ["run 3", "run 4"]


def test_the_cache_is_bounded_and_drops_what_was_used_longest_ago(server):
    cold = server.text("stamp", size=1)
    warm = server.text("stamp", size=2)
    for size in range(500_000, 500_120):
        server.text("stamp", size=size)
        assert server.text("stamp", size=2) == warm
    assert server.text("stamp", size=1) != cold
    assert SANITIZED or server.peak_memory() < 32 << 20


def pages(server, cursor=None):
    while True:
        page = server.ask("tools/list", {"cursor": cursor})["result"]
        yield page
        if not (cursor := page.get("nextCursor")):
            return


@pytest.mark.parametrize("size, lengths", [(1, [1] * 6), (4, [4, 2]), (3, [3, 3]), (6, [6])])
def test_pages_add_up_to_the_list(serve, examples, size, lengths):
    server = serve(*EXAMPLES, "--page-size", size)
    listed = list(pages(server))
    assert [len(page["tools"]) for page in listed] == lengths and listed == list(pages(server))
    assert [tool for page in listed for tool in page["tools"]] == list(examples.tools().values())


@pytest.mark.parametrize("cursor", ["", "x", 2, "0.0", "1.0", "02.0", "2.1", "6.0", "2.0\0"])
def test_a_cursor_that_was_never_issued_is_refused(serve, cursor):
    server = serve(*EXAMPLES, "--page-size", 2)
    assert server.ask("tools/list", {"cursor": cursor})["error"]["code"] == -32602


def test_a_cursor_from_before_a_swap_is_refused(serve_tests):
    server = serve_tests("--page-size", 5)
    cursor = next(pages(server))["nextCursor"]
    server.text("swap", word="new")
    assert server.ask("tools/list", {"cursor": cursor})["error"]["code"] == -32602
    tools = {tool["name"]: tool for page in pages(server) for tool in page["tools"]}
    assert tools["extra_word"]["description"] == "Gives a word. It is new."


def test_a_call_in_flight_finishes_on_the_registry_that_it_began_with(server):
    server.text("swap", word="old")
    server.send(tool_call("slow", "extra_word", {"seconds": 0.3}, _meta=PROGRESS))
    server.receive()
    server.send(tool_call("swap", "swap"))
    assert text_of(receive_results(server, 2)["slow"]) == "old"
    assert "extra_word" not in server.tools()


@not_on_windows("a swapped-in tool is isolated by a fork")
def test_a_swapped_in_tool_has_its_own_state_in_the_cache_and_in_isolation(server):
    for word in "one", "two":
        server.text("swap", word=word)
        assert server.text("extra_word") == server.text("extra_apart") == word


def test_a_swap_that_would_repeat_a_name_leaves_the_old_registry(server):
    server.initialize()
    before = server.tools()
    result = server.call("swap", twice=True)
    assert error_type(result) == "handler_error" and "two tools are named" in text_of(result)
    assert server.tools() == before


def test_the_policy_holds_for_a_swapped_in_registry(serve_tests):
    server = serve_tests("--deny", "*_apart")
    server.text("swap", word="new")
    assert [name for name in server.tools() if name.startswith("extra")] == ["extra_word"]
