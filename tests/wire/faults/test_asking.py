"""Roots, a question and the write that it allows, with a fault at each step in turn."""
import pytest

from asking import ERAS, FORMS, accept
from core import MCP, STATELESS, STATELESS_REVISION
from harness import request, tool_call
from wire.faults.sweep import NEVER, Sweep, needs_shim

pytestmark = needs_shim

CAPABILITIES = {"roots": {}, **FORMS}
WRITE = {"path": ".mcp.json", "content": "{}"}


def stateless(run, responses):
    meta, inputs = {**STATELESS, MCP + "clientCapabilities": CAPABILITIES}, {}
    for id in range(3):
        reply = run.ask(tool_call(id, "append_file", WRITE, _meta=meta, **inputs))
        result = (reply or {}).get("result", {})
        if "inputRequests" not in result:
            return reply
        inputs = {"requestState": result.get("requestState"), "inputResponses": {
            key: responses[asked["method"]] for key, asked in result["inputRequests"].items()}}
    pytest.fail("it asks again")


def with_handshake(run, responses):
    reply = run.ask(request(0, "initialize", {"capabilities": CAPABILITIES}))
    if "result" not in (reply or {}):
        return reply
    run.send(tool_call("call", "append_file", WRITE))
    while (reply := run.receive()) and "method" in reply:
        if "id" in reply:
            run.send({"jsonrpc": "2.0", "id": reply["id"], "result": responses[reply["method"]]})
    return reply


@pytest.mark.parametrize("era", ERAS)
def test_an_approved_write_happens_once_or_says_why_not(home, era):
    sweep = Sweep(home, "memory")
    responses = {"roots/list": {"roots": [{"uri": (home / "work").as_uri()}]},
                 "elicitation/create": accept(allow=True)}

    def work(run):
        if era == STATELESS_REVISION:
            run.start("--tools", "files")
            reply = stateless(run, responses)
        else:
            run.start("--tools", "files", "work")
            reply = with_handshake(run, responses)
        succeeded = "Successfully" in str(reply)
        # A root that is lost for want of memory only allows less.
        assert succeeded or run.excuses(reply) or run.first != NEVER and (
            reply is None or "no folder is allowed" in str(reply)), reply
        run.finish()
        sweep.check_disk(succeeded, reply)

    sweep.over(work)
