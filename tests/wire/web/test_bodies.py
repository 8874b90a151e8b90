"""The bounds on a response, its charset, and its pages."""
import base64
import codecs
import gzip
import itertools
import time

import pytest

from harness import text_of
from systems import not_on_windows

LIMIT = 10 << 20
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"


def test_a_body_of_exactly_the_limit_is_whole(fetch, site):
    result = fetch(site.page(b"a" * (LIMIT - 1) + b"z"), start_index=LIMIT - 2)
    assert (result["body"], result["truncated"], result.get("note")) == ("az", False, None)


def test_an_endless_body_ends_at_the_limit(fetch, site):
    url = site.stream(itertools.chain([HEAD + b"\r\n"], itertools.repeat(b"a" * 60000)))
    result = fetch(url, start_index=LIMIT - 2)
    assert (result["body"], result["contentLength"], result["truncated"]) == ("aa", LIMIT, True)
    assert "10 MiB" in result["note"] and "nextIndex" not in result


@pytest.mark.parametrize("size", [100, 5 * LIMIT])
def test_the_limit_counts_after_decompression(fetch, site, size):
    url = site.page(gzip.compress(b"a" * size, 1), headers=[("Content-Encoding", "gzip")])
    result = fetch(url, max_length=100)
    assert (result["body"], result["contentLength"]) == ("a" * 100, min(size, LIMIT))


@pytest.mark.parametrize("line", [b"X: 1\r\n", b"X: " + b"a" * 9000 + b"\r\n"], ids=len)
def test_endless_headers_end(fetch, site, line):
    url = site.stream(itertools.chain([HEAD], itertools.repeat(line)))
    assert "over 1000 lines or 256 KiB of headers" in fetch.error(url)


def test_a_slow_body_ends_before_the_deadline(allowing, site):
    def drip():
        yield HEAD + b"\r\n"
        while True:
            yield b"a"
            time.sleep(0.05)

    message = allowing("127.0.0.1", options=["--timeout", "3"]).error(site.stream(drip()))
    assert "failed: Operation timed out" in message


def test_a_body_that_breaks_off_is_an_error(fetch, site):
    assert "failed" in fetch.error(site.stream([HEAD + b"Content-Length: 9\r\n\r\nhalf"]))


@pytest.mark.parametrize("size", range(len("HTTP/1.1 200"), len(HEAD) + 2, 3))
def test_a_head_that_breaks_off_is_an_error(fetch, site, size):
    assert "failed" in fetch.error(site.stream([(HEAD + b"\r\n")[:size]]))


def test_an_interim_response_is_no_answer(fetch, site):
    assert "failed" in fetch.error(site.stream([b"HTTP/1.1 103 Early Hints\r\n\r\n"]))


@pytest.mark.parametrize("label, codec, text", [
    ("x-cp1251", "cp1251", "ёж"), ("x-mac-cyrillic", "mac_cyrillic", "ёж"), ("l9", "l9", "€"),
    ("dos-874", "cp874", "ก€"), ("logical", "iso8859_8", "א"), ("x-x-big5", "big5hkscs", "中嘅"),
    ("x-euc-jp", "euc_jp", "日本\\"), ("ms_kanji", "cp932", "\\"), ("korean", "cp949", "똠"),
    ("unicodefffe", "utf-16-be", "é"), ("latin-1", "cp1252", "€"), ("cp437", "cp437", "░"),
    ("UTF-8", "utf-8", "é日🙂"), ("utf8", "utf-8", "é"), ('"ISO-8859-1"', "cp1252", "€é“"),
    ("latin1", "cp1252", "€"), ("us-ascii", "cp1252", "é"), ("koi8-r", "koi8-r", "ёж"),
    ("Shift_JIS", "cp932", "日本①\\~"), ("gb2312", "gb18030", "中文镕"), ("euc-kr", "cp949", "한똠"),
    ("iso-2022-jp", "iso2022_jp", "日本"), ("windows-1255", "cp1255", "שלום"),
    ("utf-16", "utf-16-le", "é🙂"), ("utf-16be", "utf-16-be", "é🙂")])
def test_the_charset_of_the_header(fetch, site, label, codec, text):
    result = fetch(site.page((text * 20000).encode(codec), f"text/plain; Charset={label}"),
                   start_index=len(text) * 19998)
    assert (result["body"], result.get("note")) == (text * 2, None)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("type", ["text/html; charset=koi8-r", None])
def test_a_byte_order_mark_comes_first(fetch, site, codec, type):
    assert fetch(site.page("\ufeff<html><p>é🙂".encode(codec), type))["body"] == "é🙂"


