"""edit_file: what matches, what is kept, and the diff."""
import random
import subprocess

import pytest

from wire.files.trees import plant


def edit(old, new, **more):
    return {"oldText": old, "newText": new, **more}


ALL = {"replaceAll": True}


@pytest.mark.parametrize("before, edits, after", [
    ("a b", [edit("a", "c"), edit("c b", r"$& \1")], r"$& \1"),
    ("aaaaa", [edit("aa", "b", **ALL)], "bba"),
    ("a\n", [edit("a\n", "")], ""),
    # Endings and marks stay.
    ("a\r\nb\nc\r\n", [edit("b", "x\r\ny")], "a\r\nx\ny\nc\r\n"),
    ("a\r\nb\r\nc", [edit("a\nb", "x\ny\nz")], "x\r\ny\r\nz\r\nc"),
    ("a\nb\n", [edit("a\r\nb", "x\r\ny")], "x\ny\n"),
    ("a\r\nb", [edit("b", "x\ny")], "a\r\nx\r\ny"),
    ("a\rb", [edit("b", "x\ny")], "a\rx\ny"),
    ("a\r\nb\r\n", [edit("\nb", "")], "a\r\n"),
    ("x\r\nx\nx", [edit("x", "\n", **ALL)], "\r\n\r\n\n\n\n"),
    ("x x\r\nx x\n", [edit("x", "\n", **ALL)], "\r\n \r\n\r\n\n \n\n"),
    ("\ufeff  a\n", [edit("\ta", "\tb")], "\ufeff  b\n"),
    # Whole lines match despite their indentation, and the nesting is kept.
    ("if a:\n\tif b:\n\t\tc\n", [edit("  if b:\n    c\n", "  if b:\n    d\n      e\n  f\n")],
     "if a:\n\tif b:\n\t\td\n\t\t  e\n\tf\n"),
    ("    a\n    b\nc\n", [edit("a\nb", "a\n\n  x\nb")], "    a\n\n      x\n    b\nc\n"),
    ("  a\n      b\n", [edit("a\nb\n", "1\n2\n3\n")], "  1\n      2\n  3\n"),
    ("\t\ta\n", [edit("    a", "  b\n    c")], "  b\n\t\tc\n"),
    ("a  \r\n b\r\nc\r\n", [edit("a\nb\n", "")], "c\r\n"),
    (" a\n b", [edit("a\nb\n", "c\n")], " c"),
    (" a\n\ta\nb\n  a", [edit("a ", "x", **ALL)], " x\n\tx\nb\n  x"),
    ("\ta\n  a\n", [edit("  a", "b")], "\ta\nb\n"),
])
def test_result(files, root, before, edits, after):
    plant(root, {"f": before})
    preview = files.text("edit_file", path="f", edits=edits, dryRun=True)
    assert (root / "f").read_bytes() == before.encode()
    assert files.text("edit_file", path="f", edits=edits) == preview
    assert (root / "f").read_bytes() == after.encode()


@pytest.mark.parametrize("before, edits, words", [
    ("a", [edit("", "x")], ["empty"]),
    ("a", [edit("a", "b"), edit("x\r\ny", "")], ["Could not find exact match for edit:\nx\r\ny"]),
    ("a\n\nb", [edit(" \n", "x")], ["Could not find"]),
    ("ab\n", [edit(" a", "x")], ["Could not find"]),
    ("\ufeffa", [edit("\ufeffa", "x")], ["Could not find"]),
    ("a\rb\r", [edit("a\nb", "x")], ["Could not find", "CR alone"]),
    ("a a a", [edit("a", "x")], [" 3 ", "replaceAll"]),
    ("aaa", [edit("aa", "x")], [" 2 ", "replaceAll"]),
    (" a\n a\n a\n", [edit("a\na", "x")], [" 2 ", "replaceAll"]),
    (b"caf\xe9 a", [edit("a", "x")], ["offset 3", "encoding"]),
    pytest.param("a" * 2_000_000, [edit("a" * 1_000_000, "")], [" 1000001 "], id="overlaps"),
    pytest.param("a" * 1000, [edit("a", "b" * 300_000, **ALL)], ["256 MiB"], id="growth"),
])
def test_refusal(files, root, before, edits, words):
    plant(root, {"f": before})
    kept = (root / "f").read_bytes()
    message = files.error("edit_file", path="f", edits=edits)
    assert all(word in message for word in words), message
    assert (root / "f").read_bytes() == kept


def test_an_edit_that_changes_nothing_writes_nothing(files, root):
    plant(root, {"f": "a\r\n"})
    before = (root / "f").stat()
    diff = files.text("edit_file", path="f", edits=[edit("a\n", "a\n")])
    assert diff.endswith("modified\n```\n\n")
    after = (root / "f").stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("codec, mark, name", [
    ("utf-16-le", "\ufeff", None), ("utf-16-be", "\ufeff", None), ("utf-16-be", "\ufeff", "utf-16"),
    ("utf-16-le", "", "utf-16le"), ("cp1251", "", "windows-1251"),
    ("iso2022_jp", "", "iso-2022-jp"),
])
def test_the_encoding_is_kept(files, root, codec, mark, name):
    plant(root, {"f": (mark + "да\r\nold\r\n").encode(codec)})
    diff = files.text("edit_file", path="f", edits=[edit("old", "нет\nx")], encoding=name)
    assert "\n да\n-old\n+нет\n+x\n" in diff
    assert (root / "f").read_bytes() == (mark + "да\r\nнет\r\nx\r\n").encode(codec)


