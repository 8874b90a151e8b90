"""Writing and appending keep a file in one encoding, and leave binary files alone."""
import io
import random
import zipfile

import pytest

from wire.files.trees import plant

BOM = "\ufeff"
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def word_document():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as document:
        document.writestr("[Content_Types].xml", "<Types/>")
        document.writestr("word/document.xml", "<document/>")
    return archive.getvalue()


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ["é😀\r\nb\r\n", "", BOM + "twice"])
def test_a_mark_survives_reading_writing_and_appending(start, root, encoding, text):
    plant(root, {"f": (BOM + text).encode(encoding)})
    reader = start(root)
    assert reader.text("read_text_file", path="f") == text
    for server in [reader, start(root)]:
        server.text("write_file", path="f", content=text)
        assert (root / "f").read_bytes() == (BOM + text).encode(encoding)
    reader.text("append_file", path="f", content="è")
    assert (root / "f").read_bytes() == (BOM + text + "è").encode(encoding)


@pytest.mark.parametrize("encoding", UNICODE)
def test_a_mark_in_the_content_is_not_doubled(files, root, encoding):
    plant(root, {"f": (BOM + "old").encode(encoding)})
    files.text("write_file", path="f", content=BOM + "new")
    assert (root / "f").read_bytes() == (BOM + "new").encode(encoding)


@pytest.mark.parametrize("name, content", [
    ("windows-1252", b"top\n\x80 caf\xe9"), ("shift_jis", "top\nC:\\日本~".encode("sjis")),
    ("utf-16le", "top\nhé".encode("utf-16-le")), ("utf-16", "top\nhé".encode("utf-16-le")),
    ("latin1", b"\xff\xfe\n\0"), ("utf-8", b"top\na\0b"),
    ("gb18030", (BOM + "top\n中").encode("gb18030")),
])
def test_a_file_keeps_the_encoding_that_it_was_read_with(files, root, name, content):
    plant(root, {"f": content})
    text = files.text("read_text_file", path="f", encoding=name)
    files.text("write_file", path="f", content=text)
    assert (root / "f").read_bytes() == content
    files.text("write_file", path="f", content=text + "!")
    assert (root / "f").read_bytes().startswith(content + b"!")


def test_a_look_at_an_ascii_part_does_not_change_the_encoding(files, root):
    plant(root, {"f": b"top\ncaf\xe9"})
    files.text("read_text_file", path="f", encoding="latin1")
    files.text("read_text_file", path="f", head=1)
    files.text("write_file", path="f", content="thé")
    assert (root / "f").read_bytes() == b"th\xe9"


def test_a_second_read_corrects_a_wrong_encoding(files, root):
    plant(root, {"f": "café".encode()})
    files.text("read_text_file", path="f", encoding="latin1")
    files.text("write_file", path="f", content=files.text("read_text_file", path="f"))
    assert (root / "f").read_bytes() == "café".encode()


def test_a_character_with_two_spellings_keeps_its_own(files, root):
    plant(root, {"f": b"\x81\xe0\x87\x90"})
    assert files.text("read_text_file", path="f", encoding="shift_jis") == "≒≒"
    files.text("write_file", path="f", content="≒≒")
    assert (root / "f").read_bytes() == b"\x81\xe0\x87\x90"


def test_what_the_encoding_lacks_needs_a_conversion(files, root):
    plant(root, {"f": b"caf\xe9"})
    files.text("read_text_file", path="f", encoding="windows-1252")
    message = files.error("write_file", path="f", content="日本")
    assert "'日'" in message and "encoding utf-8" in message
    files.text("write_file", path="f", content="日本", encoding="utf-8")
    files.text("write_file", path="f", content="日本é")
    assert (root / "f").read_bytes() == "日本é".encode()


@pytest.mark.parametrize("before, encoding, after", [
    (None, "utf-16", b"\xff\xfe\xe9\0"), (None, "utf-16be", b"\0\xe9"), (None, "latin1", b"\xe9"),
    (b"\xff\xfea\0", "utf-8", b"\xc3\xa9"), (b"\xef\xbb\xbfa", "latin1", b"\xe9"),
    (b"\xef\xbb\xbfa", "utf-8", b"\xef\xbb\xbf\xc3\xa9"), (b"\xe8", None, b"\xc3\xa9"),
    (b"\xfe\xff\0a", "", b"\xfe\xff\0\xe9"), (b"\xfe\xff\0a", "null", b"\xfe\xff\0\xe9"),
])
def test_writing_in_a_named_encoding(files, root, before, encoding, after):
    plant(root, {"f": before} if before else {})
    files.text("write_file", path="f", content="é", encoding=encoding)
    assert (root / "f").read_bytes() == after


