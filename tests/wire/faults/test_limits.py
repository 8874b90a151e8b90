"""Limits of tenon-limits(7), each met and then passed by one, under a cap on memory and time.

Those of a message, the store and a response's body are tried with the tests of their parts.
"""
import contextlib
import http.server
import json
import re
import resource
import threading
import time

import pytest

from commands import complaint, printed
from core import TEST_SERVER
from harness import SANITIZED, line_of, request, text_of, tool_call

MIB = 1 << 20
needs_caps = pytest.mark.skipif(SANITIZED, reason="a sanitizer needs more than the caps allow")


def cap(mebibytes=1024, seconds=20):
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)


@pytest.fixture
def capped(serve, tmp_path):
    """Starts a server that dies past so much address space, or processor time."""
    def start(*options, **caps):
        return serve(*options, tmp_path, preexec_fn=lambda: cap(**caps))
    return start


@needs_caps
def test_a_gigabyte_line_gets_one_error_and_the_next_is_served(capped):
    server = capped(mebibytes=512)
    server.send(b'{"jsonrpc":"2.0","id":"huge","method":"ping","params":{"text":"')
    for _ in range(1024):
        server.send(b"a" * MIB)
    server.send(b'"}}\n', request("next", "ping"))
    refusal, answer = server.close()
    assert (refusal["id"], refusal["error"]["code"]) == ("huge", -32600)
    assert answer == {"jsonrpc": "2.0", "id": "next", "result": {}}


def test_the_id_of_a_line_that_is_too_long(capped):
    server = capped()
    longest = "i" * (MIB - len('""'))
    for id, returned in [(longest, longest), (longest + "i", None)]:
        server.send(b'{"id":"%s","text":"%s"}\n' % (id.encode(), b"a" * (66 * MIB)))
        refusal = server.receive()
        assert refusal["error"]["code"] == -32600 and refusal.get("id") == returned


def test_a_value_from_a_file(tmp_path):
    words, options = ("call", "echo", "text=@in"), dict(cwd=tmp_path, preexec_fn=cap)
    sized(tmp_path, "in", 64 * MIB)
    assert len(printed(*words, **options)) == 64 * MIB
    sized(tmp_path, "in", 64 * MIB + 1)
    assert "64 MiB" in complaint(2, *words, **options)


