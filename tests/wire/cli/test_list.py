"""tenon list for people, its linter, and the answers to a misspelt word."""
import re
import subprocess

import pytest

from commands import ODD_SERVER, complaint, need_toolsets, printed, run


def names(*words, **options):
    return re.findall(r"^(\S+) \(\w+; (?:reads|writes)", printed("list", *words, **options), re.M)


def test_a_tool_is_shown_with_its_types_ranges_and_defaults():
    assert printed("list", "convert_temperature") == """\
convert_temperature (examples; reads)
  Converts a temperature from Celsius to Fahrenheit, or from Fahrenheit to Celsius.
    value: number, required
        The temperature to convert
    unit: 'celsius' or 'fahrenheit', required
        The unit that value is in; the result is in the other one
    precision: integer (between 0 and 4), default 1
        How many digits to give after the decimal point
"""


def test_a_calls_help_has_the_dotted_keys_and_the_result():
    text = printed("call", "describe_place", "--help")
    assert text == printed("list", "describe_place")
    parameters, result = text.split("Its result:")
    assert "location.country: string, optional" in parameters
    assert "tags: array of string, default []" in parameters
    assert "tags: array of string, always" in result


@pytest.mark.parametrize("options", [[], ["--read-only"], ["--tools=examples", "--deny=e*"]])
def test_the_list_is_what_would_be_served(serve, options):
    assert names(*options) == list(serve(*options).tools())


def test_the_authors_middleware_applies():
    assert names(program=ODD_SERVER) == ["weigh", "result_limit"]


def test_all_has_the_tools_that_are_not_served_and_fits_a_terminal():
    assert set(names("--all")) >= {*names(), "add"}
    assert max(map(len, printed("list", "--all").splitlines())) <= 100


def test_markdown_keeps_a_description_as_text():
    markdown = printed("list", "weigh", "--format=markdown", program=ODD_SERVER)
    html = subprocess.check_output(["cmark-gfm"], input=markdown, text=True)
    assert "<strong>weight.net</strong>: number or null, optional. In kilograms | *net*<" in html


def test_the_built_in_tools_pass_the_lint():
    assert printed("list", "--lint") == ""
    assert printed("list", "--lint", "--tools=examples,process,web", "--allow-command=x",
                   "--allow-host=x") == ""


@pytest.mark.parametrize("tool, findings", [
    ("tool1", ["the name is vague", "the description is vague", "description of 'x' is vague"]),
    ("fetch_the_weather_forecast_of_a_named_city", ["over 40 characters", "over 1024 characters"]),
    ("weather.find", ["OpenAI and Anthropic refuse a dot"]),
    ("3d_view", ["Gemini refuses a name"]),
    ("keep_document", ["parameter name 'content-type'", "'payload' has no type"]),
    ("nest_deeper", ["over 10 levels"]),
    ("nest_deep", []),
    ("tenki", []),
])
def test_the_lint_finds_each_mistake_and_no_other(tool, findings):
    status, out, err = run("list", tool, "--lint", program=ODD_SERVER)
    assert (status, err, len(out.splitlines())) == (int(bool(findings)), "", len(findings)), out
    for line, finding in zip(out.splitlines(), findings):
        assert line.startswith(f"{tool}: ") and finding in line


def test_the_lint_finds_mistakes_in_parameters():
    status, out, _ = run("list", "--lint", "--tools=careless", "--allow=-*", program=ODD_SERVER)
    findings = ["over 40 characters", "name over 64 characters", "Gemini refuses a name",
                "'amount' is over 1024 characters", "parameter name '1st'", "'1st' has no type"]
    assert (status, len(out.splitlines())) == (1, len(findings)), out
    assert all(finding in line for line, finding in zip(out.splitlines(), findings))


def test_variants_of_one_type_are_named_once():
    assert "**amount**: integer, optional" in printed(
        "list", "--tools=careless", "--allow=-*", "--format=markdown", program=ODD_SERVER)


def test_the_lint_counts_the_tools():
    words = ("list", "--lint", "--tools=crowd")
    status, out, _ = run(*words, program=ODD_SERVER)
    assert status == 1 and "41 tools are too many" in out
    assert printed(*words, "--deny=limit_1", program=ODD_SERVER) == ""


@pytest.mark.parametrize("size, status", [(2048, 0), (2049, 1)])
def test_the_lint_measures_the_instructions(monkeypatch, size, status):
    monkeypatch.setenv("INSTRUCTIONS", "x" * size)
    got, out, _ = run("list", "result_limit", "--lint", program=ODD_SERVER)
    assert (got, "instructions are over" in out) == (status, bool(status))


@pytest.mark.parametrize("words, message", [
    ("lsit", "'lsit' is neither a command nor a folder; the nearest is list"),
    ("cal add a=1", "the nearest is call"),
    ("help", "the nearest is --help"),
    ("add a=1 b=2", "to run it: tenon call add"),
    ("--readonly", "the nearest is --read-only"),
    ("call add --ignore b a=1", "unknown option --ignore; the nearest is --ignore-key"),
    ("list --format", "--format needs a value"),
    ("list --all=yes", "--all takes no value"),
    ("list -hx", "unknown option -hx"),
    ("list --formt=mcp", "the nearest is --format"),
    ("call greet --name Ada", "write name=VALUE"),
    ("list examples", "to see its tools: tenon list --tools examples"),
    ("list gret", "the nearest is greet"),
    ("call gret --help", "the nearest is greet"),
    ("list --format=opnai", "'openai'"),
    ("list add echo", "one TOOL at most"),
    ("list --lint --format=mcp", "--lint takes no --format"),
    ("--tools new", "unknown toolset 'new'"),
    ("--json", "--json goes only with the command call"),
])
def test_a_wrong_word_gets_one_line_with_the_right_one(tmp_path, words, message):
    (line,) = complaint(2, *words.split(), cwd=tmp_path).splitlines()
    assert message in line


def test_a_toolsets_command_gets_the_nearest_too(tmp_path):
    need_toolsets("store")
    assert "the nearest is store" in complaint(2, "stroe", "check", cwd=tmp_path)
    assert "the nearest is export" in complaint(2, "store", "exprot", "x", cwd=tmp_path)


def test_a_first_word_that_is_no_command_is_a_folder(tmp_path):
    for name in ("lst", "add"):
        (tmp_path / name).mkdir()
        assert printed(name, cwd=tmp_path) == ""
    assert "nearest" not in complaint(2, "documents", cwd=tmp_path)
    status, _, err = run("lsit", "lst", cwd=tmp_path)
    assert status == 0 and "the nearest is list" in err
