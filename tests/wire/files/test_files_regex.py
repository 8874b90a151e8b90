"""Hard lines and hard patterns, with and without PCRE2's JIT."""
import random

import pytest

from harness import BUILD
from systems import LINUX
from wire.files.trees import plant

NOTHING = "No matches found"


@pytest.fixture
def start_without_jit(start):
    if not LINUX:
        pytest.skip("the program without the JIT is built only for Linux")
    return lambda *arguments: start(*arguments, program=BUILD / "tests/wire/files/tenon-no-jit")


@pytest.fixture(params=["start", "start_without_jit"])
def grep(request, root):
    server = request.getfixturevalue(request.param)(root)
    return lambda pattern, **options: server.text(
        "grep_files", path="f", pattern=pattern, **options).replace(f"{root}/", "")


# By backtracking alone each of these takes hours, or ends at the match limit.
@pytest.mark.parametrize("pattern, lead, filler, end", [
    ("function.*TODO", "TODO", "function ", "TODO"), ("a.*b.*c", "c", "ab", "c"),
    (r"\w+foo", "foo ", "fo", "o"), (r"\s+$", "", " ", None), ("[^x]*y", "", "a", None),
    (r"(?i)(get|set)\w{2,}?\(.+\);", "", "getab(", "x);"), (r"(\w+\s?)+=\d", "= ", "é ", "=1"),
    (r"\b(?<!x)a.*(?=b)bc", "bc ", "a b ", "bc"), ("^(a|aa)+b", "", "a", "b")])
def test_ordinary_patterns_are_linear(grep, root, pattern, lead, filler, end):
    line = lead + filler * (1_000_000 // len(filler))
    missing, matching = (line, line + end) if end else (line + "x", line + "xy ")
    plant(root, {"f": f"{missing}\n{matching}\n"})
    found = grep(pattern)
    assert found.startswith("f:2:…") and found.endswith(matching[-20:]) and "\n" not in found


def test_so_are_two_words_in_any_order(grep, root):
    line = "function x " * 100_000
    plant(root, {"f": f"{line}\n{line}TODO\nx todo function\n"})
    assert grep("(?=.*function)(?=.*TODO)", output="count") == "f:1"
    assert grep(r"(?i)(?=.*\bTODO)(?=.*function).*", output="count") == "f:2"
    plant(root, {"f": "x a b\n"})
    assert grep("(?=.*b)a") == grep("(?=.*z|a)") == grep("(?=.*z)|a") == "f:1:x a b"


def test_so_is_a_large_count(grep, root):
    plant(root, {"f": "a" * 200_000})
    assert grep(r"[a-z+/]{90,}\d") == NOTHING


def test_a_line_that_is_read_in_pieces(grep, root):
    plant(root, {"f": b"function \xe9" * 500_000 + b"TODO\n" + b"y" * 5_000_000 + b"\n"})
    assert grep("function.*TODO").endswith("function \\xe9TODO")
    assert grep("néédle").startswith(NOTHING)
    assert grep("n .TODO|^y+$", output="count") == "f:2"


@pytest.mark.parametrize("pattern", ["(?<!.{9000})a", "(?<!(?<=.{9000}).{9000})a"])
def test_a_lookbehind_sees_across_the_pieces_of_a_long_line(grep, root, pattern):
    plant(root, {"f": "c" * 18_000 + ("😀" * 20_000 + "a") * 80})
    assert grep(pattern) == NOTHING


PIECES = ["a", "b", "é", "ab", " ", ".", r"\w", r"\s", r"\+", "[+*]", "[^a]", "[]a]", r"\x61",
          r"\x{e9}", r"\pL", r"\p{Lu}", "(a|b )", "(?:ab?|)", "(?<n>b+a)", "(?i:A+)", "{", "}"]
REPEATS = ["", "", "", "*", "+", "+", "?", "+?", "*?", "{2}", "{2,}", "{1,2}", "{0,}", "++"]
OTHERS = ["|", r"\b", "$", "(?=a)", "(?<!b)", "(?!a+b)", "(?i)", "(?>a|ab)"]


def some_pattern(chance):
    return "".join(chance.choice(OTHERS) if chance.random() < 0.2 else
                   chance.choice(PIECES) + chance.choice(REPEATS)
                   for _ in range(chance.randint(2, 5)))


def some_line(chance, words):
    return b"".join(chance.choices([b"a", b"a", b"b", b"A", b" ", b"+", b"{", b"\xc3\xa9", b"\xe9"],
                                   k=words))


def test_the_dfa_matcher_agrees_with_backtracking(files, root):
    """The first choice spends the budget of backtracking on the run of z, and never matches."""
    chance, compared = random.Random(7), 0
    plant(root, {"f": b"".join(b"z" * 16 + b"-" + some_line(chance, 8) + b"\n" for _ in range(20))})
    for _ in range(600):
        pattern = f"-.*?(?:{some_pattern(chance)})"
        if any(sign in pattern for sign in ["++", "(?>", "(?!"]) and chance.random() < 0.95:
            continue  # These keep to backtracking, which is slow here.
        plain, forced = (files.call("grep_files", path="f", pattern=each)
                         for each in (pattern, r"(?:z|[yz])+\d\d|" + pattern))
        if not plain.get("isError"):
            assert plain == forced, pattern
            compared += 1
    assert compared > 300


def test_the_jit_changes_no_answer(files, start_without_jit, root):
    chance, other = random.Random(8), start_without_jit(root)
    plant(root, {f"f{i}": b"\n".join(some_line(chance, size) for _ in range(4))
                 for i, size in enumerate([3, 10, 600, 5000])})
    for _ in range(200):
        arguments = dict(path="", pattern=some_pattern(chance), ignoreCase=chance.random() < 0.3)
        assert files.call("grep_files", **arguments) == other.call("grep_files", **arguments), (
            arguments)
