"""run_command. Whatever a test starts would end by itself within minutes."""
import json
import os
import pathlib
import select
import signal
import subprocess
import sys

import pytest

from harness import BUILD, PATIENCE, SANITIZED, TENON, notification, text_of, tool_call
from systems import not_on_windows

pytestmark = not_on_windows("it needs sh; test_windows.py stands in")

KEPT = 8192
ALLOWED = ["sh", "echo", "cat", "env", "pwd", "true", sys.executable]


def allowing(*names):
    return [word for name in names for word in ("--allow-command", name)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "allowed").mkdir()
    return (tmp_path / "allowed").resolve()


@pytest.fixture
def server(serve, folder):
    return serve(*allowing(*ALLOWED), folder)


@pytest.fixture(params=[TENON, BUILD / "tests/wire/process/portable-process"],
                ids=["native", "portable"])
def either(request, serve, folder):
    """Starts a server, with Linux's own calls or with those that every POSIX system has."""
    return lambda *words, **more: serve(*allowing(*ALLOWED), *words, folder, program=request.param,
                                        **more)


class Lifeline:
    """A FIFO that a command and its children hold open, so its end is the end of them all."""
    HOLD = "exec 9>lifeline; "
    READY = "echo >&9; "

    def __init__(self, folder):
        os.mkfifo(folder / "lifeline")
        self.pipe = os.open(folder / "lifeline", os.O_RDONLY | os.O_NONBLOCK)

    def read(self):
        assert select.select([self.pipe], [], [], PATIENCE)[0], "a process lives on"
        return os.read(self.pipe, 1)

    def await_start(self):
        assert self.read() == b"\n"

    def await_end(self):
        while self.read():
            pass


@pytest.fixture
def lifeline(folder):
    lifeline = Lifeline(folder)
    yield lifeline
    os.close(lifeline.pipe)


def run(server, command, *args, **more):
    result = server.call("run_command", command=str(command), args=args, **more)
    assert not result.get("isError"), result
    assert json.loads(text_of(result)) == result["structuredContent"]
    return result["structuredContent"]


def shell(script, **more):
    return {"command": "sh", "args": ["-c", script], **more}


def timed_out(server, script, **more):
    message = server.error("run_command", **shell(script, **more))
    fields = json.loads(message[message.index("{"):])
    assert fields["timedOut"]
    return fields


def script(path, text, mode=0o755):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def test_it_exists_only_when_asked_for(serve, server, folder):
    assert "run_command" not in serve(folder).tools()
    assert "run_command" not in serve(*allowing("true"), "--read-only", folder).tools()
    tool = server.tools()["run_command"]
    assert ", ".join(ALLOWED) in tool["description"]
    hints = tool["annotations"]
    assert hints["openWorldHint"] and hints["destructiveHint"]
    assert not hints["readOnlyHint"] and not hints.get("idempotentHint")


@pytest.mark.parametrize("words", [allowing("bin/tool"), allowing(""),
                                   [*allowing("true"), "--pass-env", "KEY=secret"]])
def test_a_bad_option_stops_the_start(words):
    done = subprocess.run([TENON, *words], input="", capture_output=True, text=True)
    assert done.returncode and words[-2] in done.stderr and "secret" not in done.stderr


def test_a_failing_command_is_an_ordinary_result(either):
    result = run(either(), "sh", "-c", "echo out; echo err >&2; sleep 0.05; exit 3")
    assert result.pop("executionTimeMs") >= 50
    assert result == {"command": "sh", "exitCode": 3, "stdout": "out\n", "stderr": "err\n",
                      "truncated": False, "timedOut": False}


def test_a_signal_is_named(either):
    result = run(either(), "sh", "-c", "kill -USR1 $$")
    assert (result["exitCode"], result["signal"]) == (-1, "SIGUSR1")


