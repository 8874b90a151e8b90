"""The installed library from C++: its headers, tenon.hpp, and the tutorial's example."""
import re
import shutil

import pytest

from harness import ROOT

COMPILERS = ["g++", "clang++"]


@pytest.fixture(params=COMPILERS)
def compiler(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is absent")
    return request.param


def test_each_header_compiles_alone(installed, compiler, tmp_path):
    for header in installed.include.glob("tenon/*"):
        (tmp_path / f"{header.name}.cpp").write_text(f"#include <tenon/{header.name}>\n")
    (tmp_path / "server.cpp").write_text((ROOT / "tests/wire/library/server.cpp").read_text())
    installed.run(compiler, *installed.cpp_flags(), "-fsyntax-only", *tmp_path.glob("*.cpp"))


def test_each_function_of_each_header_has_c_linkage(installed, compiler, tmp_path):
    source = tmp_path / "all.cpp"
    includes = "".join(f"#include <tenon/{path.name}>\n"
                       for path in installed.include.glob("tenon/*.h"))
    source.write_text(includes)
    code = installed.run(compiler, *installed.cpp_flags(), "-E", "-P", source)
    function = r"^(?!static|typedef)(?:\w[\w *]*[ *])?(tenon_\w+|\w+_toolset)\((?!\*)"
    names = set(re.findall(function, code, re.M))
    assert {"tenon_main", "tenon_builder_create", "files_toolset"} <= names

    # A name with C++'s linkage could not be declared again with C's.
    again = "".join(f'extern "C" decltype({name}) {name};\n' for name in names)
    table = ", ".join(f"(void (*)()){name}" for name in names if name.startswith("tenon_"))
    source.write_text(f"{includes}{again}void (*all[])() = {{{table}}};\nint main() {{}}\n")
    if installed.sanitize:
        installed.run(compiler, *installed.cpp_flags(), "-fsyntax-only", source)
    else:
        installed.run(installed.build_cpp(source, tmp_path / "all", compiler))


def test_a_declaration_in_cpp_is_told_where_to_go(installed, compiler, tmp_path):
    source = tmp_path / "declared.cpp"
    source.write_text('#include <tenon/tenon.h>\nTENON_STRUCT(s, required(a, string, "A"));\n')
    said = installed.attempt(compiler, *installed.cpp_flags(), "-fsyntax-only", source).stdout
    assert "use <tenon/tenon.hpp>" in re.search(".*error.*", said)[0]


@pytest.fixture(scope="module")
def program(installed, tmp_path_factory):
    return installed.build_cpp(ROOT / "tests/wire/library/server.cpp",
                               tmp_path_factory.mktemp("cpp") / "server")


@pytest.fixture
def server(program, serve):
    server = serve(program=program)
    server.initialize()
    return server


def test_a_lambda_reads_its_arguments(server):
    assert server.text("survey", location={"city": "Oslo"}) == "Oslo 1m 0"
    assert server.text("survey", location={"city": "Bern", "height": 540}, unit="ft", scale=2,
                       extra={"a": 1}, days={"x": "2026-01-31"}) == "Bern 1080ft 1 x=2026-01-31"
    assert "'location.city' must have" in server.error("survey", location={"city": ""})
    assert server.tools()["count"]["annotations"]["destructiveHint"] is False


@pytest.mark.parametrize("mishap, kind, words", [
    ("exception", "execution_error", "failed with error: 100%s out of range"),
    ("refusal", "handler_error", "failed with error: try another"),
    ("memory", "execution_error", "out of memory"),
    ("number", "execution_error", "no std::exception"),
    ("path", "execution_error", "reads 'mishap' as a boolean"),
])
def test_an_exception_ends_only_its_call(server, mishap, kind, words):
    result = server.call("count", mishap=mishap)
    assert result["isError"] and words in result["content"][0]["text"]
    assert result["_meta"]["tenon/error"]["errorType"] == kind
    assert server.text("count") == "1"


def test_a_toolset_makes_its_tools_from_its_options(installed, program, server):
    assert server.text("greet") == "hello"
    assert installed.run(program, "call", "hi", "--tool-name", "hi") == "hello\n"
    assert "opened" in installed.run(program, "--help")
    assert "to see the tools: cpp list" in installed.attempt(program, "call", "gret").stdout


@pytest.mark.parametrize("name, words", [("", "the name is empty"), ("a b", "not a legal name")])
def test_a_toolset_that_cannot_open_stops_the_start(installed, program, name, words):
    done = installed.attempt(program, "--tool-name", name)
    assert done.returncode != 0 and words in done.stdout


def test_the_tutorials_example_prints_what_is_shown(installed, tmp_path):
    (source, console), = re.findall(r"^```cpp\n(.*?)^```.*?^```console\n(.*?)^```",
                                    (ROOT / "man/tenon-tutorial.7.md").read_text(), re.M | re.S)
    (tmp_path / "stock.cpp").write_text(source)
    installed.build_cpp(tmp_path / "stock.cpp", tmp_path / "stock")
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)+)", console, re.M)
    assert steps
    for command, shown in steps:
        assert installed.attempt("sh", "-c", command, cwd=tmp_path).stdout == shown