@pytest.mark.parametrize("before, encoding, content", [
    (b"caf\xe9\n", None, "è"), (b"caf\xe9", None, "è"), (b"caf\xe9\n", "utf-8", "è"),
    (b"a" * 400_000 + b"\xe9" + b"a" * 400_000, None, "è"),
    (b"a" * ((128 << 10) - 1) + b"\xe9a", None, "è"),
    ("café".encode(), "windows-1252", "è"), (b"a" * 400_000 + "é".encode(), "latin1", "è"),
    (b"plain", "utf-16le", "a"), ("hi".encode("utf-16-le"), None, "a"),
    (b"\xef\xbb\xbfa", "latin1", "è"), (b"\xff\xfea\0", "utf-8", "a"),
    (b"\xff\xfea\0", "utf-16be", "a"), ("a".encode("utf-32"), "utf-16", "a"),
], ids=lambda value: repr(value)[:20])
def test_an_append_in_a_second_encoding_is_refused(files, root, before, encoding, content):
    plant(root, {"f": before})
    assert "encoding" in files.error("append_file", path="f", content=content, encoding=encoding)
    assert (root / "f").read_bytes() == before


@pytest.mark.parametrize("before, encoding, content, added", [
    (b"caf\xe9", None, "a", b"a"), (b"caf\xe9", "windows-1252", "è", b"\xe8"),
    ("é".encode(), "latin1", "a", b"a"), (b"\x93\xfa", "shift_jis", "\\本", b"\\\x96\x7b"),
    (b"a" + "😀".encode() * 100_000, None, "è", b"\xc3\xa8"),
    (b"a" * (128 << 10), None, "è", b"\xc3\xa8"), (b"h\0", "utf-16le", "i", b"i\0"),
    (b"\xc3\xa9 stray \xff", "utf-8", "è", b"\xc3\xa8"), (b"\0\0log", "utf-8", "a", b"a"),
], ids=lambda value: repr(value)[:20])
def test_an_append_that_fits_goes_through(files, root, before, encoding, content, added):
    plant(root, {"f": before})
    files.text("append_file", path="f", content=content, encoding=encoding)
    assert (root / "f").read_bytes() == before + added


@pytest.mark.parametrize("name, content", [("latin1", "è"), ("utf-16le", "a")])
def test_an_append_minds_how_the_file_was_read(files, root, name, content):
    plant(root, {"f": "so far ASCII".encode(name)})
    files.text("read_text_file", path="f", encoding=name)
    assert f"{name}. Give that as encoding" in files.error("append_file", path="f", content=content)


@pytest.mark.parametrize("tool", ["write_file", "append_file"])
@pytest.mark.parametrize("content, name", [
    (word_document(), "Word document"), (b"%PDF-1.4\n1 0 obj\n", "PDF"),
    (b"\x89PNG\r\n\x1a\n", "PNG"), (b"\xff\xd8\xff\xe0", "JPEG"),
    (random.Random(1).randbytes(5000), "binary"), (b"\x01\x02\x80\x81", "binary"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_text_never_goes_onto_a_binary_file(files, root, tool, content, name):
    plant(root, {"f": content})
    for encoding in [None, "utf-8", "latin1"]:
        message = files.error(tool, path="f", content="text", encoding=encoding)
        assert name in message and "delete_file" in message
    assert (root / "f").read_bytes() == content


@pytest.mark.parametrize("content", ["%PDF-1.4\n", "<svg/>", "a\0b", "\x1b[1mlog\x01", "BM", ""])
def test_what_was_written_as_text_can_be_written_again(files, root, content):
    for text in [content, content + "more"]:
        files.text("write_file", path="f.docx", content=text)
        assert (root / "f.docx").read_bytes() == text.encode()


def test_a_write_keeps_the_encoding_that_an_edit_named(files, root):
    plant(root, {"f": b"caf\xe9"})
    files.text("edit_file", path="f", encoding="windows-1252",
               edits=[{"oldText": "caf", "newText": "th"}])
    files.text("write_file", path="f", content="th\u00e9 vert")
    assert (root / "f").read_bytes() == b"th\xe9 vert"
