"""What `meson install` gives, and that a program can be built from that alone."""
import re
import shutil
import sys

import pytest

from harness import ROOT

elf = pytest.mark.skipif(sys.platform != "linux", reason="it reads ELF files with binutils")

SERVER = """
#include <tenon/tenon.h>
static tenon_result ping(tenon_call *call) { return tenon_text(call, "pong"); }
TENON_TOOL(ping, (reads), "Answers pong.");
TENON_TOOLSET(own, (stateless), "One tool", tool(ping));
int main(int argc, char **argv) {
    return tenon_main(&(tenon_program){.toolsets = TENON_TOOLSETS(own_toolset())}, argc, argv);
}
"""


def symbols(installed, *options):
    """Those that a program could clash with: names that start with _ are the toolchain's."""
    lines = installed.run("nm", "--defined-only", "--extern-only", *options).splitlines()
    names = {line.split()[2] for line in lines if len(line.split()) == 3}
    return {name for name in names if not name.startswith("_")}


def needed(installed, path):
    names = re.findall(r"\(NEEDED\).*\[(.*?)\.so", installed.run("readelf", "-d", path))
    return set(names)


def test_the_program_serves(installed, serve):
    server = serve("--tools", "examples", program=installed.tenon)
    server.initialize()
    assert server.text("add", a=2, b=3) == "5"


def test_the_completion_is_where_bash_looks(installed):
    path = installed.prefix / installed.options["datadir"] / "bash-completion/completions/tenon"
    assert path.read_text() == (ROOT / "completion/tenon.bash").read_text()


@pytest.mark.parametrize("source", sorted(ROOT.glob("man/*.md")), ids=lambda path: path.stem)
def test_each_page_is_a_man_page(installed, source):
    if installed.options["man"] == "disabled" or not shutil.which("lowdown"):
        pytest.skip("the build has no man pages")
    name, section = source.stem.rsplit(".", 1)
    page = installed.prefix / installed.options["mandir"] / f"man{section}" / source.stem
    assert page.exists(), "a new page needs meson setup --reconfigure"
    assert f'.TH "{name}" "{section}"' in page.read_text()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_header_compiles_alone_as_plain_c11(installed, compiler, tmp_path):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is absent")
    names = {path.name for path in installed.include.glob("tenon/*")}
    assert names == {path.name for path in ROOT.glob("include/tenon/*")} | {"toolsets.h"}
    for name in names - {"tenon.hpp"}:
        (tmp_path / f"{name}.c").write_text(f"#include <tenon/{name}>\n")
    (tmp_path / "server.c").write_text(SERVER)
    installed.run(compiler, "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                  "-fsyntax-only", *installed.flags("--cflags", "tenon"), *tmp_path.glob("*.c"))


@elf
def test_exactly_the_public_api_is_exported(installed):
    if installed.options["b_coverage"]:
        pytest.skip("gcov exports symbols of its own")
    code = installed.run(*installed.compiler, "-E", "-P", *installed.flags("--cflags", "tenon"),
                         installed.include / "tenon/tenon.h")
    declared = set(re.findall(r"^(?!static|typedef)\w[\w *]*\b(tenon_\w+)\((?!\*)", code, re.M))
    declared |= set(re.findall(r"^(tenon_\w+)\(", code, re.M))
    for names in re.findall(r"^extern const \w+ (tenon_.*);", code, re.M):
        declared |= set(re.findall(r"\w+", names))
    assert "tenon_main" in declared
    assert symbols(installed, "--dynamic", installed.lib / "libtenon.so") == declared


@elf
def test_the_archives_keep_to_their_prefixes(installed):
    core = symbols(installed, installed.lib / "libtenon.a")
    assert "tenon_main" in core
    assert {name for name in core if not name.startswith("tenon_")} == set()

    theirs = symbols(installed, installed.lib / "libtenon-toolsets.a")
    prefixes = tuple(name.removesuffix("toolset") for name in theirs if name.endswith("_toolset"))
    assert "examples_" in prefixes
    prefixes += tuple(f"{folder.name}_" for folder in ROOT.glob("tools/lib/*/"))
    assert {name for name in theirs if not name.startswith(prefixes)} == set()


@elf
def test_the_shared_library_has_a_soname_and_shared_dependencies(installed):
    library = installed.lib / "libtenon.so"
    soname, = re.findall(r"soname: \[(libtenon\.so\.[\d.]+)\]",
                         installed.run("readelf", "-d", library))
    assert (installed.lib / soname).samefile(library)
    if installed.options["wrap_mode"] != "forcefallback":
        assert needed(installed, library) >= {"libuv", "libjansson", "libutf8proc"}


@elf
@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_a_server_links_through_pkg_config(installed, serve, tmp_path, static):
    libraries = installed.flags("--libs", "tenon", *["--static"] * static)
    if static:
        libraries[libraries.index("-ltenon")] = installed.lib / "libtenon.a"
    (tmp_path / "server.c").write_text(SERVER)
    program = installed.build(tmp_path / "server.c", libraries=libraries)

    assert ("libtenon" in needed(installed, program)) != static
    server = serve(program=program)
    server.initialize()
    assert server.text("ping") == "pong"


@elf
@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_every_toolset_links_through_pkg_config(installed, serve, tmp_path, static):
    libraries = installed.flags("--libs", "tenon-toolsets", *["--static"] * static)
    if static:
        libraries = [installed.lib / "libtenon.a" if flag == "-ltenon" else flag
                     for flag in libraries]
    archive = symbols(installed, installed.lib / "libtenon-toolsets.a")
    toolsets = ", ".join(f"{name}()" for name in sorted(archive) if name.endswith("_toolset"))
    (tmp_path / "server.c").write_text(
        SERVER.replace("tenon/tenon.h", "tenon/toolsets.h").replace(
            "own_toolset()", f"own_toolset(), {toolsets}"))
    program = installed.build(tmp_path / "server.c", libraries=libraries)

    assert ("libtenon" in needed(installed, program)) != static
    server = serve("--tools", "examples", program=program)
    server.initialize()
    assert server.text("add", a=2, b=3) == "5"
