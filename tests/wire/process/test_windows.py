"""run_command on Windows: jobs, batch files, PATHEXT and code pages."""
import json
import os
import random
import shutil

import pytest

from core import HELPER, eventually, is_running
from harness import PATIENCE, notification, tool_call
from systems import WINE, Path, not_under_wine, only_on_windows

pytestmark = only_on_windows
KEPT = 8192
PROGRAM = str(Path(HELPER))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "é 日本").mkdir()
    return tmp_path / "é 日本"


@pytest.fixture
def start(serve, folder, tmp_path):
    """A server with `bin` on its PATH, which holds the helper."""
    (tmp_path / "bin").mkdir()
    shutil.copy(HELPER, tmp_path / "bin")

    def started(*names, options=(), **variables):
        variables = {**os.environ, "PATH": str(tmp_path / "bin"), **variables}
        return serve(*(f"--allow-command={name}" for name in ("helper", *names)), *options, folder,
                     env=variables, cwd=folder)
    return started


@pytest.fixture
def script(tmp_path, start):
    def write(name, *lines):
        (tmp_path / "bin" / name).write_bytes("\r\n".join(["@echo off", *lines, ""]).encode())
    return write


def run(server, *args, command="helper", **more):
    result = server.call("run_command", command=command, args=args, **more)
    assert not result.get("isError"), result
    return result["structuredContent"]


def words(server, *args, **more):
    return run(server, *args, **more)["stdout"].split("\0")[:-1]


def timed_out(server, *args, timeout):
    message = server.error("run_command", command="helper", args=args, timeout=timeout)
    return json.loads(message[message.index("{"):])


def family(folder):
    eventually((folder / "pids").exists)
    return (folder / "pids").read_text().split()


def await_end(pids):
    assert len(pids) == 2
    eventually(lambda: not any(map(is_running, pids)))


def test_a_failing_command_is_an_ordinary_result(start):
    result = run(start(), "exit", "3000")
    del result["executionTimeMs"]
    assert result == {"command": "helper", "exitCode": 3000, "stdout": "out\n", "stderr": "err\n",
                      "truncated": False, "timedOut": False}


def test_a_crash_is_named(start):
    result = run(start(), "crash")
    assert (result["exitCode"], result["signal"]) == (-1, "SIGSEGV")


def test_arguments_reach_the_program_as_they_are(start):
    chance = random.Random(1)
    pieces = ["\\", '"', " ", "\t", "\n", "a", "*", "%PATH%", "^", "&", "é", "＂", "🙂", "'"]
    sent = ["".join(chance.choices(pieces, k=chance.randrange(7))) for _ in range(300)]
    server = start()
    assert words(server, "args", *sent) == sent
    assert "stdin" in server.error("run_command", command="helper", args=["x" * 40000])


@pytest.mark.parametrize("name", ["tool.cmd", "TOOL.BAT"])
def test_a_batch_file_passes_its_arguments_on_as_npm_does(start, script, name):
    script(name, r'"%~dp0helper.exe" args %*')
    script("tool", "this is the shell script that lies beside npm.cmd")
    sent = ["install", "@scope/a@^1.2", "--save=a,b;c", "", "a b", "C:\\a b\\", "(x86)", "é 日本",
            "'", "*"]
    assert words(start("tool"), *sent, command="tool") == sent


def test_a_batch_file_gives_its_exit_code(start, script):
    script("tool.cmd", "exit /b 7")
    assert run(start("tool"), command="tool")["exitCode"] == 7


@pytest.mark.parametrize("spelling", ["tool", "tool.cmd", "{bin}/tool.CMD"])
def test_no_argument_of_a_batch_file_becomes_a_command(start, script, tmp_path, folder, spelling):
    script("tool.cmd", "echo %~1 >ran")
    name = spelling.format(bin=tmp_path / "bin")
    server = start(name)
    for word in '"&echo x>made', "a&echo x", "a|more", "a>made", "<a", "%OS%", "!OS!", "a\nb", "\r":
        assert "is a batch file" in server.error("run_command", command=name, args=["a", word])
    assert "stdin" in server.error("run_command", command=name, args=["x" * 9000])
    assert not os.listdir(folder)
    run(server, "plain", command=name)
    assert (folder / "ran").read_text().strip() == "plain"


@pytest.mark.parametrize("order, chosen", [
    (".COM;.EXE;.BAT;.CMD", "bat"),
    pytest.param(".JS;.CMD;.BAT", "cmd", marks=not_under_wine("its registry sets PATHEXT"))])
def test_pathext_gives_the_order(start, script, order, chosen):
    for extension in "bat", "cmd":
        script(f"tool.{extension}", f"echo {extension}")
    script("tool.js")
    assert run(start("tool", PATHEXT=order), command="tool")["stdout"] == f"{chosen}\r\n"


