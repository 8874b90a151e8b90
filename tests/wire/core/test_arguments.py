"""Arguments as clients really send them, and the words for what is wrong with them."""
import json
import random

import jsonschema
import pytest

from core import error_type
from harness import SANITIZED, text_of


def decoded(server, tool="mirror", **arguments):
    result = json.loads(server.text(tool, flag=True, **arguments))
    return {key: value for key, value in result.items() if (key, value) not in
            [("flag", True), ("colour", "green")]}


@pytest.mark.parametrize("arguments, message", [
    ({"unit": "celsius"}, "required parameter 'value' (type: number) is missing (available: unit)"),
    ({"value": "hot", "unit": "celsius"},
     "parameter 'value' has wrong type - expected number but got string"),
    ({"value": None, "unit": "celsius"},
     "parameter 'value' (type: number) is required but value was null"),
    ({"value": 1, "unit": "kelvin"},
     "parameter 'unit' must be 'celsius' or 'fahrenheit', not 'kelvin'"),
    ({}, "required parameter 'value' (type: number) is missing\n"
         "required parameter 'unit' (type: string) is missing"),
    ({"Value": 1, "unit": "celsius"}, "unknown parameter 'Value' - it must be spelt 'value'"),
])
def test_the_messages_are_exact(examples, arguments, message):
    assert examples.error("convert_temperature", **arguments) == message


def test_every_problem_is_named_at_once_in_declared_order(examples):
    result = examples.call("describe_place", tags=["a", None, 3], location={"town": "x", "b": 1})
    lines = ["required parameter 'location.city' (type: string) is missing (available: town, b)",
             "parameter 'tags[1]' (type: string) is required but value was null",
             "parameter 'tags[2]' has wrong type - expected string but got number"]
    assert text_of(result) == "\n".join(lines)
    assert result["_meta"]["tenon/error"] == {
        "toolName": "describe_place", "message": "\n".join(lines), "errorType": "invalid_arguments",
        "parameterErrors": [
            {"parameterName": "location.city", "kind": "missing_parameter",
             "expectedType": "string", "receivedType": None, "availableParameters": ["town", "b"]},
            {"parameterName": "tags[1]", "kind": "null_parameter", "expectedType": "string",
             "receivedType": "null"},
            {"parameterName": "tags[2]", "kind": "type_mismatch", "expectedType": "string",
             "receivedType": "number"}]}


@pytest.mark.parametrize("sent, meant", [
    ({"whole": 3.0, "real": "1e2"}, {"whole": 3, "real": 100}),
    ({"whole": "9007199254740993"}, {"whole": 9007199254740993}),
    ({"real": 10**20}, {"real": 10**20}),
    ({"points": '[{"x":"1","yValue":"null"}]'}, {"points": [{"x": 1}]}),
    ({"free": '{"a":"1"}', "any": "[1]", "text": "5"}, {"free": {"a": "1"}, "any": "[1]",
                                                        "text": "5"}),
    ({"whole": None, "real": "", "points": "null", "colour": "", "shades": "", "any": None}, {}),
    ({"text": "", "path": "null", "spot": ""}, {"text": "", "path": "null", "spot": ""}),
    ({"spot": '{"x":2}'}, {"spot": {"x": 2}}),
    ({"spot": ["true", False]}, {"spot": [True, False]}),
    ({"spot": '{"x":99}'}, {"spot": '{"x":99}'}),
    ({"text": "a\0b", "unheard_of": 1}, {"text": "a\0b"}),
])
def test_arguments_are_taken_as_clients_send_them(server, sent, meant):
    assert decoded(server, **sent) == meant


def test_a_variant_that_does_not_fit_uses_none_of_the_values(server):
    spots = {"many": [True] * 130_000, "one": [True]}
    quoted = {key: json.dumps(value) for key, value in spots.items()}
    assert decoded(server, spots=quoted) == {"spots": spots}


@pytest.mark.parametrize("sent, message", [
    ({"whole": " 3"}, "'whole' has wrong type - expected integer but got string"),
    ({"whole": "3 4"}, "'whole' has wrong type - expected integer but got string"),
    ({"real": "1e999"}, "'real' cannot be read - a number is too large"),
    ({"real": "1e999x"}, "'real' has wrong type - expected number but got string"),
    ({"grid": "[[-1e999]]"}, "'grid' cannot be read - a number is too large"),
    ({"grid": "[" * 257 + "]" * 257}, "'grid' cannot be read - arrays and objects nest deeper"),
    ({"whole": 3.5}, "'whole' has wrong type - expected integer but got number"),
    ({"whole": True}, "'whole' has wrong type - expected integer but got boolean"),
    ({"whole": 2**63}, "'whole' must be an integer that fits in 64 bits, not 92233720368547"),
    ({"whole": -2**63 - 1}, "'whole' must be an integer that fits in 64 bits, not -92233720368547"),
    ({"points": [{"x": 1, "yValue": 1e20}]}, "must be an integer that fits in 64 bits, not 1000"),
    ({"points": [{"x": 1, "yValue": -1e20}]}, "must be at least 0, not -1000"),
    ({"text": 5}, "'text' has wrong type - expected string but got number"),
    ({"path": "a\0\n"}, "'path' must be text with no NUL character, not 'a\\x00\\n'"),
    ({"real": -0.5}, "'real' must be at least 0, not -0.5"),
    ({"colour": "x"}, "'colour' must be 'red', 'green' or 'blue', not 'x'"),
    ({"points": []}, "'points' must have between 1 and 3 items, not 0"),
    ({"grid": [[], [1, 2, 3]]}, "'grid[1]' must have at most 2 items, not 3"),
    ({"spot": 5}, "'spot' has wrong type - expected object or array or string but got number"),
    ({"spots": {"a": {"x": 11}}}, "'spots.a.x' must be between -10 and 10, not 11"),
    ({"free": []}, "'free' has wrong type - expected object but got array"),
    ({"points": [{"x": 1, "yValue": 1, "Y-value": 1}]}, "it must be spelt 'points[0].yValue'"),
])
def test_a_wrong_value_is_named_with_its_path(server, sent, message):
    error = server.error("mirror", flag=True, **sent)
    assert message in error and "\n" not in error


