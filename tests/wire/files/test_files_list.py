"""Listing, describing and finding by name."""
import json
import os
import random
import subprocess

import pytest

from systems import WINDOWS, WINE
from wire.files.trees import Link, plant, possible


def test_a_listing_is_in_byte_order(files, root):
    assert files.text("list_directory", path="") == ""
    plant(root, {"b": None, "B": "", ".a": "", "é": "", "prefix-long-2": "", "prefix-long-10": "",
                 "to-b": Link("b")})
    assert files.text("list_directory", path="").split("\n") == [
        "[FILE] .a", "[FILE] B", "[DIR] b", "[FILE] prefix-long-10", "[FILE] prefix-long-2",
        "[FILE] to-b", "[FILE] é"]
    assert "not a directory" in files.error("list_directory", path="B")


@pytest.mark.parametrize("size, shown", [(0, "0 B"), (1023, "1023 B"), (1152, "1.13 KB"),
                                         (1048575, "1024.00 KB"), (5 << 30, "5.00 GB")])
def test_a_size(files, root, size, shown):
    plant(root, {"😀": ""})
    os.truncate(root / "😀", size)
    assert files.text("list_directory_with_sizes", path="") == (
        f"[FILE] 😀{' ' * 28} {shown:>10}\n\nTotal: 1 files, 0 directories\nCombined size: {shown}")


def test_so_is_the_listing_of_a_large_folder(files, root):
    dice = random.Random(1)
    names = {dice.choice(["", "a", "a long shared start "]) +
             "".join(dice.choices("aB0é~", k=dice.randint(1, 9))) for _ in range(1500)}
    plant(root, dict.fromkeys(names, ""))
    assert files.text("list_directory", path="").split("\n") == [
        f"[FILE] {name}" for name in sorted(names, key=str.encode)]


def test_sizes_of_links_and_their_order(files, root):
    plant(root.parent, {"secret": "x" * 77})
    plant(root, {"a": "x", "B": "x" * 9, "c": None, "in": Link("B"), "out": Link("../secret")})

    def rows(order):
        text = files.text("list_directory_with_sizes", path="", sortBy=order)
        assert text.endswith("\n\nTotal: 4 files, 1 directories\nCombined size: 19 B")
        return [" ".join(row.split()[1:]) for row in text.split("\n")[:5]]

    assert rows("name") == ["a 1 B", "B 9 B", "c", "in 9 B", "out 0 B"]
    assert [row for row in rows("size") if row != "c"] == ["B 9 B", "in 9 B", "a 1 B", "out 0 B"]


@pytest.mark.parametrize("zone, shown", [
    ("UTC", "Sun Sep 09 2001 01:46:40 GMT+0000 (Coordinated Universal Time)"),
    ("EST5", "Sat Sep 08 2001 20:46:40 GMT-0500 (EST)")])
def test_file_info(start, root, monkeypatch, zone, shown):
    monkeypatch.setenv("TZ", zone)
    plant(root, possible({"f": "abc", "link": Link("f")}))
    os.utime(root / "f", (1e9, 1e9))
    (root / "f").chmod(0o4044)
    size, created, *rest = start(root).text("get_file_info",
                                            path="f" if WINE else "link").split("\n")
    if WINDOWS:  # which has its own names for zones
        shown = shown[:shown.index("(")] + rest[0][rest[0].index("("):]
    assert size == "size: 3" and created.startswith("created: ")
    assert rest == [f"modified: {shown}", f"accessed: {shown}", "isDirectory: false",
                    "isFile: true", "permissions: 444" if WINDOWS else "permissions: 044"]


def as_tree(shape):
    """A list is a folder's children, and ... a folder that is not opened."""
    return [{"name": name, "type": "file" if inside is None else "directory",
             **({"children": as_tree(inside)} if isinstance(inside, dict) else {})}
            for name, inside in shape.items()]


@pytest.mark.parametrize("options, shape", [
    ({}, {"a": {"b": {"x.c": None}, "e": {}}, "link": None, 'é"': None}),
    ({"depth": 1}, {"a": ..., "link": None, 'é"': None}),
    ({"depth": 2, "excludePatterns": ["l*", "é?"]}, {"a": {"b": ..., "e": ...}}),
    ({"excludePatterns": ["b", "*.c", "link"]}, {"a": {"e": {}}, 'é"': None}),
    ({"excludePatterns": ["a/**", "[l]ink"]}, {"a": {}, 'é"': None}),
    ({"excludePatterns": ["**"]}, {}),
])
def test_a_tree(files, root, options, shape):
    plant(root, {"a/b/x.c": "", "a/e": None, 'é"': "", "link": Link("a")})
    expected = json.dumps(as_tree(shape), indent=2, ensure_ascii=False)
    assert files.text("directory_tree", path="", **options) == expected


