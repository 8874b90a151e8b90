"""Listing, reading and watching resources, in every revision."""
import json
import shutil
import subprocess

import pytest

from core import MCP, PROGRESS, STATELESS, STATELESS_REVISION, cancel
from harness import TENON, request
from systems import LINUX

FIXED = ["show://" + name for name in ["gallery", "slow", "hasty", "broken", "secret"]]


def text_at(client, uri):
    (content,) = client.result("resources/read", uri=uri)["contents"]
    assert content["uri"] == uri
    return content["text"]


def test_a_server_announces_what_it_has(each):
    assert each.capabilities() == {
        "tools": {"listChanged": False}, "prompts": {"listChanged": False},
        "resources": {"subscribe": True, "listChanged": True},
        **({"completions": {}} if each.revision >= "2025-03-26" else {})}


@pytest.mark.parametrize("allowed, capabilities", [
    ("stock", {"tools": {"listChanged": False}}), ("tour", {"prompts": {"listChanged": False}}),
    ("gallery", {"resources": {"subscribe": True, "listChanged": False}}),
    ("letter", {"prompts": {"listChanged": False}, "completions": {}})])
def test_and_nothing_else(connect, allowed, capabilities):
    client = connect("--allow", allowed)
    assert client.capabilities() == capabilities
    for capability, method in [("resources", "resources/list"), ("resources", "resources/read"),
                               ("resources", "resources/subscribe"), ("prompts", "prompts/list"),
                               ("completions", "completion/complete")]:
        is_absent = client.ask(method).get("error", {}).get("code") == -32601
        assert is_absent == (capability not in capabilities)


def test_the_list_has_fixed_resources_and_what_listers_name(each):
    first, second = each.pages("resources/list", "resources")
    june, november = each.revision >= "2025-06-18", each.revision >= "2025-11-25"
    assert [item["uri"] for item in first] == FIXED + ["note://0", "note://1", "note://2"]
    assert first[0] == {"uri": FIXED[0], "name": "gallery", "description": "Every kind of block.",
                        **({"title": "Gallery", "_meta": {"a": 1}} if june else {}),
                        **({"icons": [{"src": "data:,c"}]} if november else {})}
    assert first[5] == {"uri": "note://0", "name": "note-0", "mimeType": "text/markdown",
                        **({"title": "The first"} if june else {})}
    assert second == [{"uri": "repo://me/files/a.md", "name": "a", "description": "A file.",
                       "mimeType": "text/x-a"}]


def test_templates_are_listed_apart(each):
    templates = each.result("resources/templates/list")["resourceTemplates"]
    assert [(item["uriTemplate"], item["mimeType"]) for item in templates] == [
        ("note://{number}", "text/markdown"),
        ("repo://{owner}/files/{+path}.md{?line,tone}", "application/json")]
    assert [tool["name"] for tool in each.result("tools/list")["tools"]] == ["stock", "revise"]
    assert each.error("tools/call", name="gallery")[0] == -32602


def test_a_tool_carries_icons_and_meta_where_they_are_known(each):
    stock = each.result("tools/list")["tools"][0]
    icons = [{"src": "data:,a"},
             {"src": "data:,b", "mimeType": "image/png", "sizes": ["48x48"], "theme": "dark"}]
    assert stock.get("icons") == (icons if each.revision >= "2025-11-25" else None)
    assert stock.get("_meta") == (
        {"example.com/shelf": [1, 2]} if each.revision >= "2025-06-18" else None)


@pytest.mark.parametrize("size, notes", [(1, 2), (2, 0), (3, 7), (5, 5), (8, 3), (0, 2001)])
def test_pages_hold_each_resource_once(connect, size, notes):
    client = connect(*(["--page-size", size] if size else []))
    client.result("tools/call", name="stock", arguments={"count": notes})
    pages = list(client.pages("resources/list", "resources"))
    assert [item["uri"] for page in pages for item in page] == (
        FIXED + [f"note://{i}" for i in range(notes)] + ["repo://me/files/a.md"])
    assert max(map(len, pages)) == (size or len(FIXED) + 1000)


@pytest.mark.parametrize("method, key, names", [
    ("resources/templates/list", "resourceTemplates", ["note", "file"]),
    ("prompts/list", "prompts", ["tour", "letter"])])
def test_the_other_lists_have_pages(connect, method, key, names):
    pages = connect("--page-size", 1).pages(method, key)
    assert [item["name"] for (item,) in pages] == names


@pytest.mark.parametrize("method", ["resources/list", "resources/templates/list", "prompts/list"])
def test_a_cursor_that_was_never_given_is_refused(client, method):
    for cursor in ["", "x", 3, "0.0.0", "3.0.1", "3.1.0", "11.0.0", "99.0.0", "13.-1.0", "13.0.0 "]:
        assert client.error(method, cursor=cursor)[0] == -32602, cursor