def test_a_writer_refuses_every_foreign_key_but_those_that_clients_add(serve_tests):
    server = serve_tests("--ignore-key", "traceId")
    added = {"toolCallId": 1, "wait_for_previous": True, "_flag": 1, "traceId": 1}
    assert decoded(server, "mirror_apart", **added) == {}

    result = server.call("mirror_apart", flag=True, dryRun=True, points=[{"x": 1, "z": None}])
    first, second = text_of(result).splitlines()
    assert first == "unknown parameter 'points[0].z' - the parameters here are x, yValue"
    assert second.startswith("unknown parameter 'dryRun' - the parameters here are flag, text")
    assert [(e["kind"], e["receivedType"]) for e in result["_meta"]["tenon/error"][
        "parameterErrors"]] == [("misnamed_parameter", "null"), ("misnamed_parameter", "boolean")]
    assert server.error("gallery_apart", a=1) == "unknown parameter 'a' - this tool takes none"


def test_a_flood_of_problems_gives_a_bounded_reply(examples):
    result = examples.call("describe_place", tags=[1] * 200_000,
                           location={f"key{i}": 0 for i in range(40_000)})
    listed = result["_meta"]["tenon/error"]["parameterErrors"]
    assert len(json.dumps(result)) < 1 << 20 and len(text_of(result).splitlines()) == len(listed)
    assert text_of(result).endswith(f"(and {200_001 - len(listed)} more problems)")


@pytest.mark.parametrize("sent", [200, 201])
def test_a_missing_argument_lists_200_keys(examples, sent):
    keys = [f"key{i}" for i in range(sent)]
    said = examples.error("echo", **dict.fromkeys(keys, 1))
    assert f"(available: {', '.join(keys[:200])}" in said and "key200" not in said


def test_values_inside_strings_share_one_limit(server):
    row = json.dumps([{}] * 100_000, separators=(",", ":"))
    assert error_type(server.call("mirror", flag=True, grid=[row] * 50)) == "invalid_arguments"
    assert SANITIZED or server.peak_memory() < 200 << 20


def near(schema, dice):
    """A value that mostly fits the schema, and never leans on the leniency for clients."""
    if dice.random() < 0.06:
        return dice.choice([True, -11, 0.5, 2, "word", [], [None], {}, {"x": "word"}])
    if "anyOf" in schema:
        return near(dice.choice(schema["anyOf"]), dice)
    if "enum" in schema:
        return dice.choice(schema["enum"])
    kind = schema.get("type", dice.choice(["number", "string", "object"]))
    if kind == "array":
        return [near(schema["items"], dice) for _ in range(dice.choice([0, 1, 1, 1, 2, 2, 3, 4]))]
    if kind == "object":
        members = schema.get("properties") or dict.fromkeys("ab", schema.get(
            "additionalProperties", {"type": "integer"}))
        return {key: near(inner, dice) for key, inner in members.items()
                if dice.random() < (0.97 if key in schema.get("required", []) else 0.3)}
    return {"null": None, "boolean": dice.random() < 0.5, "string": dice.choice(["word", "é\n"]),
            "integer": dice.choice([0, 1, 7.0, 2**62, -1]),
            "number": dice.choice([0, 0.1, 10, -10, 10.001])}[kind]


def test_the_decoder_agrees_with_the_schema_that_it_prints(server):
    tool = server.tools()["mirror"]
    for schema in tool["inputSchema"], tool["outputSchema"]:
        jsonschema.Draft202012Validator.check_schema(schema)
    takes = jsonschema.Draft202012Validator(tool["inputSchema"])
    gives = jsonschema.Draft202012Validator(tool["outputSchema"])

    dice, verdicts = random.Random(1), []
    while len(verdicts) < 3000:
        arguments = near(tool["inputSchema"], dice)
        if not arguments or not isinstance(arguments, dict) or "x" in arguments:
            continue
        result = server.call("mirror", **arguments)
        verdicts.append(takes.is_valid(arguments))
        assert verdicts[-1] == ("isError" not in result), (arguments, result)
        if verdicts[-1]:
            gives.validate(result["structuredContent"])
            assert result["structuredContent"] == {"colour": "green", **arguments}
            assert json.loads(text_of(result)) == result["structuredContent"]
    assert 600 < sum(verdicts) < 2400
