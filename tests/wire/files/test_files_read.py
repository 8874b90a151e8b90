"""Reading text and media."""
import os
import random
import re

import pytest

from harness import SANITIZED
from systems import not_on_windows
from wire.files.trees import plant

BOM = "\ufeff"


def lines_of(text):
    return re.findall(r"[^\n]*\n|[^\n]+" if "\n" in text else r"[^\r]*\r|[^\r]+", text)


@pytest.mark.parametrize("encoding, mark", [("utf-8", ""), ("utf-8", BOM), ("utf-16-le", BOM),
                                            ("utf-16-be", BOM), ("utf-32-le", BOM),
                                            ("utf-32-be", BOM)])
@pytest.mark.parametrize("endings", [["\n", "\n", "\r\n", "\r"], ["\r"] * 4])
def test_chosen_lines_agree_with_a_model(start, root, encoding, mark, endings):
    files, chance = start(root, "--max-result", 10_000_000), random.Random(1)
    pieces = ["a", "é", "😀", *endings, "word " * 20]
    for size in [0, 1, 2, 3, 5, 20, 1200, 30_000]:
        text = "".join(chance.choices(pieces, k=size))
        plant(root, {"f": (mark + text).encode(encoding)})
        lines = lines_of(text)
        assert files.text("read_file", path="f", head=0, tail=0, offset=0, limit=0) == text
        for count in {1, 2, len(lines) // 2 + 1, len(lines) or 1, len(lines) + 1}:
            head = re.sub(r"\r?\n\Z" if "\n" in text else r"\r\Z", "", "".join(lines[:count]))
            assert files.text("read_text_file", path="f", head=count) == head
            assert files.text("read_text_file", path="f", tail=count) == "".join(lines[-count:])
            assert files.text("read_text_file", path="f", limit=count) == "".join(lines[:count])
            if count <= len(lines):
                part = files.text("read_text_file", path="f", offset=count, limit=3)
                assert part == "".join(lines[count - 1:count + 2])
            else:
                assert f"has {len(lines)} line" in files.error("read_text_file", path="f",
                                                               offset=count)


@pytest.mark.parametrize("choice", [{"head": -1}, {"tail": 1.5}, {"limit": 0.5}, {"offset": -2},
                                    {"head": 1, "tail": 1}, {"head": 1, "offset": 1},
                                    {"tail": 1, "limit": 1}, {"column": 1.5}, {"column": -1}])
def test_a_senseless_choice_of_lines_is_refused(files, root, choice):
    plant(root, {"f": "a\nb\n"})
    assert next(iter(choice)) in files.error("read_text_file", path="f", **choice)


def test_a_huge_count_is_all_lines(files, root):
    plant(root, {"f": "a\nb\n"})
    assert files.text("read_text_file", path="f", tail=1e300) == "a\nb\n"


def test_cut_reads_add_up_to_the_file(start, root):
    text = "".join(f"línea {i}\r\n" for i in range(100))
    plant(root, {"f": text})
    server, read, offset = start(root, "--max-result", 100), "", 1
    while "[Cut" in (part := server.text("read_text_file", path="f", offset=offset)):
        shown, notice = part.rsplit("\n", 1)
        assert len(shown.encode()) < 100 and notice.startswith("[Cut") and len(notice) <= 400
        read += shown + "\n"
        offset = int(re.search(r"offset=(\d+)", notice)[1])
    assert read + part == text
    assert "offset=60" in server.text("read_text_file", path="f", tail=50)


def test_a_late_line_feed_makes_every_cr_part_of_a_line(files, root):
    plant(root, {"progress": "50%\r" * 100_000 + "done\nlast\n"})
    assert files.text("read_text_file", path="progress", offset=2) == "last\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding, cap, longest", [("utf-8", 7, 12), ("utf-16", 9, 12),
                                                    ("utf-8-sig", 50_000, 150_000)])
def test_long_lines_are_read_piece_by_piece(start, root, ending, encoding, cap, longest):
    chance = random.Random(2)
    text = ending.join("".join(chance.choices("aé日😀", k=chance.randrange(longest)))
                       for _ in range(30 if cap < 10 else 3))
    plant(root, {"f": text.encode(encoding)})
    server, read, place, columns = start(root, "--max-result", cap), "", {}, 0
    while "[Cut" in (part := server.text("read_text_file", path="f", **place)):
        shown, notice = part.rsplit("\n", 1)
        place = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", notice)}
        read += shown if "column" in place or ending == "\r" else shown + "\n"
        columns += "column" in place
    assert read + part == text and columns


def test_a_column_counts_characters_of_the_first_line(files, root):
    plant(root, {"f": BOM + "é😀c\r\nsecond\nlast"})
    assert files.text("read_text_file", path="f", column=2) == "😀c\r\nsecond\nlast"
    assert files.text("read_text_file", path="f", column=3, head=1) == "c"
    assert files.text("read_text_file", path="f", column=4, offset=2, limit=1) == "ond\n"
    assert files.text("read_text_file", path="f", column=4, tail=1) == "t"
    assert "has 3 characters" in files.error("read_text_file", path="f", column=6)
    assert "has 4 characters" in files.error("read_text_file", path="f", column=5, offset=3)


