"""What helps a person at the server: the trace, and the hint on a terminal."""
import datetime
import json
import os
import stat
import subprocess

import pytest

from commands import need_toolsets
from harness import PATIENCE, TENON, line_of, request, tool_call
from systems import WINDOWS, WINE, not_on_windows, pty


def run(*options, input):
    return subprocess.run([TENON, "--tools", "examples", *options], input=input,
                          capture_output=True, timeout=PATIENCE)


def records(trace):
    return [line.split(b" ", 3) for line in trace.split(b"\n")[:-1]]


def stream(trace, direction):
    endings = {direction: b"\n", direction + b"+": b""}
    return b"".join(text + endings[kind] for _, _, kind, text in records(trace) if kind in endings)


def test_the_trace_has_every_byte_of_both_directions(tmp_path):
    sent = (line_of(tool_call(1, "echo", {"text": "é" * 400_000})) + b"not \xff\0 JSON\r\n\n"
            + line_of(request(2, "ping")).rstrip())
    done = run("--trace", tmp_path / "trace", input=sent)
    trace = (tmp_path / "trace").read_bytes()
    assert stream(trace, b"in") == sent
    assert stream(trace, b"out") == done.stdout == run(input=sent).stdout


def test_each_line_has_its_time_and_process_at_once(serve, tmp_path):
    server = serve("--trace", tmp_path / "trace")
    server.ask("ping")
    server.ask("ping")
    lines = records((tmp_path / "trace").read_bytes())
    assert [kind for _, _, kind, _ in lines[:4]] == [b"note", b"in", b"out", b"in"]
    for time, pid, _, _ in lines:
        when = datetime.datetime.strptime(time.decode(), "%Y-%m-%dT%H:%M:%S.%f%z")
        assert abs(when.timestamp() - datetime.datetime.now().timestamp()) < PATIENCE
        assert WINE or int(pid) == server.process.pid
    server.close()
    assert (tmp_path / "trace").read_bytes().endswith(b" note the input ended\n")


def test_the_trace_is_private_and_is_added_to(tmp_path):
    new, old = tmp_path / "new", tmp_path / "old"
    old.write_text("earlier\n")
    old.chmod(0o666)
    for trace in new, old:
        run("--trace", trace, input=b"")
        mode = stat.S_IMODE(trace.stat().st_mode)
        # Wine makes a mode of the access list, in which the system is the group.
        assert not mode & stat.S_IRWXO if WINE else WINDOWS or mode == 0o600
    assert old.read_text().startswith("earlier\n")


def test_a_trace_that_cannot_be_opened_stops_the_start(tmp_path):
    done = run("--trace", tmp_path / "no/trace", input=b"")
    assert done.returncode == 1 and b"no/trace': No such file" in done.stderr


@pytest.mark.parametrize("option", ["--trace", "--log"])
def test_a_record_in_the_home_folder_is_out_of_the_tools_reach(serve, tmp_path, option):
    need_toolsets("files")
    server = serve("--tools=files", option, "~/record", "~", env={**os.environ, "HOME": tmp_path})
    assert server.error("write_file", path="record", content="forged")
    assert server.error("read_text_file", path="record")
    server.close()
    assert "write_file" in (tmp_path / "record").read_text()


def test_a_dash_is_stderr_whose_mode_is_not_the_servers_to_change(serve):
    server = serve("--trace", "-", preexec_fn=lambda: os.fchmod(2, 0o644))
    server.ask("ping")
    server.close()
    assert json.loads(stream(server.stderr().encode(), b"out"))["result"] == {}
    assert stat.S_IMODE(os.fstat(server.errors.fileno()).st_mode) == 0o644


@not_on_windows("a console is tested in wire/windows")
def test_on_a_terminal_the_server_offers_a_line_that_works():
    keyboard, terminal = pty.openpty()
    with subprocess.Popen([TENON, "--tools", "examples"], stdin=terminal, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        hint = [process.stderr.readline() for _ in range(3)]
        os.write(keyboard, hint[2] + b"\x04")
        output, _ = process.communicate(timeout=PATIENCE)
    os.close(keyboard)
    os.close(terminal)
    assert b"waiting for an MCP client" in hint[0]
    assert json.loads(output)["result"]["tools"][0]["name"] == "add"
    assert process.returncode == 0


def test_on_a_pipe_it_says_nothing():
    assert run(input=b"").stderr == b""
