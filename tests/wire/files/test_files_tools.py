"""The set of tools, their order, and where their folders come from."""
import json
import subprocess

import pytest

from harness import PATIENCE, TENON, notification, text_of, tool_call
from wire.files.trees import plant

READERS = ["read_file", "read_text_file", "read_media_file", "read_multiple_files",
           "list_directory", "list_directory_with_sizes", "directory_tree", "search_files",
           "get_file_info", "list_allowed_directories", "grep_files", "list_changes"]
WRITERS = {"write_file": "di", "edit_file": "d", "create_directory": "i", "move_file": "d",
           "copy_file": "", "append_file": "", "delete_file": "di", "undo_changes": "d"}


def test_tools_and_their_hints(start, root):
    tools = start("--tools", "files", root).tools()
    assert sorted(tools) == sorted([*READERS, *WRITERS])
    for name, tool in tools.items():
        hints = tool["annotations"]
        assert "outputSchema" not in tool
        assert (hints["readOnlyHint"], hints["openWorldHint"]) == (name in READERS, False)
        if name in WRITERS:
            assert hints["destructiveHint"] == ("d" in WRITERS[name])
            assert hints["idempotentHint"] == ("i" in WRITERS[name])
    assert "read_text_file" in tools["read_file"]["description"]
    for words in ("name", "*.c", "top level", "grep_files"):
        assert words in tools["search_files"]["description"]


def test_a_result_is_text_alone(files):
    assert "structuredContent" not in files.call("list_directory", path="")


def test_read_only_removes_the_writers(start, root):
    server = start("--tools", "files", "--read-only", root)
    assert sorted(server.tools()) == sorted(READERS)
    reply = server.ask("tools/call", {"name": "write_file",
                                      "arguments": {"path": "a", "content": ""}})
    assert "error" in reply or reply["result"]["isError"]
    assert not (root / "a").exists()


def test_pipelined_calls_take_effect_in_order(files, root):
    plant(root, {"a": "".join(f"<{i}>\n" for i in range(50))})
    calls = []
    for i in range(50):
        edits = [{"oldText": f"<{i}>", "newText": "done"}]
        calls += [tool_call(f"edit {i}", "edit_file", {"path": "a", "edits": edits}),
                  tool_call(f"read {i}", "read_text_file", {"path": "a"})]
    files.send(*calls)
    replies = {reply["id"]: reply["result"] for reply in (files.receive() for _ in calls)}
    for i in range(50):
        assert text_of(replies[f"read {i}"]).count("done") == i + 1
    assert (root / "a").read_text() == "done\n" * 50


@pytest.mark.parametrize("arguments, spelling", [
    ({"dry_run": True, "edits": [{"oldText": "a", "newText": "b"}]}, "dryRun"),
    ({"edits": [{"oldText": "a", "newText": "b", "replace_all": True}]}, "replaceAll"),
    ({"preview": True, "edits": [{"oldText": "a", "newText": "b"}]}, "preview"),
])
def test_a_misspelt_key_writes_nothing(files, root, arguments, spelling):
    plant(root, {"f": "a"})
    assert spelling in files.error("edit_file", path="f", **arguments)
    assert (root / "f").read_text() == "a"


def test_a_lone_surrogate_is_not_written(files, root):
    files.send(json.dumps(tool_call(7, "write_file", {"path": "f", "content": "a\ud800"})))
    reply = files.receive()
    assert "error" in reply or reply["result"]["isError"]
    assert not (root / "f").exists()


def test_without_folders_the_user_is_told_what_to_do(start):
    server = start()
    assert server.text("list_allowed_directories") == "Allowed directories:\n"
    assert "command line" in server.error("read_text_file", path="/etc/hostname")


def test_an_unusable_folder_is_skipped(start, root):
    plant(root, {"f": "x"})
    server = start(root / "missing", root / "f", root)
    assert server.text("list_allowed_directories") == f"Allowed directories:\n{root}"
    assert "absolute" in server.error("read_text_file", path="f")
    assert server.text("read_text_file", path=f"{root}/f") == "x"
    server.close()
    assert "missing" in server.stderr()


def test_no_usable_folder_stops_the_start(root):
    done = subprocess.run([TENON, root / "missing"], stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=PATIENCE)
    assert done.returncode != 0 and b"missing" in done.stderr


def answer_roots(server, ask, *folders):
    assert ask["method"] == "roots/list"
    roots = [{"uri": folder.as_uri()} for folder in folders]
    server.send({"jsonrpc": "2.0", "id": ask["id"], "result": {"roots": roots}})


def test_client_roots_are_awaited_and_replaced(serve, root):
    plant(root, {"é 1/f": "one", "é 1/.env": "secret", "two/f": "two"})
    server = serve("--hide", ".env")
    server.initialize(capabilities={"roots": {"listChanged": True}})
    ask = server.receive()
    server.send(tool_call("early", "list_directory", {"path": "."}))
    answer_roots(server, ask, root / "é 1")
    assert text_of(server.receive()["result"]) == "[FILE] f"

    server.send(notification("notifications/roots/list_changed"))
    answer_roots(server, server.receive(), root / "two")
    assert server.text("read_text_file", path="f") == "two"
    assert "Access denied" in server.error("read_text_file", path=f"{root}/é 1/f")


def test_the_command_line_outranks_client_roots(serve, root):
    server = serve(root)
    server.initialize(capabilities={"roots": {"listChanged": True}})
    server.send(notification("notifications/roots/list_changed"))
    assert server.text("list_allowed_directories") == f"Allowed directories:\n{root}"