def test_every_block_becomes_contents(each):
    result = each.result("resources/read", uri=FIXED[0])
    assert result["contents"] == [
        {"uri": FIXED[0], "text": "words"},
        {"uri": FIXED[0], "mimeType": "image/png", "blob": "AAEC"},
        {"uri": FIXED[0], "mimeType": "audio/wav", "blob": "AAEC"},
        {"uri": "part://text", "mimeType": "text/csv", "text": "a,b"},
        {"uri": "part://blob", "blob": "AAEC"},
        {"uri": FIXED[0], "mimeType": "text/uri-list", "text": "part://link"}]
    assert result.get("ttlMs") == (1500 if each.stateless else None)
    for method, params in [("resources/read", {"uri": "note://0"}), ("resources/list", {})]:
        assert each.result(method, **params).get("ttlMs") == (0 if each.stateless else None)


@pytest.mark.parametrize("rest, variables", [
    ("me/files/a.md", {"owner": "me", "path": "a", "line": 1}),
    ("me/files/a.md/files/b.md.md", {"owner": "me", "path": "a.md/files/b.md", "line": 1}),
    ("%C3%A9%2F/files/1%+%20.md?", {"owner": "é/", "path": "1%+ ", "line": 1}),
    ("é/files/a.md?tone=rude&line=7", {"owner": "é", "path": "a", "line": 7, "tone": "rude"})])
def test_variables_arrive_decoded_and_typed(client, rest, variables):
    assert json.loads(text_at(client, "repo://" + rest)) == variables


def test_what_fits_no_declaration_is_not_found(client):
    for uri in ["", "gallery", "show://gallery/", "show://gallery\0", "note://", "note://1/",
                "note://1?x=1", "repo://a/b/files/c.md", "repo:///files/a.md", "repo://a/files/.md",
                "repo://a/files/a.mdx", "repo://%FF/files/a.md", "repo://a/files/a.md?colour=1",
                "repo://a/files/a.md?line=1&line=2", "repo://a/files/" + "a.m" * 10**5]:
        error = client.ask("resources/read", uri=uri)["error"]
        assert (error["code"], error["data"]) == (-32002, {"uri": uri})
        assert len(error["message"]) < 300
    assert client.error("resources/read", uri=7) == (-32602, "Invalid params: uri must be a string")


def test_each_failure_has_the_code_of_its_revision(each):
    absent = -32602 if each.stateless else -32002
    for uri, code, message in [
            ("no://thing", absent, "Resource not found: no://thing"),
            ("note://3", absent, "Resource not found: there are 3 notes."),
            ("note://-1", absent, "Resource not found: parameter 'number' must be at least 0"),
            ("show://secret", absent, "Resource not found: it is not for you."),
            ("show://broken", -32603, "Internal error: broken: the disk is gone."),
            ("show://hasty", -32603, "Internal error: hasty: it timed out after 0.05 seconds")]:
        error = each.error("resources/read", uri=uri)
        assert error[0] == code and error[1].startswith(message), error


def test_reads_wait_for_the_write_that_was_sent_before(client):
    client.server.send(
        client.request(1, "tools/call", name="stock", arguments={"count": 9, "seconds": 0.05}),
        client.request(2, "resources/read", uri="note://8"), client.request(3, "resources/list"))
    replies = {message.get("id"): message for message in (client.receive() for _ in range(4))}
    assert replies[2]["result"]["contents"][0]["text"] == "note 8, edition 0"
    assert replies[3]["result"]["resources"][-1]["uri"] == "note://8"


def test_a_read_reports_progress_and_can_be_cancelled(client):
    client.server.send(request(5, "resources/read", {"uri": "show://slow", "_meta": PROGRESS}))
    assert client.receive()["method"] == "notifications/progress"
    client.server.send(cancel(5))
    assert client.server.close() == []


def test_more_reads_than_the_queue_holds_are_all_answered(client):
    client.server.send(
        client.request(0, "tools/call", name="stock", arguments={"count": 1, "seconds": 0.2}),
        *[client.request(id, "resources/read", uri="note://0") for id in range(1, 3001)])
    assert sum("contents" in reply.get("result", {}) for reply in client.server.close()) == 3000


def test_a_read_can_be_part_of_a_batch(connect):
    client = connect(revision="2025-03-26")
    client.server.send([client.request(1, "resources/read", uri="note://0"),
                        client.request(2, "resources/read", uri="note://9")])
    assert {reply["id"]: "result" in reply for reply in client.server.receive()} == {
        1: True, 2: False}


def test_policy_and_the_log_know_a_resource_by_name(connect, tmp_path):
    client = connect("--deny", "note", "--log", tmp_path / "log")
    assert client.error("resources/read", uri="note://0")[0] == -32002
    assert "note://" not in str(list(client.pages("resources/list", "resources")))
    client.ask("resources/read", uri="show://broken")
    client.server.close()
    lines = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert [(line["tool"], line["outcome"]) for line in lines] == [
        ("list_files", "ok"), ("broken", "execution_error")]


