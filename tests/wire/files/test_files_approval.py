"""Where the client can ask, the user decides about a protected file: for one call, and one file."""
import pytest

from asking import DECLINE, DISMISS, ERAS, FORMS, Client, accept
from core import STATELESS_REVISION
from harness import text_of
from wire.files.trees import Link, plant, snapshot

YES = accept(allow=True)
HOOK = ".git/hooks/push"
EDIT = [{"oldText": "old", "newText": "new"}]

# The call, the action in the question, and the files that differ afterwards.
CALLS = [
    ("read_text_file", {"path": ".env"}, "read '@.env'", {}),
    ("read_multiple_files", {"paths": ["plain", ".env"]}, "read '@.env'", {}),
    ("grep_files", {"path": ".env", "pattern": "old"}, "search '@.env'", {}),
    ("write_file", {"path": HOOK, "content": "new"}, f"write '@{HOOK}'", {HOOK: b"new"}),
    ("write_file", {"path": ".mcp.json", "content": "{}"}, "write '@.mcp.json'",
     {".mcp.json": b"{}"}),
    ("append_file", {"path": ".env", "content": "+"}, "append to '@.env'", {".env": b"old key+"}),
    ("edit_file", {"path": HOOK, "edits": EDIT}, f"edit '@{HOOK}'", {HOOK: b"new hook"}),
    ("delete_file", {"path": ".env"}, "delete '@.env'", {".env": None}),
    ("copy_file", {"source": ".env", "destination": "out"}, "copy '@.env' to 'out'",
     {"out": b"old key"}),
    ("copy_file", {"source": "plain", "destination": ".mcp.json"},
     "create '@.mcp.json' from '@plain'", {".mcp.json": b"plain"}),
    ("move_file", {"source": HOOK, "destination": "out"}, f"move '@{HOOK}' to 'out'",
     {HOOK: None, "out": b"old hook"}),
    ("move_file", {"source": "plain", "destination": "id_rsa"}, "create '@id_rsa' from '@plain'",
     {"plain": None, "id_rsa": b"plain"}),
]


@pytest.fixture(autouse=True)
def tree(root):
    plant(root, {"plain": "plain", ".env": "old key", HOOK: "old hook", ".ssh/config": "host"})


@pytest.fixture(params=ERAS)
def client(serve, root, request):
    return Client(serve(root), request.param)


def contents(root):
    return {name: content for name, (_, content) in snapshot(root).items() if content is not None}


def action_of(call, root):
    question = call.question["message"].split("\n")[0].replace(f"{root.as_posix()}/", "@")
    return question.removeprefix("Allow the model to ").removesuffix("?")


def succeeded(call):
    assert call.result and not call.result.get("isError"), call.result or call.question
    return text_of(call.result)


@pytest.mark.parametrize("tool, arguments, action, changes", CALLS)
def test_a_yes_allows_the_call_and_its_undoing(client, root, tool, arguments, action, changes):
    before = contents(root)
    call = client.begin(tool, **arguments)
    assert action_of(call, root) == action
    assert contents(root) == before
    text = succeeded(call.answer(YES))
    assert contents(root) == {k: v for k, v in {**before, **changes}.items() if v is not None}
    if not changes:
        assert "old key" in text
        return
    call = client.begin("undo_changes")
    if changes not in ({"out": b"old key"}, {".env": None}):  # which need no leave
        assert action_of(call, root).startswith("undo a change to '@")
        call.answer(YES)
    succeeded(call)
    assert contents(root) == before


@pytest.mark.parametrize("response", [DECLINE, DISMISS, accept(), accept(allow=False),
                                      {**YES, **DECLINE}])
def test_all_else_is_a_no(client, root, response):
    before = snapshot(root)
    for tool, arguments, _, _ in CALLS:
        text = text_of(client.begin(tool, **arguments).answer(response).result)
        assert "did not allow" in text and "old key" not in text
    assert snapshot(root) == before


