"""cas_add, cas_get and cas_list."""
import base64
import itertools
import json
import random
import re

import pytest

from harness import outside_data, text_of
from wire.store.rules import (MIB, SNAPSHOT, add, bytes_in, compact, content_of, get, hash_of,
                              revision)


def test_answers_as_functionalscript_does(server):
    def parsed(text):
        value = json.loads(text)
        return sorted(value) if isinstance(value, list) else value

    forms = {"exact": str, "lines-as-set": lambda text: sorted(text.split("\n")), "json": parsed,
             "error-only": lambda text: None}
    for line in outside_data("contracts/store-vectors.jsonl").read_bytes().splitlines():
        vector = json.loads(line)
        result, form = server.call(vector["tool"], **vector["arguments"]), forms[vector["compare"]]
        assert result.get("isError", False) == vector["isError"], vector
        assert form(text_of(result)) == form(vector["text"]), vector


def test_is_served_by_default_and_says_what_writes(serve):
    hints = {name: tool["annotations"] for name, tool in serve().tools().items()
             if name.startswith(("cas_", "evo_"))}
    writers = {name for name in hints if not hints[name].get("readOnlyHint")}
    assert len(hints) == 8 and writers == {"cas_add", "evo_add"}
    assert all(hints[name]["destructiveHint"] is False for name in writers)


def test_any_bytes_come_back_under_their_hash(server):
    assert add(server, "") == "werc8gmrzge196qvyk49jvxs4gktwgf4cjds6k54jpchpy2jq1ar"
    chance = random.Random(1)
    for size in [*range(70), 4000, 4096, 100_000]:
        content = chance.randbytes(size)
        assert add(server, content) == add(server, content) == hash_of(content)
        assert content_of(server, hash_of(content)) == content


def test_answer_is_compact_and_in_order(server):
    hash = add(server, "hello\n")
    about = '{"length":6,"mimeType":"text/plain","type":"text"'
    assert server.text("cas_get", hash=hash) == about + "}"
    assert server.text("cas_get", hash=hash, content=True) == about + ',"text":"hello\\n"}'
    assert server.text("cas_get", hash=hash, offset=1, length=2) == (
        about + ',"offset":1,"next":3,"text":"el"}')


def test_takes_a_hash_in_any_spelling(server):
    hash = add(server, "hello\n")
    for spelling in (hash.upper(), hash.replace("1", "l"), hash.replace("1", "I"), hash + "0oO"):
        assert get(server, spelling)["length"] == 6
    assert server.error("cas_get", hash=SNAPSHOT.upper()).endswith(f"no such hash: {SNAPSHOT}")


@pytest.mark.parametrize("tool, argument", [("cas_get", "hash"), ("cas_list", "after"),
                                            ("evo_revision", "hash"), ("evo_history", "start")])
def test_refuses_what_is_no_hash(server, tool, argument):
    for text in ("", "hello", SNAPSHOT[1:], SNAPSHOT + "8", SNAPSHOT[:-1] + "9", SNAPSHOT + "\0",
                 "u" + SNAPSHOT[1:], "\0" + SNAPSHOT[1:], " " + SNAPSHOT, "é" + SNAPSHOT[2:]):
        if text or argument != "after":
            assert f"'{argument}' must be a hash" in server.error(tool, **{argument: text})


def test_base64_has_one_spelling(server):
    for text in map("".join, itertools.product("AQ/= ", repeat=4)):
        for whole in (text, text + "AAAA", "AAAA" + text):
            try:
                strict = base64.b64encode(base64.b64decode(whole)).decode() == whole
            except ValueError:
                strict = False
            result = server.call("cas_add", content=whole, type="base64")
            assert result.get("isError", False) != strict, whole


def test_bad_base64_stores_nothing(server, store):
    for text in ("aGk", "aGl=", "aGk=\n", "aGk=\r\n\r\n", "a-_=", "aG\0=", "é=="):
        assert "'content'" in server.error("cas_add", content=text, type="base64")
    assert not store.parent.exists()


def test_size_limit_is_32_mib(server):
    assert "32 MiB" in server.error("cas_add", content="x" * (32 * MIB + 1))
    over = base64.b64encode(bytes(32 * MIB + 1)).decode()
    assert "32 MiB" in server.error("cas_add", content=over, type="base64")
    assert server.text("cas_list") == ""

    content = random.Random(2).randbytes(32 * MIB)
    hash, parts, answer = add(server, content), [], {"next": 0}
    while "next" in answer:
        answer = get(server, hash, offset=answer["next"], length=190_000)
        parts.append(bytes_in(answer))
    assert hash == hash_of(content) == hash_of(b"".join(parts))


def note(**fields):
    return compact({"dialect": "vnd.fjs.note", "text": "", **fields})


def lock(value):
    return compact({"dialect": "vnd.fjs.lock", "lock": value})


