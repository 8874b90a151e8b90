"""A recursive union and a tool made at run time, through the commands and a validator."""
import json

import jsonschema
import pytest

from commands import complaint, exported, printed
from harness import BUILD

DEPOT = {"program": BUILD / "tests/wire/cli/nested-server"}


def box(*parts, **pockets):
    return {"label": "urn:box", "parts": list(parts), "pockets": pockets}


def test_the_schemas_hold_at_any_depth(serve):
    server = serve(**DEPOT)
    server.initialize()
    tool = server.tools()["repack"]
    good = {"part": [1, [box([box(2, left=box(3))])]], "slots": [None, box([])]}
    assert server.call("repack", **good)["structuredContent"] == good
    for schema in tool["inputSchema"], tool["outputSchema"]:
        jsonschema.Draft202012Validator.check_schema(schema)
        jsonschema.validate(good, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"part": [[box(left=box([True]))]]}, schema)
    assert "'part[0][0].pockets.left.parts[0][0]'" in server.error(
        "repack", part=[[box(left=box([True]))]])


def test_a_message_nests_a_parameter_to_the_limit_of_json(serve):
    server = serve(**DEPOT)
    server.initialize()
    deepest = json.loads("[" * 253 + "]" * 253)
    assert server.call("repack", part=deepest)["structuredContent"] == {"part": deepest}


def test_the_strict_schema_has_bare_references_that_resolve():
    schema = exported("openai-strict", **DEPOT)[0]["function"]["parameters"]
    sent = {"label": "a:b", "parts": None, "pockets": json.dumps({"left": box(1)})}
    jsonschema.validate({"part": [[sent]], "slots": None}, schema)
    assert list(schema["$defs"]) == ["part", "box"]

    def check(node):
        assert "format" not in node and ("$ref" not in node or len(node) == 1)
        return node
    json.loads(json.dumps(schema), object_hook=check)


@pytest.mark.parametrize("words, part", [
    (["part=[[1]]"], [[1]]),
    (["part.0.0=1", "part.1=2"], [[1], 2]),
    (["part.label=urn:box", "part.parts.label=urn:box"], box(box())),
])
def test_dotted_keys_reach_into_a_recursive_union(words, part):
    assert json.loads(printed("call", "repack", *words, **DEPOT)) == {"part": part}


def test_a_key_that_no_variant_has_is_refused():
    assert "the nearest is part.label" in complaint(2, "call", "repack", "part.lable=1", **DEPOT)


def test_the_reference_lists_each_field_once_on_its_way_down():
    text = printed("list", "repack", **DEPOT)
    assert "part.pockets.KEY" not in text and "(box, which is recursive)" in text
    assert printed("list", "--lint", **DEPOT) == ""


def test_an_enum_comes_from_the_options():
    assert printed("call", "order_box", "box={}", **DEPOT) == "small\n"
    assert printed("call", "order_box", "box.size=vast", "--size", "vast", **DEPOT) == "vast\n"
    assert "has the value 'small' twice" in complaint(2, "list", "--size", "small", **DEPOT)
