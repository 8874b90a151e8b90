"""write_file destroys nothing that the model has not seen."""
import os
import re

import pytest

from harness import tool_call
from wire.files.trees import Link, plant

TEXT = "".join(f"line {i}\n" for i in range(1, 101))
THEIRS = TEXT.replace("line 50\n", "line 5O\n")


def refusal(server, path="f", content="mine", tool="write_file"):
    return server.error(tool, path=path, content=content)


def write(server, path="f", content="mine"):
    assert server.text("write_file", path=path, content=content) == f"Successfully wrote to {path}"


def read(server, path="f", **choice):
    return server.text("read_text_file", path=path, **choice)


def save_as_editors_do(path, text):
    path.with_name("draft").write_text(text)
    path.with_name("draft").replace(path)


def save_keeping_the_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def touch(path):
    os.utime(path, (1_000_000, 1_000_000))


@pytest.mark.parametrize("save", [save_as_editors_do, save_keeping_the_time])
@pytest.mark.parametrize("padding", ["", "padding\n" * 100_000], ids=["small", "large"])
@pytest.mark.parametrize("tool, arguments", [
    ("read_text_file", {"path": "f"}), ("read_file", {"path": "f", "head": 1}),
    ("read_text_file", {"path": "f", "tail": 1}), ("read_multiple_files", {"paths": ["no", "f"]}),
    ("read_text_file", {"path": "f", "offset": 3, "limit": 1}),
])
def test_a_change_since_the_read_is_refused_and_shown(files, root, save, padding, tool, arguments):
    plant(root, {"f": TEXT + padding})
    files.text(tool, **arguments)
    save(root / "f", THEIRS + padding)
    for _ in range(2):
        message = refusal(files)
        assert "changed" in message and "\n-line 50\n+line 5O\n" in message
    assert (root / "f").read_text() == THEIRS + padding
    files.text(tool, **arguments)
    write(files)
    assert (root / "f").read_text() == "mine"


@pytest.mark.parametrize("choice", [{}, {"head": 1}])
@pytest.mark.parametrize("lines", [1, 300_000])
def test_what_leaves_the_bytes_alone_is_no_change(files, root, choice, lines):
    acts = [touch, lambda path: path.chmod(0o600),
            lambda path: save_as_editors_do(path, path.read_text())]
    for name, act in zip("abc", acts):
        plant(root, {name: "text\n" * lines})
        read(files, name, **choice)
        act(root / name)
        write(files, name)


def test_nothing_is_at_stake(files, root):
    plant(root, {"unread": TEXT, "deleted": TEXT, "same": TEXT})
    read(files, "deleted"), read(files, "same")
    (root / "deleted").unlink()
    plant(root, {"same": "mine", "new": TEXT})
    for name in ["unread", "deleted", "same", "new"]:
        write(files, name)


@pytest.mark.parametrize("padding", [0, 9 << 20], ids=["small", "too large to keep"])
def test_own_changes_do_not_count(files, root, padding):
    plant(root, {"f": TEXT + "x" * padding})
    read(files, head=1)
    files.text("append_file", path="f", content="more\n")
    files.text("edit_file", path="f", edits=[{"oldText": "line 77", "newText": "own"}])
    files.text("append_file", path="f", content="more\n")
    write(files)
    write(files, content="again")


def test_a_change_since_the_write_is_refused(files, root):
    write(files, content=TEXT)
    plant(root, {"f": THEIRS})
    assert "+line 5O" in refusal(files)


@pytest.mark.parametrize("tool, arguments", [
    ("edit_file", {"edits": [{"oldText": "line 77", "newText": "own"}]}),
    ("append_file", {"content": "own\n"}), ("read_text_file", {"head": 3}),
    ("read_text_file", {"tail": 3}), ("get_file_info", {}),
])
def test_what_does_not_show_a_change_does_not_make_it_seen(files, root, tool, arguments):
    plant(root, {"f": TEXT})
    read(files)
    save_keeping_the_time(root / "f", THEIRS)
    files.text(tool, path="f", **arguments)
    assert "+line 5O" in refusal(files)


def test_parts_that_show_all_of_a_change_make_it_seen(files, root):
    plant(root, {"f": TEXT})
    read(files)
    plant(root, {"f": THEIRS.replace("line 45", "other")})
    read(files, offset=40, limit=8), read(files, offset=48, limit=8)
    write(files)


def test_a_change_between_two_parts_is_refused(files, root):
    plant(root, {"f": TEXT})
    read(files, limit=60)
    plant(root, {"f": THEIRS})
    read(files, offset=61)
    assert "+line 5O" in refusal(files)


def test_a_file_too_large_to_keep_goes_by_size_and_time(files, root):
    plant(root, {"f": "a\n" * (5 << 20)})
    touch(root / "f")
    read(files, tail=1)
    plant(root, {"f": "b\n" * (5 << 20)})
    assert "changed" in refusal(files)
    read(files, tail=1)
    write(files)