@pytest.mark.parametrize("content, name, new, words", [
    (b"a", "latin1", "€", "'€'"), (b"a", "latin1", "x\U000e0041", "lacks"),
    (b"a \x87\x90", "cp932", "b", "same bytes"),
])
def test_a_lossy_conversion_is_refused(files, root, content, name, new, words):
    plant(root, {"f": content})
    assert words in files.error("edit_file", path="f", edits=[edit("a", new)], encoding=name)
    assert (root / "f").read_bytes() == content


def test_the_text_of_a_diff(files, root):
    plant(root, {"f": "```\nold"})
    assert files.text("edit_file", path="f", edits=[edit("old", "new")]) == (
        f"````diff\nIndex: {root}/f\n{'=' * 67}\n--- {root}/f\toriginal\n+++ {root}/f\tmodified\n"
        "@@ -1,2 +1,2 @@\n ```\n-old\n\\ No newline at end of file\n"
        "+new\n\\ No newline at end of file\n````\n\n")
    assert "@@ -1,2 +0,0 @@" in files.text("edit_file", path="f", edits=[edit("```\nnew", "")])


@pytest.mark.parametrize("gap, hunks", [(8, 1), (9, 2)])
def test_near_changes_share_a_hunk(files, root, gap, hunks):
    plant(root, {"f": "x\n" + "same\n" * gap + "x\n"})
    assert files.text("edit_file", path="f", edits=[edit("x", "y", **ALL)]).count("@@ -") == hunks


def assert_patches(files, root, before, edits):
    plant(root, {"f": before, "copy": before})
    diff = files.text("edit_file", path="f", edits=edits).split("\n", 1)[1].rstrip("`\n") + "\n"
    if "@@" in diff:
        done = subprocess.run(["patch", "--fuzz=0", root / "copy"], input=diff, text=True,
                              capture_output=True, check=True)
        assert "offset" not in done.stdout
    assert (root / "copy").read_bytes() == (root / "f").read_bytes()
    return diff


def test_patch_applies_every_diff(files, root):
    chance = random.Random(2)
    for _ in range(120):
        pieces = ["a\n", "b\n", "c\n", "a\n", "d", "e\n" * 9, "long line " * 30 + "\n"]
        before = "".join(chance.choices(pieces, k=chance.randint(1, 40)))
        at = chance.randrange(len(before))
        old = before[at:at + chance.randint(1, 12)]
        new = "".join(chance.choices(pieces, k=chance.randint(0, 3)))
        assert_patches(files, root, before, [edit(old, new, **ALL)])
        assert (root / "f").read_text() == before.replace(old, new)


def test_many_edits_and_a_huge_change(start, root):
    server = start(root, "--max-result", 10_000_000)
    before = "".join(f"line {i};\n" for i in range(20_000))
    edits = [edit(f"line {i};", "changed") for i in range(0, 20_000, 20)]
    assert assert_patches(server, root, before, edits).count("@@ -") == 1000
    assert_patches(server, root, before, [edit("line", "row", **ALL)])


@pytest.mark.parametrize("seed", range(6))
def test_many_edits_in_a_call_do_what_they_do_one_by_one(files, root, seed):
    """A call with many edits searches only parts of the file, and any other all of it."""
    chance = random.Random(seed)
    blanks = [" ", "\n", "\n", "\n  ", "\n\t", " \r\n", "\n\n\n", ""]

    def words(count):
        return "".join(f"w{chance.randrange(8 ** seed + 3)}" * chance.randint(1, 3) +
                       chance.choice(blanks) for _ in range(count))

    before, edits, at = words(400), [], 0
    plant(root, {"single": before, "many": before})
    for _ in range(150):
        text = (root / "single").read_text()
        near = max(0, at + chance.randint(-20, 20))
        at = chance.choice([near, chance.randrange(len(text) + 1)])
        old = text[at:at + chance.randint(12 + 5 * seed, 70)]
        if chance.random() < 0.4:
            old = "\n".join("   " + line for line in old.split("\n")[1:-1])
        new = chance.choice(["", words(1), words(5), old + words(1), old * 2])
        change = edit(old, new if seed % 3 else old[::-1], replaceAll=at % 3 == 0)
        alone = files.call("edit_file", path="single", edits=[change])
        together = files.call("edit_file", path="many", edits=edits + [change], dryRun=True)
        if alone.get("isError"):
            said = together["content"][0]["text"].replace(f"edits[{len(edits)}].", "")
            assert said == alone["content"][0]["text"]
        else:
            edits.append(change)
    assert len(edits) > 40
    files.text("edit_file", path="many", edits=edits)
    assert (root / "many").read_bytes() == (root / "single").read_bytes()


def test_a_cut_diff_says_that_the_edit_was_made(files, root):
    plant(root, {"f": "some words\n" * 50_000})
    text = files.text("edit_file", path="f", edits=[edit("some", "other", **ALL)])
    assert len(text) < 263_000 and "applied" in text.splitlines()[-1]
    assert (root / "f").read_text() == "other words\n" * 50_000


@pytest.mark.parametrize("old", ["aab", "abaab", "aaba", "ababb"])
def test_every_place_of_an_ambiguous_text_is_counted(files, root, old):
    text = "".join(random.Random(6).choices("ab", k=500))
    plant(root, {"f": text})
    places = sum(text.startswith(old, at) for at in range(len(text)))
    assert f" {places} " in files.error("edit_file", path="f", edits=[edit(old, "")])
