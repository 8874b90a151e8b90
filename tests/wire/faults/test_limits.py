"""Limits of tenon-limits(7), each met and then passed by one, under a cap on memory and time.

Those of a message, the store and a response's body are tried with the tests of their parts.
"""
import contextlib
import http.server
import json
import re
import resource
import threading

import pytest

from harness import SANITIZED, request, text_of

MIB = 1 << 20
needs_caps = pytest.mark.skipif(SANITIZED, reason="a sanitizer needs more than the caps allow")


@pytest.fixture
def capped(serve, tmp_path):
    """Starts a server that dies past so much address space, or processor time."""
    def start(*options, mebibytes=1024, seconds=20):
        def cap():
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (mebibytes * MIB,) * 2)
                resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
        return serve(*options, tmp_path, preexec_fn=cap)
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
        self.wfile.write("\r\n".join([*head, "", body]).encode())


@pytest.mark.parametrize("what, limit, within, past", [
    ("redirects", 5, "**end**", "redirects"),
    ("headers", 1000, "**end**", "1000 lines"),
    ("head", 256 << 10, "**end**", "256 KiB"),
    ("columns", 512, "| a | a |", "a\\n\\na"),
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
