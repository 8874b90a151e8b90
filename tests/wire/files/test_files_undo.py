"""The journal: listing changes, taking them back, and forgetting them."""
import os
import random
import re
import time

import pytest

from systems import Path, WINDOWS, WINE, not_on_windows, skip_on_windows
from wire.files.trees import Link, exact_snapshot, plant, possible, snapshot

TREE = {"f": "one\ntwo\n", "linked": "shared\n", "link": Link("f"), "empty": None,
        "tree/a": "a", "tree/deep/b": b"\0\xff", "tree/deep/up": Link("../a"), "tree/none": None,
        os.fsdecode(b"odd \xff%41\"\n"): "odd"}
CHANGES = {
    "create": ("write_file", dict(path="new", content="text")),
    "replace": ("write_file", dict(path="f", content="text")),
    "write the same": ("write_file", dict(path="f", content="one\ntwo\n")),
    "through a link": ("write_file", dict(path="link", content="")),
    "longer in place": ("write_file", dict(path="linked", content="a good deal longer")),
    "empty in place": ("write_file", dict(path="linked", content="")),
    "edit": ("edit_file", dict(path="f", edits=[{"oldText": "two", "newText": "2"}])),
    "append": ("append_file", dict(path="f", content="three\n")),
    "append to nothing": ("append_file", dict(path="new", content="text")),
    "folders": ("create_directory", dict(path="x/y/z")),
    "copy": ("copy_file", dict(source="f", destination="tree/copy")),
    "move": ("move_file", dict(source="f", destination="tree/moved")),
    "move a tree": ("move_file", dict(source="tree", destination="empty/tree")),
    "delete": ("delete_file", dict(path="f")),
    "delete an odd name": ("delete_file", dict(path="odd \\xff%41\"\n")),
    "delete a link": ("delete_file", dict(path="link")),
    "delete a folder": ("delete_file", dict(path="empty")),
    "delete a tree": ("delete_file", dict(path="tree", recursive=True)),
}


def plant_tree(root):
    plant(root, possible(TREE))
    os.link(root / "linked", root / "twin")
    os.link(root / "tree/a", root / "tree/deep/a too")
    (root / "f").chmod(0o751)
    (root / "tree/deep").chmod(0o710)
    for path in root.rglob("*"):
        os.utime(path, ns=(10**18, 10**18 + 100), follow_symlinks=False)


def journal_of_home():
    return Path(os.environ["HOME"], "AppData/Local" if WINDOWS else ".local/state", "tenon/undo")


def ids(server, **arguments):
    return [int(id) for id in re.findall(r"^\d+", server.text("list_changes", **arguments), re.M)]


def undo_id(server, **arguments):
    return int(re.search(r"is change (\d+)", server.text("undo_changes", **arguments))[1])


@pytest.mark.parametrize("name", CHANGES)
def test_each_change_is_undone_and_redone(start, root, undo_dir, name):
    if WINE and "a link" in name:
        pytest.skip("under wine: there are no symlinks")
    if name == "delete an odd name":
        skip_on_windows("a name is never invalid UTF-8")
    plant_tree(root)
    before = exact_snapshot(root)
    tool, arguments = CHANGES[name]
    start("--undo-dir", undo_dir, root).text(tool, **arguments)
    after = exact_snapshot(root)

    server = start("--undo-dir", undo_dir, root)
    assert re.match(rf"1 \d{{4}}-\d\d-\d\dT[\d:]{{8}}Z {tool} {root}/", server.text("list_changes"))
    undo = undo_id(server)
    assert exact_snapshot(root) == before
    assert "no change" in server.error("undo_changes")
    server.text("undo_changes", ids=[undo])
    assert exact_snapshot(root) == after
    server.text("undo_changes")
    assert exact_snapshot(root) == before