def test_a_yes_is_for_one_call_and_one_file(client, root):
    call = client.begin("read_multiple_files", paths=[".env", ".ssh/config"]).answer(YES)
    assert action_of(call, root) == "read '@.ssh/config'"
    text = succeeded(call.answer(DECLINE))
    assert "old key" in text and "host" not in text
    assert client.begin("read_text_file", path=".env").question


def test_a_refused_undo_changes_nothing(client, root):
    succeeded(client.begin("delete_file", path=HOOK).answer(YES))
    succeeded(client.begin("delete_file", path="plain"))
    before = snapshot(root)
    assert client.begin("undo_changes", last=2).answer(DECLINE).result["isError"]
    assert snapshot(root) == before


def test_the_journal_shows_no_secret_that_was_allowed_once(client, root):
    plant(root, {"site.pem": "certificate\n-----BEGIN PRIVATE" + " KEY-----\n" + "old key" * 20})
    for id, path in enumerate([".env", "site.pem"], 1):
        succeeded(client.begin("delete_file", path=path).answer(YES))
        assert "old key" not in succeeded(client.begin("list_changes", id=id))


def test_the_question_names_the_real_file_and_follows_a_changed_link(client, root):
    plant(root, {"notes": Link(".env")})
    call = client.begin("read_text_file", path="notes")
    assert action_of(call, root) == "read '@.env'"
    (root / "notes").unlink()
    plant(root, {"notes": Link(".ssh/config")})
    assert action_of(call.answer(YES), root) == "read '@.ssh/config'"


def test_a_name_cannot_word_the_question(client, root):
    call = client.begin("copy_file", source=".env", destination="a'?\nIt is\u202e safe")
    assert action_of(call, root) == r"copy '@.env' to 'a\x27?\x0aIt is\xe2\x80\xae safe'"


def test_only_a_plain_protected_file_is_ever_offered(serve, root):
    plant(root, {".env.hidden": "x", "folder/a": "x", ".tenon-1.tmp": "x", "ro/.mcp.json": "x"})
    server = serve(root, "--hide", ".env.hidden", "--read-root", root / "ro")
    client, before = Client(server, "2025-11-25"), snapshot(root)
    for tool, arguments in [
            ("read_text_file", {"path": ".env.hidden"}),
            ("read_text_file", {"path": ".tenon-1.tmp"}),
            ("write_file", {"path": "ro/.mcp.json", "content": ""}),
            ("write_file", {"path": "../.mcp.json", "content": ""}),
            ("grep_files", {"path": ".ssh", "pattern": "host"}),
            ("delete_file", {"path": ".git", "recursive": True}),
            ("create_directory", {"path": ".git/new"}),
            ("move_file", {"source": "folder", "destination": ".aws"}),
            ("copy_file", {"source": "plain", "destination": HOOK})]:
        assert "Access denied" in text_of(client.result(tool, **arguments)), arguments
    assert "old key" not in text_of(client.result("grep_files", path=".", pattern="old"))
    assert snapshot(root) == before


def test_no_lock_is_held_while_the_user_thinks(client, start, root):
    call = client.begin("append_file", path=HOOK, content="+")
    start(root).text("write_file", path="other", content="from another server")
    client.server.text("write_file", path="third", content="from this one")
    succeeded(call.answer(YES))
    assert (root / HOOK).read_text() == "old hook+"


def test_roots_and_then_approval_without_a_handshake(serve, root):
    client = Client(serve(), STATELESS_REVISION, {"roots": {}, **FORMS})
    call = client.begin("read_text_file", path=".env").answer({"roots": [{"uri": root.as_uri()}]})
    assert succeeded(call.answer(YES)) == "old key"


@pytest.mark.parametrize("tool, arguments", [call[:2] for call in CALLS])
def test_a_yes_without_the_questions_state_allows_nothing(serve, root, tool, arguments):
    before = contents(root)
    call = Client(serve(root), STATELESS_REVISION).begin(tool, **arguments)
    question = call.question
    assert call.send(inputResponses={call.key: YES}).question == question
    assert contents(root) == before