@pytest.mark.parametrize("pattern, excludes, found", [
    ("*.c", [], ".h.c a.c"), ("./a.c", [], "a.c"), ("#x", [], "#x"), ("*.C", [], ""),
    ("**/*.c", [], ".h.c a.c src/b.c src/deep/c.c"), ("src/**", ["**/deep"], "src/b.c"),
    ("**/*.c", ["src", ".*"], "a.c"), ("{src/*,a}.c", [], "a.c src/b.c"), ("to-*", [], "to-src"),
    ("!**/*[-.]*", [], "#x src src/deep"),
])
def test_search(files, root, pattern, excludes, found):
    plant(root, {"a.c": "", ".h.c": "", "#x": "", "src/b.c": "", "src/deep/c.c": ""})
    links = {"to-src": Link("src"), "to-none": Link("none"), "to-outside": Link("..")}
    plant(root, links if "to-" in found else possible(links))
    expected = "\n".join(f"{root}/{name}" for name in found.split()) or "No matches found"
    text = files.text("search_files", path="", pattern=pattern, excludePatterns=excludes)
    assert text == expected


@pytest.mark.parametrize("pattern, name", [("@(a|b)", "extended"), ("x{1..3}", "range")])
def test_what_a_glob_lacks_is_refused_by_name(files, pattern, name):
    assert name in files.error("search_files", path="", pattern=pattern)
    assert name in files.error("directory_tree", path="", excludePatterns=[pattern])
    assert name in files.error("grep_files", path="", pattern="x", glob=pattern)


@pytest.mark.parametrize("tool, arguments, advice", [
    ("list_directory", {}, ["search_files"]), ("list_directory_with_sizes", {}, ["search_files"]),
    ("directory_tree", {}, ["depth", "skipIgnored"]), ("search_files", {"pattern": "**"}, []),
    ("grep_files", {"pattern": "x"}, []), ("grep_files", {"pattern": "x", "context": 1}, []),
])
def test_a_cut_answer_is_the_start_of_the_whole(start, files, root, tool, arguments, advice):
    plant(root, {f"{i:03}/f": "x\n" for i in range(200)})
    whole = files.text(tool, path="", **arguments)
    cut = start(root, "--max-result", 1000).text(tool, path="", **arguments)
    shown, notice = cut.rsplit("\n", 1)
    assert shown == whole[:1000].rsplit("\n", 1)[0]
    assert notice.startswith("[Cut") and all(word in notice for word in advice)


def test_limits_of_a_walk(files, root):
    assert "1000" in files.error("directory_tree", path="", excludePatterns=["a"] * 1001)
    assert "8191" in files.error("search_files", path="", pattern="a" * 8192)
    plant(root, {"a/.gitignore": "#" * (9 << 20), "a/b": None})
    for path in ["", "a", "a/b"]:
        assert ".gitignore" in files.error("grep_files", path=path, pattern="x")


def test_a_deep_tree(files, root):
    deep = "d/" * 150
    files.text("create_directory", path=deep)
    files.text("write_file", path=deep + "f", content="x")
    assert files.text("grep_files", path="", pattern="x") == f"{root}/{deep}f:1:x"
    files.text("delete_file", path="d", recursive=True)
    assert not os.listdir(root)


def test_a_walk_stops_at_the_deadline(start, root):
    plant(root, {"x" * 200 + str(i): "" for i in range(2000)})
    server = start(root, "--timeout", 1)
    slow = ["*x" * 100 + f"*{i}y?" for i in range(50)]
    server.error("search_files", path="", pattern="*", excludePatterns=slow)
    server.text("write_file", path="next", content="the walk has given up its turn")


def test_ignore_rules_agree_with_git(files, root):
    chance = random.Random(3)
    names = ["a", "b", "ab", "a.o", "#c", "!d", "e ", "{a,b}", "é"]
    parts = ["a", "b", "*", "**", "?", "??", "a*", "*.o", "[ab]", "[!a]*", "\\#c", "#c", "\\!d",
             "e\\ ", "e ", "{a,b}", "?**", "***", "[", "[[:alpha:]]", "A", "a\\"]
    folders = ["", "a/", "b/", "a/a/", "a/ab/", "b/a.o/", "a/a/b/"]
    plant(root, {folder: None for folder in folders[1:]})
    plant(root, {folder + name: "" for folder in folders for name in names
                 if f"{folder}{name}/" not in folders})
    plant(root, {folder + ".gitignore": "" for folder in folders[:4]})
    entries = [str(path.relative_to(root)) for path in root.rglob("*")]
    subprocess.run(["git", "init", "-q", "--template=", root], check=True)

    def rule():
        return (chance.choice(["", "", "!"]) + chance.choice(["", "", "/"]) +
                "/".join(chance.choices(parts, k=chance.choice([1, 1, 2, 3]))) +
                chance.choice(["", "", "/", "  "]) + chance.choice(["\n", "\r\n"]))

    for _ in range(150):
        rules = {folder + ".gitignore": chance.choice(["", "\ufeff"]) +
                 "".join(rule() for _ in range(chance.randint(0, 4))) for folder in folders[:4]}
        plant(root, rules)
        ignored = subprocess.run(["git", "-C", root, "check-ignore", "-z", "--stdin"], text=True,
                                 input="\0".join(entries), capture_output=True).stdout.split("\0")
        for top in ["", "a/a/"] if "a/a" not in ignored else [""]:
            found = files.text("search_files", path=top, pattern="**", skipIgnored=True)
            kept = {f"{root}/{name}" for name in entries if name.startswith(top)
                    and name not in ignored}
            assert set(found.split("\n")) == (kept or {"No matches found"}), rules
