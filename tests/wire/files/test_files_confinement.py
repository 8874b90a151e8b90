"""No path leaves the allowed folders or enters a hidden entry, with openat2 or without it."""
import os
import threading
import unicodedata

import pytest

from systems import not_on_windows
from wire.files.trees import Link, plant, possible, snapshot, unless_wine


def calls_on(path):
    edits = [{"oldText": "secret", "newText": "x"}]
    return [("read_text_file", {"path": path}), ("read_media_file", {"path": path}),
            ("get_file_info", {"path": path}), ("list_directory", {"path": path}),
            ("list_directory_with_sizes", {"path": path}), ("directory_tree", {"path": path}),
            ("search_files", {"path": path, "pattern": "**"}),
            ("grep_files", {"path": path, "pattern": "s"}),
            ("copy_file", {"source": path, "destination": "copy"}),
            ("write_file", {"path": path, "content": "x"}),
            ("append_file", {"path": path, "content": "x"}),
            ("edit_file", {"path": path, "edits": edits}), ("create_directory", {"path": path})]


def calls_on_entry(path):
    return [("delete_file", {"path": path, "recursive": True}),
            ("move_file", {"source": path, "destination": "moved"}),
            ("move_file", {"source": "plain", "destination": path}),
            ("copy_file", {"source": "plain", "destination": path})]


def assert_denied(server, calls):
    for name, arguments in calls:
        assert "Access denied" in server.error(name, **arguments), (name, arguments)


def test_nothing_outside_is_reached(start_on_each_kernel, root):
    outside = root.parent / "work-old"
    plant(outside, {"secret": "secret"})
    plant(root, possible({"plain": "p", "sub": None, "up": Link(".."), "abs": Link(outside),
                          "file": Link("../work-old/secret"), "dangling": Link("../work-old/new"),
                          "chain": Link("sub/../file"), "sub/back": Link("../../work-old")}))
    before = snapshot(root.parent)
    server = start_on_each_kernel(root)
    for path in ["../work-old/secret", f"{outside}/secret", f"{outside}/new", str(outside), "..",
                 f"{root}/../work-old/secret", "/", "~/secret", "C:\\secret", "c:/secret",
                 *unless_wine(["up/work-old/secret", "abs/secret", "abs/new", "abs/no/such",
                               "sub/back/secret"])]:
        assert_denied(server, calls_on(path) + calls_on_entry(path))
    for link in unless_wine(["up", "abs", "file", "dangling", "chain"]):
        assert_denied(server, calls_on(link))
    assert snapshot(root.parent) == before


def test_a_refusal_does_not_tell_what_is_outside(files, root):
    plant(root, {"link": Link("../other")})
    paths = ["../other/f", "link/f", "../other/f/g"]
    before = [files.error("read_text_file", path=path) for path in paths]
    plant(root.parent, {"other/f": "x"})
    assert [files.error("read_text_file", path=path) for path in paths] == before
    assert str(root) in before[0]


def test_links_that_end_inside_work(start_on_each_kernel, root):
    second = root.parent / "second"
    plant(second, {"deep/f": "second", "g": "beside"})
    plant(root, {"a/f": "first", "rel": Link("a/f"), "abs": Link(root / "a"), "here": Link("."),
                 "a/up": Link(".."), "over": Link("../second/deep"), "turn": Link("over/../g"),
                 "new": Link("a/made"), "loop": Link("loop")})
    server = start_on_each_kernel(root, second)
    for path, text in [("rel", "first"), ("abs/f", "first"), ("here/here/a/up/rel", "first"),
                       ("over/f", "second"), ("turn", "beside"), ("missing/../a//./f/", "first")]:
        assert server.text("read_text_file", path=path) == text
    assert server.text("list_directory", path="a/up") == server.text("list_directory", path="")
    server.text("write_file", path="new", content="made")
    server.text("write_file", path="rel", content="changed")
    assert (root / "a/made").read_text() == "made" and (root / "a/f").read_text() == "changed"
    assert (root / "new").is_symlink() and (root / "rel").is_symlink()
    assert "symbolic links" in server.error("read_text_file", path="loop")


def test_forty_links_are_the_most(files, root):
    plant(root, {"0": "end", **{str(i): Link(i - 1) for i in range(1, 42)}})
    assert files.text("read_text_file", path="40") == "end"
    files.error("read_text_file", path="41")


def test_a_link_swapped_during_calls_gains_nothing(start_on_each_kernel, root):
    outside = root.parent / "outside"
    plant(outside, {"f": "secret"})
    plant(root, {"folder/f": "inner", "link": Link(outside), "file": "inside",
                 "pointer": Link(outside / "f")})
    server, before, done = start_on_each_kernel(root), snapshot(outside), threading.Event()

    def swap():
        while not done.is_set():
            for name, spot in [("folder", "d"), ("link", "d"), ("file", "f"), ("pointer", "f")]:
                os.rename(root / name, root / spot)
                os.rename(root / spot, root / name)

    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        for _ in range(150):
            for result in [server.call("read_text_file", path="d/f"),
                           server.call("read_text_file", path="f"),
                           server.call("grep_files", path="", pattern="s")]:
                assert "secret" not in str(result)
            server.call("append_file", path="d/f", content="+")
            server.call("write_file", path="d/made", content="")
    finally:
        done.set()
        swapper.join()
    assert snapshot(outside) == before


