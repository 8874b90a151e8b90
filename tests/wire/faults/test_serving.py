"""A start, a handshake, a listing and a call of each tool, with a fault at each step in turn."""
import json
import os
import re
import resource
import shutil

import pytest

from harness import notification, request, tool_call
from wire.faults.sweep import CAUSE, KINDS, Sweep, needs_shim

pytestmark = needs_shim

OPTIONS = ["--tools", "files,store,basics,examples", "--store", "store.db", "--hide", "*.key",
           "--allow-command", shutil.which("echo"), "--allow-host", "127.0.0.1", "work"]
HELLO = request(1, "initialize", {"protocolVersion": "2025-11-25", "capabilities": {},
                                  "clientInfo": {"name": "test", "version": "1"}})

WRONG = "not a number"

# A text in capitals stands for what only the running test knows.
CALLS = [
    ("read_file", dict(path="wide.txt")),
    ("read_text_file", dict(path="a.txt", tail=2)),
    ("read_text_file", dict(path="old.txt", encoding="windows-1252")),
    ("read_media_file", dict(path="dot.png")),
    ("read_multiple_files", dict(paths=["a.txt", "sub/b.c"])),
    ("write_file", dict(path="a.txt", content="new text\n" * 500)),
    ("edit_file", dict(path="sub/b.c", edits=[dict(oldText="needle", newText="pin")])),
    ("create_directory", dict(path="made")),
    ("list_directory", dict(path=".")),
    ("list_directory_with_sizes", dict(path="sub/deep")),
    ("directory_tree", dict(path=".", skipIgnored=True, excludePatterns=["*.png"])),
    ("move_file", dict(source="a.txt", destination="sub/a.txt")),
    ("search_files", dict(path=".", pattern="**/*.{c,log}")),
    ("get_file_info", dict(path="a.txt")),
    ("list_allowed_directories", {}),
    ("grep_files", dict(path=".", pattern="ne+dle", context=1)),
    ("copy_file", dict(source="a.txt", destination="copy.txt")),
    ("append_file", dict(path="a.txt", content="more text\n" * 500)),
    ("delete_file", dict(path="a.txt")),
    ("list_changes", {}),
    ("undo_changes", {}),
    ("cas_add", dict(content="another blob")),
    ("cas_get", dict(hash="BLOB", content=True)),
    ("cas_list", {}),
    ("evo_list", {}),
    ("evo_head", dict(subject="notes")),
    ("evo_revision", dict(hash="REVISION")),
    ("evo_add", dict(parents=["REVISION"], snapshot="BLOB")),
    ("evo_history", dict(start="REVISION")),
    ("get_current_datetime", dict(timezone="Europe/Oslo")),
    ("convert_time", dict(source_timezone="Europe/Oslo", time="12:00", date="2024-07-01",
                          target_timezone="Asia/Tokyo")),
    ("calculator", dict(expression="(2 + 3) * sqrt(17)")),
    ("calculator", dict(expression="1 / 3 + 7 % 4 + round(2.5)")),
    ("calculator", dict(operation="divide", a=1, b=3)),
    ("generate_uuid", dict(count=2)),
    ("json_tool", dict(operation="query", json='{"a": [1, {"b": 0.5}]}', path="a[1]")),
    ("run_command", dict(command=shutil.which("echo"), args=["a few words"])),
    ("http_request", dict(url="SITE/moved")),
    ("add", dict(a=2, b=3)),
    ("add", dict(a=WRONG)),
    ("greet", dict(name="Ada")),
    ("convert_temperature", dict(value=20, unit="celsius")),
    ("echo", dict(text="a line\n" * 20000)),
    ("describe_place", dict(location=dict(city="Oslo", country="Norway"))),
    ("wait", dict(seconds=0)),
]
WITH_CHANGING_NUMBERS = ("get_file_info", "get_current_datetime", "generate_uuid", "run_command",
                         "http_request")


def steady(message, reply):
    """The reply, less what differs from run to run."""
    changes = message.get("params", {}).get("name") in WITH_CHANGING_NUMBERS
    return re.sub("[0-9a-f]+", "0", str(reply)) if changes else reply