def test_arguments_reach_the_program_as_they_are(server):
    words = ["a b", "", "'q'", '"', "|", "*", "~", "$HOME", "`true`", "é\n", "-x"]
    echoed = run(server, sys.executable, "-c", "import sys, json; print(json.dumps(sys.argv[1:]))",
                 *words)
    assert json.loads(echoed["stdout"]) == words
    assert "args[0]" in server.error("run_command", command="echo", args=["a\0b"])
    assert "stdin" in server.error("run_command", command="echo", args=["x" * 4000000])


def test_only_allowed_commands_run(serve, tmp_path, folder):
    tool = script(tmp_path / "bin/tool", '#!/bin/sh\necho "$0"')
    server = serve(*allowing("echo", tool), folder)
    assert run(server, "tool")["stdout"] == run(server, tool)["stdout"] == f"{tool}\n"
    for command in "true", "/bin/echo", "./echo", "bin/tool", "ech", "ECHO", "":
        message = server.error("run_command", command=command)
        assert f"'{command}' is not allowed" in message and f"echo, {tool}." in message
        assert "args" not in message
    assert "args" in server.error("run_command", command="echo hello")


def test_only_absolute_entries_of_path_are_searched(serve, tmp_path, folder):
    for place in folder, folder / "bin", tmp_path / "last":
        script(place / "tool", f"#!/bin/sh\necho {place.name}")
    script(folder / "local", "#!/bin/sh\n")
    script(tmp_path / "first/tool", "", 0o644)
    path = f":.:bin:{tmp_path}/first:{tmp_path}/last/:"
    server = serve(*allowing("tool", "local"), folder, cwd=folder, env={**os.environ, "PATH": path})
    assert run(server, "tool")["stdout"] == "last\n"
    message = server.error("run_command", command="local")
    assert "'local' was not found" in message and path in message


def test_a_script_does_not_find_its_interpreter_in_the_folder(serve, tmp_path, folder):
    for place in folder, tmp_path / "bin":
        script(place / "interpreter", f"#!/bin/sh\necho {place.name} $PATH")
    script(tmp_path / "bin/tool", "#!/usr/bin/env interpreter\n")
    server = serve(*allowing("tool"), folder, env={**os.environ, "PATH": f":.:{tmp_path}/bin:"})
    assert run(server, "tool")["stdout"] == f"bin {tmp_path}/bin\n"


def test_what_cannot_run_is_refused_with_its_cause(serve, tmp_path, folder):
    causes = {script(tmp_path / "plain", "#!/bin/sh\n", 0o644): "not an executable file",
              script(tmp_path / "bare", "echo no shell may read this"): "#!/bin/sh",
              script(tmp_path / "orphan", "#!/no/such/interpreter\n"): "interpreter",
              tmp_path / "absent": "not found", folder: "not an executable file"}
    server = serve(*allowing(*causes), folder)
    for path, cause in causes.items():
        message = server.error("run_command", command=path.name)
        assert cause in message and str(path) in message


def test_cwd_stays_within_the_allowed_folders(serve, server, tmp_path, folder):
    (folder / "inner").mkdir()
    (folder / "file").touch()
    (folder / "way out").symlink_to(tmp_path)
    for cwd, place in (None, ""), ("", ""), ("inner", "inner"), (str(folder / "inner"), "inner"):
        assert run(server, "pwd", cwd=cwd)["stdout"] == f"{folder / place}\n"
    for cwd in "..", str(tmp_path), "way out", "absent", "file":
        assert cwd in server.error("run_command", command="pwd", cwd=cwd)
    assert "folder" in serve(*allowing("pwd")).error("run_command", command="pwd")


def test_the_environment_is_only_what_is_listed(serve, folder):
    kept = {"PATH": "/usr/bin:/bin", "HOME": os.environ["HOME"], "USER": "u", "LOGNAME": "u",
            "LANG": "C", "LC_TIME": "C", "TZ": "UTC", "TMPDIR": str(folder), "PASSED": "a=b" * 999}
    dropped = {"API_KEY": "secret", "PATHS": "1", "PAT": "1", "PASSED_TOO": "1", "LCX": "1",
               "LC_KEY": "1", "PASS": "1", "US": "1", "TERM": "xterm", "NO_COLOR": ""}
    server = serve(*allowing("env"), "--pass-env", "PASSED", "--pass-env", "UNSET", "--pass-env",
                   "TERM", "--pass-env", "HOME", folder, env=kept | dropped)
    assert sorted(run(server, "env")["stdout"].splitlines()) == sorted(
        f"{name}={value}" for name, value in (kept | {"TERM": "dumb", "NO_COLOR": "1"}).items())


