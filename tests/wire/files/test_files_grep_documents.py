"""Searching within documents, and the cache of their text."""
import os
import re
import shutil

import pytest

from documents import compound_file, docx, paragraph, pdf, xlsx
from systems import WINDOWS, needs_poppler, not_on_windows


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "journal/documents"


@pytest.fixture
def files(start, root, cache):
    return start(root, "--undo-dir", cache.parent)


def test_line_numbers_are_those_of_reading(files, root):
    (root / "a.docx").write_bytes(docx(paragraph("one") + paragraph("a needle")))
    (root / "b.xlsx").write_bytes(
        xlsx({"S": '<row><c><v>1</v></c></row><row><c t="s"><v>0</v></c></row>'}, ["needle"]))
    for _ in "from the files", "from the cache":
        found = files.text("grep_files", path="", pattern="needle").split("\n")
        assert found == [f"{root}/a.docx:3:a needle", f"{root}/b.xlsx:5:| needle |"]
        for path, number, line in (each.rsplit(":", 2) for each in found):
            assert files.text("read_text_file", path=path, offset=int(number), limit=1)[:-1] == line


def test_the_cache_is_used_but_never_stale(files, root, cache):
    def found():
        return files.text("grep_files", path="a", pattern=".").rsplit(":", 1)[1]
    (root / "a").write_bytes(docx(paragraph("first")))
    assert found() == "first"
    [entry] = cache.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"first", b"noted"))
    assert found() == "noted"
    entry.write_bytes(entry.read_bytes()[:-1])
    assert found() == "first"

    before = (root / "a").stat()
    (root / "a").write_bytes(docx(paragraph("frist")))
    os.utime(root / "a", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (root / "a").stat().st_size == before.st_size
    assert found() == "frist" and files.text("read_text_file", path="a") == "frist\n"


def test_the_cache_is_private_hidden_and_bounded(start, root, cache, tmp_path):
    cache.mkdir(parents=True, mode=0o700)
    (cache / "old").write_text("text")
    os.utime(cache / "old", (0, 0))
    (root / "a").write_bytes(docx(paragraph("needle")))
    files = start(tmp_path, "--undo-dir", cache.parent)
    assert "needle" in files.text("grep_files", path=str(root), pattern="needle")
    [entry] = cache.iterdir()
    assert entry.name != "old" and (WINDOWS or entry.stat().st_mode & 0o077 == 0)
    files.error("read_text_file", path=str(entry), encoding="latin1")
    assert files.text("grep_files", path="", pattern="needle", output="files") == f"{root}/a"


def test_what_was_not_searched_is_named(files, root):
    (root / "a.txt").write_text("needle")
    (root / "old.doc").write_bytes(compound_file("WordDocument"))
    (root / "cut.docx").write_bytes(docx(paragraph("needle"))[:-30])
    assert re.search(r"a.txt:1:needle\n\[Could not search 2 documents: .*cut.docx, .*old.doc",
                     files.text("grep_files", path="", pattern="needle"))
    assert ".docx or PDF" in files.error("grep_files", path="old.doc", pattern="needle")


@needs_poppler
def test_a_scan_is_named(files, root):
    (root / "scan.pdf").write_bytes(pdf([[], []]))
    (root / "text.pdf").write_bytes(pdf([[], [(50, 0, "needle")]]))
    for _ in "from the files", "from the cache":
        assert re.search(r"text.pdf:7:needle\n\[Found no text in 1 scanned PDF: .*scan.pdf",
                         files.text("grep_files", path="", pattern="needle"))


@pytest.fixture
def start_with_pdftotext(start, root, cache, tmp_path):
    def started(script, *arguments):
        program = tmp_path / "bin/pdftotext"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return start(root, "--undo-dir", cache.parent, *arguments,
                     env={**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"})
    return started


@not_on_windows("the stand-in for pdftotext is a shell script")
def test_a_search_that_runs_out_of_time_goes_on_from_there(start_with_pdftotext, root):
    def search(script, *arguments):
        server = start_with_pdftotext(script, *arguments)
        return server.text("grep_files", path="", pattern="found", output="count")
    (root / "a.pdf").write_text("%PDF-1.4")
    assert search(r"printf 'found\f'") == f"{root}/a.pdf:1"
    (root / "b.pdf").write_text("%PDF-1.4")
    (root / "c.pdf").write_text("%PDF-1.4")
    (root / "d.txt").write_text("found")
    assert f"{root}/a.pdf:1\n{root}/d.txt:1\n[Time ran out with 2 documents left" in search(
        "exec sleep 600", "--timeout", 4)
    assert search(r"printf 'found\nfound\f'").split("\n") == [
        f"{root}/{name}" for name in ["a.pdf:1", "b.pdf:2", "c.pdf:2", "d.txt:1"]]


@not_on_windows("the stand-in for pdftotext is a shell script")
def test_a_reader_that_crashes_fails_only_its_call(start_with_pdftotext, root):
    (root / "a.pdf").write_text("%PDF-1.4")
    files = start_with_pdftotext("kill -SEGV $$")
    assert "crashed with SIGSEGV" in files.error("read_text_file", path="a.pdf")
    assert "Could not search 1 document" in files.text("grep_files", path="", pattern="x")


def test_a_missing_poppler_is_named_with_its_remedy(start, root):
    if shutil.which("pdftotext", path="/opt/homebrew/bin:/usr/local/bin:/opt/local/bin:"
                                      "/home/linuxbrew/.linuxbrew/bin"):
        pytest.skip("poppler is where it is found without PATH")
    (root / "a.pdf").write_bytes(pdf([[]]))
    files = start(root, env={**os.environ, "PATH": str(root)})
    assert re.search("(?i)pdftotext.*run: .*poppler", files.error("read_text_file", path="a.pdf"))
