"""tenon new, and the project that it writes: on the installed library, and on a wrap."""
import re
import shutil

import pytest

from commands import complaint, printed
from harness import ROOT, SANITIZED
from systems import resource


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def edit(path, old, replacement):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, replacement))


def tools_of(serve, *arguments, **options):
    server = serve(*arguments, **options)
    server.initialize()
    return server.tools()


@pytest.fixture(scope="module")
def built(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "with space" / "my-server"
    folder.parent.mkdir()
    advice = installed.run(installed.tenon, "new", folder)
    # The steps as printed, but never on a tenon that is really installed.
    steps = re.findall(r"^    (?:PKG_CONFIG_PATH='.*' )?(.*)", advice, re.M)
    output = installed.run("sh", "-ec", "\n".join(steps), cwd=folder)
    assert "warning" not in output.lower()
    assert output.endswith("Hello, Ada!\n")
    return folder


@pytest.fixture
def project(built):
    """The built project, whose sources are put back afterwards."""
    sources = {path: path.read_text() for path in built.glob("*.c")}
    yield built
    for path, text in sources.items():
        if path.read_text() != text:
            path.write_text(text)


def test_the_project_passes_its_test_and_serves(installed, project, serve):
    assert re.search(r"Ok: +2\b", installed.run("meson", "test", "-C", "build", cwd=project))
    server = serve(program=project / "build/my-server")
    assert server.initialize()["serverInfo"]["name"] == "my-server"
    assert list(server.tools()) == ["say_hello"]
    assert server.text("say_hello", name="Ada") == "Hello, Ada!"


def test_the_installed_server_finds_libtenon_by_itself(installed, project, serve, tmp_path):
    installed.run("meson", "install", "-C", "build", "--destdir", tmp_path, cwd=project)
    program, = tmp_path.glob("**/bin/my-server")
    assert list(tools_of(serve, program=program, env={})) == ["say_hello"]


def test_its_test_fails_when_the_tool_is_wrong(installed, project):
    edit(project / "tools.c", '"%s, %s!"', '"%s, %s?"')
    done = installed.attempt("meson", "test", "-C", "build", "--print-errorlogs", cwd=project)
    assert done.returncode == 1
    assert "gave: Hello, Ada?" in done.stdout


def test_each_of_tenons_toolsets_is_one_line(installed, project, serve, tmp_path):
    names = installed.run(installed.tenon, "--help")
    names = [name for name in re.findall(r"^Toolset (\w+)", names, re.M) if name != "examples"]
    for name in names:
        edit(project / "main.c", f"// {name}_toolset(),", f"{name}_toolset(),")
    installed.run("ninja", "-C", "build", cwd=project)

    options = [tmp_path, *["--allow-command", "true"] * ("process" in names),
               *["--allow-host", "example.invalid"] * ("web" in names)]
    tools = tools_of(serve, *options, program=project / "build/my-server")
    assert tools.pop("say_hello")
    assert tools == tools_of(serve, *options)

    if "basics" in names:  # an isolated tool, which starts the author's program again
        server = serve(program=project / "build/my-server")
        server.initialize()
        assert "+09:00" in server.text("get_current_datetime", timezone="Asia/Tokyo")


@pytest.mark.skipif(SANITIZED, reason="it builds its own libtenon, which no sanitizer would watch")
def test_the_project_builds_on_a_wrap_and_installs_only_itself(installed, serve, tmp_path):
    origin = tmp_path / "origin"
    origin.mkdir()
    for name in ["include", "src", "tools"]:
        shutil.copytree(ROOT / name, origin / name)
    for name in ["meson.build", "meson_options.txt"]:
        shutil.copy(ROOT / name, origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        installed.run(*git, *command)

    folder = tmp_path / "wrapped"
    printed("new", folder)
    edit(folder / "main.c", "own_toolset(),", "own_toolset(), examples_toolset(),")
    wrap = re.search(r"```ini\n(.*?)```", (ROOT / "man/libtenon.3.md").read_text(), re.S)[1]
    (folder / "subprojects").mkdir()
    (folder / "subprojects/tenon.wrap").write_text(
        re.sub(r"url = .*", f"url = {origin.as_uri()}", wrap))

    left_out = [f"-Dtenon:{name}=disabled" for name in "files store basics process web".split()]
    installed.run("meson", "setup", "build", "--force-fallback-for=tenon", "--buildtype=plain",
                  "-Dc_std=c11", *left_out, cwd=folder)
    installed.run("meson", "test", "-C", "build", cwd=folder)
    installed.run("meson", "install", "-C", "build", "--destdir", tmp_path / "root", cwd=folder)

    program, = (path for path in (tmp_path / "root").rglob("*") if path.is_file())
    assert {"say_hello", "add"} <= set(tools_of(serve, program=program, env={}))


@pytest.mark.parametrize("word", ["weather", "weather/", "./weather//", "../here/weather"])
def test_the_last_part_of_the_path_is_the_name(tmp_path, word):
    (tmp_path / "here").mkdir()
    assert "build/weather call" in printed("new", word, cwd=tmp_path / "here")
    files = contents(tmp_path / "here/weather")
    assert files[tmp_path / "here/weather/meson.build"].startswith(b"project('weather',")
    assert not any(b"@NAME@" in text for text in files.values())


@pytest.mark.parametrize("kind", ["project", "empty folder", "file", "link", "dangling link"])
def test_nothing_is_overwritten(tmp_path, kind):
    path = tmp_path / "taken"
    if kind == "project":
        printed("new", path)
        (path / "tools.c").write_text("a day's work")
        (path / "test.c").unlink()
    elif kind == "empty folder":
        path.mkdir()
    elif kind == "file":
        path.write_text("a day's work")
    else:
        path.symlink_to(tmp_path if kind == "link" else "elsewhere")
    before = contents(tmp_path)

    assert "exists already" in complaint(1, "new", path)
    assert contents(tmp_path) == before


def test_a_name_may_have_sixty_four_letters(tmp_path):
    printed("new", "a" * 64, cwd=tmp_path)
    assert (tmp_path / ("a" * 64) / "meson.build").exists()


@pytest.mark.parametrize("words, status, cause", [
    *(([name], 1, "cannot name a project") for name in
      ["", ".", "..", "/", "my server", "it's", 'a"b', "a\nb", "_a", "météo", "a.b", "a" * 65]),
    (["test"], 1, "try my-test"),
    (["meson-tools"], 1, "Meson keeps the name"),
    (["absent/weather"], 1, "No such file or directory"),
    (["weather", "--read-only"], 2, "--read-only"),
    (["my", "server"], 2, "new NAME"),
    ([], 2, "new NAME"),
])
def test_a_refusal_names_its_cause_and_makes_nothing(tmp_path, words, status, cause):
    assert cause in complaint(status, "new", *words, cwd=tmp_path)
    assert contents(tmp_path) == {}


def test_a_failed_write_leaves_no_half_project(installed, tmp_path):
    if "-fsanitize=thread" in installed.sanitize:
        pytest.skip("ThreadSanitizer writes a file before main, which a limit on size forbids")
    printed("new", tmp_path / "a")
    largest = max(path.stat().st_size for path in (tmp_path / "a").iterdir())
    before = contents(tmp_path)
    for limit in (0, largest - 1):
        assert "File too large" in complaint(
            1, "new", tmp_path / "b",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        assert contents(tmp_path) == before
