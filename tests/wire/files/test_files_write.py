"""Writing, appending, moving, copying and deleting."""
import os
import shutil
import struct
import subprocess
import threading

import pytest

from harness import TENON
from systems import LINUX, WINDOWS, WINE, not_on_windows, not_under_wine, skip_on_windows
from wire.files.trees import Link, plant, possible, snapshot, unless_wine

as_root = pytest.mark.skipif(not WINDOWS and os.geteuid() != 0, reason="only root can set this up")
with_xattrs = pytest.mark.skipif(not hasattr(os, "setxattr"), reason="Python has no xattrs here")


def regular(mode):
    """As a snapshot has it."""
    return 0o100000 | (0 if WINDOWS else mode)


def mode_of(path):
    return path.stat().st_mode & 0o7777


def test_a_new_file(start, root):
    server, content = start(root, umask=-1 if WINDOWS else 0o027), "é\0\r\n\ufeff"
    assert server.text("write_file", path="./f", content=content) == "Successfully wrote to ./f"
    assert snapshot(root) == {"f": (regular(0o640), content.encode())}
    assert "parent" in server.error("write_file", path="no/f", content="")
    assert "directory" in server.error("write_file", path="", content="")
    server.text("write_file", path="n" * 255, content="")


@with_xattrs
@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("content", ["", "short", "a good deal longer"])
@not_on_windows("there are no Unix modes or owners")
def test_only_the_content_changes(files, root, linked, content):
    plant(root, {"f": "old text"})
    path = root / "f"
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    path.chmod(0o7751)
    os.setxattr(path, "user.note", b"kept\0")
    if linked:
        os.link(path, root / "twin")
    before = path.stat()

    files.text("write_file", path="f", content=content)
    after = path.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == before[:1] + before[4:6]
    assert os.getxattr(path, "user.note") == b"kept\0"
    assert (after.st_ino == before.st_ino) == linked
    assert [each.read_text() for each in root.iterdir()] == [content] * (1 + linked)


@as_root
@pytest.mark.parametrize("owner", [(1234, -1), (-1, 5678)], ids=["user", "group"])
@not_on_windows("there are no Unix modes or owners")
def test_a_user_or_a_group_alone_is_kept_too(files, root, owner):
    plant(root, {"f": "old"})
    os.chown(root / "f", *owner)
    before = (root / "f").stat()
    files.text("write_file", path="f", content="new")
    after = (root / "f").stat()
    assert (after.st_uid, after.st_gid) == (before.st_uid, before.st_gid)


