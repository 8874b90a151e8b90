"""The official clients connect, list, call and close.

Each client's driver reads a plan: the server's `command`, the `calls` to make, and an `endless`
call to cancel after two reports of progress. It prints the `server` and `revision` that it met, the
names of the `tools`, the `answers` (a result, or an error's code), the `progress`, and the
`complaints` that the client raised along the way. With a `user`, which has `roots` and
`responses`, a TypeScript client offers both, and reports the `questions`.
"""
import json
import subprocess

import pytest

from asking import ASKING_SERVER, DECLINE, accept
from harness import PATIENCE, TENON, text_of
from interop import installed

REVISIONS = {
    "sdk-1": "2025-11-25",
    "client-2-handshake": "2025-11-25",
    "client-2-stateless": "2026-07-28",
    "client-2-auto": "2026-07-28",
    "python": "2025-11-25",
}

AWKWARD_TEXT = 'a "quote", a \\, \t\r\n\0, é, 日本語, 🙂, \u2028 and \u2029. ' * 20000
CALLS = {
    "add": ("add", {"a": 0.1, "b": 0.2}),
    "echo": ("echo", {"text": AWKWARD_TEXT}),
    "structured": ("describe_place", {"location": {"city": "Bergen"}, "tags": ["rain"]}),
    "on a worker": ("wait", {"seconds": 0}),
    "bad arguments": ("convert_temperature", {"unit": "celsius"}),
    "bad arguments, structured": ("describe_place", {}),
    "unknown tool": ("subtract", {}),
}


def driver(client):
    if client == "python":
        return [installed.python_with_mcp(), installed.HERE / "python_client.py"]
    installed.npm_package("@modelcontextprotocol/client")
    return [installed.node(20), installed.HERE / "typescript_client.js", client]


def drive(client, folder, arguments, calls=(), endless=None, user=None, program=TENON):
    """The client's report. No client tells how its server ended, so a shell notes that."""
    status = folder / "status"
    command = ["sh", "-c", '"$@"; echo $? >"$0"', str(status), str(program), *arguments]
    plan = {"command": command, "endless": endless, "user": user,
            "calls": [{"name": name, "arguments": values} for name, values in calls]}
    run = subprocess.run(driver(client), input=json.dumps(plan), capture_output=True, text=True,
                         timeout=PATIENCE)
    assert run.returncode == 0, run.stderr
    return {**json.loads(run.stdout), "status": status.exists() and status.read_text().strip()}


@pytest.fixture(scope="module", params=REVISIONS)
def client(request):
    return request.param


@pytest.fixture(scope="module")
def report(client, tmp_path_factory):
    report = drive(client, tmp_path_factory.mktemp("client"),
                   ["--tools", "examples", "--page-size", "4"], CALLS.values(),
                   endless={"name": "wait", "arguments": {"seconds": 3600}})
    return {**report, "answers": dict(zip(CALLS, report["answers"]))}


def test_connects_in_the_newest_revision_it_knows(client, report):
    assert (report["server"], report["revision"]) == ("tenon", REVISIONS[client])


def test_lists_every_page(report):
    assert report["tools"] == ["add", "greet", "convert_temperature", "echo", "describe_place",
                               "wait"]


def test_gets_results(report):
    answers = report["answers"]
    assert text_of(answers["add"]) == "0.30000000000000004"
    assert text_of(answers["echo"]) == AWKWARD_TEXT
    assert text_of(answers["on a worker"]) == "waited"
    assert answers["structured"]["structuredContent"] == {"city": "Bergen", "tags": ["rain"]}


def test_gets_errors(report):
    answers = report["answers"]
    assert answers["bad arguments"]["isError"]
    assert text_of(answers["bad arguments"]) == (
        "required parameter 'value' (type: number) is missing (available: unit)")
    assert answers["bad arguments, structured"]["isError"]
    assert answers["unknown tool"] == {"code": -32602}


def test_hears_progress(report):
    first, second, *_ = report["progress"]
    assert first < second


def test_closes_cleanly(report):
    """Had the cancellation not got through, the client would have had to kill the server."""
    assert (report["status"], report["complaints"]) == ("0", [])


def test_accepts_the_schemas_of_the_default_tools(client, tmp_path, serve):
    report = drive(client, tmp_path, [str(tmp_path)])
    assert report["tools"] == list(serve(tmp_path).tools())
    assert (report["status"], report["complaints"]) == ("0", [])


TYPESCRIPT_CLIENTS = ["sdk-1", "client-2-handshake", "client-2-stateless"]


@pytest.mark.parametrize("name", TYPESCRIPT_CLIENTS)
def test_gives_its_roots_and_asks_its_user_about_a_secret(name, tmp_path):
    (tmp_path / ".env").write_text("key")
    user = {"roots": [{"uri": tmp_path.as_uri()}], "responses": [accept(allow=True), DECLINE]}
    report = drive(name, tmp_path, [], [("read_text_file", {"path": ".env"})] * 2, user=user)
    allowed, declined = map(text_of, report["answers"])
    assert allowed == "key" and "did not allow" in declined
    assert len(report["questions"]) == 2 and ".env" in report["questions"][0]
    assert (report["complaints"], report["status"]) == ([], "0")


@pytest.mark.parametrize("name", TYPESCRIPT_CLIENTS)
def test_takes_every_kind_of_form_and_several_rounds(name, tmp_path):
    responses = [accept(labelled="b"), accept(plain=["b"], labelled=["r"]), DECLINE,
                 accept(name="Ada")]
    calls = [("ask_single", {}), ("ask_multiple", {}), ("apart", {"times": 2})]
    report = drive(name, tmp_path, [], calls, user={"roots": [], "responses": responses},
                   program=ASKING_SERVER)
    assert list(map(text_of, report["answers"])) == ["0.5 0 1 1", "1 1",
                                                     "declined, accepted Ada 30"]
