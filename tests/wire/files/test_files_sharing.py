"""Files that other servers and programs change at the same time, and servers that die."""
import os
import signal
import time

import pytest

from harness import PATIENCE, tool_call
from systems import WINE, not_on_windows
from wire.files.trees import plant

COUNT = 20 if WINE else 200


def edit_of(path, i):
    return tool_call(i, "edit_file",
                     {"path": path, "edits": [{"oldText": f"<{i}>", "newText": f"[{i}]"}]})


@pytest.mark.parametrize("options", [[], ["--no-undo"]], ids=["one journal", "none"])
@pytest.mark.parametrize("second", ["edits", "appends", "edits another name"])
def test_two_servers_lose_no_change(start, root, second, options):
    plant(root, {"f": "".join(f"<{i}>\n" for i in range(2 * COUNT)), "d": None})
    name = "d/twin" if second == "edits another name" else "f"
    if name != "f":
        os.link(root / "f", root / name)
    one, other = start(root), start(*options, root)
    one.send(*[edit_of("f", i) for i in range(COUNT)])
    other.send(*[tool_call(i, "append_file", {"path": "f", "content": f"[{i}]\n"})
                 if second == "appends" else edit_of(name, i) for i in range(COUNT, 2 * COUNT)])
    for server in [one, other]:
        assert not [reply for reply in server.close() if reply["result"].get("isError")]
    done = [line for line in (root / "f").read_text().split() if line[0] == "["]
    assert done == [f"[{i}]" for i in range(2 * COUNT)]


def stop_amid_a_write(server, root, call):
    """Whether the server is now stopped with its new file not yet in place."""
    inode = (root / "f").stat().st_ino
    server.send(call)
    while server.lines.empty():
        if any(name.startswith(".tenon-") for name in os.listdir(root)):
            server.process.send_signal(signal.SIGSTOP)
            os.waitpid(server.process.pid, os.WUNTRACED)
            return (root / "f").stat().st_ino == inode
    return False


def catch_amid_a_write(start, root):
    for _ in range(20):
        plant(root, {"f": "<0>\n" + "filler\n" * 2_000_000})
        server = start(root)
        if stop_amid_a_write(server, root, edit_of("f", 0)):
            return server
        server.process.send_signal(signal.SIGCONT)
        server.close()
    pytest.fail("no write was caught under way")


@pytest.mark.parametrize("by_rename", [False, True])
@not_on_windows("a process cannot be stopped by a signal")
def test_an_editors_save_is_not_lost(start, root, by_rename):
    server = catch_amid_a_write(start, root)
    plant(root, {"saved" if by_rename else "f": "<0>\ntheirs\n"})
    if by_rename:
        os.replace(root / "saved", root / "f")
    server.process.send_signal(signal.SIGCONT)
    assert not server.receive()["result"].get("isError")
    assert (root / "f").read_text() == "[0]\ntheirs\n" and os.listdir(root) == ["f"]
    server.text("undo_changes")
    assert (root / "f").read_text() == "<0>\ntheirs\n"


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("tool, path", [("write_file", "g"), ("append_file", "log")])
@not_on_windows("a process cannot be stopped by a signal")
def test_a_dead_servers_draft_goes_with_the_next_write(start, root, ending, tool, path):
    plant(root, {"log": ""})
    server = catch_amid_a_write(start, root)
    server.process.send_signal(signal.Signals[ending])
    server.process.send_signal(signal.SIGCONT)
    server.process.wait(PATIENCE)
    start("--no-undo", root).text(tool, path=path, content="x")
    assert set(os.listdir(root)) == {"f", "log", path}


def test_a_dead_draft_goes_though_those_before_it_were_finished(files, root):
    plant(root, {".tenon-2.tmp": "left"})
    files.text("write_file", path="f", content="")
    assert os.listdir(root) == ["f"]


def test_a_server_that_only_reads_leaves_a_half_made_undo_to_one_that_writes(start, root, tmp_path):
    options, journal = ["--undo-dir", tmp_path / "journal"], tmp_path / "journal/v1"
    server = start(*options, root)
    for name in "ab":
        server.text("write_file", path=name, content=name)
    server.text("undo_changes", last=2)
    # As a kill between its two steps leaves it.
    os.rename(journal / "3.1", root / "a")
    (journal / "3.json").write_text("".join((journal / "3.json").read_text().splitlines(True)[:-1]))
    (journal / "lock").write_text("4 0 3")
    start(*options, "--read-root", root).text("list_changes")
    server.text("list_changes")
    assert sorted(os.listdir(root)) == ["a", "b"]


@not_on_windows("there is no flock")
def test_a_lock_is_waited_for(files, root):
    import fcntl
    plant(root, {"f": "<0>"})
    with open(root / "f", "a") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        files.send(edit_of("f", 0))
        time.sleep(0.05)
        holder.write(" theirs")
    assert not files.receive()["result"].get("isError")
    assert (root / "f").read_text() == "[0] theirs"
