"""Content codings: a body is read whole, or the call fails."""
import gzip
import random
import shutil
import subprocess
import zlib

import pytest

TEXT = random.Random(1).randbytes(60000).hex() + " " * 100000


def run(program):
    def compress(data):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        return subprocess.run([program, "-c", "-1"], input=data, capture_output=True,
                              check=True).stdout
    return compress


CODINGS = {
    "gzip": ("gzip", gzip.compress),
    "x-gzip": ("X-GZip", gzip.compress),
    "deflate": ("deflate", zlib.compress),
    "bare deflate": ("deflate", lambda data: zlib.compress(data)[2:-4]),
    "brotli": ("br", run("brotli")),
    "zstd": ("zstd", run("zstd")),
    "two codings": ("deflate, identity, gzip", lambda data: gzip.compress(zlib.compress(data))),
}
each_coding = pytest.mark.parametrize("name, compress", CODINGS.values(), ids=CODINGS.keys())


@pytest.fixture
def coded(site):
    return lambda name, body: site.page(body, headers=[("Content-Encoding", name)])


@pytest.fixture
def readable(fetch, coded, name, compress):
    result = fetch.server.call("http_request", url=coded(name, compress(b"a")))
    if name in ("br", "zstd") and "unknown here" in result["content"][0]["text"]:
        pytest.skip(f"this build lacks {name}")


@each_coding
def test_a_whole_body_is_read(fetch, coded, readable, name, compress):
    result = fetch(coded(name, compress(TEXT.encode())), max_length=len(TEXT))
    assert (result["body"], result["truncated"]) == (TEXT, False)


@each_coding
def test_a_body_that_breaks_off_is_an_error(fetch, coded, readable, name, compress):
    whole = compress(TEXT.encode())
    for size in (1, 9, len(whole) // 2, len(whole) - 4, len(whole) - 1):
        assert "breaks off" in fetch.error(coded(name, whole[:size]))


@each_coding
def test_a_body_that_grows_past_the_limit_is_cut(fetch, coded, readable, name, compress):
    result = fetch(coded(name, compress(b"a" * (11 << 20))))
    assert result["contentLength"] == 10 << 20 and "10 MiB" in result["note"]


@pytest.mark.parametrize("name, compress", [CODINGS["gzip"], CODINGS["zstd"]])
def test_members_follow_one_another(fetch, coded, readable, name, compress):
    both = compress(b"one ") + compress(b"two")
    assert fetch(coded(name, both))["body"] == "one two"
    assert "breaks off" in fetch.error(coded(name, both[:-2]))


def test_only_padding_may_follow_the_end(fetch, coded):
    assert fetch(coded("gzip", gzip.compress(b"a") + b"\0\0\r\n"))["body"] == "a"
    assert "is damaged" in fetch.error(coded("gzip", gzip.compress(b"a") + b"more text"))


def test_a_wrong_checksum_is_an_error(fetch, coded):
    assert "is damaged" in fetch.error(coded("gzip", gzip.compress(b"a")[:-8] + bytes(8)))


@pytest.mark.parametrize("name, words", [("lzma", "'lzma'"), ("gzip," * 6, " 5 ")])
def test_codings_that_are_not_read(fetch, coded, name, words):
    assert words in fetch.error(coded(name, b"a"))


def test_a_head_has_nothing_to_decompress(fetch, coded):
    assert fetch(coded("gzip", gzip.compress(b"a")), method="HEAD")["body"] == ""


def test_a_range_is_asked_for_as_it_is(fetch, site):
    fetch(site.url())
    fetch(site.url(), headers={"Range": "bytes=0-1"})
    assert [seen.headers["Accept-Encoding"] for seen in site.seen] == ["gzip, deflate", "identity"]
