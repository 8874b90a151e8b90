"""The same seeded calls go to tenon and to the reference filesystem server, on twin trees.

Texts and trees must be the same. The calls keep clear of what tenon-files(7) lists as different,
and the last test shows the worst of those differences.
"""
import json
import os
import random
import re

import pytest

from interop.installed import node, npm_package
from wire.files.trees import Link, plant, snapshot

WORDS = ["alpha", "beta", "gamma", "é", "😀", "$&", "```", "{", "}", "x = 1", "\\n", '"']
NAMES = ["a", "b", "src", "lib", "main.c", "util.h", "Notes.md", "data1", "data2", "img.dat",
         "tune.bin", "my file", "z" * 35]
GLOBS = ["*", "**", "*.c", "**/*.c", "**/*.{c,h}", "src/**", "**/a/**", "*/*", "**/data?", "a",
         "**/[a-c]", "**/[!a-m]*", "{a,b}/**/*.md", "!*.c", "**/*[[:digit:]]", "src/*/main.c",
         "**/my\\ file", "lib", "a/b", "**/.*", "*/**/b", "data1"]


class Twins:
    def __init__(self, serve, folder):
        self.roots = [folder.resolve() / name for name in ("one", "two")]
        for root in self.roots:
            root.mkdir()
        script = npm_package("@modelcontextprotocol/server-filesystem") / "dist/index.js"
        self.servers = [serve("--tools", "files", self.roots[0]),
                        serve(script, self.roots[1], program=node(18))]
        for server in self.servers:
            server.initialize()

    def plant(self, entries):
        for root in self.roots:
            plant(root, entries)

    def call(self, name, arguments):
        """Each server's blocks, or None for a failure. ROOT stands for its own folder."""
        answers = []
        for server, root in zip(self.servers, self.roots):
            own = json.loads(json.dumps(arguments).replace("ROOT", str(root)))
            result = server.call(name, **own)
            shown = json.dumps(result["content"], sort_keys=True).replace(str(root), "ROOT")
            answers.append(None if result.get("isError") else json.loads(shown))
        return answers


@pytest.fixture
def twins(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    return Twins(serve, tmp_path)


def some_text(chance, most):
    lines = ["  " * chance.randint(0, 2) + " ".join(chance.choices(WORDS, k=chance.randint(0, 2)))
             for _ in range(chance.randint(0, most))]
    return "\n".join(lines) + chance.choice(["", "\n", "\n"])


def some_edits(chance, text):
    """Each oldText occurs once or not at all, and none begins within a line's indentation."""
    edits = []
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(text) + 1)
        old, new = text[at:at + chance.randint(5, 60)], some_text(chance, 4)
        lead = text[:at].rpartition("\n")[2]
        if old and text.find(old) == text.rfind(old) and (lead.strip() or not lead):
            edits.append({"oldText": old, "newText": new})
            text = text.replace(old, new)
    return edits + [{"oldText": "absent", "newText": ""}] * (chance.random() < 0.1)


def some_call(chance, root):
    entries = sorted(root.rglob("*"))
    files = [path for path in entries if path.is_file()] or [root / "none"]
    folders = [root] + [path for path in entries if path.is_dir() and not path.is_symlink()]

    def spell(path):
        return chance.choice(["ROOT/", "", "./", "ROOT/.//"]) + str(path.relative_to(root))

    def new():
        return spell(chance.choice(folders) / chance.choice(NAMES))

    def mostly(path):
        return chance.choices([spell(path), new(), "../outside", "ROOT-old/f"], [20, 2, 1, 1])[0]

    chosen = chance.choice(files)
    text = chosen.read_text() if chosen.exists() else ""
    file, folder = mostly(chosen), mostly(chance.choice(folders))
    top = "ROOT/" + str(chance.choice(folders).relative_to(root))
    movable = [path for path in entries if not path.is_symlink() and path.name != "target"]
    excludes = chance.sample([glob for glob in GLOBS[2:] if "!*" not in glob], chance.randint(0, 2))
    edit = ("edit_file", {"path": spell(chosen), "edits": some_edits(chance, text),
                          "dryRun": chance.random() < 0.3})
    return chance.choice([
        edit, edit, edit,
        (chance.choice(["read_file", "read_text_file"]), {"path": file}),
        ("read_text_file", {"path": file, "head": chance.randint(0, 40)}),
        ("read_text_file", {"path": spell(chosen),
                            "tail": 0 if text.endswith("\n") else chance.randint(1, 40)}),
        ("read_media_file", {"path": file}),
        ("read_multiple_files", {"paths": [file, spell(chance.choice(files)), "none"]}),
        ("write_file", {"path": chance.choice([file, new(), new(), "no/such/f"]),
                        "content": some_text(chance, 60)}),
        ("create_directory", {"path": new() + chance.choice(["", "/a", "/b/src"])}),
        ("list_directory", {"path": folder}),
        ("list_directory_with_sizes", {"path": folder, "sortBy": chance.choice(["name", "size"])}),
        ("directory_tree", {"path": top, "excludePatterns": excludes}),
        ("search_files", {"path": top, "pattern": chance.choice(GLOBS),
                          "excludePatterns": excludes}),
        ("move_file", {"source": spell(chance.choice(movable)), "destination": new()}),
        ("get_file_info", {"path": file}),
        ("list_allowed_directories", {}),
    ])


