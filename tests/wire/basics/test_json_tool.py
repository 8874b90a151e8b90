"""json_tool."""
import json
import random
import struct
from decimal import Decimal

import pytest

from harness import outside_data, text_of
from wire.basics.client import answer, results


@pytest.fixture
def basics(serve):
    return serve("--tools", "basics")


DOCUMENT = json.dumps({
    "data": {"users": [{"name": "Ada", "tags": ["x", None]}], "none": {}}, "a.b": {"": 1.5},
    "$schema": "s", "say \"é\"": True, "it's": 2, "0": "zero", "with space": 3})


def exactly(text):
    """A value that differs if any number's value or any key's place does."""
    return json.loads(text, parse_float=Decimal, parse_int=Decimal,
                      object_pairs_hook=lambda pairs: ("object", pairs))


def assert_kept(text, result):
    assert not result.get("isError"), (text, result)
    _, fields = exactly(text_of(result))
    assert dict(fields)["result"] == exactly(dict(fields)["formatted"]) == exactly(text), text


def validate(server, text):
    return answer(server, "json_tool", operation="validate", json=text)


@pytest.mark.parametrize("operation", ["parse", "format"])
def test_a_value_comes_back_indented_and_in_order(basics, operation):
    value = {"z": [0.1, 9007199254740993, {}, []], "a": None, "m": "é\n\0"}
    result = basics.call("json_tool", operation=operation, json=json.dumps(value))
    assert_kept(json.dumps(value), result)
    assert result["structuredContent"] == {
        "success": True, "result": value,
        "formatted": json.dumps(value, indent=2, ensure_ascii=False)}


def test_numbers_keep_their_value(basics):
    dice = random.Random(3)
    doubles = [struct.unpack("d", struct.pack("Q", dice.randrange(0x7FE << 52)))[0]
               for _ in range(1000)]
    for text in [json.dumps(doubles), "[9223372036854775807, -9223372036854775808]", "5e-324",
                 "[1.50, 1E2, 100e-2, 0.000, 0e999, 1e22, 0.1000000000000000000000]",
                 '["0.12345678901234567890123", "\\"1e-999", "\\\\", 1]']:
        assert_kept(text, basics.call("json_tool", operation="parse", json=text))


def test_a_double_printed_with_17_digits_is_that_double(basics):
    assert answer(basics, "json_tool", operation="parse",
                  json="0.10000000000000001")["formatted"] == "0.1"


def test_a_long_decimal_passes_only_as_a_spelling_of_its_double(basics):
    dice = random.Random(4)
    texts = [f"{dice.randint(1, 9)}.{dice.randrange(10**places):0{places}}e{dice.randint(-9, 18)}"
             for places in (15, 16) for _ in range(1000)]
    texts += [repr(2.0**power) for power in range(-1074, 1024)]
    for text, result in zip(texts, results(
            basics, "json_tool", [{"operation": "parse", "json": text} for text in texts])):
        places = len(Decimal(text).normalize().as_tuple().digits) - 1
        spellings = {Decimal(repr(float(text)))}
        if not 2**53 <= float(text) < 1e21:
            spellings.add(Decimal(f"{float(text):.{places}e}"))
        assert bool(result.get("isError")) == (Decimal(text) not in spellings), text


@pytest.mark.parametrize("text, named", [
    ("[1e400]", "line 1"), ("[-1e-400]", "-1e-400"), ("[4.9e-324, 3e-324]", "3e-324"),
    ("[18446744073709551616]", "18446744073709551616"), ("[1" + "0" * 400 + "]", "line 1"),
    ('{"a": 1, "b": 2, "a": 3}', '"a"'), ('{"a\\u0000b": 1}', "line 1"),
    ('["\\\\", 3.14159265358979323846]', "323846 would change to 3.141592653589793,"),
    ("9007199254740993.0", "9007199254740993.0"),
    ("72057594037927936.0", "would change to 72057594037927940")])
def test_what_would_be_lost_is_refused_but_valid(basics, text, named):
    for operation in "parse", "format", "query":
        message = basics.error("json_tool", operation=operation, json=text, path="$")
        assert named in message and "Invalid" not in message
    assert validate(basics, text) == {"success": True, "result": True, "formatted": "Valid JSON"}


def test_a_query_minds_only_the_decimals_that_it_returns(basics):
    text = '{"9": [1, "2", 2.5], "pi": {"3": 3.14159265358979323846}, "after": [-0.25]}'
    for path, value in ("9", [1, "2", 2.5]), ("after", [-0.25]), ("after[0]", -0.25):
        assert answer(basics, "json_tool", operation="query", json=text,
                      path=path)["result"] == value
    for path in "pi", "pi.3":
        assert "would change" in basics.error("json_tool", operation="query", json=text, path=path)


@pytest.mark.parametrize("text", [
    "", " ", "{", "[1,]", "{'a': 1}", "[01]", "[1.]", "[.5]", "NaN", "1 2", "[1] // c", '"\\x"',
    '"\\', '"a\nb"', "[1]\0", "[1e999,]", "[01e999]", "[1.e999]", "[1e999.5]", "[+1e999]",
    '{"a": 1, "a": }', '{"\\u0000": ,}'])