def test_a_command_has_three_descriptors_and_leads_its_group(either):
    with open(os.devnull) as inherited:
        server = either(pass_fds=[inherited.fileno()])
    probe = ("import os; print([fd for fd in range(256) if os.path.exists(f'/dev/fd/{fd}')],"
             "os.getpgrp() == os.getpid())")
    assert run(server, sys.executable, "-c", probe)["stdout"] == "[0, 1, 2] True\n"


def test_signals_are_as_new_whatever_the_server_inherited(serve, folder):
    def ignore_some():
        for number in signal.SIGCHLD, signal.SIGHUP, signal.SIGQUIT:
            signal.signal(number, signal.SIG_IGN)

    server = serve(*allowing("sh", "cat"), folder, preexec_fn=ignore_some)
    assert run(server, "sh", "-c", "exit 7")["exitCode"] == 7
    for name in "HUP", "PIPE":
        assert run(server, "sh", "-c", f"kill -{name} $$")["signal"] == f"SIG{name}"
    if pathlib.Path("/proc/self/status").exists():
        lines = run(server, "cat", "/proc/self/status")["stdout"].splitlines()
        status = dict(line.split(":", 1) for line in lines)
        kept_by_libc = 0b11 << 31  # 32 and 33, which no program can use or change
        assert int(status["SigBlk"], 16) == int(status["SigIgn"], 16) & ~kept_by_libc == 0


def test_input(either):
    server = either()
    assert run(server, "cat")["stdout"] == ""
    assert run(server, "cat", stdin="é\0\r\n")["stdout"] == "é\0\r\n"
    much = "".join(f"{number}\n" for number in range(300000))
    assert run(server, "cat", stdin=much)["stdout"] == (
        f"{much[:KEPT]}\n[... {len(much) - 2 * KEPT} bytes left out ...]\n{much[-KEPT:]}")
    assert run(server, "true", stdin=much)["exitCode"] == 0
    assert run(server, "sh", "-c", "exec <&- >&- 2>&-; sleep 0.1; exit 4",
               stdin=much)["exitCode"] == 4


def test_output_is_cut_only_past_16_kib_and_between_characters(server):
    whole = run(server, "cat", stdin="x" * 2 * KEPT)
    assert (whole["stdout"], whole["truncated"]) == ("x" * 2 * KEPT, False)
    cut = run(server, "sh", "-c", "cat >&2", stdin="x" + "🙂" * 5000 + "y")
    assert cut["truncated"] and cut["stderr"] == (
        f"x{'🙂' * 2047}\n[... 3624 bytes left out ...]\n{'🙂' * 2047}y")


def test_bytes_that_are_no_text_are_replaced(server):
    assert run(server, "sh", "-c", r"printf 'a\377b\303'")["stdout"] == "a\ufffdb\ufffd"


def test_endless_output_costs_no_memory(server):
    fields = timed_out(server, "yes >&2 & yes", timeout=1)
    assert fields["truncated"] and len(fields["stdout"]) < 2 * KEPT + 60
    if not SANITIZED and sys.platform == "linux":
        assert server.peak_memory() < 16 << 20


def test_a_timeout_ends_the_group_and_keeps_the_output(either, lifeline):
    fields = timed_out(either(), Lifeline.HOLD + "echo so far; sleep 200 & sleep 200", timeout=0.5)
    assert fields.pop("executionTimeMs") >= 500
    assert "Pass a larger timeout" in fields.pop("note")
    assert fields == {"command": "sh", "exitCode": -1, "signal": "SIGTERM", "stdout": "so far\n",
                      "stderr": "", "truncated": False, "timedOut": True}
    lifeline.await_end()