def random_change(rng, root):
    names = sorted(name for name in snapshot(root) if name.isprintable())
    old = rng.choice(names or ["none"])
    new = os.path.join(os.path.dirname(rng.choice(names or [""])), rng.choice("pqrstu"))
    text = "".join(rng.choices(["a\n", "b\r\n", "é", ""], k=rng.randrange(6)))
    return rng.choice([
        ("write_file", dict(path=rng.choice([old, new]), content=text)),
        ("append_file", dict(path=rng.choice([old, new]), content=text)),
        ("edit_file", dict(path=old, edits=[dict(oldText="a", newText=text, replaceAll=True)])),
        ("create_directory", dict(path=new + rng.choice(["", "/v", "/v/w"]))),
        ("copy_file", dict(source=old, destination=new)),
        ("move_file", dict(source=old, destination=new)),
        ("delete_file", dict(path=old, recursive=True)),
        ("undo_changes", dict(last=rng.randint(1, 3))),
    ])


@pytest.mark.parametrize("seed", range(1 if WINE else 6))
def test_undoing_a_random_run_gives_back_the_first_tree(start, root, undo_dir, seed):
    rng = random.Random(seed)
    plant_tree(root)
    if undo_dir.parent.stat().st_dev != root.stat().st_dev:
        (root / "twin").unlink()  # A copy cannot stay linked to what was not copied.
        (root / "tree/deep/a too").unlink()
    first, servers = exact_snapshot(root), [start("--undo-dir", undo_dir, root) for _ in range(2)]
    for _ in range(120):
        tool, arguments = random_change(rng, root)
        before = exact_snapshot(root)
        if rng.choice(servers).call(tool, **arguments).get("isError"):
            assert exact_snapshot(root) == before, (tool, arguments)
    servers[0].text("write_file", path="last", content="")
    last = exact_snapshot(root)

    undo = undo_id(servers[0], last=1000)
    assert exact_snapshot(root) == first
    servers[1].text("undo_changes", ids=[undo])
    assert exact_snapshot(root) == last


def test_calling_again_goes_further_back(files, root):
    for text in "abc":
        files.text("write_file", path="f", content=text)
    for left in ["b", "a"]:
        assert "undid 1 change." in files.text("undo_changes")
        assert (root / "f").read_text() == left
    assert "all that there was" in files.text("undo_changes", last=5) and not snapshot(root)
    listed = files.text("list_changes").splitlines()
    assert listed[0].endswith("(takes back 1)") and listed[-1].endswith("(undone by 6)")
    assert "undone already, by change 4" in files.error("undo_changes", ids=[3])


def test_named_changes_in_any_order(files, root):
    for name in "abc":
        files.text("write_file", path=name, content="")
    assert "no change 9" in files.error("undo_changes", ids=[1, 9])
    assert "not both" in files.error("undo_changes", ids=[1], last=1)
    files.text("undo_changes", ids=[1, 3, 1])
    assert list(snapshot(root)) == ["b"]


def test_what_changes_nothing_is_no_change(files, root):
    plant(root, {"f": "a", "d": None})
    assert files.text("list_changes") == "No changes found"
    files.text("edit_file", path="f", edits=[{"oldText": "a", "newText": "b"}], dryRun=True)
    files.text("create_directory", path="d")
    files.error("move_file", source="f", destination="d")
    assert files.text("list_changes") == "No changes found"


@pytest.mark.parametrize("name, path, meddle", [
    ("create", "new", lambda path: path.write_text("TEXT")),
    ("replace", "f", lambda path: path.unlink()),
    ("append", "f", lambda path: path.write_text("ONE\ntwo\nthree\n")),
    ("longer in place", "linked", lambda path: path.with_name("twin").write_text("theirs")),
    ("folders", "x", lambda path: (path / "y/theirs").mkdir()),
    ("copy", "tree/copy", lambda path: path.write_text("ONE\ntwo\n")),
    ("move", "tree/moved", lambda path: path.write_text("ONE\ntwo\n")),
    ("move", "f", lambda path: path.write_text("theirs")),
    ("delete", "f", lambda path: path.symlink_to("nowhere")),
    ("delete a tree", "tree", lambda path: path.mkdir()),
])
def test_an_undo_is_all_or_nothing(files, root, name, path, meddle):
    plant_tree(root)
    files.text("write_file", path="first", content="")
    files.text(CHANGES[name][0], **CHANGES[name][1])
    files.text("write_file", path="last", content="")
    meddle(root / path)
    before, listed = exact_snapshot(root), files.text("list_changes")
    assert f"'{root / path}' has changed" in files.error("undo_changes", last=3)
    assert exact_snapshot(root) == before and files.text("list_changes") == listed


