"""What the default toolsets cost a user, and whether every client can read their schemas."""
import json
import re

import pytest

from harness import request

SAFE_KEYWORDS = {"type", "description", "properties", "required", "items", "enum", "minimum",
                 "maximum", "minItems", "maxItems", "default"}
TYPES = {"object", "array", "string", "integer", "number", "boolean"}


@pytest.fixture
def usual(serve, tmp_path):
    return serve(tmp_path)


def hazards(schema, path):
    """What in `schema` some client or model provider is known to reject."""
    yield from (f"{path} has {keyword}" for keyword in schema.keys() - SAFE_KEYWORDS)
    kind = schema.get("type")
    if not isinstance(kind, str) or kind not in TYPES:
        yield f"{path} has the type {kind}"
    if not all(isinstance(value, str) for value in schema.get("enum", [])):
        yield f"{path} has an enum of other than strings"
    if kind == "array":
        yield from hazards(schema.get("items", {}), path + "[]")
    if kind == "object" and "." in path and not schema.get("properties"):
        yield f"{path} is an object with no properties"
    for name, inner in schema.get("properties", {}).items():
        if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name):
            yield f"{path} has the parameter {name}"
        yield from hazards(inner, f"{path}.{name}")


def test_the_list_is_small(usual):
    usual.send(request(1, "tools/list"))
    line = usual.receive_line()
    listed = json.loads(line)["result"]
    assert "nextCursor" not in listed
    assert 5 <= len(listed["tools"]) < 40
    assert len(line) < 30000


def test_names_and_descriptions_fit_every_client(usual):
    for name, tool in usual.tools().items():
        assert re.fullmatch("[a-z][a-z0-9_]{0,39}", name)
        assert 0 < len(tool["description"]) <= 1024, name


def test_input_schemas_are_safe_everywhere(usual):
    tools = usual.tools()
    assert all(tool["inputSchema"]["type"] == "object" for tool in tools.values())
    assert [hazard for name, tool in tools.items() for hazard in hazards(tool["inputSchema"], name)
            if not re.match(r"\w+\.lock\b", hazard)] == []


@pytest.mark.parametrize("tool, arguments", [
    ("get_current_datetime", {}), ("calculator", {"expression": "1"}), ("cas_list", {}),
    ("evo_head", {"subject": "s"})])
def test_an_unknown_parameter_is_refused(usual, tool, arguments):
    assert "owner" in usual.error(tool, owner="me", **arguments)


def test_the_basics_only_read_and_have_typed_results(serve):
    tools = serve("--tools", "basics", "--read-only").tools()
    assert list(tools) == ["get_current_datetime", "convert_time", "calculator", "generate_uuid",
                           "json_tool"]
    for tool in tools.values():
        assert tool["annotations"]["readOnlyHint"] and not tool["annotations"]["openWorldHint"]
        assert tool["outputSchema"]["properties"]
