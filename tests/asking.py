"""A client that can ask its user, in either era. All that it exchanges must fit the schema."""
from core import MCP, STATELESS, STATELESS_REVISION
from harness import BUILD, request
from schemas import validate_if_possible as validate

ASKING_SERVER = BUILD / "tests/wire/asking/asking-server"
FORMS = {"elicitation": {}}
ERAS = ["2025-11-25", STATELESS_REVISION]
RESULTS = {"tools/call": "CallToolResult", "resources/read": "ReadResourceResult"}
DECLINE, DISMISS = {"action": "decline"}, {"action": "cancel"}


def accept(**content):
    return {"action": "accept", "content": content}


class Client:
    def __init__(self, server, revision, capabilities=FORMS):
        self.server, self.revision = server, revision
        self.stateless = revision == STATELESS_REVISION
        self.meta = {}
        if self.stateless:
            self.meta = {**STATELESS, MCP + "clientCapabilities": capabilities}
        else:
            server.initialize(revision, capabilities)

    def begin(self, name, /, **arguments):
        return Call(self, {"name": name, "arguments": arguments, "_meta": self.meta})

    def result(self, name, /, **arguments):
        """Of a call that must ask nothing."""
        return self.begin(name, **arguments).result


class Call:
    """After each step it has a `question`, a `result` or an `error`."""

    def __init__(self, client, params, method="tools/call"):
        self.client, self.server, self.params, self.method = client, client.server, params, method
        self.send()

    def send(self, **more):
        self.id = f"call {next(self.server.ids)}"
        self.server.send(request(self.id, self.method, {**self.params, **more}))
        return self.receive()

    def receive(self):
        revision, message = self.client.revision, self.server.receive()
        validate(revision, message, "JSONRPCMessage")
        self.question = self.result = None
        self.error = message.get("error")
        if "method" in message:
            assert not self.client.stateless
            validate(revision, message, "ElicitRequest")
            self.asked_with, self.question = message["id"], message["params"]
            return self
        assert message["id"] == self.id
        if message.get("result", {}).get("resultType") == "input_required":
            validate(revision, message["result"], "InputRequiredResult")
            ((self.key, asked),) = message["result"]["inputRequests"].items()
            self.question = asked.get("params", asked["method"])
            self.state = message["result"].get("requestState")
        elif not self.error:
            self.result = message["result"]
            validate(revision, self.result, RESULTS[self.method])
        return self

    def answer(self, response):
        assert self.question, self.result or self.error
        if self.client.stateless:
            state = {"requestState": self.state} if self.state else {}
            return self.send(inputResponses={self.key: response}, **state)
        self.server.send({"jsonrpc": "2.0", "id": self.asked_with, "result": response})
        return self.receive()