def test_an_undo_that_fails_late_is_taken_back(start, root, undo_dir):
    server = start("--undo-dir", undo_dir, root)
    server.text("create_directory", path="d")
    server.text("write_file", path="d/f", content="one")
    server.text("append_file", path="d/f", content="two")
    server.text("write_file", path="d/f", content="three")
    server.text("move_file", source="d/f", destination="g")
    server.text("delete_file", path="g")
    plant(root, {"d/theirs": ""})
    before = exact_snapshot(root)
    assert f"'{root}/d' has changed" in server.error("undo_changes", last=6)
    assert exact_snapshot(root) == before
    server.text("undo_changes", last=3)
    assert (root / "d/f").read_text() == "onetwo"


def test_a_refusal_says_that_a_folder_is_gone(files, root):
    plant(root, {"d/f": "old", "d/g": ""})
    files.text("write_file", path="d/f", content="new")
    files.text("delete_file", path="d/g")
    files.text("move_file", source="d", destination="e")
    assert "has changed since: its folder is gone" in files.error("undo_changes", ids=[1])
    assert "Create that folder" in files.error("undo_changes", ids=[2])


def test_a_touch_is_no_change(files, root):
    files.text("write_file", path="f", content="a")
    files.text("append_file", path="f", content="b")
    os.utime(root / "f", (1, 2))
    files.text("undo_changes", last=2)
    assert not snapshot(root)


def test_a_redo_spares_a_tree_that_was_worked_on(files, root):
    plant_tree(root)
    files.text("delete_file", path="tree", recursive=True)
    undo = undo_id(files)
    time.sleep(0.02)  # A file's clock is coarser than the journal's.
    plant(root, {"tree/deep/new": "work"})
    assert "has changed" in files.error("undo_changes", ids=[undo])


@pytest.mark.parametrize("redone", [False, True])
def test_a_folder_that_was_given_an_old_file_is_spared(files, root, redone):
    plant_tree(root)
    if redone:
        files.text("create_directory", path="d")
        latest = undo_id(files, ids=[undo_id(files)])
    else:
        plant(root, {"d/e": ""})
        files.text("delete_file", path="d", recursive=True)
        latest = undo_id(files)
    os.rename(root / "f", root / "d/f")
    assert "has changed" in files.error("undo_changes", ids=[latest])


def test_a_long_text_is_shown_as_rewritten_only_if_it_was(files, root):
    lines = {word: [f"{word} {i} {word}\n" for i in range(1000)] for word in ["old", "new"]}
    old, new = ("".join(lines[word]) for word in lines)
    for content in [old, new[:-1], new[:-1].replace("new 500 ", "")]:
        files.text("write_file", path="f", content=content)
    shown = [files.text("list_changes", id=id).split(f"{root}/f\n")[-1] for id in [1, 2, 3]]
    assert shown[0] == "@@ -0,0 +1,1000 @@\n+" + "+".join(lines["old"])
    assert shown[1] == ("@@ -1,1000 +1,1000 @@\n-" + "-".join(lines["old"]) + "+"
                        + "+".join(lines["new"]) + "\\ No newline at end of file\n")
    assert shown[2].startswith("@@ -497,9 +497,9 @@")


def test_a_long_undo_has_a_record_of_bounded_size(files):
    for i in range(40):
        files.text("write_file", path=str(i), content="a line of text\n" * 4000)
    assert (journal_of_home() / f"v1/{undo_id(files, last=40)}.json").stat().st_size < 3 << 19