@pytest.mark.parametrize("type, head", [
    ("text/html", "<meta charset=koi8-r>"),
    ("text/html", "<META content='text/html; charset=KOI8-R' http-equiv=Content-Type>"),
    ("text/html", "<!-- <meta charset=utf-8> --><meta name=a content='charset=utf-8'>"
                  "<meta charset=koi8-r>"),
    ("text/html", "<script>" + " " * 5000 + "</script><meta charset=koi8-r>"),
    ("text/html; charset=koi8-r", "<meta charset=utf-8>")], ids=range(5))
def test_the_charset_of_a_page(fetch, site, type, head):
    assert fetch(site.page(f"{head}<p>ёж".encode("koi8-r"), type))["body"] == "ёж"


@pytest.mark.parametrize("type, declared, codec", [
    ("application/rss+xml", 'encoding="windows-1251"', "cp1251"),
    ("text/xml", "encoding = 'KOI8-R' standalone='yes'", "koi8-r"), ("text/xml", "", "utf-8"),
    ("text/xml", 'encoding="utf-16"', "utf-8"),
    ("text/xml; charset=utf-8", 'encoding="koi8-r"', "utf-8")], ids=range(5))
def test_the_charset_of_xml(fetch, site, type, declared, codec):
    feed = f'<?xml version="1.0" {declared}?><title>ёж</title>'
    assert fetch(site.page(feed.encode(codec), type))["body"] == feed


@pytest.mark.parametrize("head", ["", "<meta charset=utf-16>"])
def test_otherwise_a_page_is_utf8(fetch, site, head):
    assert fetch(site.page(head + "é", "text/html"))["body"] == "é"


@pytest.mark.parametrize("charset, body, text", [
    ("utf-8", b"a\xffb\xc3", "a\ufffdb\ufffd"), ("euc-jp", b"a\xffb\xa4", "a\ufffdb\ufffd"),
    ("utf-16le", b"a\0\0\xd8b\0c", "a\ufffdb\ufffd")])
def test_bad_bytes_are_replaced_and_counted(fetch, site, charset, body, text):
    result = fetch(site.page(body, f"text/plain; charset={charset}"))
    assert result["body"] == text and "became U+FFFD (2 in all)" in result["note"]


@pytest.mark.parametrize("label, codec, text, unknown", [
    ("euc-jp", "euc_jp", "日本語", b"\xa9\xa1"), ("euc-jp", "euc_jp", "日本語", b"\x8f\xa1\xa1"),
    ("euc-jp", "euc_jp", "日本語", b"\x8e\xfe"), ("big5", "big5", "中文字", b"\x81\xa4"),
    ("shift_jis", "cp932", "日本語", b"\x85\x93"), ("shift_jis", "cp932", "日本語", b"\xef\xe0"),
    pytest.param("euc-kr", "cp949", "한국어", b"\xc9\xb0",
                 marks=not_on_windows("GNU libiconv has a private character for it")),
    ("euc-kr", "cp949", "한국어", b"\xa2\xe8"),
    ("euc-kr", "cp949", "한국어", b"\xad\xb0"), ("gbk", "gbk", "中文字", b"\x81\xff"),
    ("gbk", "gbk", "中文字", b"\x85\x30\x81\x30"), ("gbk", "gbk", "<b>", b"\x81"),
    ("big5", "big5", '"a', b"\xa4"), ("shift_jis", "cp932", "<b>", b"\x93"),
    ("euc-jp", "euc_jp", "<b>", b"\x8f\xb0"), ("euc-kr", "cp949", "<b>", b"\xb0")])
def test_an_unknown_character_spoils_only_itself(fetch, site, label, codec, text, unknown):
    good = text.encode(codec)
    body = fetch(site.page(good + unknown + good, f"text/plain; charset={label}"))["body"]
    assert body == text + "\ufffd" + text


def test_an_unknown_character_spoils_only_itself_between_escapes(fetch, site):
    url = site.page(b"\x1b$BF|)!K\\\x1b(Ba", "text/plain; charset=iso-2022-jp")
    assert fetch(url)["body"] == "日\ufffd本a"


def test_an_unknown_label_gives_way_to_the_page(fetch, site):
    url = site.page("<meta charset=koi8-r>ёж".encode("koi8-r"), "text/html; charset=none")
    assert fetch(url)["body"] == "ёж"


@pytest.mark.parametrize("charset", ["klingon", "latin1//IGNORE"])
def test_an_unknown_charset_is_named(fetch, site, charset):
    result = fetch(site.page("é", f"text/plain; charset={charset}"))
    assert result["body"] == "é" and f"'{charset}' is not known" in result["note"]