def revise(client, *numbers):
    for number in numbers:
        client.result("tools/call", name="revise", arguments={"number": number})
    return client.heard()


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-11-25"])
def test_a_subscriber_hears_of_its_resources_alone(connect, revision):
    client = connect(revision=revision)
    assert revise(client, 1) == []
    for _ in range(2):
        assert client.result("resources/subscribe", uri="note://1") == {}
    assert revise(client, 0, 1, 2) == [("resources/updated", {"uri": "note://1"})]
    assert text_at(client, "note://1") == "note 1, edition 4"
    assert client.result("resources/unsubscribe", uri="note://1") == {}
    assert revise(client, 1) == []
    assert client.error("resources/subscribe", uri="no://thing")[0] == -32002
    client.result("tools/call", name="stock", arguments={"count": 1})
    assert client.heard() == [("resources/list_changed", {})]
    assert client.server.close() == []


def test_subscriptions_have_a_limit(client):
    client.server.send(*[client.request(id, "resources/subscribe", uri=f"note://{id % 4097}")
                         for id in range(4098)])
    assert [reply["id"] for reply in client.server.close() if "error" in reply] == [4096]


def test_a_listener_hears_what_was_acknowledged(connect):
    client = connect(revision=STATELESS_REVISION)
    own = {"_meta": {MCP + "subscriptionId": "s"}}
    assert client.error("resources/subscribe", uri="note://1")[0] == -32601
    client.server.send(
        client.request("s", "subscriptions/listen", notifications={
            "resourceSubscriptions": ["note://1", "no://thing", 5, "note://1"],
            "resourcesListChanged": True, "promptsListChanged": True}),
        client.request("deaf", "subscriptions/listen", notifications={}))
    assert client.receive()["params"] == {**own, "notifications": {
        "resourcesListChanged": True, "resourceSubscriptions": ["note://1"]}}
    assert client.receive()["params"]["notifications"] == {}
    assert revise(client, 0, 1) == [("resources/updated", {**own, "uri": "note://1"})]
    client.result("tools/call", name="stock", arguments={"count": 1})
    assert client.heard() == [("resources/list_changed", own)]
    client.server.send(cancel("s"))
    assert revise(client, 1) == []


@pytest.mark.skipif(not LINUX, reason="relies on what Linux does")
def test_subscriptions_outlive_a_reload(connect, shelf_server, tmp_path):
    def install():
        shutil.copy(shelf_server, tmp_path / "draft")
        return (tmp_path / "draft").replace(tmp_path / "server")

    client = connect("--watch", program=install())
    client.result("resources/subscribe", uri="note://1")
    client.server.send(request("s", "subscriptions/listen", {"_meta": STATELESS, "notifications": {
        "promptsListChanged": True, "resourceSubscriptions": ["note://2"]}}))
    client.server.receive()
    install()
    assert [client.receive()["method"].split("/")[1] for _ in range(4)] == [
        "tools", "resources", "prompts", "prompts"]
    assert [(params["uri"], "_meta" in params) for _, params in revise(client, 0, 1, 2)] == [
        ("note://1", False), ("note://2", True)]


def test_a_stateless_list_never_asks_for_input(connect):
    client = connect(revision=STATELESS_REVISION)
    client.meta = {**STATELESS, MCP + "clientCapabilities": {"roots": {}}}
    assert len(list(client.pages("resources/list", "resources"))) == 2
    assert client.ask("resources/read", uri=FIXED[0])["result"]["resultType"] == "input_required"


def test_the_examples_have_one_of_each(connect):
    client = connect("--tools", "examples", program=TENON)
    assert "trying out" in text_at(client, "example://about")
    assert text_at(client, "example://boiling-point/fahrenheit") == "212"
    prompt = client.result("prompts/get", name="plan_trip", arguments={"city": "Oslo", "days": "2"})
    assert prompt["messages"][0]["content"]["text"] == "Plan a 2-day trip to Oslo."
    assert client.result("completion/complete", ref={"type": "ref/prompt", "name": "plan_trip"},
                         argument={"name": "city", "value": "li"})["completion"]["values"] == [
                             "Lima", "Lisbon"]


def test_the_command_line_shows_them(shelf_server):
    def run(*words):
        return subprocess.run([shelf_server, *words], text=True, capture_output=True)

    listed = run("list").stdout
    assert "\nnote (notes; resource note://{number})\n" in listed
    assert run("list", "letter").stdout in listed
    assert run("list", "letter").stdout.startswith("letter (shows; prompt)\n  Its own arguments.")
    assert "letter" not in run("list", "--format", "mcp").stdout
    assert "is a prompt, not a tool" in run("call", "letter").stderr
