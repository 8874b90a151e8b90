"""What the tests of the core share: the two servers, and the forms of the protocol."""
import pathlib
import subprocess
import sys
import time

from harness import BUILD, PATIENCE, notification
from systems import WINDOWS, skip_on_windows

EXAMPLES = ("--tools", "examples")
TEST_SERVER = BUILD / "tests/wire/core/test-server"
HELPER = BUILD / "tests/helper.exe"

HANDSHAKE_REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
STATELESS_REVISION = "2026-07-28"
MCP = "io.modelcontextprotocol/"
STATELESS = {MCP + "protocolVersion": STATELESS_REVISION, MCP + "clientCapabilities": {}}
PROGRESS = {"progressToken": "p"}


def cancel(id):
    return notification("notifications/cancelled", {"requestId": id})


def error_type(result):
    assert result["isError"] is True and "structuredContent" not in result
    return result["_meta"]["tenon/error"]["errorType"]


def receive_results(server, count):
    """The results of the next replies, by id."""
    replies = [server.receive() for _ in range(count)]
    return {reply["id"]: reply["result"] for reply in replies}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)


def state_of(pid):
    """The letter that ps has for it: S while it sleeps, Z or X once it is dead."""
    if sys.platform == "win32":
        skip_on_windows("nothing tells whether a process is asleep")
    if sys.platform != "linux":
        shown = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True)
        return shown.stdout.decode().strip()[:1] or "X"
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0]
    except (FileNotFoundError, ProcessLookupError):
        return "X"


def is_running(pid):
    """For a number that the program under test gave."""
    if WINDOWS:
        return subprocess.run([HELPER, "running", str(int(pid))]).returncode == 0
    return state_of(pid) not in "ZX"