def test_a_change_is_noticed_after_the_bytes_have_made_room(files, root):
    for name in "abcdef":
        plant(root, {name: "a\n" * (3 << 20)})
        read(files, name, head=1)
    plant(root, {"a": "more", "f": "more"})
    assert f"had {6 << 20} bytes, and now has 4" in refusal(files, "a")
    assert "\n-a\n" in refusal(files, "f")
    write(files, "b")


def test_the_files_used_last_are_remembered(files, root):
    names = [str(i) for i in range(4097)]
    plant(root, dict.fromkeys(names, "old"))
    read(files, "0"), read(files, "1"), read(files, "0")
    batches = [names[i:i + 100] for i in range(2, len(names), 100)]
    files.send(*[tool_call(f"batch {batch[0]}", "read_multiple_files", {"paths": batch})
                 for batch in batches])
    assert not any(files.receive()["result"].get("isError") for _ in batches)
    plant(root, dict.fromkeys(["0", "1", "4096"], "new"))
    assert "+new" in refusal(files, "0") and "+new" in refusal(files, "4096")
    write(files, "1")


@pytest.mark.parametrize("other", ["./d/../f", "link", "hard", "{root}/f"])
def test_every_name_of_a_file_is_that_file(files, root, other):
    plant(root, {"f": TEXT, "link": Link("f"), "d/x": ""})
    os.link(root / "f", root / "hard")
    other = other.format(root=root)
    read(files)
    (root / "f").write_text(THEIRS)
    assert "+line 5O" in refusal(files, other)
    read(files, other)
    files.text("append_file", path=other, content="own")
    write(files)


@pytest.mark.parametrize("encoding, named, ending", [("utf-16", None, "\n"), ("utf-8", None, "\r"),
                                                     ("cp1252", "cp1252", "\n")])
def test_the_change_is_shown_as_text(files, root, encoding, named, ending):
    plant(root, {"f": f"one{ending}café{ending}".encode(encoding)})
    read(files, encoding=named)
    plant(root, {"f": f"one{ending}thé{ending}".encode(encoding)})
    assert " one\n-café\n+thé\n" in refusal(files)


def test_a_long_change_is_shown_in_part(files, root):
    plant(root, {"f": "a"})
    read(files)
    plant(root, {"f": "é" * 500_000})
    assert len(refusal(files).encode()) < 17_000


@pytest.mark.parametrize("text", [
    "".join(f"line {i}\n" for i in range(100_000)), str(list(range(150_000))),
    "".join(f"línea {i}\r" for i in range(100_000)), "title\n" + "x" * 1_000_000,
], ids=["lines", "one line", "cr", "short answer"])
def test_a_cut_answer_is_not_written_back(files, root, text):
    plant(root, {"f": text.encode()})
    answer = read(files)
    shown = answer[:answer.index("[Cut")]
    for content in [answer, answer + "\nmore\n", answer + "more", "top\n" + answer, shown,
                    shown.rstrip(), shown.replace("1", "2", 1), "top\n" + shown + "end\n"]:
        assert "edit_file" in refusal(files, content=content)
    assert (root / "f").read_bytes() == text.encode()
    write(files, content=text + "more")


def test_a_cut_answer_is_written_nowhere_by_any_server(start, root):
    plant(root, {"f": TEXT})
    answer = read(start(root, "--max-result", 200))
    other = start(root, "--max-result", 200)
    for tool in ["write_file", "append_file"]:
        for path in ["f", "new"]:
            assert "cut short" in refusal(other, path, answer, tool)
    assert os.listdir(root) == ["f"] and (root / "f").read_text() == TEXT


def test_a_file_that_was_cut_among_several_is_not_written_back(start, root):
    plant(root, {"first": "x" * 900, "f": TEXT})
    server = start(root, "--max-result", 1000)
    part = server.text("read_multiple_files", paths=["first", "f"]).split("f:\n")[1]
    assert "cut short" in refusal(server, content=part)
    assert "was cut after" in refusal(server, content=part[:part.index("[Cut")])


def test_a_file_that_was_read_to_its_end_can_be_shortened(start, root):
    plant(root, {"f": TEXT})
    server = start(root, "--max-result", 500)
    shown, notice = read(server).split("[Cut")
    read(server, offset=int(re.search(r"offset=(\d+)", notice)[1]))
    write(server, content=shown)


def test_a_cut_file_can_be_replaced_by_something_else(start, root):
    plant(root, {"f": TEXT})
    server = start(root, "--max-result", 200)
    read(server)
    write(server, content="something else\n" * 13)


def test_a_text_may_talk_about_notices(files, root):
    notice = "[Cut at the limit of 262144 bytes. To go on, read with offset=9 and no head or tail.]"
    manual = f"A long answer ends so:\n\n{notice}\n"
    write(files, content=manual)
    files.text("append_file", path="f", content=manual)
    write(files, content=TEXT * 500 + f"It says {notice}\n[Cut at the limit of N bytes. ...]\n")
    plant(root, {"log": TEXT * 500 + notice})
    write(files, "log", TEXT * 600 + notice)
