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
    ("a\rb", [edit("b", "x\ny")], "a\rx\ry"),
    ("a\r  b\rc\r", [edit("a\n  b", "a\r\nx"), edit("x\rc", "x\ry\rc")], "a\rx\ry\rc\r"),
    ("a\rb\nc", [edit("c", "x\ry")], "a\rb\nx\ry"),
    # A line that the edit does not change keeps every byte.
    ("a  \nb\n", [edit("a\nb", "a\nc")], "a  \nc\n"),
    ("a\n \t\nb \n", [edit("a\n\nb", "x\n\nb\nc")], "x\n \t\nb \nc\n"),
    ("a\r\nb\nc\r\nd\n", [edit("a\nb\nc\nd\n", "x\na\nb\nC\nd\n")], "x\r\na\r\nb\nC\r\nd\n"),
    ("a\r\nb\n", [edit("a\nb", "a")], "a\r\n"),
    ("a\nb\r\n", [edit("a\nb", "b")], "b\r\n"),
    ("a\r\nb\r\n", [edit("\nb", "")], "a\r\n"),
    ("x\r\nx\nx", [edit("x", "\n", **ALL)], "\r\n\r\n\n\n\n"),
    ("x x\r\nx x\n", [edit("x", "\n", **ALL)], "\r\n \r\n\r\n\n \n\n"),
    ("\ufeff  a\n", [edit("\ta", "\tb")], "\ufeff  b\n"),
    # Whole lines match despite their indentation, and the nesting is kept.
    ("if a:\n\tif b:\n\t\tc\n", [edit("  if b:\n    c\n", "  if b:\n    d\n      e\n  f\n")],
     "if a:\n\tif b:\n\t\td\n\t\t\te\n\tf\n"),
    ("    a\n    b\nc\n", [edit("a\nb", "a\n\n  x\nb")], "    a\n\n      x\n    b\nc\n"),
    ("\t\ta\n", [edit("    a", "b\n    c")], "\tb\n\t\tc\n"),
    ("\ta\n", [edit("    a", "    if b:\n        a")], "\tif b:\n\t\ta\n"),
    ("\ta\n", [edit("    a", "    /*\n     */\n    if b:\n        a")],
     "\t/*\n\t */\n\tif b:\n\t\ta\n"),
    ("\ta\n", [edit("a", "    a")], "\t\ta\n"),
    ("\ta\n", [edit("a", "a\n\tb")], "\ta\n\tb\n"),
    ("\ta\n", [edit("\ta", "\ta(`\n    b`)")], "\ta(`\n    b`)\n"),
    ("\ta\n", [edit("    a", "\ta\n\t\tb")], "\ta\n\t\tb\n"),
    ("x:\n  a\n", [edit("\ta", "\tif b:\n\t\ta\ny")], "x:\n  if b:\n    a\ny\n"),
    ("a:\n    b\n", [edit("a:\n  b", "a:\n  c:\n    b")], "a:\n    c:\n        b\n"),
    ("all:\nx:\n\tcc\n", [edit(" all:", " all:\n     ld")], "all:\n\tld\nx:\n\tcc\n"),
    ("a  \r\n b\r\nc\r\n", [edit("a\n  b\n", "")], "c\r\n"),
    (" a\n b", [edit("a\nb\n", "c\n")], " c"),
    (" a\n\ta\nb\n  a", [edit("a ", "x", **ALL)], " x\n\tx\nb\n  x"),
    ("\ta\n  a\n", [edit("  a", "b")], "\ta\nb\n"),
    # An exact match that starts within the indentation.
    ("    a()", [edit("  a()", "  a()\n  b()")], "    a()\n    b()"),
    ("\t\ta:\n", [edit("\ta:", "\ta:\n\t\tb\nc")], "\t\ta:\n\t\t\tb\n\tc\n"),
    ("    a\n    b\n", [edit("  a\n", "")], "    b\n"),
    ("    a\n    b\n", [edit("a\n", "")], "    b\n"),
    ("    a\n    b\n", [edit(" a\n    b", " x\n    y")], "    x\n    y\n"),
    ("    a:\n      b\n", [edit("  a:\n      b", "  a:\n      b\n      c\n  d")],
     "    a:\n      b\n      c\n    d\n"),
    ("  a\n \nb\n", [edit(" a\n \nb", " x\n \ny")], "  x\n \ny\n"),
    # One that starts after it, or within a line, is literal.
    ("    a\n", [edit("a", "a\n    b\nc")], "    a\n    b\nc\n"),
    ("  x  a\n", [edit(" a", " a\n b")], "  x  a\n b\n"),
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
    ("if a:\n    x()\ny()\n", [edit("    x()\n    y()", "    z()")],
     ["Could not find", "nest differently", "line 2:]\n    x()\ny()"]),
    ("  a\n      b\n", [edit("a\nb\n", "1\n2\n3\n")], ["nest differently"]),
    ("\ta\n\tb\n", [edit("a\n  b\n", "")], ["nest differently"]),
    ("\t\ta\n", [edit("a", "if b:\n    a")], ["nest differently", "\t\ta"]),
    ("f {\n\ta\n}\n", [edit("a\n}", "a\n    b\n}")], ["nest differently"]),
    ("    a\n  b\n", [edit("  a\n  b", "  a\n  c\n  b")], ["nest differently"]),
    ("    a\n", [edit(" a", " a\n    b")], ["nest differently"]),
    ("a\n", [edit("    a", "b:\n    a")], ["nest differently"]),
    (" a\n b\n a\n  b\n", [edit("a\nb\n", "", **ALL)], ["nest differently", "line 3"]),
    pytest.param("a", [edit("a", "b\n" * 131072 + "[Cut at the limit of 262144 bytes. Read on.]")],
                 ["cut short"], id="notice"),
    ("a a a", [edit("a", "x")], [" 3 ", "(at line 1)", "replaceAll"]),
    ("a\rb\ra\r", [edit("a", "x")], ["(at lines 1, 3)"]),
    ("x\n a \n\n\ta\n", [edit("x", "x\ny"), edit("  a", "x")], ["(at lines 3, 5)", "before it"]),
    ("a\n" * 30, [edit("a", "x")], [" 30 ", "first few at lines 1, 2, ", " 20)"]),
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
    assert "modified\n```\n\n[Nothing changed" in diff
    after = (root / "f").stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_an_idle_edit_among_others_is_named(files, root):
    plant(root, {"f": "a\n\tb\n"})
    text = files.text("edit_file", path="f", edits=[edit("a", "x"), edit("  b", "  b")])
    assert text.endswith("```\n\n[edits[1] changed nothing.]")