def test_a_command_may_tidy_up_even_if_it_was_stopped(server):
    fields = timed_out(server, "trap 'echo tidied; exit 5' TERM; kill -STOP $$", timeout=0.5)
    assert (fields["exitCode"], fields["stdout"]) == (5, "tidied\n")


def test_a_stubborn_command_is_killed_before_the_calls_deadline(either, lifeline):
    fields = timed_out(either("--timeout", 1.5), Lifeline.HOLD + "trap '' TERM; sleep 200")
    assert fields["signal"] == "SIGKILL" and "raise --timeout" in fields["note"]
    lifeline.await_end()


@pytest.mark.parametrize("trap", ["", "trap '' TERM; "])
def test_what_a_command_leaves_behind_is_ended(either, lifeline, trap):
    assert run(either(), "sh", "-c", Lifeline.HOLD + trap + "sleep 200 & echo done",
               timeout=PATIENCE)["stdout"] == "done\n"
    lifeline.await_end()


def test_a_process_that_left_the_group_does_not_hold_up_the_reply(either):
    """It dies of SIGPIPE once its output is no longer read."""
    leave = "import subprocess; subprocess.Popen(['yes'], start_new_session=True)"
    assert run(either(), sys.executable, "-c", leave)["exitCode"] == 0


STUBBORN = shell(Lifeline.HOLD + "trap '' TERM; sleep 200 & " + Lifeline.READY + "wait")


def test_cancelling_ends_the_group(either, lifeline):
    server = either()
    server.send(tool_call("slow", "run_command", STUBBORN))
    lifeline.await_start()
    assert run(server, "echo", "meanwhile")["stdout"] == "meanwhile\n"
    server.send(notification("notifications/cancelled", {"requestId": "slow"}))
    assert server.close() == []
    lifeline.await_end()


def test_the_servers_end_ends_the_group(either, lifeline):
    server = either()
    server.send(tool_call("slow", "run_command", STUBBORN))
    lifeline.await_start()
    server.process.terminate()
    server.process.wait(PATIENCE)
    lifeline.await_end()


def test_a_long_command_reports_progress(server, folder):
    waiting = shell("until [ -e go ]; do sleep 0.05; done")
    server.send(tool_call("slow", "run_command", waiting, _meta={"progressToken": "p"}))
    assert [server.receive()["params"]["progress"] for _ in range(2)] == [1, 2]
    (folder / "go").touch()
    assert server.close()[-1]["result"]["structuredContent"]["exitCode"] == 0


def test_many_commands_at_once_keep_their_own_streams_and_leak_nothing(either):
    server = either()

    def descriptors_after_a_burst():
        server.send(*(tool_call(id, "run_command", {"command": "cat", "stdin": str(id)})
                      for id in range(100)))
        for reply in (server.receive() for _ in range(100)):
            assert reply["result"]["structuredContent"]["stdout"] == str(reply["id"])
        return len(list(pathlib.Path(f"/proc/{server.process.pid}/fd").glob("*")))

    assert descriptors_after_a_burst() + 100 > descriptors_after_a_burst()


def test_a_file_on_the_path_that_cannot_be_run_is_named(serve, folder):
    (folder / "plain").touch()
    server = serve(*allowing("plain"), folder, env={"PATH": str(folder)})
    assert f"'{folder}/plain' is not an executable file" in server.error("run_command",
                                                                         command="plain")


def test_a_command_sees_the_writes_sent_before_it(server):
    for round in range(20):
        text = f"{round}\n" * 100000
        server.send(tool_call("write", "write_file", {"path": "file", "content": text}),
                    tool_call("run", "run_command", shell("tail -n 1 file")))
        replies = {reply["id"]: reply for reply in (server.receive(), server.receive())}
        assert replies["run"]["result"]["structuredContent"]["stdout"] == f"{round}\n"