def settled(name, blocks):
    """Without the wording of errors, tenon's hints, and the moment of each twin's work."""
    if blocks and name == "read_multiple_files":
        return re.sub(r"Error - .*", "Error", blocks[0]["text"])
    if blocks and name == "search_files":
        return re.sub(r"(?s)^(No matches found)\n\[.*", r"\1", blocks[0]["text"])
    if blocks and name == "edit_file":
        return re.sub(r"(?<=`\n\n)\[.*\]$", "", blocks[0]["text"])
    if blocks and name == "get_file_info":
        return re.sub(r"\w{3} \w{3} \d\d \d{4} \d\d:\d\d:\d\d", "TIME", blocks[0]["text"])
    return blocks


@pytest.mark.parametrize("seed", range(3))
def test_same_texts_and_trees(twins, seed):
    chance, succeeded = random.Random(seed), set()
    twins.plant({"/".join(chance.choices(NAMES[:4], k=chance.randint(0, 3)) + [name]):
                 some_text(chance, 60) for name in NAMES[4:] * 4})
    twins.plant({"target": "x" * 1152, "link": Link("target"), "a/b/.hidden": None})
    for _ in range(500):
        name, arguments = some_call(chance, twins.roots[0])
        ours, theirs = (settled(name, blocks) for blocks in twins.call(name, arguments))
        if name == "list_directory_with_sizes" and ours and ".hidden" in str(ours):
            ours, theirs = (sorted(each[0]["text"].split("\n")) for each in (ours, theirs))
        assert ours == theirs, (name, arguments)
        succeeded |= {name} if ours else set()
    assert snapshot(twins.roots[0]) == snapshot(twins.roots[1])
    assert succeeded == set(twins.servers[1].tools())


def test_same_parameters_and_hints(twins):
    ours, theirs = (server.tools() for server in twins.servers)
    for name, tool in theirs.items():
        schema, own = tool["inputSchema"], ours[name]["inputSchema"]
        assert own.get("required", []) == schema.get("required", [])
        for key, parameter in schema["properties"].items():
            assert own["properties"][key]["type"] == parameter["type"]
        assert tool["annotations"].items() <= ours[name]["annotations"].items()


def test_same_times_and_urls(twins):
    name = "".join(map(chr, range(1, 128))).replace("/", "é")
    twins.plant({name: "x"})
    for root in twins.roots:
        os.utime(root / name, (1e9, -1e9))
    ours, theirs = twins.call("get_file_info", {"path": name})
    assert ours[0]["text"].split("\n")[2:] == theirs[0]["text"].split("\n")[2:]
    ours, theirs = twins.call("read_media_file", {"path": name})
    assert ours and ours == theirs


@pytest.mark.parametrize("before, old, new, ours, theirs", [
    (b"a\r\nb\r\n", "a", "c", b"c\r\nb\r\n", b"c\nb\n"),
    (b"a \xe9", "a", "c", b"a \xe9", "c \ufffd".encode()),
    (b"a a", "a", "c", b"a a", b"c a"),
    (b"a", "", "c", b"a", b"ca"),
    (b"\tif a:\n\t\tb\n", " if a:\n  b", " if a:\n  c", b"\tif a:\n\t\tc\n", b"\tif a:\n\tc\n"),
])
def test_where_the_reference_damages_a_file(twins, before, old, new, ours, theirs):
    twins.plant({"f": before})
    twins.call("edit_file", {"path": "f", "edits": [{"oldText": old, "newText": new}]})
    assert [(root / "f").read_bytes() for root in twins.roots] == [ours, theirs]
