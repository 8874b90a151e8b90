"""read_media_file, and the one table of formats: the type follows the bytes, never the name."""
import base64
import bz2
import gzip
import io
import lzma
import pathlib
import random
import shutil
import sqlite3
import sys
import tarfile
import wave
import zipfile

import pytest

from harness import outside_data
from systems import not_on_windows
OFFICE = "application/vnd.openxmlformats-officedocument."
UNKNOWN = "application/octet-stream"


class Stream(io.BytesIO):
    """A zip file that is written to this gives each entry's size only after its data."""

    def seek(self, *_):
        raise OSError


def zipped(entries, into=io.BytesIO):
    with zipfile.ZipFile(out := into(), "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return out.getvalue()


def office(part, into=io.BytesIO):
    return zipped({"[Content_Types].xml": "<Types/>", "_rels/.rels": "x" * 900, part: "<a/>"}, into)


def recording():
    with wave.open(out := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16))
    return out.getvalue()


SAMPLES = [
    ("image", "image/png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
    ("image", "image/jpeg", b"\xff\xd8\xff\xe0\0\x10JFIF\0"),
    ("image", "image/gif", b"GIF89a\1\0\1\0\x80\0\0"),
    ("image", "image/webp", b"RIFF\x1a\0\0\0WEBPVP8L"),
    ("audio", "audio/wav", recording()),
    ("audio", "audio/mpeg", b"ID3\4\0\0\0\0\0\0"),
    ("audio", "audio/mpeg", b"\xff\xfb\x90\x64\0\0"),
    ("audio", "audio/flac", b"fLaC\0\0\0\x22"),
    ("audio", "audio/ogg", b"OggS\0\2" + bytes(22) + b"\1vorbis"),
    ("resource", "image/bmp", b"BM\x3a\0\0\0\0\0\0\0\x36\0\0\0"),
    ("resource", "image/tiff", b"II*\0\x08\0\0\0"),
    ("resource", "image/heic", b"\0\0\0\x18ftypheic"),
    ("resource", "video/mp4", b"\0\0\0\x18ftypisom"),
    ("resource", "application/pdf", b"%PDF-1.7\n"),
    ("resource", OFFICE + "wordprocessingml.document", office("word/document.xml")),
    ("resource", OFFICE + "spreadsheetml.sheet", office("xl/workbook.xml", Stream)),
    ("resource", OFFICE + "presentationml.presentation", office("ppt/presentation.xml")),
    ("resource", "application/vnd.oasis.opendocument.text",
     zipped({"mimetype": "application/vnd.oasis.opendocument.text"})),
    ("resource", "application/zip", zipped({"a.docx": office("word/document.xml")})),
    ("resource", "application/zip", zipped({"word/list.txt": "word/document.xml"})),
    ("resource", "application/zip", zipped({})),
    ("resource", "application/gzip", gzip.compress(b"x")),
    ("resource", "application/x-bzip2", bz2.compress(b"x")),
    ("resource", "application/x-xz", lzma.compress(b"x")),
    ("resource", "application/x-tar", tarfile.TarInfo("a").tobuf()),
    *(("resource", UNKNOWN, text) for text in (
        b"", b"\x89PNG", b"BMW sells cars\n", b"MZ" + b" made bikes" * 9, b"MZ \xe9t\xe9" * 20,
        b"GIF89a is a format", b"ID3 tags", b"RIFF and WEBP", b"%PDF-", b"<html><svg/></html>",
        b"\xff\xfeh\0i\0", b"<!-- <svg", b"<?xml")),
]


def block_of(files, root, content, name="a.png"):
    (root / name).write_bytes(content)
    (block,) = files.call("read_media_file", path=name)["content"]
    return block


def test_the_type_follows_the_bytes(files, root):
    for kind, mime_type, content in SAMPLES:
        block = block_of(files, root, content)
        inner = block.get("resource", block)
        assert (block["type"], inner["mimeType"]) == (kind, mime_type), content[:40]
        assert base64.b64decode(inner["blob" if kind == "resource" else "data"]) == content


def test_real_databases_and_programs(files, root):
    database = sqlite3.connect(root / "db")
    database.execute("CREATE TABLE t (x)")
    database.close()
    samples = {"application/vnd.sqlite3": root / "db"}
    if sys.platform == "linux":
        samples["application/x-executable"] = pathlib.Path(sys.executable)
    for mime_type, path in samples.items():
        assert block_of(files, root, path.read_bytes()[:4096])["resource"]["mimeType"] == mime_type


@pytest.mark.parametrize("prolog", ["", "\ufeff\n", '<?xml version="1.0"?><!-- a > b -->\r\n',
                                    '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">'])
def test_a_drawing_is_given_as_its_text(files, root, prolog):
    text = prolog + "<svg><title>é</title></svg>"
    assert block_of(files, root, text.encode(), "a.svg") == {"type": "resource", "resource": {
        "uri": (root / "a.svg").as_uri(), "mimeType": "image/svg+xml", "text": text}}


def test_a_file_that_is_cut_anywhere_is_still_given_whole(files, root):
    dice = random.Random(1)
    for *_, content in SAMPLES * 4:
        part = content[:dice.randint(0, len(content))]
        block = block_of(files, root, part)
        assert base64.b64decode(block.get("data") or block["resource"]["blob"]) == part


def test_a_name_is_escaped_and_a_size_is_limited(files, root):
    uri = block_of(files, root, b"x", "é #%.bin")["resource"]["uri"]
    assert uri == f"{root.as_uri()}/%C3%A9%20%23%25.bin"
    most = block_of(files, root, bytes(7 << 20))
    assert len(base64.b64decode(most["resource"]["blob"])) == 7 << 20
    (root / "over").write_bytes(bytes((7 << 20) + 1))
    assert "7 MiB" in files.error("read_media_file", path="over")


@not_on_windows("poppler is not installed there")
def test_a_page_of_a_pdf_is_an_image(files, root):
    shutil.copy(outside_data("documents/markitdown/REPAIR-2022-INV-001_multipage.pdf"), root / "a")
    pages = [files.call("read_media_file", path="a", page=page)["content"][0] for page in (1, 2)]
    assert pages[0] != pages[1]
    for block in pages:
        assert (block["type"], block["mimeType"]) == ("image", "image/jpeg")
        assert base64.b64decode(block["data"]).startswith(b"\xff\xd8") and len(block["data"]) < 1e6
    assert "last page (3)" in files.error("read_media_file", path="a", page=99)


def test_only_a_pdf_has_pages(files, root):
    (root / "a.pdf").write_text("text")
    assert "not a PDF" in files.error("read_media_file", path="a.pdf", page=1)
