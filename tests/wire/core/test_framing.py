"""Lines, ids and limits: a bad line gets one error, and the next is served."""
import json

import pytest

from harness import SANITIZED, outside_data, request, text_of, tool_call
from systems import WINDOWS

PING = b'{"jsonrpc":"2.0","id":1,"method":"ping"}'
MIB = 1 << 20


def refusal_of(server, line):
    server.send(line + b"\n")
    reply = server.receive()
    assert server.ask("ping")["result"] == {}
    return reply["error"]["code"], reply.get("id")


def ping_with(params):
    return b'{"jsonrpc":"2.0","method":"ping","params":{"x":' + params + b'},"id":7}'


@pytest.mark.parametrize("stream", [
    b"\xef\xbb\xbf" + PING + b"\n", PING + b"\r\n", b"\n \t\r\n" + PING + b"\n\n", PING,
    b"\xef\xbb\xbf\r\n  " + PING + b"  ",
], ids=["bom", "crlf", "blank lines", "no newline", "all at once"])
def test_lines_as_people_save_them(examples, stream):
    examples.send(stream)
    assert examples.close() == [{"jsonrpc": "2.0", "id": 1, "result": {}}]


def test_a_line_may_arrive_a_byte_at_a_time(examples):
    for byte in (json.dumps(tool_call(1, "echo", {"text": "é😀"}), ensure_ascii=False)).encode():
        examples.send(bytes([byte]))
    examples.send(b"\n")
    assert text_of(examples.receive()["result"]) == "é😀"


@pytest.mark.parametrize("id", ['0', '-0', '""', '"1"', '1.50', '1e3', '-9223372036854775809',
                                '123456789012345678901234567890', r'"a\"\\\u0000\u2028"'])
@pytest.mark.parametrize("rest", ['"method":"ping"', '"method":"nothing"', '"method":oops',
                                  '"method":"tools/call","params":{"name":"wait",'
                                  '"arguments":{"seconds":0,"id":99}}'])
def test_an_id_comes_back_as_sent(examples, id, rest):
    examples.send(f'{{"jsonrpc":"2.0",{rest}, "id" : {id} }}')
    assert examples.receive_line().startswith(f'{{"jsonrpc":"2.0","id":{id},'.encode())


@pytest.mark.parametrize("line, code, id", [
    (b"hello", -32700, None),
    (b'{"id":3,"method":"pi', -32700, 3),
    (b'{"id":3 "method":"ping"}', -32700, 3),
    (b'{"method":"ping" "id":"x"}', -32700, "x"),
    (b'{"\\u0069d":4,"a":}', -32700, 4),
    (b'{"id":1,"a":tru,"id":2}', -32700, 2),
    (b'{"id":1,"a":tru,"id":[2]}', -32700, None),
    (b'{"a":{"id":5},"b":"\\"id\\":6",oops}', -32700, None),
    (b'[{"id":5},oops]', -32700, None),
    (b'{"id":01}', -32700, None),
    (b'{"id":"\xff"}', -32700, None),
    (PING + PING, -32700, 1),
    (PING + b"\0", -32700, 1),
    (ping_with(b'"\xff"'), -32700, 7),
    (ping_with(b'"' + b"a" * 500 + b'\xc3"'), -32700, 7),
    (ping_with(b'"\\ud800"'), -32700, 7),
    (ping_with(b'"' + b"a" * 500 + b'\\udc00"'), -32700, 7),
    (ping_with(b'{"a\\u0000":1}'), -32700, 7),
    (ping_with(b"1e999"), -32700, 7),
    (b"5", -32600, None),
    (b"[]", -32600, None),
    (b"[" + PING + b"]", -32600, None),
    (b"{}", -32600, None),
    (b'{"id":1,"method":"ping"}', -32600, 1),
    (b'{"jsonrpc":"2.0\\u0000","id":1,"method":"ping"}', -32600, 1),
    (b'{"jsonrpc":"2.0","id":1,"method":5}', -32600, 1),
    (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600, None),
    (b'{"jsonrpc":"2.0","id":true,"method":"ping"}', -32600, None),
    (b'{"jsonrpc":"2.0","id":1,"method":"ping\\u0000"}', -32601, 1),
    (b'{"jsonrpc":"2.0","id":1,"method":"notifications/initialized"}', -32601, 1),
    (b'{"jsonrpc":"2.0","id":1,"method":"ping","params":[]}', -32602, 1),
    (b'{"jsonrpc":"2.0","id":1,"method":"tools/call"}', -32602, 1),
    (json.dumps(tool_call(1, "add", [1])).encode(), -32602, 1),
    (json.dumps(tool_call(1, "add\0")).encode(), -32602, 1),
], ids=lambda value: repr(value[:60]) if isinstance(value, bytes) else None)
def test_a_bad_line_gets_one_error_with_its_id(examples, line, code, id):
    assert refusal_of(examples, line) == (code, id)