def test_the_working_folder_is_no_source_of_programs(start, folder, tmp_path):
    for name in "local.exe", "tool.exe":
        shutil.copy(HELPER, folder / name)
    (tmp_path / "bin/tool.cmd").write_text("@echo right")
    server = start("local", "tool", PATH=f';.;\\;Z:;"{tmp_path}/bin";')
    assert "'local' was not found" in server.error("run_command", command="local")
    assert run(server, command="tool")["stdout"] == "right\r\n"


@not_under_wine("its cmd.exe always looks in the working folder")
def test_nor_is_it_for_a_batch_file(start, script, folder):
    script("tool.cmd", "helper args right")
    (folder / "helper.bat").write_text("@echo wrong")
    assert words(start("tool"), command="tool") == ["right"]


def test_what_cannot_run_is_refused_with_its_cause(start, script, tmp_path):
    script("plain.txt")
    (tmp_path / "bin/folder.exe").mkdir()
    causes = {"plain.txt": "not an executable file", "folder": "not an executable file",
              "absent": "not found"}
    server = start(*causes)
    for name, cause in causes.items():
        assert cause in server.error("run_command", command=name)


def test_a_program_is_allowed_by_its_whole_path_only(start, serve):
    assert words(start(PROGRAM.replace("/", "\\")), "args", "a", command="helper.exe") == ["a"]
    server = serve("--allow-command", "bin\\tool")
    assert server.process.wait(PATIENCE) and "absolute path" in server.stderr()


def test_cwd_stays_within_the_allowed_folders(start, folder):
    (folder / "inner").mkdir()
    server = start()
    for cwd, place in ("", folder), ("INNER", folder / "inner"):
        assert [word.lower() for word in words(server, "pwd", cwd=cwd)] == [
            str(place).replace("/", "\\").lower()]
    assert ".." in server.error("run_command", command="helper", cwd="..")


def test_the_environment_is_what_is_listed_and_what_windows_needs(start):
    server = start(options=["--pass-env", "PASSED"], PASSED="é=日本", API_KEY="secret")
    pairs = [word.split("=", 1) for word in words(server, "env")]
    seen = {name.upper(): value for name, value in pairs}
    assert len(seen) == len(pairs) and "API_KEY" not in seen and seen["PASSED"] == "é=日本"
    assert {"SYSTEMROOT", "USERPROFILE", "APPDATA", "PATH",
            "NODEFAULTCURRENTDIRECTORYINEXEPATH"} <= set(seen)


def test_input(start):
    server = start()
    assert run(server, "cat")["stdout"] == ""
    assert run(server, "cat", stdin="é\0\r\n\x1a\n")["stdout"] == "é\0\r\n\x1a\n"
    much = "".join(f"{number}\n" for number in range(300000))
    assert run(server, "cat", stdin=much)["stdout"] == (
        f"{much[:KEPT]}\n[... {len(much) - 2 * KEPT} bytes left out ...]\n{much[-KEPT:]}")
    assert run(server, "args", stdin=much)["exitCode"] == 0


def test_each_line_is_read_in_its_own_code_page(start, folder):
    text = "déjà vu, über schön\r\n"
    pages = ["utf-8", *(["cp437", "cp1252"] if WINE else ["oem", "ansi"])]
    (folder / "text").write_bytes(b"".join(text.encode(page) for page in pages))
    assert run(start(), "cat", "text")["stdout"] == text * 3


def test_endless_output_is_cut_and_ended(start):
    fields = timed_out(start(), "yes", timeout=3)
    assert fields["timedOut"] and len(fields["stdout"]) < 2 * KEPT + 60


def test_a_timeout_ends_the_job_and_keeps_the_output(start):
    fields = timed_out(start(), "leave-and-hang", timeout=5)
    assert (fields["exitCode"], fields["signal"]) == (-1, "SIGKILL")
    await_end(fields["stdout"].split())


def test_what_a_command_leaves_behind_is_ended(start):
    await_end(run(start(), "leave")["stdout"].split())


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_the_job_ends_with_the_call_or_the_server(start, folder, ending):
    server = start()
    server.send(tool_call("slow", "run_command", {"command": "helper", "args": ["leave-and-hang"]}))
    pids = family(folder)
    assert all(map(is_running, pids)) and words(server, "args", "meanwhile") == ["meanwhile"]
    if ending == "kill":
        server.kill()
    else:
        server.send(notification("notifications/cancelled", {"requestId": "slow"}))
    await_end(pids)


def test_many_commands_at_once_keep_their_own_streams(start):
    server = start()
    server.send(*(tool_call(id, "run_command", {"command": "helper", "args": ["cat"],
                                                "stdin": str(id)}) for id in range(20)))
    for reply in (server.receive() for _ in range(20)):
        assert reply["result"]["structuredContent"]["stdout"] == str(reply["id"])
