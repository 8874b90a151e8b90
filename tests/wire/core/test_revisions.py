"""Which revision serves a request, and what its replies hold."""
import json

import pytest

from core import (HANDSHAKE_REVISIONS, MCP, PROGRESS, STATELESS, STATELESS_REVISION, cancel)
from harness import notification, request, text_of, tool_call
from schemas import validate

REVISIONS = HANDSHAKE_REVISIONS + [STATELESS_REVISION]


def meet(server, revision):
    """Opens the conversation, and returns the _meta that its requests need."""
    if revision == STATELESS_REVISION:
        return STATELESS
    assert server.initialize(revision)["protocolVersion"] == revision
    return {}


@pytest.mark.parametrize("revision", REVISIONS)
def test_every_kind_of_message_fits_the_official_schema(serve_tests, revision):
    server = serve_tests("--page-size", 10)
    meta = meet(server, revision)

    def check(method, definition, **params):
        server.send(request(1, method, {**params, "_meta": {**meta, **PROGRESS}}))
        while "method" in (message := server.receive()):
            validate(revision, message, "JSONRPCNotification")
            validate(revision, message, "ServerNotification")
        if definition is None:
            return validate(revision, message, "JSONRPCErrorResponse", "JSONRPCError")
        validate(revision, message, "JSONRPCResultResponse", "JSONRPCResponse")
        validate(revision, message["result"], definition)
        return message["result"]

    if meta:
        check("server/discover", "DiscoverResult")
    else:
        check("initialize", "InitializeResult", protocolVersion=revision)
        check("ping", "EmptyResult")
    page = check("tools/list", "ListToolsResult")
    while "nextCursor" in page:
        page = check("tools/list", "ListToolsResult", cursor=page["nextCursor"])
    for name, arguments in [("gallery", {}), ("mirror", {"flag": True}), ("mirror", {}),
                            ("wait", {"seconds": 0.01}), ("on_worker", {"how": "refuse"}),
                            ("hasty", {"how": "wait_on_pipe"}), ("swap", {})]:
        check("tools/call", "CallToolResult", name=name, arguments=arguments)
    check("tools/call", None, name="nothing")
    check("nothing", None)


def test_the_stateless_eras_own_messages_fit_its_schema(server):
    server.send(listen(1), tool_call(2, "swap", _meta=STATELESS),
                request(3, "ping", {"_meta": {**STATELESS, MCP + "protocolVersion": "1"}}), "{")
    kinds = {"notifications/subscriptions/acknowledged": "SubscriptionsAcknowledgedNotification",
             "notifications/tools/list_changed": "ToolListChangedNotification",
             "notifications/cancelled": "CancelledNotification",
             1: "SubscriptionsListenResultResponse", 2: "CallToolResultResponse",
             3: "UnsupportedProtocolVersionError", None: "JSONRPCErrorResponse"}
    for message in [server.receive() for _ in range(5)] + server.close():
        validate(STATELESS_REVISION, message, kinds.pop(message.get("method", message.get("id"))))
    assert not kinds


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_revision_gets_only_the_fields_that_it_has(server, revision):
    meta = meet(server, revision)
    listed = server.ask("tools/list", {"_meta": meta})["result"]
    mirror = next(tool for tool in listed["tools"] if tool["name"] == "mirror")
    result = server.ask("tools/call", {"name": "mirror", "arguments": {"flag": True},
                                       "_meta": meta})["result"]
    server.send(tool_call(9, "gallery", _meta={**meta, **PROGRESS}), "{")
    progress, gallery, refusal = [server.receive() for _ in range(3)]
    blocks = gallery["result"]["content"]

    march, june = revision >= "2025-03-26", revision >= "2025-06-18"
    assert ("annotations" in mirror) == ("message" in progress["params"]) == march
    assert ("title" in mirror.get("annotations", {})) == (march and not june)
    assert ("title" in mirror) == ("outputSchema" in mirror) == june
    assert ("structuredContent" in result) == june
    assert text_of(result) == '{"flag":true,"colour":"green"}'
    assert blocks[2]["type"] == ("audio" if march else "text") and "audio/wav" in str(blocks[2])
    assert blocks[5]["type"] == ("resource_link" if june else "text")
    assert "test://link" in blocks[5].values()
    assert ("id" in refusal) == (revision < "2025-11-25")
    assert set(listed) - {"tools"} == (
        {"resultType", "ttlMs", "cacheScope", "_meta"} if meta else set())


@pytest.mark.parametrize("revision, fields", [
    ("2025-03-26", {"name", "version"}), ("2025-06-18", {"name", "version", "title"}),
    ("2025-11-25", {"name", "version", "title", "description"})])