def test_what_is_owed_no_reply_gets_none(examples):
    examples.send({"jsonrpc": "2.0", "method": "notifications/whatever"},
                  {"jsonrpc": "2.0", "method": "tools/list"},
                  {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": 5},
                  {"jsonrpc": "2.0", "id": 1, "result": {}},
                  {"jsonrpc": "2.0", "id": None, "error": {"code": 1, "message": ""}})
    assert examples.close() == []


def test_the_last_of_duplicate_keys_counts(examples):
    examples.send('{"jsonrpc":"2.0","id":1,"id":2.0,"method":"x","method":"ping","params":null}')
    assert examples.receive_line() == b'{"jsonrpc":"2.0","id":2.0,"result":{}}\n'


def test_text_round_trips_with_no_raw_line_separator(examples):
    text = "".join(map(chr, range(0x3000))) + "😀"
    examples.send(tool_call(1, "echo", {"text": text}), json.dumps(tool_call(2, "echo",
                                                                             {"text": text})))
    for _ in range(2):
        line = examples.receive_line().decode()
        assert "\u2028" not in line and "\u2029" not in line
        assert text_of(json.loads(line)["result"]) == text


def test_every_text_that_a_parser_must_accept_is_read(server):
    for entry in map(json.loads, outside_data("json-accept/accept.jsonl").open()):
        server.send('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mirror",'
                    f'"arguments":{{"flag":true,"any":[{entry["text"]}]}}}}}}')
        reply = json.loads(server.receive_line(), parse_int=float)
        if entry["name"] == "y_object_escaped_null_in_key.json":
            assert reply["error"]["code"] == -32700
        else:
            expected = json.loads(entry["text"], parse_int=float)
            assert reply["result"]["structuredContent"]["any"] == [expected], entry["name"]


def nested(depth):
    return ping_with(b"[" * (depth - 2) + b"]" * (depth - 2))


def with_values(count):
    return ping_with(b"[" + b'{"k":"v"},' * 1000 + b"0," * (count - 2007) + b"0]")


def of_size(size):
    return ping_with(b'"' + b"a" * (size - len(ping_with(b'""'))) + b'"')


@pytest.mark.parametrize("make, limit", [(nested, 256), (with_values, 250_000),
                                         (of_size, 64 * MIB)])
def test_a_limit_is_inclusive(examples, make, limit):
    examples.send(b"\xef\xbb\xbf" + make(limit) + b"\r\n")
    assert examples.receive() == {"jsonrpc": "2.0", "id": 7, "result": {}}
    assert refusal_of(examples, make(limit + 1)) == (-32600, 7)


def test_no_tree_is_built_past_a_limit(examples):
    assert refusal_of(examples, ping_with(b"[" + b"{}," * (4 * MIB // 3) + b"0]")) == (-32600, 7)
    assert SANITIZED or examples.peak_memory() < 32 * MIB


def test_a_line_far_too_long_is_not_kept_and_still_has_its_id(examples):
    examples.send(b'\xef\xbb\xbf{"id":"early","params":{"id":1,"text":"')
    for _ in range(200):
        examples.send(b'\\"id\\":2\\\\' + b"a" * MIB)
    assert refusal_of(examples, b'"},"id":"late"}') == (-32600, "late")
    # On Windows a buffer that grows is copied.
    assert SANITIZED or examples.peak_memory() < (160 if WINDOWS else 100) * MIB


def test_a_line_too_long_may_also_be_the_last(examples):
    examples.send(b'{"id":5,"x":"' + b"a" * (65 * MIB))
    assert [(reply["id"], reply["error"]["code"]) for reply in examples.close()] == [(5, -32600)]


def test_an_unknown_tool_names_all_that_exist(examples):
    examples.send(request(1, "tools/call", {"name": "subtract"}))
    assert examples.receive()["error"] == {
        "code": -32602,
        "message": "Unknown tool 'subtract'. The tools are: "
                   "add, greet, convert_temperature, echo, describe_place, wait"}