@with_xattrs
@not_on_windows("there are no Unix modes or owners")
def test_access_lists_are_neither_lost_nor_gained(files, root):
    entries = [(1, 6, -1), (2, 4, 1234), (4, 4, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    plant(root, {"with": "", "inheriting/without": ""})
    os.setxattr(root / "with", "system.posix_acl_access", acl)
    os.setxattr(root / "inheriting", "system.posix_acl_default", acl)
    files.text("write_file", path="with", content="x")
    files.text("write_file", path="inheriting/without", content="x")
    files.text("copy_file", source="with", destination="copy")
    files.text("copy_file", source="inheriting/without", destination="inheriting/copy")
    for name in ["with", "copy"]:
        assert os.getxattr(root / name, "system.posix_acl_access") == acl
    for name in ["inheriting/without", "inheriting/copy"]:
        assert "system.posix_acl_access" not in os.listxattr(root / name)


@not_under_wine("an open file cannot be replaced in one step")
def test_others_see_the_old_text_or_the_new(files, root):
    texts, seen, done = ["a" * 200_000, "b" * 100_000], set(), threading.Event()
    plant(root, {"f": texts[0]})

    def watch():
        while not done.is_set():
            seen.add((root / "f").read_text())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for i in range(20):
            files.text("write_file", path="f", content=texts[i % 2])
    finally:
        done.set()
        watcher.join()
    assert seen and seen <= set(texts)


def test_permissions_hold(plain_user):
    server, root, hand_over = plain_user
    plant(root, {"locked": "old", "sealed/f": "old", "closed/f": "old", "drop": "old",
                 "passage/f": "old", "setid": "old", "z": "old"})
    hand_over()
    for name, mode in [("locked", 0o444), ("sealed", 0o555), ("closed", 0), ("drop", 0o200),
                       ("passage", 0o111), ("setid", 0o6755)]:
        (root / name).chmod(mode)

    edits = [{"oldText": "old", "newText": "new"}]
    assert "Permission denied" in server.error("write_file", path="locked", content="new")
    assert "Permission denied" in server.error("append_file", path="locked", content="new")
    assert "Permission denied" in server.error("edit_file", path="locked", edits=edits)
    assert "Permission denied" in server.error("write_file", path="sealed/g", content="new")
    assert "Permission denied" in server.error("list_directory", path="closed")
    assert "Permission denied" in server.error("delete_file", path="closed", recursive=True)
    assert (root / "locked").read_text() == "old"

    assert server.text("read_text_file", path="passage/f") == "old"
    assert '"name": "closed",\n    "type": "directory",\n    "children": []' in server.text(
        "directory_tree", path="")
    found = server.text("grep_files", path="", pattern="old", output="files")
    *found, note = found.splitlines()
    assert found == [f"{root}/{name}" for name in ["locked", "sealed/f", "setid", "z"]]
    assert all(f"{root}/{name}" in note for name in ["closed", "drop", "passage"])

    for name in ["sealed/f", "drop", "setid"]:
        mode = mode_of(root / name)
        server.text("write_file", path=name, content="newer")
        assert mode_of(root / name) == mode
        server.text("append_file", path=name, content="!")
        (root / name).chmod(0o600)
        assert (root / name).read_text() == "newer!"


@as_root
def test_anothers_file_stays_theirs(plain_user):
    server, root, hand_over = plain_user
    hand_over()
    plant(root, {"f": "old text"})
    (root / "f").chmod(0o666)
    server.text("write_file", path="f", content="new")
    assert (root / "f").stat().st_uid == 0 and snapshot(root) == {"f": (0o100666, b"new")}


@not_on_windows("there is no limit on a file's size")
def test_a_write_that_runs_out_of_room_loses_nothing(start, root):
    import resource
    plant(root, {"f": "old", "linked": "old", "big": "x" * 9000})
    os.link(root / "linked", root / "twin")
    before, much = snapshot(root), "y" * 9000
    server = start("--tools", "files", root,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    for path in ["f", "linked", "new"]:
        server.error("write_file", path=path, content=much)
        server.error("append_file", path=path, content=much)
    server.error("copy_file", source="big", destination="copy")
    assert snapshot(root) == before


def start_with_mounts(start, root, script, options=""):
    """The mounts are the server's alone, and go when it does."""
    skip_on_windows("there are no Unix mounts")
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("no private mounts here")
    return start("-rm", "sh", "-ec", script + f'; exec "$0" {options} "$PWD"', TENON,
                 program="unshare", cwd=root)


def test_a_full_disk_loses_nothing(start, root):
    plant(root, {"disk": None, "big": "x" * 100_000})
    server = start_with_mounts(start, root, "mount -t tmpfs -o size=32k none disk; "
                               "echo old > disk/f; echo old > disk/g; ln disk/g disk/h")
    for path in ["disk/f", "disk/g"]:
        assert "No space" in server.error("write_file", path=path, content="y" * 100_000)
        assert "No space" in server.error("append_file", path=path, content="y" * 100_000)
        assert server.text("read_text_file", path=path) == "old\n"
    assert "No space" in server.error("move_file", source="big", destination="disk/big")
    assert server.text("list_directory", path="disk") == "[FILE] f\n[FILE] g\n[FILE] h"
    assert (root / "big").stat().st_size == 100_000


def test_a_mounted_file_is_written_in_place(start, root):
    plant(root, {"real": "old text", "mounted": ""})
    server = start_with_mounts(start, root, "mount --bind real mounted")
    server.text("write_file", path="mounted", content="new")
    assert (root / "real").read_text() == "new" and len(os.listdir(root)) == 2


@pytest.mark.parametrize("before, encoding, after", [
    (None, None, "é\n".encode()), (b"a", None, "aé\n".encode()), (b"a", "latin1", b"a\xe9\n"),
    (b"\xff\xfea\0", None, "\ufeffaé\n".encode("utf-16-le")),
    (b"\xfe\xff\0a", "utf-16", "\ufeffaé\n".encode("utf-16-be")),
    (None, "utf-16", "\ufeffé\n".encode("utf-16-le")),
])
def test_append(files, root, before, encoding, after):
    plant(root, {"d/f": before} if before else {"d/other": ""})
    said = files.text("append_file", path="d/f", content="é\n", encoding=encoding)
    assert said == "Successfully appended to d/f" and (root / "d/f").read_bytes() == after


def test_append_refuses_what_the_encoding_lacks(files, root):
    assert "'日'" in files.error("append_file", path="f", content="a日b", encoding="latin1")
    assert not snapshot(root)


def test_create_directory(files, root):
    for _ in range(2):
        said = files.text("create_directory", path="a/b/c")
        assert said == "Successfully created directory a/b/c"
    plant(root, {"f": ""})
    files.error("create_directory", path="f")
    files.error("create_directory", path="x/y/" + "z" * 300)
    assert sorted(snapshot(root)) == ["a", "a/b", "a/b/c", "f"]


def test_move_and_copy_replace_nothing(start_on_each_kernel, root):
    plant(root, possible({"f": "f", "g": "g", "folder/x": "x", "empty": None,
                          "dangling": Link("none")}))
    server, before = start_on_each_kernel(root), snapshot(root)
    for tool in ["move_file", "copy_file"]:
        for destination in ["g", "empty", "f", *unless_wine(["dangling"])]:
            assert "exists" in server.error(tool, source="f", destination=destination)
        server.error(tool, source="f", destination="no/f")
        server.error(tool, source="none", destination="new")
    assert "itself" in server.error("move_file", source="folder", destination="folder/in")
    server.error("move_file", source="folder", destination="empty")
    server.error("copy_file", source="folder", destination="new")
    assert snapshot(root) == before


def test_a_file_never_takes_the_name_of_the_folder_that_it_was_meant_for(files, root):
    plant(root, {"f": "f", "folder/x": "x"})
    for path in ["archive/", "archive/.", "archive/.//"]:
        for tool in ["move_file", "copy_file"]:
            assert "create_directory" in files.error(tool, source="f", destination=path)
        for tool in ["write_file", "append_file"]:
            assert "create_directory" in files.error(tool, path=path, content="")
    files.text("move_file", source="folder/", destination="archive/")
    assert sorted(snapshot(root)) == ["archive", "archive/x", "f"]


def test_the_source_is_never_said_to_be_in_the_way(files, root):
    plant(root, {"9\u202fAM": "only copy", "link": Link("9\u202fAM")})
    for tool, source in [("move_file", "9\u202fAM"), ("copy_file", "link")]:
        assert "do not delete" in files.error(tool, source=source, destination="9 AM")
    files.text("move_file", source="9 AM", destination="third")
    files.text("move_file", source="third", destination="9 AM")
    assert (root / "9 AM").read_text() == "only copy"


def test_move_takes_the_entry_itself(start_on_each_kernel, root):
    plant(root, {"f": "f", "folder/x": "x", "link": Link("f"), "out": Link("/nowhere")})
    server, before = start_on_each_kernel(root), snapshot(root)
    for name in ["link", "out", "folder", "f"]:
        said = server.text("move_file", source=name, destination=f"2{name}")
        assert said == f"Successfully moved {name} to 2{name}"
    assert snapshot(root) == {f"2{name}": entry for name, entry in before.items()}


@pytest.mark.parametrize("content", [b"", b"\xff" * 300_000, bytes(1 << 18),
                                     b"a" + bytes(1 << 19) + b"z"], ids=len)
def test_copy(files, root, content):
    plant(root, possible({"f": content, "link": Link("f")}))
    (root / "f").chmod(0o471)
    source = "f" if WINE else "link"
    said = files.text("copy_file", source=source, destination="g")
    assert said == f"Successfully copied {source} to g"
    assert snapshot(root)["g"] == (regular(0o471), content)


@pytest.mark.skipif(not LINUX, reason="only Linux is asked where a file has holes")
def test_a_copy_keeps_holes(files, root):
    with open(root / "f", "wb") as file:
        for at in range(0, 1 << 24, 1 << 16):
            file.seek(at)
            file.write(b"x")
        file.truncate(1 << 36)
    files.text("copy_file", source="f", destination="g")
    one, other = (root / "f").stat(), (root / "g").stat()
    assert other.st_size == one.st_size and other.st_blocks <= one.st_blocks + 64
    with open(root / "f", "rb") as source, open(root / "g", "rb") as copy:
        assert source.read(1 << 25) == copy.read(1 << 25)


def test_move_between_file_systems(start, root, other_disk):
    plant(root, {"f": "text", "folder/x": ""})
    (root / "f").chmod(0o741)
    os.utime(root / "f", (1000, 2000))
    server = start(root, other_disk)
    server.text("move_file", source="f", destination=f"{other_disk}/g")
    if not WINE:  # which gives all of a drive one volume number
        assert "file system" in server.error("move_file", source="folder",
                                             destination=f"{other_disk}/d")
    assert snapshot(other_disk) == {"g": (regular(0o741), b"text")}
    assert (other_disk / "g").stat().st_mtime == 2000
    assert sorted(snapshot(root)) == ["folder", "folder/x"]
    server.text("undo_changes")
    assert snapshot(root)["f"] == (regular(0o741), b"text") and not snapshot(other_disk)


@pytest.mark.parametrize("options", ["", "--no-undo"])
def test_a_delete_never_enters_another_file_system(start, root, options):
    plant(root, {"tree/a": "a", "tree/deep/my disk": None, "tree/z": "z", "bound/in": None,
                 "real/f": "kept"})
    server = start_with_mounts(start, root, "mount -t tmpfs none 'tree/deep/my disk'; "
                               "echo kept > 'tree/deep/my disk/f'; mount --bind real bound/in",
                               options)
    for path in ["tree", "tree/deep/my disk", "bound"]:
        assert "file system" in server.error("delete_file", path=path, recursive=True)
    assert server.text("read_text_file", path="tree/deep/my disk/f") == "kept\n"
    assert {"tree/a", "tree/z", "real/f"} < set(snapshot(root))


def test_delete(files, root):
    plant(root, possible({"f": "", "empty": None, "kept/x": "x", "link": Link("kept"),
                          "full/a/b/c": "", "full/a/e": None, "full/link": Link("../kept")}))
    assert "recursive" in files.error("delete_file", path="full")
    for path in ["f", "empty", *unless_wine(["link/"])]:
        said = files.text("delete_file", path=path)
        assert said.startswith(f"Successfully deleted {path}\n") and "not free yet" in said
    files.text("delete_file", path="full", recursive=True)
    files.error("delete_file", path="f")
    assert sorted(snapshot(root)) == ["kept", "kept/x"]


def test_a_new_name_may_begin_with_the_old(files, root):
    plant(root, {"notes/f": "kept"})
    files.text("move_file", source="notes", destination="notes.old")
    assert (root / "notes.old/f").read_text() == "kept"