def test_a_change_shows_its_diff_after_the_file_has_moved_on(files, root):
    plant(root, {"f": "one\ntwo", "wide": "\ufeffé\n".encode("utf-16-le"), "binary": b"\0"})
    files.text("edit_file", path="f", edits=[{"oldText": "two", "newText": "2\n3\n"}])
    files.text("undo_changes")
    files.text("append_file", path="wide", content="ü\n")
    files.text("delete_file", path="f")
    files.text("delete_file", path="binary")
    shown = [files.text("list_changes", id=id).split("\n\n")[1] for id in range(1, 6)]
    ending = "\\ No newline at end of file\n"
    assert shown[0] == f"Changed {root}/f\n@@ -1,2 +1,3 @@\n one\n-two\n{ending}+2\n+3\n"
    assert shown[1] == f"Changed {root}/f\n@@ -1,3 +1,2 @@\n one\n-2\n-3\n+two\n{ending}"
    assert shown[2].endswith("é\n+ü\n") and "-one\n-two\n" in shown[3] and "binary.]" in shown[4]


def test_listing_by_path_and_limit(files, root):
    plant(root, {"d/f": "", "dd": "", "link": Link("dd")})
    files.text("write_file", path="d/f", content="x")
    files.text("write_file", path="link", content="x")
    files.text("move_file", source="d", destination="e")
    assert ids(files) == ids(files, path="") == [3, 2, 1]
    assert ids(files, path="d") == ids(files, path="d/f") == [3, 1]
    assert ids(files, path="dd") == ids(files, path="link") == [2]
    assert ids(files, limit=2) == [3, 2] and "earlier" in files.text("list_changes", limit=2)


def test_a_server_knows_only_its_own_folders(start, root):
    plant(root, {"mine": None, "theirs/f": "private", "mine/hidden": "private"})
    whole = start(root)
    whole.text("write_file", path="mine/f", content="")
    whole.text("write_file", path="theirs/f", content="x")
    whole.text("write_file", path="mine/hidden", content="x")
    whole.text("move_file", source="theirs/f", destination="mine/g")
    part = start("--hide", "hidden", root / "mine")
    assert ids(part) == [1]
    for id in [2, 3, 4]:
        assert "no change" in part.error("list_changes", id=id)
        assert "no change" in part.error("undo_changes", ids=[id])
    assert "read-only" in start("--read-root", root).error("undo_changes")
    part.text("undo_changes")
    assert not (root / "mine/f").exists() and (root / "mine/g").exists()


def test_an_undo_follows_no_link_that_was_put_in_its_way(files, root):
    plant(root, {"d/f": "old", "other": None})
    files.text("delete_file", path="d/f")
    (root / "d").rmdir()
    (root / "d").symlink_to("other")
    assert "has changed" in files.error("undo_changes") and not (root / "other/f").exists()


def test_secrets_stay_unseen_and_unchanged(start, files, root):
    plant(root, {"app/.env": "KEY=first"})
    start("--expose", ".env", root).text("write_file", path="app/.env", content="KEY=second")
    assert "KEY" not in files.text("list_changes", id=1)
    assert "--expose" in files.error("undo_changes")
    files.text("write_file", path=".env", content="KEY=third")
    files.text("delete_file", path="app", recursive=True)
    assert all("KEY" not in files.text("list_changes", id=id) for id in [2, 3])
    files.text("undo_changes", last=2)
    assert list(snapshot(root)) == ["app", "app/.env"]


def test_a_move_onto_a_missing_env_is_undone_while_it_is_unchanged(start, files, root):
    plant(root, {"draft": "KEY=blank"})
    files.text("move_file", source="draft", destination=".env")
    files.text("undo_changes")
    assert list(snapshot(root)) == ["draft"]
    files.text("move_file", source="draft", destination=".env")
    plant(root, {".env": "KEY=typed"})
    assert "changed" in files.error("undo_changes")

    exposing = start("--expose", ".env", root)
    exposing.text("move_file", source=".env", destination="plain")
    assert "--expose" in files.error("undo_changes", ids=[undo_id(exposing)])
    assert list(snapshot(root)) == [".env"]


def test_the_journal_is_private_and_hidden(start):
    home = Path(os.environ["HOME"])
    plant(home, {"f": "needle"})
    start(home).text("delete_file", path="f")
    assert WINDOWS or journal_of_home().stat().st_mode & 0o777 == 0o700
    for server in [start(home), start("--no-undo", home)]:
        assert "hidden" in server.error("read_text_file", path=f"{journal_of_home()}/v1/1.0")
        assert "undo" not in server.text("directory_tree", path="")
        assert server.text("grep_files", path="", pattern="needle") == "No matches found"
        server.error("delete_file", path=journal_of_home().parents[2].name, recursive=True)


