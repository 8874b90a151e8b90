"""Searching contents."""
import os
import random
import subprocess

import pytest

from systems import WINDOWS, WINE, not_on_windows
from wire.files.trees import Link, plant

PATTERNS = ["foo", "^foo", "foo$", "^$", "", r"\bbar\b", r"foo\s+bar", r"o\s*$", r"o[^x]*b",
            r"\W\D", r"(foo|éclair)\d+", r"\Afoo", r"bar\z", r"(?<!foo )bar", r"o(?!.)", r"\w++$",
            r"[\s,]b", r"(o)\1", "(?i)FOO", "É", r"^\w+$", r"[^\w ]", r"[[:digit:]]{2}",
            "^.{0,3}$", r"r\Rf", "foo|bar|éclair", r"\b(?:foo4|bar,)2?", "(foo|bar)?x,"]


def test_grep_agrees_with_ripgrep(start, root):
    chance = random.Random(4)
    words = ["foo", "Foo", "bar", " ", " ", "\t", "éclair", "42", ",", "x", "\n", "\n", "\n\n"]
    sizes = [0, 1, 5, 30, 200] * 8 + [50_000]
    plant(root, {f"d{i % 5}/f{i:02}": "".join(chance.choices(words, k=size))
                 for i, size in enumerate(sizes)})
    server = start(root, "--max-result", 50_000_000)
    for pattern in PATTERNS:
        for options, flags in [({}, []), ({"ignoreCase": True, "context": 2}, ["-i", "-C2"]),
                               ({"output": "count"}, ["-c"]), ({"output": "files"}, ["-l"])]:
            expected = subprocess.run(
                ["rg", "--no-config", "-Pn", "--sort=path", *flags, "-e", pattern, root],
                stdout=subprocess.PIPE, text=True).stdout[:-1] or "No matches found"
            found = server.text("grep_files", path="", pattern=pattern, **options)
            if WINDOWS:
                expected = expected.replace(os.fspath(root), str(root)).replace("\\", "/")
            assert found.split("\n") == expected.split("\n"), (pattern, options)


@pytest.mark.parametrize("codec, mark, ending", [("utf-8", "", "\r\n"), ("utf-8", "\ufeff", "\n"),
                                                 ("utf-16-le", "\ufeff", "\r\n"),
                                                 ("utf-16-be", "\ufeff", "\n"),
                                                 ("utf-32-le", "\ufeff", "\n"),
                                                 ("utf-32-be", "\ufeff", "\r"),
                                                 ("utf-8", "", "\r")])
def test_how_a_file_was_saved_changes_nothing(start, root, codec, mark, ending):
    text = "foo\n\nfoo  bar\néclair42 foo\nbar\n" * 5000 + "foo"
    plant(root, {"a/f": text, "b/f": (mark + text.replace("\n", ending)).encode(codec)})
    server = start(root, "--max-result", 10_000_000)
    for pattern, output in [("^éclair", "lines")] + [(each, "count") for each in PATTERNS]:
        clean, saved = (server.text("grep_files", path=path, pattern=pattern, output=output)
                        for path in "ab")
        assert saved.replace("/b/f", "/a/f") == clean, pattern


def test_passing_over_lines_misses_none(start, root):
    """A lookahead that always holds has the same pattern tried on each line in turn."""
    chance = random.Random(5)
    words = ["ab", "abc", "ABC", "aé", "é", ".", " ", "1", "2,", "{", "}", "-", "\r", "\n", "\r\n"]
    text = "".join(chance.choices(words, k=3000))
    plant(root, {"mixed": text, "ascii": text.replace("é", "e")})
    pieces = ["a", "ab", "abc", "bc", "é", " ", r"\.", ".", "?", "*", "+", "{0,2}", "{1}", "{", "}",
              "2,", "|", "(abc)", "(?:a|ab )", "(?i)", "^", "$", r"\b", r"\B", r"\s", r"\S", r"\W",
              r"\D", "[^a]", "[^-b]", "[a|(]", r"[^\s]", r"[\w-]", "[^]]", "abc|", "|ABC",
              "(abc|ab )", "(aé|(?:ABC|2, )|abc)", "(abc|)", r"[\]abc]"]
    server, tries, compiled = start(root), 150 if WINE else 1500, 0
    for _ in range(tries):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 5)))
        quick, slow = (server.call("grep_files", path="", pattern=each, output="count")
                       for each in (pattern, f"(?=)(?:{pattern})"))
        if not quick.get("isError"):
            assert quick == slow, pattern
            compiled += 1
    assert compiled > tries * 2 // 3


def test_what_is_searched(files, root):
    plant(root, {".hidden": "hit", ".git/f": "hit", ".gitignore": "*.log\nbuild/\n", "a.log": "hit",
                 "build/f": "hit", "build/g.log": "hit", "binary": b"hit\n\0",
                 "link": Link(".hidden"), "late": b"hit\n" + b"\n" * 8192 + b"\0",
                 "src/a.c": "hit", "src/in/b.c": "hit", "broken": b"\xff\xfe\0\xd8h\0i\0t\0"})

    def found(path="", **options):
        text = files.text("grep_files", path=path, pattern="hit", output="files", **options)
        return text.replace(f"{root}/", "")

    assert found().split() == [".hidden", "broken", "late", "src/a.c", "src/in/b.c"]
    assert found(glob="*.c").split() == ["src/a.c", "src/in/b.c"]
    assert found(glob="src/*.c") == "src/a.c"
    assert (found("build"), found("a.log"), found("link")) == ("build/f", "a.log", ".hidden")
    assert "binary" in files.error("grep_files", path="binary", pattern="hit")


