"""What a server holds and does between calls."""
import os
import pathlib
import subprocess
import sys
import time

import pytest

from core import eventually
from harness import BUILD, PATIENCE, SANITIZED, TENON

MIB = 1 << 20
pytestmark = pytest.mark.skipif(
    SANITIZED or sys.platform != "linux",
    reason="reads Linux's /proc, where a sanitizer's own memory and threads would show")


@pytest.fixture
def server(serve, tmp_path):
    (tmp_path / "text").write_text("a line of text\n" * 2_000_000)
    return serve("--tools", "files,store,basics,examples", "--max-result", 64 * MIB, tmp_path)


def total_of(server, files, *keys):
    lines = (line.split() for path in pathlib.Path(f"/proc/{server.process.pid}").glob(files)
             for line in path.read_text().splitlines())
    return sum(int(words[1]) for words in lines if words[0] in keys)


def test_an_idle_server_never_wakes(server):
    def wakings():
        return total_of(server, "task/*/status",
                        "voluntary_ctxt_switches:", "nonvoluntary_ctxt_switches:")

    def sleeps_through(seconds):
        before = wakings()
        time.sleep(seconds)
        return wakings() == before

    server.initialize()
    server.text("add", a=1, b=2)
    server.text("cas_add", content="a blob")
    server.text("get_current_datetime")
    server.text("grep_files", path=".", pattern="absent")
    eventually(lambda: sleeps_through(0.3))
    assert sleeps_through(2)


@pytest.mark.parametrize("tool, arguments", [
    ("echo", lambda: dict(text="a" * 60 * MIB)),
    ("add", lambda: dict(a=1, b=2, _unused=[{"key": "value"}] * 120_000)),
    ("wait", lambda: dict(seconds=0, _unused=[{"key": "value"}] * 120_000)),
    ("json_tool", lambda: dict(operation="format", json=str([[1]] * 120_000))),
    ("read_text_file", lambda: dict(path="text")),
    ("grep_files", lambda: dict(path=".", pattern="line")),
    ("cas_add", lambda: dict(content="a" * 30 * MIB)),
], ids=["one string", "small values", "small values queued", "a tree made by a tool",
        "a result on a worker", "a result in pieces", "a blob"])
def test_the_memory_of_a_huge_call_is_given_back(server, tool, arguments):
    def resident():
        return total_of(server, "status", "RssAnon:") * 1024

    server.text("list_directory", path=".")
    before = resident()
    for _ in range(2):
        server.text(tool, **arguments())
    assert server.peak_memory() > before + 20 * MIB
    deadline = time.monotonic() + PATIENCE
    while resident() > before + 8 * MIB:
        assert time.monotonic() < deadline, f"{(resident() - before) // MIB} MiB are kept"
        time.sleep(0.02)


def test_a_short_soak():
    done = subprocess.run([BUILD / "tests/bench/soak", "400000"], capture_output=True,
                          env={**os.environ, "TENON": TENON}, timeout=5 * PATIENCE)
    assert done.returncode == 0, done.stdout + done.stderr