def test_the_server_introduces_itself(examples, revision, fields):
    result = examples.initialize(revision)
    assert set(result["serverInfo"]) == fields and result["serverInfo"]["name"] == "tenon"
    assert result["capabilities"]["tools"] == {"listChanged": False}


@pytest.mark.parametrize("asked", ["1999-01-01", STATELESS_REVISION, 5, None])
def test_an_unknown_handshake_gets_the_latest(examples, asked):
    assert examples.initialize(asked)["protocolVersion"] == "2025-11-25"


def test_both_eras_are_served_at_once(examples):
    examples.initialize("2024-11-05")
    stateless = examples.ask("tools/list", {"_meta": STATELESS})["result"]
    assert stateless["_meta"][MCP + "serverInfo"]["name"] == "tenon"
    assert "title" in stateless["tools"][0] and "title" not in examples.tools()["add"]
    discovered = examples.ask("server/discover", {"_meta": STATELESS})["result"]
    assert discovered["supportedVersions"] == [STATELESS_REVISION]


def test_a_call_is_answered_in_the_revision_that_it_came_in(server):
    server.send(tool_call(1, "mirror_apart", {"flag": True}),
                request(2, "initialize", {"protocolVersion": "2024-11-05"}))
    assert "structuredContent" in {m["id"]: m["result"] for m in server.close()}[1]


@pytest.mark.parametrize("method, meta, code", [
    ("server/discover", {}, -32602),
    ("subscriptions/listen", STATELESS, -32602),
    ("nothing", {MCP + "clientCapabilities": {}}, -32602),
    ("nothing", {MCP + "protocolVersion": 5}, -32602),
    ("nothing", {MCP + "protocolVersion": "2025-11-25"}, -32022),
    ("nothing", {MCP + "protocolVersion": STATELESS_REVISION}, -32602),
    ("nothing", STATELESS, -32601), ("ping", STATELESS, -32601), ("initialize", STATELESS, -32601)])
def test_a_stateless_request_is_checked_in_order(examples, method, meta, code):
    error = examples.ask(method, {"_meta": meta})["error"]
    assert error["code"] == code
    if code == -32022:
        assert error["data"] == {"supported": [STATELESS_REVISION], "requested": "2025-11-25"}


def test_a_batch_is_answered_as_one_array(examples):
    examples.initialize("2025-03-26")
    members = [tool_call(1, "wait", {"seconds": 0.01}), request("],[", "ping"), 5,
               notification("x"), request(2, "initialize"), tool_call(3, "wait", {"seconds": 999}),
               request(4, "tools/list", {"_meta": STATELESS}), request(10**30, "ping"), cancel(3)]
    examples.send([notification("x")], " " + json.dumps(members))
    assert {reply["id"]: reply.get("error", {}).get("code") for reply in examples.receive()} == {
        1: None, "],[": None, None: -32600, 2: -32600, 4: -32600, 10**30: None}
    examples.send([])
    assert examples.receive()["error"]["code"] == -32600


def listen(id, wanted=True):
    return request(id, "subscriptions/listen",
                   {"notifications": {"toolsListChanged": wanted}, "_meta": STATELESS})


def test_a_subscription_outlives_the_timeout_and_ends_with_the_input(serve):
    server = serve("--tools", "examples", "--timeout", "0.001")
    server.send(listen("kept"), listen(2), cancel(2))
    subscription = {MCP + "subscriptionId": "kept"}
    assert server.receive()["params"] == {"notifications": {}, "_meta": subscription}
    assert server.receive()["params"]["_meta"] == {MCP + "subscriptionId": 2}
    assert "timed out" in server.error("wait", seconds=9)

    result, cancelled = server.close()
    assert result["id"] == "kept" and result["result"]["_meta"][MCP + "subscriptionId"] == "kept"
    assert cancelled == notification("notifications/cancelled",
                                     {"requestId": "kept", "_meta": subscription})


def test_subscriptions_have_a_limit(examples):
    examples.send(*map(listen, range(4097)))
    assert [examples.receive() for _ in range(4097)][-1]["error"]["code"] == -32600
    examples.send(cancel(0), listen("in its place"))
    assert examples.receive()["method"] == "notifications/subscriptions/acknowledged"


def test_clients_of_both_eras_hear_of_a_swap(server):
    assert server.initialize()["capabilities"]["tools"]["listChanged"] is True
    server.send(listen("yes"), listen("no", False))
    assert [server.receive()["params"]["notifications"] for _ in range(2)] == [
        {"toolsListChanged": True}, {}]
    server.send(tool_call(9, "swap", {"word": "new"}))
    messages = [server.receive() for _ in range(3)]
    assert [m["params"] for m in messages if "method" in m] == [
        {}, {"_meta": {MCP + "subscriptionId": "yes"}}]
    assert server.text("extra_word") == "new"