def test_the_edge_of_the_cap(start, root):
    plant(root, {"fits": "12345\n789\n", "head": "1234567890\r\nmore", "long": "a" + "é" * 20})
    server = start(root, "--max-result", 10)
    assert server.text("read_text_file", path="fits") == "12345\n789\n"
    assert server.text("read_text_file", path="head", head=1) == "1234567890"
    assert server.text("read_text_file", path="long").startswith("aéééé\n[Cut")


@pytest.mark.parametrize("content, offset", [
    (b"caf\xe9 noir", 3), (b"ab\0c", 2), ("ab".encode("utf-16-le"), 1), (b"\xef\xbb\xbfa\xff", 4),
    (b"a\xed\xa0\x80", 1), (b"\xff\xfea\0\0\xd8b\0", 4), (b"\xff\xfea\0b", 4),
    ("a\0".encode("utf-32"), 8), ("😀\0".encode("utf-16"), 6),
])
def test_what_is_not_text_is_refused(files, root, content, offset):
    plant(root, {"f": content})
    message = files.error("read_text_file", path="f")
    assert f"offset {offset}." in message
    assert "encoding" in message and "read_media_file" in message


def test_only_the_returned_bytes_must_be_text(files, root):
    plant(root, {"f": b"good\n\xff\nlast\n"})
    assert files.text("read_text_file", path="f", head=1) == "good"
    assert files.text("read_text_file", path="f", tail=1) == "last\n"
    assert "offset 5." in files.error("read_text_file", path="f", tail=2)


@pytest.mark.parametrize("name, content, text", [
    ("windows-1252", b"\x80 caf\xe9", "€ café"), ("shift_jis", "日\\~".encode("sjis"), "日\\~"),
    ("x-cp1251", b"\xe0", "а"), ("", b"\xff\xfeh\0", "h"), ("null", b"\xff\xfeh\0", "h"),
    ("utf-16le", "hi".encode("utf-16-le"), "hi"), ("UTF-16", b"\xfe\xff\0h", "h"),
    ("utf-32", "hi".encode("utf-32"), "hi"), ("utf-8", b"a\0b", "a\0b"),
    ("latin1", b"\xff\xfe\0", "ÿþ\0"), ("windows-1255", b"\xe0", "א"),
])
def test_a_named_encoding(files, root, name, content, text):
    plant(root, {"f": content})
    assert files.text("read_text_file", path="f", encoding=name) == text


@pytest.mark.parametrize("name", ["klingon", "utf-8//IGNORE", "ascii//TRANSLIT"])
def test_an_unknown_encoding_is_refused(files, root, name):
    plant(root, {"f": "x"})
    assert name in files.error("read_text_file", path="f", encoding=name)


def test_a_huge_file_costs_memory_for_the_answer_only(files, root):
    with open(root / "log", "wb") as log:
        for _ in range(70):
            log.write(b"x" * (1 << 20))
        log.write(b" needle\nlast\n")
    assert files.text("read_text_file", path="log", head=1).startswith("x" * 262144 + "\n[Cut")
    assert files.text("read_text_file", path="log", tail=1) == "last\n"
    assert files.text("read_text_file", path="log", offset=2) == "last\n"
    assert files.text("grep_files", path="log", pattern=r"needle$").endswith("xx needle")
    assert "64 MiB" in files.error("read_text_file", path="log", encoding="latin1")
    assert "64 MiB" in files.error("edit_file", path="log", edits=[])
    assert SANITIZED or files.peak_memory() < 20 << 20


def test_several_files(files, root):
    plant(root, {"a": "one\n", "b": "", "bad": b"ok\n\xff"})
    parts = files.text("read_multiple_files", paths=["a", "no", "b", "bad"]).split("\n---\n")
    assert (parts[0], parts[2]) == ("a:\none\n\n", "b:\n\n")
    assert parts[1].startswith("no: Error - 'no' does not exist")
    assert parts[3].startswith("bad: Error - 'bad' is not UTF-8")
    assert "paths" in files.error("read_multiple_files", paths=[])


def test_several_files_share_the_cap(start, root):
    plant(root, {"a": "123456789\n" * 3})
    text = start(root, "--max-result", 55).text("read_multiple_files", paths=["a"] * 2000)
    assert text.startswith("a:\n" + "123456789\n" * 3 + "\n\n---\na:\n123456789\n[Cut")


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="there is no /proc")
@not_on_windows("there is no /proc")
def test_a_file_that_holds_more_than_its_size_says_is_read_whole(start):
    server = start("--read-root", f"/proc/{os.getpid()}")
    lines = server.text("read_text_file", path="status").splitlines()
    assert lines[0].startswith("Name:") and f"Pid:\t{os.getpid()}" in lines


@not_on_windows("every account has a home")
def test_a_home_that_cannot_be_used_is_named(start, root):
    server = start("--tools", "files", root, env={"HOME": "relative"})
    assert "has no home" in server.error("read_text_file", path="~/f")