def test_keeping_takes_no_copy_on_one_disk(files, root):
    plant(root, {"f": "old", "tree/g": ""})
    inodes = {(root / name).stat().st_ino for name in ["f", "tree/g"]}
    files.text("write_file", path="f", content="new")
    files.text("delete_file", path="tree", recursive=True)
    assert inodes < {path.stat().st_ino for path in journal_of_home().rglob("*")}
    assert (root / "f").stat().st_nlink == 1


@not_on_windows("there are no FIFOs")
def test_what_cannot_be_kept_is_not_destroyed(start, root, other_disk, tmp_path):
    plant(root, {"f": "old", "tree/g": "g"})
    os.mkfifo(root / "tree/pipe")
    plant(tmp_path, {"no folder": ""})
    before = snapshot(root)
    broken = start("--undo-dir", tmp_path / "no folder/x", root)
    refusals = [broken.error("write_file", path="f", content=""),
                broken.error("delete_file", path="f"),
                start("--undo-dir", other_disk, root).error("delete_file", path="tree",
                                                            recursive=True)]
    assert all("--undo-dir" in text and "--no-undo" in text for text in refusals)
    assert snapshot(root) == before and os.listdir(other_disk / "v1") == ["lock"]
    broken.text("write_file", path="new", content="destroys nothing")


def test_without_undo_nothing_is_kept(start, root):
    plant_tree(root)
    server = start("--no-undo", root)
    for name in ["replace", "longer in place", "append", "folders", "copy", "move"]:
        server.text(CHANGES[name][0], **CHANGES[name][1])
    assert (root / "tree/moved").read_text() == "textthree\n"
    assert server.text("delete_file", path="tree", recursive=True) == "Successfully deleted tree"
    assert "--no-undo" in server.error("undo_changes") and not (root / "tree").exists()
    assert not journal_of_home().exists()


def test_a_plain_user_gets_back_what_is_read_only(plain_user):
    server, root, hand_over = plain_user
    plant(root, {"tree/sealed/f": "x", "sealed": None})
    hand_over()
    for name in ["tree/sealed", "sealed"]:
        (root / name).chmod(0o555)
    before = snapshot(root)
    server.text("delete_file", path="tree", recursive=True)
    server.text("delete_file", path="sealed")
    server.text("undo_changes", last=2)
    assert snapshot(root) == before


VERSION_1 = """\
{"id":7,"isUndo":false,"count":2,"time":[1798761600,5],"action":"edit_file",\
"temporary":".tenon-0123456789abcdef.tmp"}
{"kind":"replace","offset":0,"completes":0,"path":"ROOT/caf%C3%A9","outgoing":"7.0",\
"incoming":"7.0.new","diff":"@@ -1,1 +1,1 @@\\n-old\\n+new\\n",\
"before":{"type":"file","size":4,"sha256":"","modified":[1000,0]},"after":NEW}
{"kind":"move","offset":0,"completes":0,"path":"ROOT/to","source":"ROOT/from","outgoing":"7.1",\
"incoming":"7.1.new","diff":"","before":{"type":"missing","size":-1,"sha256":"","modified":[0,0]},\
"after":FOLDER}
NEW
FOLDER
""".replace("NEW", '{"type":"file","size":4,"modified":[2000,0],"sha256":'
            '"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c"}'
            ).replace("FOLDER", '{"type":"folder","size":-1,"sha256":"","modified":[0,0]}')


def test_a_journal_of_version_1_is_read(files, root):
    plant(root, {"café": "new\n", "to": None})
    plant(journal_of_home(), {"v1/7.json": VERSION_1.replace("ROOT", str(root)), "v1/7.0": "old\n"})
    shown = files.text("list_changes", id=7)
    assert shown.startswith("7 2027-01-01T00:00:00Z edit_file") and "\n-old\n+new\n" in shown
    assert undo_id(files) == 8
    assert (root / "café").read_text() == "old\n" and sorted(snapshot(root)) == ["café", "from"]