def converse(sweep, messages):
    """Work that sends `messages` one at a time. Each gets the reply of the first run, or an error
    that names the cause, after which a passing fault must have left no trace."""
    right = {}

    def exchange(run, message):
        reply = run.ask(message)
        if message["id"] not in right:
            assert reply["result"].get("isError", False) == (WRONG in str(message)), reply
        is_right = steady(message, reply) == right.setdefault(message["id"], steady(message, reply))
        assert is_right or reply is None or run.excuses(reply), json.dumps(reply)
        acted = message is messages[-1] and sweep.check_disk(is_right, reply)
        return is_right or reply is None or acted

    def work(run):
        run.start(*OPTIONS)
        for message in messages:
            if "id" not in message:
                run.send(message)
            elif not exchange(run, message):
                if not run.is_passing:
                    break
                assert exchange(run, message), "it fails again once the fault has passed"
        run.finish()
        assert not run.unread or run.excuses(run.unread) and run.unread.endswith(b"\n")

    return work


def test_every_tool_is_called(serve, home):
    assert set(serve(*OPTIONS, cwd=home).tools()) == {tool for tool, _ in CALLS}


@pytest.mark.parametrize("kind", KINDS)
def test_start_handshake_and_listing(home, kind):
    sweep = Sweep(home, kind)
    sweep.over(converse(sweep, [HELLO, notification("notifications/initialized"),
                                request(2, "tools/list")]))


@pytest.mark.parametrize("method, params", [
    ("resources/list", {}), ("resources/templates/list", {}), ("prompts/list", {}),
    ("resources/read", {"uri": "example://boiling-point/%63elsius"}),
    ("resources/subscribe", {"uri": "example://boiling-point/celsius"}),
    ("prompts/get", {"name": "plan_trip", "arguments": {"city": "Oslo", "days": "2"}}),
    ("completion/complete", {"ref": {"type": "ref/prompt", "name": "plan_trip"},
                             "argument": {"name": "city", "value": "L"}})])
def test_resources_and_prompts(home, method, params):
    sweep = Sweep(home, "memory")
    steps_of_start = sweep.once(converse(sweep, []))[0]
    sweep.over(converse(sweep, [request(1, method, params)]), skip=max(steps_of_start - 2, 0))


@pytest.fixture(params=CALLS, ids=[tool for tool, _ in CALLS])
def call(request, serve, home, site):
    tool, arguments = request.param
    text = json.dumps(arguments).replace("SITE", site)
    if tool.startswith(("cas_", "evo_")):
        server = serve(*OPTIONS, cwd=home)
        blob = server.text("cas_add", content="a blob")
        revision = server.text("evo_add", parents=[], subject="notes", snapshot=blob)
        text = text.replace("BLOB", blob).replace("REVISION", revision)
        server.close()
    if tool.endswith("_changes"):
        state = {**os.environ, "XDG_STATE_HOME": str(home.with_name("first state"))}
        server = serve(*OPTIONS, cwd=home, env=state)
        server.text("delete_file", path="a.txt")
        server.close()
    return tool_call(1, tool, json.loads(text))


@pytest.mark.parametrize("kind", KINDS)
def test_call(home, call, kind):
    sweep = Sweep(home, kind)
    steps_of_start = sweep.once(converse(sweep, []))[0]
    sweep.over(converse(sweep, [call]), skip=max(steps_of_start - 2, 0))


def test_call_under_a_real_limit_on_descriptors(home, call):
    """This also reaches what libraries open for themselves. Then the limit is lifted."""
    sweep = Sweep(home, "descriptors")
    right = []

    def work(run, spare=None):
        run.start(*OPTIONS)
        run.ask(request(0, "ping"))
        pid, usual = run.process.pid, resource.getrlimit(resource.RLIMIT_NOFILE)
        if spare is not None:
            in_use = set(map(int, os.listdir(f"/proc/{pid}/fd")))
            limit = sorted(set(range(100)) - in_use)[spare]
            resource.prlimit(pid, resource.RLIMIT_NOFILE, (limit, usual[1]))
        reply = run.ask(call)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)
        right.append(steady(call, reply))
        if right[-1] != right[0]:
            assert CAUSE.search(str(reply)), json.dumps(reply)
            assert sweep.check_disk(False, reply) or steady(call, run.ask(call)) == right[0]
        run.finish()

    sweep.once(work)
    sweep.after = sweep.now
    for spare in range(8):
        sweep.once(lambda run: work(run, spare))