def test_invalid_json(basics, text):
    verdict = validate(basics, text)
    assert (verdict["success"], verdict["result"]) == (False, False)
    assert verdict["formatted"].startswith("Invalid JSON: byte 4" if "\0" in text else
                                           "Invalid JSON at line ")
    assert verdict["formatted"] in basics.error("json_tool", operation="format", json=text)


@pytest.mark.parametrize("first", ["1", "1e999", '"' + "long é\\n" * 500 + '"'])
def test_a_fault_is_placed(basics, first):
    verdict = validate(basics, f'{{"a": {first},\r\n "é": 1,\n "b": ?}}')
    assert verdict["formatted"].startswith("Invalid JSON at line 3, column 7: ")


def test_a_byte_order_mark_is_skipped(basics):
    assert validate(basics, "\ufeff[1]")["success"]
    assert answer(basics, "json_tool", operation="parse", json="\ufeff[1]\r\n")["result"] == [1]


def test_queries(basics):
    for path, value in {
            "data.users[0].name": "Ada", "$.data.users[0].tags": ["x", None], ".data.none": {},
            "data.users[0].tags[1]": None, '["a.b"][""]': 1.5, '$["data"]["users"][0].name': "Ada",
            "['a.b']": {"": 1.5}, "$schema": "s", "$.$schema": "s", '["say \\"\\u00e9\\""]': True,
            '["it\'s"]': 2, "0": "zero", "with space": 3, "$": json.loads(DOCUMENT)}.items():
        shown = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
        assert answer(basics, "json_tool", operation="query", json=DOCUMENT, path=path) == {
            "success": True, "result": value, "formatted": shown}
    assert answer(basics, "json_tool", operation="query", json="[[1, 2]]",
                  path="[0][1]")["result"] == 2


def test_a_backslash_in_single_quotes_escapes_nothing(basics):
    assert answer(basics, "json_tool", operation="query", json=json.dumps({"C:\\": 1}),
                  path="['C:\\']")["result"] == 1


def test_a_malformed_path_is_refused_whole(basics):
    for path in ["data..users", "data.", "data.users[", "data.users[]", "data.users[-1]", "data]",
                 "data.users[*]", "data.users[0:1]", "data.users[0]name", "data[users]", "$..name",
                 '["data]', '["data"', '["\\q"]', '["a\\', "missing.[0]", "."]:
        assert f"'{path}' is malformed" in basics.error(
            "json_tool", operation="query", json=DOCUMENT, path=path).replace("\\\\", "\\")
    for path in None, "":
        assert "needs a path" in basics.error("json_tool", operation="query", json="1", path=path)


def test_a_step_that_finds_nothing_says_what_is_there(basics):
    for path, step, there in [
            ("data.user", "user", "'data' is an object with the keys users, none."),
            ("nope", "nope", "'$' is an object with the keys data, a.b,"),
            ("data.users[1]", "[1]", "'data.users' is an array of length 1"),
            ("data.users[18446744073709551616]", "[18446744073709551616]", "length 1"),
            ("data.users.name", "name", "an array"), ("data[0]", "[0]", "the keys users"),
            ("data.none.x", "x", "an empty object"), ("0.x", "x", "'0' is a string"),
            ("data.users[0].tags[1].x", "x", "is null"), ('["it\'s"].x', "x", "is a number"),
            ("['say \"é\"'].x", "x", "is a boolean")]:
        message = basics.error("json_tool", operation="query", json=DOCUMENT, path=path)
        assert f"The step '{step}' finds nothing" in message and there in message
    many = json.dumps(dict.fromkeys(range(1000)))
    assert "39 and 960 more" in basics.error("json_tool", operation="query", json=many, path="x")


def test_the_result_keeps_within_max_result(serve):
    text = json.dumps({"big": ["a\"é"] * 1000, "small": 1})
    size = len(serve("--tools", "basics").text("json_tool", operation="format", json=text).encode())
    serve("--tools", "basics", "--max-result", size).text("json_tool", operation="parse", json=text)
    server = serve("--tools", "basics", "--max-result", size - 1)
    assert f"limit of {size - 1} bytes" in server.error("json_tool", operation="parse", json=text)
    assert answer(server, "json_tool", operation="query", json=text, path="small")["result"] == 1
    deep = "[" * 250 + "1," * 200000 + "1" + "]" * 250
    assert "--max-result" in server.error("json_tool", operation="format", json=deep)


@pytest.mark.parametrize("operation", ["validate", "parse"])
def test_json_past_the_parsers_limits_is_not_called_invalid(basics, operation):
    for text in "[" * 257 + "]" * 257, "[" + "0," * 250000 + "0]":
        assert "too large" in basics.error("json_tool", operation=operation, json=text)


def test_all_that_a_parser_must_accept(basics):
    cases = list(map(json.loads, outside_data("json-accept/accept.jsonl").open()))
    lossy = {"y_object_duplicated_key.json", "y_object_duplicated_key_and_value.json",
             "y_object_escaped_null_in_key.json"}
    assert len(cases) > 90
    for case, result in zip(cases, results(
            basics, "json_tool", [{"operation": "parse", "json": case["text"]} for case in cases])):
        assert validate(basics, case["text"])["success"], case
        if case["name"] in lossy:
            assert "would be lost" in text_of(result)
        else:
            assert_kept(case["text"], result)