def test_a_replaced_allowed_folder(start_on_each_kernel, root):
    plant(root.parent, {"work/f": "old", "outside/f": "secret"})
    server = start_on_each_kernel(root)
    root.rename(root.parent / "work.old")
    root.symlink_to("outside")
    server.error("read_text_file", path="f")
    root.unlink()
    plant(root, {"f": "new"})
    assert server.text("read_text_file", path="f") == "new"


def test_a_folder_named_through_a_link(start_on_each_kernel, root):
    alias = root.parent / "alias"
    alias.symlink_to(root)
    plant(root, {"f": "x", "by-alias": Link(alias / "f"), "around": Link("../alias/f")})
    server = start_on_each_kernel(alias)
    assert server.text("list_allowed_directories") == f"Allowed directories:\n{alias}\n{root}"
    for path in [f"{alias}/f", f"{root}/f", "f", "by-alias", "around"]:
        assert server.text("read_text_file", path=path) == "x"
    assert server.text("search_files", path=str(alias), pattern="f") == f"{root}/f"


def test_home_and_relative_folders(start, root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    plant(root, {"notes/f": "x", "notes/~": "tilde", "other/f": "y"})
    server = start("~/notes", ".", cwd=root / "other")
    assert server.text("read_text_file", path="~/notes/f") == "x"
    assert server.text("read_text_file", path="./~") == "tilde"
    assert server.text("read_text_file", path="f") == "x"
    assert server.text("read_text_file", path="../other/f") == "y"


@not_on_windows("each drive has a top of its own")
def test_the_top_of_the_file_system_can_be_allowed(start_on_each_kernel, root):
    plant(root, {"f": "x"})
    server = start_on_each_kernel("--read-root", "/")
    assert server.text("read_text_file", path=f"{root}/f") == "x"
    assert server.text("grep_files", path=str(root), pattern="x") == f"{root}/f:1:x"
    assert server.text("search_files", path="/", pattern=root.parts[1]) == "/" + root.parts[1]


@pytest.mark.parametrize("path", ["a\0b", "x" * 300, "x/" * 3000, "f/g"])
def test_an_impossible_path_is_refused(files, root, path):
    plant(root, {"f": "x", "a": "x"})
    before = snapshot(root)
    for name, arguments in calls_on(path):
        files.error(name, **arguments)
    assert snapshot(root) == before


def test_the_innermost_folder_decides_on_writing(start_on_each_kernel, root):
    plant(root, possible({"plain": "p", "box/ro/f": "secret", "box/ro/rw": None,
                          "link": Link("box/ro/f")}))
    server = start_on_each_kernel(root, "--read-root", root / "box/ro", root / "box/ro/rw")
    before = snapshot(root)
    assert server.text("read_text_file", path="box/ro/f") == "secret"
    for path in ["box/ro/f", *unless_wine(["link"])]:
        assert_denied(server, calls_on(path)[-4:])
    assert_denied(server, calls_on_entry("box/ro/f"))
    for path in ["box", "box/ro", "box/ro/rw", ""]:
        server.error("delete_file", path=path, recursive=True)
        server.error("move_file", source=path, destination="elsewhere")
    assert snapshot(root) == before
    server.text("copy_file", source="box/ro/f", destination="box/ro/rw/f")


def test_hidden_entries(start_on_each_kernel, root):
    plant(root, {"plain": "p", ".env": "secret", "a/b/KEY.PEM": "secret", "vault/f": "secret",
                 "conf/prod/f": "secret", "a/conf/prod": "shown", "draft/prod": "x"})
    plant(root, possible({"to-env": Link(".env"), "to-vault": Link("vault"),
                          "to-new": Link("new.pem")}))
    server = start_on_each_kernel(root, "--hide", ".env", "--hide", "*.pem", "--hide", "vault/",
                                  "--hide", "conf/prod", "--hide", "next/prod")
    before = snapshot(root)
    for path in [".env", ".ENV", "a/b/KEY.PEM", "new.pem", "vault", "vault/f", "conf/prod/f",
                 "x/.env/y", *unless_wine(["to-vault/f"])]:
        assert_denied(server, calls_on(path) + calls_on_entry(path))
    for link in unless_wine(["to-env", "to-vault", "to-new"]):
        assert_denied(server, calls_on(link))
    for holder in ["a", "a/b", "conf"]:
        assert_denied(server, calls_on_entry(holder)[:2])
    assert_denied(server, [("move_file", {"source": "draft", "destination": "next"})])
    assert snapshot(root) == before

    found = server.text("search_files", path="", pattern="**").replace(f"{root}/", "")
    assert found.split() == ["a", "a/b", "a/conf", "a/conf/prod", "conf", "draft", "draft/prod",
                             "plain"]
    assert server.text("grep_files", path="", pattern="secret") == "No matches found"
    assert "PEM" not in server.text("directory_tree", path="")
    assert "Combined size: 1 B" in server.text("list_directory_with_sizes", path="")


@pytest.mark.parametrize("glob", ["/a/key", "{root}/a/key", "~/a/key", "./a/key", "**/key"])
def test_ways_to_spell_what_is_hidden(start, root, glob, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    plant(root, {"a/key": "secret"})
    server = start(root, "--hide", glob.format(root=root))
    assert "Access denied" in server.error("read_text_file", path="a/key")


def test_a_name_is_found_by_its_look(files, root):
    composed, split = (unicodedata.normalize(form, "é") for form in ("NFC", "NFD"))
    plant(root, {f"{split}/caf{composed}": "accent", "at 9\u202fAM.txt": "shot",
                 "a\u00a0b": "one", "a\u202fb": "two"})
    assert files.text("read_text_file", path=f"{composed}/caf{split}") == "accent"
    assert files.text("read_text_file", path="at 9 AM.txt") == "shot"
    assert files.text("read_text_file", path="a\u202fb") == "two"
    assert "ambiguous" in files.error("write_file", path="a b", content="")

    files.text("write_file", path=f"{composed}/caf{split}", content="again")
    files.text("write_file", path=f"{composed}/new{split}", content="")
    assert sorted(os.listdir(root / split)) == [f"caf{composed}", f"new{split}"]


def test_another_look_does_not_reach_a_hidden_name(start, root):
    plant(root, {"my\u00a0key": "secret"})
    assert_denied(start(root, "--hide", "my\u00a0key"), calls_on("my key"))


@not_on_windows("a name is never invalid UTF-8")
def test_a_name_that_is_not_utf8_can_be_used(files, root):
    plant(root, {os.fsdecode(b"d\xe9/caf\xe9\xff"): "latin"})
    assert files.text("list_directory", path="d\\xe9") == "[FILE] caf\\xe9\\xff"
    shown = files.text("search_files", path="", pattern="*/caf*")
    assert shown == f"{root}/d\\xe9/caf\\xe9\\xff"
    assert files.text("read_text_file", path=shown) == "latin"
    assert '"caf\\\\xe9\\\\xff"' in files.text("directory_tree", path="")


@not_on_windows("there are no FIFOs")
def test_a_fifo_is_never_waited_on(files, root):
    os.mkfifo(root / "pipe")
    for name, arguments in calls_on("pipe"):
        if name != "get_file_info":
            files.error(name, **arguments)
    assert "FIFO" in files.error("read_text_file", path="pipe")
    os.mkfifo(root / ".gitignore")
    assert files.text("grep_files", path="", pattern="x") == "No matches found"
    assert "isFile: false" in files.text("get_file_info", path="pipe")
    files.text("move_file", source="pipe", destination="moved")
    files.text("delete_file", path="moved")


@pytest.mark.parametrize("order", [1, -1])
def test_a_folder_named_both_ways_is_read_only(start, root, order):
    server = start(*[f"--root={root}", f"--read-root={root}"][::order])
    assert "read" in server.error("write_file", path="f", content="")
    assert not list(root.iterdir())


def test_a_hidden_glob_may_end_in_a_slash_or_name_a_real_path(start, root, tmp_path):
    plant(root, {"keys/f": "secret", "real": "secret", "open": "shown"})
    (tmp_path / "alias").symlink_to(root)
    plant(tmp_path, {"other/f": ""})
    server = start(tmp_path / "alias", tmp_path / "other", "--hide=keys/", f"--hide={root}/real")
    assert server.text("list_directory", path="") == "[FILE] open"
    for path in "keys/f", "real":
        assert "Access denied" in server.error("read_text_file", path=path)


def test_a_path_that_links_make_too_long_is_refused(files, root):
    for step in range(4):
        (root / f"{step}").symlink_to(f"{step + 1}" + "/." * 2000)
    assert "too long" in files.error("read_text_file", path="0/f")


@pytest.mark.parametrize("glob", ["link/key", "link/k*", "./link", "{root}/link/key",
                                  "../work/[[]a]/key", "{root}/./link//key", "[a]/../link/key"])
def test_a_hiding_glob_covers_what_it_really_names(start, root, glob):
    plant(root, {"[a]/key": "secret", "link": Link("[a]"), "open": "plain"})
    server = start(root, "--hide", glob.format(root=root))
    for path in ["link/key", "[a]/key"]:
        assert "Access denied" in server.error("read_text_file", path=path)
    assert server.text("grep_files", path="", pattern="secret|plain") == f"{root}/open:1:plain"


@pytest.mark.parametrize("allowed", ["private", "private/deep"])
def test_an_allowed_folder_below_a_hidden_path_is_hidden(start, root, allowed):
    plant(root, {"private/deep/key": "secret"})
    server = start(root / allowed, "--hide", root / "private")
    assert "hidden" in server.error("read_text_file", path=f"{root}/private/deep/key")
    assert "hidden" in server.error("list_directory", path="")