def test_case_is_ignored_beyond_ascii(files, root):
    plant(root, {"ascii": "kelvin", "sign": "\u212aelvin"})
    for pattern in ["KELVIN", "\u212aELVIN"]:
        found = files.text("grep_files", path="", pattern=pattern, ignoreCase=True, output="files")
        assert found == f"{root}/ascii\n{root}/sign"


def test_literal_text_and_invalid_bytes(files, root):
    plant(root, {"f": b"a.c\nabc\ncaf\xe9 \\E(x*\n"})
    assert files.text("grep_files", path="f", pattern="A.C", literal=True,
                      ignoreCase=True) == f"{root}/f:1:a.c"
    assert files.text("grep_files", path="f", pattern="\\E(x*",
                      literal=True) == f"{root}/f:3:caf\\xe9 \\E(x*"


@pytest.mark.parametrize("before", [0, 300, 20_000, 4_194_000, 4_194_301, 5_000_000])
@pytest.mark.parametrize("after", [0, 300, 2_000_000])
def test_a_long_line_is_shown_around_its_match(files, root, before, after):
    line = "x" * before + "néédle" + "é" * after
    plant(root, {"f": f"{'y' * 1_200_000}\r\n{line}\r\nlast\n"})
    for pattern in ["néédle", r"(?<![^x])n\w{2}dle(?:éé|$)"]:
        first, shown, last = files.text("grep_files", path="f", pattern=pattern,
                                        context=1).split("\n")
        assert (first, last) == (f"{root}/f-1-{'y' * 500}…", f"{root}/f-3-last")
        shown = shown.removeprefix(f"{root}/f:2:")
        assert "néédle" in shown and shown.strip("…") in line and len(shown.encode()) < 512
        assert shown.startswith("…") == (before > 300 or (before == 300 and after > 0))
        assert shown.endswith("…") == (after > 0)


def test_a_match_may_span_a_huge_line(files, root):
    plant(root, {"f": "start" + "x" * 5_000_000 + "end\n"})
    for pattern, count in [("^start.*end$", 1), ("^x", 0), ("x$", 0), ("start.*stop", 0)]:
        found = files.text("grep_files", path="f", pattern=pattern, output="count")
        assert found == (f"{root}/f:1" if count else "No matches found")


@pytest.mark.parametrize("pattern", ["(*UCP)(*LIMIT_MATCH=9000000)^s.*d$", "(*F)|end$",
                                     "(*pla:s)start", "^start(?:(x)|y)*end", r"[xy]+e\w"])
def test_a_long_line_takes_any_kind_of_pattern(files, root, pattern):
    plant(root, {"f": "short\nstart" + "x" * 50_000 + "end\n"})
    assert files.text("grep_files", path="f", pattern=pattern, output="count") == f"{root}/f:1"


@not_on_windows("there are no FIFOs")
def test_what_cannot_hold_text_is_passed_over(files, root):
    plant(root, {"binary": "\ufeffhit\0".encode("utf-16-le"), "mark": b"\xff\xfe",
                 ".gitignore/f": "hit", "in/f": "hit"})
    os.mkfifo(root / "pipe")
    assert files.text("grep_files", path="", pattern="hit", glob="", output="files").split() == [
        f"{root}/.gitignore/f", f"{root}/in/f"]
    assert files.text("grep_files", path="in", pattern="hit", output="files") == f"{root}/in/f"


def test_context_reaches_across_chunks(start, root):
    plant(root, {"f": ("y" * 99 + "\n") * 9000 + "hit\n"})
    found = start(root, "--max-result", 10_000_000).text("grep_files", path="f", pattern="hit",
                                                         context=3000)
    assert found.split("\n") == [f"{root}/f-{number}-{'y' * 99}" for number in range(6001, 9001)
                                 ] + [f"{root}/f:9001:hit"]


def test_a_bad_pattern_fails_the_call(files, root):
    plant(root, {"f": "a" * 60 + "!b\n"})
    assert "missing closing parenthesis" in files.error("grep_files", path="", pattern="(a")
    assert "match limit" in files.error("grep_files", path="", pattern=r"^(a|aa)+\1b")


def test_a_line_break_is_no_silent_miss(files, root):
    plant(root, {"f": "a\nb\n"})
    for pattern, literal in [("a\nb", True), (r"[a]\nb", False)]:
        assert "line break" in files.error("grep_files", path="", pattern=pattern, literal=literal)
    for pattern, literal in [(r"a\nb", True), (r"c[^\n]", False), (r"a\\n", False)]:
        found = files.text("grep_files", path="", pattern=pattern, literal=literal)
        assert found == "No matches found"
    assert files.text("grep_files", path="", pattern=r"a\n?") == f"{root}/f:1:a"


def test_a_slow_match_stops_at_the_deadline(start, root):
    plant(root, {"f": "ab" * 400_000})
    server = start(root, "--timeout", 1)
    server.error("grep_files", path="", pattern=r"(a)[ab]*(?!\w)\1")
    server.text("write_file", path="next", content="the search has given up its turn")