PROSE = "".join(f"filler number {i} of the page\n" for i in range(50))


@pytest.mark.parametrize("line, old, words", [
    ("total = add(first, second)\nreturn total", "total = add(frist, second)\nreturn total", ""),
    ("it\u2019s", "it's",
     "The file has U+2019, a curly quote (\u2019), which only looks like the '"),
    ('say "hello"', "say \u201chello\u201d", "oldText has U+201C"),
    ("10\u00a0km away", "10 km away", "The file has U+00A0"),
    ("pages 3\u20135", "pages 3-5", "The file has U+2013"),
    ("user\u200bname", "username", "The file has U+200B"),
    ("cafe\u0301 noir", "caf\u00e9 noir", "The file has U+0301"),
    ("caf\u00e9 noir", "cafe\u0301 noir", "oldText has U+0301"),
    ("p\u0430ssword", "password", "The file has U+0430"),
    ("call\uff08x\uff09", "call(x)",
     "U+FF08, a full-width form (\uff08), which only looks like the ("),
    ("it\u2019s a long day", "it\u2019s a lung day", ""),
])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_miss_shows_the_nearest_text(files, root, line, old, words, ending):
    plant(root, {"f": f"{PROSE}{line}\n{PROSE}".replace("\n", ending)})
    message = files.error("edit_file", path="f", edits=[edit(old, "x")])
    assert f"error: Could not find exact match for edit:\n{old}\n" in message
    assert message.endswith(f"from line 51, is:]\n{line}")
    assert words in message and ("U+" in message) == bool(words)


def test_a_miss_shows_only_part_of_a_long_line_and_nothing_that_is_far_off(files, root):
    plant(root, {"f": "é, " * 100_000 + "the needle is here" + "é, " * 100_000})
    message = files.error("edit_file", path="f", edits=[edit("the noodle is here", "")])
    assert "the needle is here" in message and len(message) < 700
    assert "much like it" in files.error("edit_file", path="f", edits=[edit("quartz jug", "")])


@pytest.mark.parametrize("blank", ["", "null"])
def test_a_blank_encoding_is_none(files, root, blank):
    plant(root, {"f": "a", "binary": b"a\0"})
    assert "+b" in files.text("edit_file", path="f", edits=[edit("a", "b")], encoding=blank)
    assert "NUL" in files.error("edit_file", path="binary", edits=[edit("a", "b")], encoding=blank)


def test_shift_jis_has_a_backslash(files, root):
    plant(root, {"f": "表 C:\\old ~\n".encode("cp932")})
    files.text("edit_file", path="f", edits=[edit("\\old ~", "\\new\\ ~")], encoding="shift_jis")
    assert (root / "f").read_bytes() == "表 C:\\new\\ ~\n".encode("cp932")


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
    diff = files.text("edit_file", path="f", edits=edits).split("\n", 1)[1].split("```")[0]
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

    before, edits, at = words(600) + "x\n    y\n" * 300, [], 0
    plant(root, {"single": before, "many": before})
    for _ in range(160):
        text = (root / "single").read_text()
        near = max(0, at + chance.randint(-20, 20))
        at = chance.choice([near, chance.randrange(len(text) - 2400)])
        old = text[at:at + chance.randint(12 + 5 * seed, 70)]
        if chance.random() < 0.4:
            old = "\n".join("   " + line for line in old.split("\n")[1:-1])
        new = chance.choice(["", words(1), words(5), old + words(1), old * 2])
        change = edit(old, new if seed % 3 else old[::-1], replaceAll=at % 3 == 0)
        alone = files.call("edit_file", path="single", edits=[change])
        together = files.call("edit_file", path="many", edits=edits + [change], dryRun=True)
        if alone.get("isError"):
            said = together["content"][0]["text"].replace(f"edits[{len(edits)}].", "")
            said = said.replace(" Lines are numbered as the edits before it leave them.", "")
            assert said == alone["content"][0]["text"]
        else:
            edits.append(change)
    assert len(edits) > 55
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
