"""The C examples of the README and the manual, built against the installed library and run.

A ```c block that includes a header of tenon's starts a file, and the blocks after it continue that
file. Each block with a main completes one program, named by its last comment `/* NAME.c`. A
```console block whose commands all run such a program is replayed; ... there stands for any text.
"""
import concurrent.futures
import functools
import platform
import re

import pytest

from asking import DISMISS, ERAS, Client, accept
from harness import ROOT, tool_call

# The agent's page needs a model's replies, and is tested beside its recordings.
PAGES = [path for path in [ROOT / "README.md", *sorted(ROOT.glob("man/*.md"))]
         if path.name != "tenon-agents.7.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@functools.cache
def programs(page):
    found, start, unused = {}, "", None
    for block in blocks(page, "c"):
        if "#include <tenon/" in block:
            assert not unused, f"{page.name}: no main follows {unused}"
            start = ""
        if "int main(" in block:
            names = re.findall(r"/\* ([\w-]+)\.c\b", start + block) or [f"example{len(found)}"]
            assert names[-1] not in found, f"{page.name}: two programs are named {names[-1]}"
            found[names[-1]], unused = start + block, None
        else:
            start, unused = start + block, block
    assert not unused, f"{page.name}: no main follows {unused}"
    return found


def transcripts(page):
    """Each command that runs one of the page's programs, with the output that is shown for it."""
    for block in blocks(page, "console"):
        steps = [re.split(r"(?<!\\)\n", step, maxsplit=1)
                 for step in re.split(r"^\$ ", block, flags=re.M)[1:]]
        if all(set(re.findall(r"\./([\w-]+)", command)) & set(programs(page))
               for command, _ in steps):
            yield from steps


@pytest.fixture(scope="module")
def folder_of(installed, tmp_path_factory):
    """The folder in which a page's programs have been built."""
    @functools.cache
    def build(page):
        folder = tmp_path_factory.mktemp(page.stem)
        for name, source in programs(page).items():
            (folder / f"{name}.c").write_text(source)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            list(pool.map(installed.build, folder.glob("*.c")))
        return folder
    return build


def sample(schema):
    """A value that fits the schema."""
    if schema["type"] == "object":
        return {key: sample(schema["properties"][key]) for key in schema.get("required", [])}
    if schema["type"] == "array":
        return [sample(schema["items"])] * schema.get("minItems", 1)
    if "enum" in schema:
        return schema["enum"][0]
    return {"string": "text", "boolean": True}.get(schema["type"], schema.get("minimum", 1))


@pytest.mark.parametrize("page, name", [pytest.param(page, name, id=f"{page.stem}:{name}")
                                        for page in PAGES for name in programs(page)])
def test_each_example_runs(installed, folder_of, serve, page, name):
    program = folder_of(page) / name
    if "tenon_main(" not in programs(page)[name]:
        installed.run(program, cwd=program.parent)
        return

    server = serve(program.parent, program=program)
    server.initialize()
    tools = server.tools()
    assert tools
    for tool in tools.values():
        id = next(server.ids)
        server.send(tool_call(id, tool["name"], sample(tool["inputSchema"])))
        reply = next(reply for reply in iter(server.receive, None) if reply.get("id") == id)
        assert reply["result"]["content"]
        assert "invalid_arguments" not in str(reply["result"].get("_meta"))


@pytest.mark.parametrize("page, command, shown", [
    pytest.param(page, *step, id=step[0][:70]) for page in PAGES for step in transcripts(page)])
def test_each_command_prints_what_is_shown(installed, folder_of, page, command, shown):
    printed = installed.attempt("sh", "-c", command, cwd=folder_of(page)).stdout
    assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed, re.S), printed


def test_the_readme_and_the_manual_have_examples():
    for name in ["README.md", "man/tenon-tutorial.7.md", "man/libtenon.3.md"]:
        assert any("tenon_main(" in source for source in programs(ROOT / name).values())


@pytest.fixture
def manual_server(folder_of, serve):
    def start(name):
        server = serve(program=folder_of(ROOT / "man/libtenon.3.md") / name)
        server.initialize()
        return server
    return start


def test_the_middleware_example_keeps_its_quota(manual_server):
    server = manual_server("quota")
    assert [server.text("add", a=i, b=0) for i in range(10)] == list("0123456789")
    assert "quota of calls is used up" in server.error("add", a=1, b=1)


@pytest.mark.parametrize("era", ERAS)
def test_the_tutorials_question_gets_its_tip(folder_of, serve, era):
    client = Client(serve(program=folder_of(ROOT / "man/tenon-tutorial.7.md") / "tip"), era)
    result = client.begin("pay_bill").answer(accept(percent=15)).result
    assert result["content"][0]["text"] == "Paid, with a tip of 15%."
    assert client.begin("pay_bill").answer(DISMISS).result["isError"]


def test_the_live_example_adds_its_tools(manual_server):
    server = manual_server("unlock")
    assert list(server.tools()) == ["add_examples"]
    server.send(tool_call("swap", "add_examples"))
    heard = {message.get("method", message.get("id")) for message in
             (server.receive(), server.receive())}
    assert heard == {"swap", "notifications/tools/list_changed"}
    assert server.text("add", a=2, b=3) == "5"
    assert "add_examples" in server.tools()


def test_the_file_tools_can_be_swapped_in_and_use_the_servers_folders(installed, serve, tmp_path):
    source = tmp_path / "unlock.c"
    source.write_text(programs(ROOT / "man/libtenon.3.md")["unlock"]
                      .replace("examples_toolset", "files_toolset"))
    server = serve(tmp_path, program=installed.build(source))
    server.initialize()
    server.send(tool_call("swap", "add_examples"))
    reply = next(reply for reply in iter(server.receive, None) if reply.get("id") == "swap")
    assert reply["result"]["content"][0]["text"] == "added"
    server.send(tool_call("write", "write_file", {"path": str(tmp_path / "a"), "content": "b"}))
    server.close()
    assert (tmp_path / "a").read_text() == "b"


@pytest.mark.parametrize("pattern, replacement, complaint", [
    (r" +defaulted\(tip_percent.*\n", "", "no member named .tip_percent"),
    (r'"How many people share the bill"', '""', "people needs a description"),
    (r"takes\(bill_args\), gives\(split\)", "takes(bill_args)", "parameters do not match"),
])
def test_the_tutorials_mistakes_do_not_compile(installed, tmp_path, pattern, replacement,
                                               complaint):
    right = programs(ROOT / "man/tenon-tutorial.7.md")["bill"]
    source = tmp_path / "bill.c"
    source.write_text(re.sub(pattern, replacement, right))
    done = installed.attempt(*installed.compile_command(source))
    assert done.returncode != 0
    assert re.search(complaint, done.stdout), done.stdout


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the example names glibc's libm")
def test_the_late_loading_example_finds_its_symbol(manual_server):
    assert manual_server("roots").text("cube_side", volume=27) == "3"
