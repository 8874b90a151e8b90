"""The providers' formats, and calls made to the strict one."""
import json
import random

import jsonschema
import pytest

from commands import ODD_SERVER, complaint, exported
from core import TEST_SERVER
from harness import TENON

BOX = "tenon_json_text"


@pytest.mark.parametrize("program", [TENON, TEST_SERVER])
def test_each_format_wraps_what_a_client_is_told(serve, program):
    listed = serve(program=program).ask("tools/list")["result"]
    assert exported("mcp", program=program) == listed

    def tools(key, **more):
        return [{"name": tool["name"], "description": tool["description"],
                 key: tool["inputSchema"], **more} for tool in listed["tools"]]

    assert exported("openai", program=program) == [
        {"type": "function", "function": tool} for tool in tools("parameters", strict=False)]
    assert exported("openai-responses", program=program) == tools(
        "parameters", type="function", strict=False)
    assert exported("anthropic", program=program) == tools("input_schema")
    assert exported("gemini", program=program) == [
        {"functionDeclarations": tools("parametersJsonSchema")}]


@pytest.mark.parametrize("format", ["openai", "anthropic", "gemini"])
def test_no_tools_are_an_empty_list(format):
    assert exported(format, "--tools=examples", "--deny=*") == []


@pytest.mark.parametrize("tool, refusing, taking", [
    ("weather.find", "anthropic", "gemini"), ("3d_view", "gemini", "openai"),
    ("nest_deeper", "openai-strict", "openai"),
])
def test_a_tool_that_the_provider_would_refuse_stops_the_export(tool, refusing, taking):
    assert f"{tool}: " in complaint(1, "list", tool, "--format", refusing, program=ODD_SERVER)
    assert exported(taking, tool, program=ODD_SERVER)


def check_strict(schema):
    assert set(schema) <= {"type", "description", "properties", "required", "items", "enum",
                           "additionalProperties", "anyOf", "minimum", "maximum", "minItems",
                           "maxItems"}
    assert ("type" in schema) != ("anyOf" in schema)
    if "object" in schema.get("type", ""):
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
    items = [schema["items"]] if "array" in schema.get("type", "") else []
    for part in [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *items]:
        check_strict(part)


@pytest.mark.parametrize("program, words",
                         [(TENON, ["--all"]), (TEST_SERVER, []), (ODD_SERVER, [])])
def test_strict_schemas_are_closed_and_what_is_optional_is_nullable(program, words):
    strict = [tool["function"] for tool in exported("openai-strict", *words, program=program)]
    assert exported("openai-responses-strict", *words, program=program) == [
        {"type": "function", **tool} for tool in strict]
    plain = exported("mcp", *words, program=program)["tools"]
    assert len(strict) == len(plain)
    for tool, original in zip(strict, plain):
        assert tool["strict"] is True
        jsonschema.Draft202012Validator.check_schema(tool["parameters"])
        check_strict(tool["parameters"])
        for key, schema in tool["parameters"]["properties"].items():
            optional = key not in original["inputSchema"].get("required", [])
            assert jsonschema.Draft202012Validator(schema).is_valid(None) == optional, key


def strict_schema(tool, program):
    return exported("openai-strict", tool, program=program)[0]["function"]["parameters"]


def test_words_say_what_the_strict_schema_cannot():
    properties = strict_schema("mirror", TEST_SERVER)["properties"]
    assert properties["colour"]["description"] == 'An enum (null means "green")'
    assert properties["free"]["description"] == (
        'A free object (as JSON text with the schema {"type":"object"})')


def boxed(value):
    return {BOX: json.dumps(value)}


# For each parameter: what a model can send, and what the handler must then get.
MIRROR = {
    "text": [("", ""), ("null", "null")],
    "whole": [(0, 0)],
    "colour": [("red", "red")],
    "points": [([{"x": 1, "yValue": None}], [{"x": 1}])],
    "shades": [(["red", None], ["red", None])],
    "spot": [({"x": 1, "yValue": 2}, {"x": 1, "yValue": 2}), ("home", "home")],
    "spots": [('{"a": null, "b": {"x": 1}}', {"a": None, "b": {"x": 1}}), ("{}", {})],
    "free": [('{"a": [1, "2"]}', {"a": [1, "2"]})],
    "any": [("[1]", "[1]"), (1.5, 1.5), (False, False), (boxed([1]), [1]),
            (boxed({"a": {}}), {"a": {}}), (boxed(boxed(1)), boxed(1))],
}
WEIGH = {
    "label": [('{"a": 1}', '{"a": 1}'), (boxed({"a": 1}), {"a": 1})],
    "weight.net": [(2, 2)],
    "notes": [([None, "{}", boxed({})], [None, "{}", {}])],
    "stamps": [(['{"a": "b"}'], [{"a": "b"}])],
}


@pytest.mark.parametrize("program, tool, choices, given, defaults", [
    (TEST_SERVER, "mirror", MIRROR, {"flag": True}, {"colour": "green"}),
    (TEST_SERVER, "mirror_apart", MIRROR, {"flag": True}, {"colour": "green"}),
    (ODD_SERVER, "weigh", WEIGH, {}, {}),
], ids=["mirror", "isolated", "weigh"])
def test_a_call_made_to_the_strict_schema_works(serve, program, tool, choices, given, defaults):
    schema, server, chance = strict_schema(tool, program), serve(program=program), random.Random(1)
    for _ in range(40):
        sent, expected = {**dict.fromkeys(schema["properties"]), **given}, {**defaults, **given}
        for key in chance.sample(sorted(choices), chance.randrange(len(choices) + 1)):
            sent[key], expected[key] = chance.choice(choices[key])
        jsonschema.Draft202012Validator(schema).validate(sent)
        assert json.loads(server.text(tool, **sent)) == expected


def test_broken_json_text_is_refused(serve):
    server = serve(program=TEST_SERVER)
    assert server.error("mirror", flag=True, any={BOX: "{a"}) == (
        "parameter 'any' must be valid JSON, not '{a'")
    assert "must be a JSON object" in server.error("mirror", flag=True, free=boxed([]))