def weighing(weight, gate):
    """A reader that stays until `gate` exists, and that counts for just so many bytes."""
    arguments = {"until": gate, "_values": [0] * (weight // 200), "_text": ""}
    call = tool_call("heavy", "look", arguments)
    values = 1 + len(arguments) + len(arguments["_values"])
    arguments["_text"] = "a" * (weight - 192 * values - len(json.dumps(call)))
    return line_of(call)


def behind_a_writer(gate, calls):
    return [tool_call("writer", "append", {"until": gate}), *calls]


@pytest.mark.parametrize("short", [1, 0], ids=["one short", "met"])
@pytest.mark.parametrize("limit, fill", [
    (2048, lambda gate, n: behind_a_writer(gate, [tool_call(id, "look") for id in range(n)])),
    (16 * MIB, lambda gate, n: behind_a_writer(gate, [weighing(n, gate)])),
    (256 * MIB, lambda gate, n: [weighing(32 * MIB, gate)] * 7 + [weighing(n - 224 * MIB, gate)]),
], ids=["waiting calls", "waiting bytes", "unanswered bytes"])
def test_only_calls_are_held_once_the_queue_is_full(serve, tmp_path, limit, fill, short):
    server = serve(program=TEST_SERVER, preexec_fn=lambda: cap(mebibytes=2048))
    gate = tmp_path / "gate"
    calls = fill(str(gate), limit - short)
    try:
        server.send(*calls)
        server.ask("ping")
        server.send(tool_call("quick", "add", {"a": 1, "b": 1}), request("ping", "ping"))
        assert server.receive()["id"] == ("quick" if short else "ping")
    finally:
        gate.touch()
    assert len(server.close()) == len(calls) + 1


@pytest.mark.parametrize("short", [1, 0], ids=["one short", "met"])
def test_reading_pauses_once_too_many_calls_are_held(serve, tmp_path, short):
    server = serve(program=TEST_SERVER)
    gate = tmp_path / "gate"
    count = 2048 + 16384 - short
    calls = behind_a_writer(str(gate), [tool_call(id, "look") for id in range(count)])
    try:
        server.send(*calls, request("ping", "ping"))
        if short:
            assert server.receive()["id"] == "ping"
        else:
            time.sleep(0.5)
            assert server.lines.empty()
    finally:
        gate.touch()
    assert len(server.close()) == len(calls) + 1 - short


@needs_caps
@pytest.mark.parametrize("tool, arguments", [
    ("grep_files", dict(pattern="(a+)+$")),
    ("grep_files", dict(pattern="(a|aa)+$")),
    ("grep_files", dict(pattern="(.*a){40}$")),
    ("grep_files", dict(pattern="c", glob="*a" * 40 + "c")),
    ("search_files", dict(pattern="*a" * 40 + "c")),
    ("search_files", dict(pattern="{a,b}" * 40 + "c")),
    ("search_files", dict(pattern="**/" * 40 + "c")),
    ("directory_tree", dict(excludePatterns=["{*a,a*}" * 40 + "c"], skipIgnored=True)),
], ids=lambda value: str(value)[:40])
def test_a_hard_pattern_ends_within_three_seconds(capped, tmp_path, tool, arguments):
    folder = tmp_path.joinpath(*"a" * 40)
    folder.mkdir(parents=True)
    (tmp_path / ".gitignore").write_text("*a" * 40 + "c\n")
    for size in range(200, 250):
        (folder / ("a" * size)).write_text(("a" * size + "!\n") * 20)
    server = capped(seconds=3)
    assert "timed out" not in text_of(server.call(tool, path=".", **arguments))


def sized(folder, name, size, start=b""):
    (folder / name).write_bytes(start + b"#" * (size - len(start) - 1) + b"\n")
    return name


def long_path(folder, size):
    while size - len(str(folder)) > 200:
        folder /= "d" * 100
    path = folder / ("f" * (size - len(str(folder)) - 1))
    with contextlib.suppress(OSError):  # the system has the same limit
        folder.mkdir(parents=True)
        path.write_text("text")
    return str(path)


def edit_of(folder, size):
    return dict(path=sized(folder, "text", size, b"old\n" + b"\n" * 9), dryRun=True,
                edits=[dict(oldText="old", newText="new")])


def growing_to(folder, size):
    (folder / "text").write_text("x" * 256 + "\n" * (size - 256 * MIB))
    return dict(path="text", dryRun=True,
                edits=[dict(oldText="x", newText="y" * MIB, replaceAll=True)])


def ignoring(folder, size):
    sized(folder, ".gitignore", size, b"hidden\n")
    return dict(path=".", pattern="*", skipIgnored=True)


@pytest.mark.parametrize("limit, tool, arguments", [
    pytest.param(*row, id=name) for name, *row in [
        ("path", 4095, "read_text_file", lambda at, n: dict(path=long_path(at, n))),
        ("glob", 8191, "search_files", lambda at, n: dict(path=".", pattern="a" * n)),
        ("braces", 16, "search_files", lambda at, n: dict(path=".", pattern="{a," * n + "}" * n)),
        ("excludes", 1000, "directory_tree",
         lambda at, n: dict(path=".", excludePatterns=["a"] * n)),
        ("context", 10_000, "grep_files", lambda at, n: dict(path=".", pattern="a", context=n)),
        ("gitignore", 8 * MIB, "search_files", ignoring),
        ("edited", 64 * MIB, "edit_file", edit_of),
        ("grown", 256 * MIB, "edit_file", growing_to),
        ("expression", 4096, "calculator", lambda at, n: dict(expression="1".rjust(n, "0"))),
        ("levels", 64, "calculator", lambda at, n: dict(expression="(" * n + "1" + ")" * n)),
        ("uuids", 10, "generate_uuid", lambda at, n: dict(count=n)),
        ("json levels", 256, "json_tool",
         lambda at, n: dict(operation="validate", json="[" * n + "]" * n)),
        ("json values", 250_000, "json_tool",
         lambda at, n: dict(operation="validate", json=json.dumps([0] * (n - 1)))),
    ]])
def test_an_argument_at_its_limit_and_past_it(capped, tmp_path, limit, tool, arguments):
    server = capped()
    server.text(tool, **arguments(tmp_path, limit))
    refusal = server.error(tool, **arguments(tmp_path, limit + 1))
    assert re.search(f"{limit // MIB or limit}|too large|too long", refusal.replace(",", ""))


def test_a_diff_is_exact_up_to_its_limit(capped, tmp_path):
    server = capped("--max-result", 4 * MIB)
    for removed, hunks in [(4096, 4096), (4097, 1)]:
        (tmp_path / "text").write_text("".join(
            f"{line}\n" if line % 10 else "drop\n" for line in range(10 * removed)))
        diff = server.text("edit_file", path="text",
                           edits=[dict(oldText="drop\n", newText="", replaceAll=True)])
        assert (diff.count("@@ -"), diff.count("-drop\n")) == (hunks, removed)


@needs_caps
@pytest.mark.parametrize("span, answer", [(256 * MIB, "line:1"), (256 * MIB + (129 << 10), "256")],
                         ids=["met", "passed"])
def test_the_span_of_a_match(capped, tmp_path, span, answer):
    with open(tmp_path / "line", "wb") as file:  # sparse, with text where a binary file is told
        file.write(b"-" * 10_000 + b"<")
        file.seek(10_000 + span - 1)
        file.write(b">\n")
    server = capped()
    result = server.call("grep_files", path="line", pattern="<[^>]*>", output="count")
    assert answer in text_of(result) and result.get("isError", False) == (span > 256 * MIB)
    assert server.peak_memory() < 300 * MIB


def page_of_markdown(size):
    """A small page that its links make this large. They are never followed."""
    paragraph = 32 << 10
    base = "http://127.0.0.1/".ljust(paragraph - len("[c](/b)\n\n"), "a")
    links = size // paragraph - 1
    return (f"<base href='{base}/'><p>" + "x" * (size - links * paragraph) +
            "<p><a href=b>c</a>" * links)


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        what, count = self.path[1:].split("/")
        count = int(count)
        head, body = ["HTTP/1.0 200 OK", "Content-Type: text/html"], "<b>end</b>"
        if what == "redirects" and count:
            head = ["HTTP/1.0 302 Found", f"Location: /redirects/{count - 1}"]
        elif what == "headers":
            head += ["X: y"] * (count - len(head) - 1)  # the empty line counts too
        elif what == "head":
            head += ["X: " + "y" * 65000] * 4
            head += ["X: " + "y" * (count - len("\r\n".join([*head, "X: ", "", ""])))]
        elif what == "columns":
            body = "<table>" + ("<tr>" + "<th>a" * count) + ("<tr>" + "<td>b" * count)
        elif what == "rows":
            body = "<table><tr>" + "<th>a" * 512 + "<tr><td>b" * (count - 1)
        elif what == "levels":
            body = "<html><body>" + "<div>" * (count - 3) + body
        elif what == "markdown":
            body = page_of_markdown(count)
        self.wfile.write("\r\n".join([*head, "", body]).encode())


@pytest.mark.parametrize("what, limit, within, past", [
    ("redirects", 5, "**end**", "redirects"),
    ("headers", 1000, "**end**", "1000 lines"),
    ("head", 256 << 10, "**end**", "256 KiB"),
    ("columns", 512, "| a | a |", "a\\n\\na"),
    ("rows", 8 * MIB // 512, "| a | a |", "a\\n\\na"),
    ("levels", 1024, "**end**", "too deeply nested"),
    ("markdown", 64 * MIB, "xxx", "too complex"),
])
def test_a_response_at_its_limit_and_past_it(capped, what, limit, within, past):
    with http.server.HTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        server = capped("--allow-host", "127.0.0.1")
        at, over = (text_of(server.call("http_request",
                                        url=f"http://127.0.0.1:{site.server_port}/{what}/{count}"))
                    for count in (limit, limit + 1))
        site.shutdown()
    assert within in at and past in over and within not in over
