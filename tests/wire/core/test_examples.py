"""The example tools, and the command line that serves them."""
import decimal
import json
import os
import random
import struct
import subprocess

import pytest

from core import EXAMPLES, error_type, receive_results
from harness import PATIENCE, TENON, text_of, tool_call
from systems import not_under_wine


def test_the_examples_are_listed_in_order_and_described(examples):
    tools = examples.tools()
    assert list(tools) == ["add", "greet", "convert_temperature", "echo", "describe_place", "wait"]
    for tool in tools.values():
        assert tool["title"] and tool["description"] and tool["annotations"]["readOnlyHint"] is True
        assert all(field["description"] for field in tool["inputSchema"]["properties"].values())
    schema = tools["convert_temperature"]["inputSchema"]
    assert schema["required"] == ["value", "unit"] and set(schema) == {"type", "properties",
                                                                       "required"}
    assert {**schema["properties"]["precision"], "description": ""} == {
        "type": "integer", "minimum": 0, "maximum": 4, "default": 1, "description": ""}


def test_a_writers_hints_are_all_stated_and_cautious_by_default(server):
    tools = server.tools()
    assert tools["mirror_apart"]["annotations"] == {
        "readOnlyHint": False, "destructiveHint": True, "idempotentHint": True,
        "openWorldHint": False}
    assert tools["gallery_apart"]["annotations"] == {
        "readOnlyHint": False, "destructiveHint": False, "idempotentHint": False,
        "openWorldHint": True}


@pytest.mark.parametrize("tool, arguments, text", [
    ("add", {"a": 2, "b": 3}, "5"),
    ("add", {"a": 0.1, "b": 0.2}, "0.30000000000000004"),
    ("add", {"a": 1e308, "b": 1e308}, "Infinity"),
    ("greet", {"name": "A\0da"}, "Hello, A\0da!"),
    ("greet", {"name": "Ada", "greeting": ""}, "Hello, Ada!"),
    ("greet", {"name": "Ada", "greeting": "Hei"}, "Hei, Ada!"),
    ("convert_temperature", {"value": 100, "unit": "celsius"}, "212.0"),
    ("convert_temperature", {"value": 1.25, "unit": "celsius"}, "34.3"),
    ("convert_temperature", {"value": 1.75, "unit": "celsius"}, "35.2"),
    ("convert_temperature", {"value": 31.9, "unit": "fahrenheit", "precision": 0}, "0"),
    ("describe_place", {"location": {"city": "Oslo"}}, '{"city":"Oslo","tags":[]}'),
    ("describe_place", {"location": {"city": "Oslo", "country": "NO"}, "tags": ["a"]},
     '{"city":"Oslo","country":"NO","tags":["a"]}'),
    ("wait", {"seconds": 0}, "waited"),
])
def test_an_example_answers(examples, tool, arguments, text):
    assert examples.text(tool, **arguments) == text


def test_a_refusal_is_in_band(examples):
    result = examples.call("convert_temperature", value=1e308, unit="celsius")
    assert error_type(result) == "handler_error"
    assert set(result["_meta"]["tenon/error"]) == {"toolName", "message", "errorType"}


def test_doubles_have_the_shortest_digits_that_python_finds(examples):
    dice = random.Random(1)
    values = [2.0**power for power in range(-1074, 1024)]
    values += [struct.unpack("d", struct.pack("Q", dice.randrange(0x7FF << 52)))[0]
               for _ in range(3000)]
    values += [dice.random() * 10**dice.randint(-22, 22) for _ in range(10000)]
    values += [round(dice.uniform(-1e6, 1e6), dice.randint(0, 9)) for _ in range(3000)]
    examples.send(*(tool_call(id, "add", {"a": a, "b": 0}) for id, a in enumerate(values)))
    for id, result in receive_results(examples, len(values)).items():
        assert decimal.Decimal(text_of(result)) == decimal.Decimal(repr(values[id]))


def run(*arguments):
    return subprocess.run([TENON, *arguments], input="", text=True, capture_output=True,
                          timeout=PATIENCE)


def test_version_and_help(examples):
    assert run("--version").stdout == f"tenon {examples.initialize()['serverInfo']['version']}\n"
    help = run("--help")
    assert help.returncode == 0 and "--timeout SECONDS" in help.stdout
    assert "(default 55)" in help.stdout and "examples" in help.stdout


@pytest.mark.parametrize("arguments, words", [
    (["--tools", "examples,nothing"], "unknown toolset 'nothing'"),
    (["--readonly"], "--read-only"),
    (["-x"], "unknown option -x"),
    (["--timeout"], "--timeout needs a value"),
    (["--timeout", "0"], "not '0'"),
    (["--timeout", ""], "not ''"),
    (["--page-size", "1.5"], "--page-size takes an integer, which must be at least 1, not '1.5'"),
    (["--read-only=no"], "--read-only takes no value"),
    (["/no/such/folder"], "/no/such/folder"),
])
def test_wrong_usage_is_explained(arguments, words):
    outcome = run(*arguments)
    assert (outcome.returncode, outcome.stdout) == (2, "") and words in outcome.stderr


@pytest.mark.parametrize("filled_in, plain", [
    (["--read-only=true"], ["--read-only"]),
    (["--read-only=false", "--denys=", "--allows= , "], []),
    (["--denys", " echo ,,add"], ["--deny", "echo", "--deny", "add"]),
])
def test_options_take_what_a_form_gives(filled_in, plain):
    got, wanted = (run("list", "--tools", "examples", *words) for words in (filled_in, plain))
    assert (got.returncode, got.stdout) == (0, wanted.stdout)


def test_a_toolset_with_only_commands_cannot_be_served():
    outcome = run("--tools", "new")
    assert outcome.returncode == 2 and "unknown toolset 'new'" in outcome.stderr
    assert "new" not in outcome.stderr.split("the toolsets are")[1]


def test_options_go_before_or_after_the_command(serve, tmp_path):
    server = serve("--allow", "add", "serve", tmp_path, *EXAMPLES, "--allow=echo")
    assert list(server.tools()) == ["add", "echo"]
    assert json.loads(server.text("add", a=1, b=1)) == 2


@not_under_wine("the account is not the one that runs the tests")
def test_without_the_variable_a_tilde_is_the_accounts_home(monkeypatch):
    monkeypatch.delenv("HOME")
    outcome = run("call", "list_allowed_directories", "--root", "~")
    assert outcome.stdout.splitlines()[1] == os.path.expanduser("~")