@pytest.mark.parametrize("type", ["image/png", "application/pdf; charset=utf-8", None])
def test_what_is_not_text_is_left_out(fetch, site, type):
    result = fetch(site.page(b"\1\2\3\0\0", type))
    assert (result["body"], result["contentLength"]) == ("", 5) and "not text" in result["note"]


JPEG = b"\xff\xd8\xff\xe0\0\x10JFIF\0"


@pytest.mark.parametrize("type", ["image/png", "text/html", None])
def test_an_image_has_the_type_of_its_bytes(fetch, site, type):
    result = fetch.server.call("http_request", url=site.page(JPEG, type))
    assert result["content"][1:] == [
        {"type": "image", "mimeType": "image/jpeg", "data": base64.b64encode(JPEG).decode()}]
    assert result["structuredContent"]["contentType"] == "image/jpeg"


@pytest.mark.parametrize("body, status, said", [
    (b"BM\1\0\0\0\0\0\0\0", 200, "a BMP image, not text"), (b"%PDF-1.4\n", 206, "of a PDF"),
    (JPEG, 206, "part of a JPEG"), (JPEG + bytes(4 << 20), 200, "too large"),
    (b"<svg/>", 200, ""), (b"", 200, "")], ids=range(6))
def test_nothing_else_is_an_image(fetch, site, body, status, said):
    result = fetch.server.call("http_request", url=site.page(body, "image/png", status=status))
    assert [block["type"] for block in result["content"]] == ["text"]
    assert said in result["structuredContent"].get("note", "")


@pytest.mark.parametrize("type", ["application/ld+json", "image/svg+xml", "text/plain", None,
                                  "application/octet-stream"])
def test_text_of_any_type_comes_as_it_is(fetch, site, type):
    assert fetch(site.page(codecs.BOM_UTF8 + b"<b>a</b>\r\n", type))["body"] == "<b>a</b>\r\n"


def all_pages(fetch, url, **arguments):
    pages = [fetch(url, **arguments)]
    while "nextIndex" in pages[-1]:
        pages.append(fetch(url, start_index=pages[-1]["nextIndex"], **arguments))
    assert [page["truncated"] for page in pages] == [True] * (len(pages) - 1) + [False]
    return [page["body"] for page in pages]


def test_pages_count_characters_of_the_final_text(fetch, site):
    url = site.page("<b>é日🙂</b>ab", "text/html")
    assert all_pages(fetch, url, max_length=3) == ["**é", "日🙂*", "*ab"]
    assert all_pages(fetch, url, max_length=7, raw=True) == ["<b>é日🙂<", "/b>ab"]
    assert "with status 200, has 9 characters" in fetch.error(url, start_index=9)


def test_a_page_has_20000_characters_by_default(fetch, site):
    assert list(map(len, all_pages(fetch, site.page("é" * 20001)))) == [20000, 1]


def test_only_a_get_has_further_pages(fetch, site):
    result = fetch(site.url(), method="POST", max_length=2)
    assert (result["body"], result["truncated"]) == ("he", True)
    assert "nextIndex" not in result and "only a GET" in result["note"]


def test_a_result_keeps_within_max_result(allowing, site):
    fetch = allowing("127.0.0.1", options=["--max-result", "4096"])
    text = "a\x01\"\n\u2028🙂\b" * 500
    url = site.page(text, headers=[("X-Large", "a" * 5000), ("X-Small", "b")])
    result = fetch.server.call("http_request", url=url)
    assert 3000 < len(text_of(result).encode()) <= 4096
    assert "x-small" in result["structuredContent"]["headers"]
    assert "Headers too large" in result["structuredContent"]["note"]
    assert "".join(all_pages(fetch, url)) == text


def test_two_notes_are_both_told(fetch, site):
    note = fetch(site.page(b"a\xff", "text/plain; charset=unheard-of"))["note"]
    assert "read as UTF-8. Bytes that are not valid UTF-8 became" in note


def test_a_body_without_a_type_may_be_coloured_text_or_html(fetch, site):
    assert fetch(site.page("\x1b[1ma\u2029", None))["body"] == "\x1b[1ma\u2029"
    assert fetch(site.page(" <!DOCTYPE html><b>a</b>", None))["body"] == "**a**"


def test_an_unheard_of_status_and_empty_headers_do_no_harm(fetch, site):
    result = fetch(site.stream([b"HTTP/1.1 299\nContent-Type:\nLocation:\n\nhello"]))
    assert (result["statusCode"], result["body"]) == (299, "hello")