MEDIA = {
    "image/png": [b"\x89PNG\r\n\x1a\n"],
    "image/jpeg": [b"\xff\xd8\xff\xe0"],
    "image/gif": [b"GIF87a\1\0", b"GIF89a\1\0"],
    "image/webp": [b"RIFF\0\1\2\3WEBP"],
    "application/gzip": [b"\x1f\x8b\x08"],
    "image/svg+xml": ["<svg/>"],
    "application/pdf": ["%PDF-1.7"],
    "application/zip": [b"PK\3\4", b"PK\5\6", b"PK\7\x08"],
    "application/octet-stream": [
        b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"caf\xc3", b"\x89PNG", b"PK\3\6",
        *("x" * before + chr(code) + "y" * after for code in (0, 8, 14, 27, 31, 127, 128, 159)
          for before, after in ((0, 0), (63, 70), (1000, 0))), revision("\x7f")],
    "text/plain": [
        "", "\t\n\v\f\r ~\xa0\u2028\uffff🍵", "GIF89a!", "RIFF1234WEB", "%PDF", "PK", "{}", "[]",
        "\ufeff" + note(), note(text=1), note(priority="P6"), note(priority=None),
        note(dependencies=[1]), note(dependencies="a"), lock("a"), lock({"a": "u"}), lock([]),
        note(text="x" * (131073 - len(note())))],
    "application/vnd.fjs.note+json": [
        note(), note(priority="P5", dependencies=["!"], more=1), " \n" + note(),
        note().replace("vnd", "\\u0076nd"), note(text="x" * (131072 - len(note())))],
    "application/vnd.fjs.lock+json": [lock({}), lock({"a": {"b": "Hello"}})],
    "application/vnd.fjs.revision+json": [revision("plan")],
}


@pytest.mark.parametrize("mime_type", MEDIA)
def test_media_type(server, mime_type):
    type = "text" if mime_type.endswith(("plain", "json", "xml")) else "base64"
    for content in MEDIA[mime_type]:
        answer = get(server, add(server, content))
        assert (answer["mimeType"], answer["type"]) == (mime_type, type), content[:80]


@pytest.mark.parametrize("content", ["aé€🍵z".encode(), b"\xff\x80\x80\x80z", b""])
def test_every_range(server, content):
    hash = add(server, content)
    about = get(server, hash)

    def boundary(at):
        while about["type"] == "text" and at < len(content) and content[at] & 0xc0 == 0x80:
            at += 1
        return min(at, len(content))

    for offset in range(len(content) + 1):
        for length in [*range(1, len(content) + 2), 2**63 - 1, None]:
            start, end = boundary(offset), boundary(offset + (length or len(content)))
            answer = get(server, hash, offset=offset, length=length, content=False)
            assert answer.items() >= about.items() and bytes_in(answer) == content[start:end]
            assert answer["offset"] == start
            assert answer.get("next") == (end if end < len(content) else None)
    assert get(server, hash, length=1)["offset"] == 0
    for wrong in ({"offset": len(content) + 1}, {"offset": -1}, {"length": 0}):
        assert f"'{next(iter(wrong))}'" in server.error("cas_get", hash=hash, **wrong)


def test_ranges_of_several_blobs_in_turn(server):
    hashes = {add(server, letter * 100): letter for letter in "abc"}
    for hash in random.Random(3).choices(list(hashes), k=40):
        assert get(server, hash, offset=98)["text"] == hashes[hash] * 2


def test_pages(server):
    hashes = sorted(add(server, str(number)) for number in range(25))
    assert server.text("cas_list") == "\n".join(hashes)
    assert server.text("cas_list", limit=10).split() == hashes[:10]
    assert server.text("cas_list", after=hashes[9].upper(), limit=10).split() == hashes[10:20]
    assert server.text("cas_list", after=hashes[-1]) == ""
    assert server.text("cas_list", after=SNAPSHOT).split() == [h for h in hashes if h > SNAPSHOT]
    assert "'limit'" in server.error("cas_list", limit=0)


def test_long_answers_are_refused_not_cut(start):
    limit = 20 * 53 - 1
    server = start("--max-result", limit)
    frame = len('{"length":1000,"mimeType":"text/plain","type":"text","text":""}')
    fits = add(server, "x" * (limit - frame + 1))
    assert len(server.text("cas_get", hash=fits, content=True)) == limit
    for content in ("x" * (limit - frame + 2), "\n" * 600, "x" * 5000, bytes(900)):
        hash = add(server, content)
        refusal = server.error("cas_get", hash=hash, content=True)
        assert "'offset'" in refusal and "'length'" in refusal
        assert get(server, hash)["length"] == len(content)

    for number in range(15):
        add(server, str(number))
    assert len(server.text("cas_list")) == limit
    add(server, "one more")
    refusal = server.error("cas_list")
    assert "'limit'" in refusal and "'after'" in refusal
    assert len(server.text("cas_list", limit=20)) == limit


def test_the_length_that_a_refusal_suggests_works(server):
    hash = add(server, "\v" * 100_000)  # six bytes each in JSON
    length = re.search(r"such as (\d+)", server.error("cas_get", hash=hash, content=True))[1]
    assert get(server, hash, length=int(length))["next"] == int(length)
