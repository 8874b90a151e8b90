"""A path reaches the file that was meant, or its refusal leads there."""
import os
import unicodedata

import pytest

from systems import WINDOWS, not_on_windows, skip_on_windows
from wire.files.trees import Link, plant, possible, snapshot


def creations(path):
    return [("write_file", {"path": path, "content": "x"}),
            ("append_file", {"path": path, "content": "x"}), ("create_directory", {"path": path}),
            ("copy_file", {"source": "plain", "destination": path}),
            ("move_file", {"source": "plain", "destination": path})]


@pytest.mark.parametrize("sent, meant", [
    ("my\\ file", "my file"), ('"my file"', "my file"), ("'my dir/new'", "my dir/new"),
    ("`new`", "new"), ("my%20file", "my file"), ("my%20dir/new", "my dir/new"),
    ("my\\ dir/new\\ \\(1\\)", "my dir/new (1)"), (" my file", "my file"),
    ("my file\n", "my file"), ("my dir\\new", "my dir/new"), ("$HOME/new", "~/new"),
    ("${HOME}/a/b", "~/a/b"), ('"{root}/new"', "{root}/new"), (" {root}/new", "{root}/new")])
def test_a_path_written_for_a_shell_makes_no_twin(files, root, sent, meant):
    if "\\" in sent:
        skip_on_windows("a backslash separates names")
    sent, meant = (text.replace("{root}", str(root)) for text in (sent, meant))
    plant(root, {"my file": "old", "my dir": None, "plain": ""})
    before = snapshot(root)
    for name, arguments in creations(sent) + [("read_text_file", {"path": sent})]:
        assert f"Did you mean '{meant}'?" in files.error(name, **arguments)
    assert snapshot(root) == before


@not_on_windows("a backslash separates names")
def test_odd_names_that_are_meant_work(files, root):
    plant(root, {"my\\ file": "", "my file": "", "a\\ b": None, "~old": None, " c": None})
    for path in ["my\\ file", "a\\ b/new", "~old/new", " c/new", "100%25", "a%20b.txt", "~$lock",
                 "$id.tsx", "it's", "back\\slash", "file:name", './"quoted"']:
        files.text("write_file", path=path, content="x")
        assert (root / path).read_text() == "x"


@pytest.mark.parametrize("scheme", ["file://", "file://localhost", "FILE:"])
def test_a_file_url_is_its_path(files, root, scheme):
    root_in_url = root.as_uri().removeprefix("file://")
    files.text("write_file", path=f"{scheme}{root_in_url}/my%20file", content="x")
    files.text("create_directory", path=f"{scheme}{root_in_url}/a/b")
    assert sorted(os.listdir(root)) == ["a", "my file"]
    assert "outside" in files.error("read_text_file", path=f"{scheme}{root_in_url}/%2e%2e/f")


@pytest.mark.parametrize("path, cause", [("file://elsewhere/a", "URL"), ("file://new", "URL"),
                                         ("https://example.test/a", "URL"), ("~bob/a", "shell")])
def test_what_is_no_path_makes_no_folder(files, root, path, cause):
    plant(root, {"plain": ""})
    if WINDOWS and path.startswith("file://e"):
        cause = "outside"  # It is a share there.
    for name, arguments in creations(path):
        assert cause in files.error(name, **arguments)
    assert os.listdir(root) == ["plain"]


@pytest.mark.parametrize("path", ["real/typo/..", "real/f/..", "real/link/..", "real/typo/../f",
                                  "real/link/sub/../../f", "real/typo/../../real"])
def test_dots_after_what_is_no_folder_change_nothing(files, root, path):
    entries = {"real/f": "x", "real/link": Link("../other"), "other/sub": None, "plain": ""}
    plant(root, entries if "link" in path else possible(entries))
    before = snapshot(root)
    for name, arguments in creations(path) + [("delete_file", {"path": path, "recursive": True})]:
        assert "has .. after" in files.error(name, **arguments)
    assert snapshot(root) == before
    files.text("write_file", path="../work/other/sub/../../real/f", content="y")
    assert (root / "real/f").read_text() == "y"


@pytest.mark.parametrize("path, near", [
    pytest.param("readme.md", "'README.md'.", marks=not_on_windows("case does not count")),
    ("README", "'README.md'."), ("src/mian.c", "'main.c'."),
    ("src/main.h", "'main.c'."), ("scr/main.c", "'src'."), ("config.yml", "'config.yaml'."),
    ("log5.txt", "'log1.txt', 'log2.txt', 'log3.txt'."), ("vault.tx", None), ("other", None)])
def test_a_missing_path_names_what_is_nearly_it(start, root, path, near):
    plant(root, {name: "" for name in ["README.md", "src/main.c", "config.yaml", "vault.txt",
                                       *(f"log{i}.txt" for i in range(1, 5))]})
    refusal = start(root, "--hide", "vault.txt").error("read_text_file", path=path)
    assert "ENOENT" in refusal
    assert refusal.endswith(f"': {near}" if near else "List its folder to see what is there.")


def test_a_missing_parent_names_what_is_nearly_it(files, root):
    plant(root, {"notes": None})
    assert "'notes'" in files.error("write_file", path="note/new", content="")


@not_on_windows("a name is never invalid UTF-8")
def test_other_spellings_are_found_in_a_huge_folder(files, root):
    plant(root, {"f": ""})
    for i in range(30000):
        os.link(root / "f", root / f"{i}")
    for i in range(10):
        split = unicodedata.normalize("NFD", f"caf\u00e9{i}")
        for stored, sent in [(split, f"caf\u00e9{i}"), (f"at {i}\u202fAM", f"at {i} AM"),
                             (f"d\udce9{i}", f"d\\xe9{i}")]:
            plant(root, {stored: sent})
            assert files.text("read_text_file", path=sent) == sent


def test_a_url_that_holds_nul_names_no_file(files, root):
    assert "URL" in files.error("write_file", path=root.as_uri() + "/a%00b", content="")
    assert not list(root.iterdir())
