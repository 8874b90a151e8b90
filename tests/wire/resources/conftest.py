import pytest

from core import STATELESS_REVISION
from harness import BUILD, request
from wire.core.test_revisions import REVISIONS, meet, validate

RESULTS = {"resources/list": "ListResourcesResult", "resources/read": "ReadResourceResult",
           "resources/templates/list": "ListResourceTemplatesResult",
           "resources/subscribe": "EmptyResult", "resources/unsubscribe": "EmptyResult",
           "prompts/list": "ListPromptsResult", "prompts/get": "GetPromptResult",
           "completion/complete": "CompleteResult", "tools/list": "ListToolsResult",
           "tools/call": "CallToolResult", "initialize": "InitializeResult",
           "server/discover": "DiscoverResult"}


class Client:
    """Speaks one revision, and holds every message against that revision's schema."""

    def __init__(self, server, revision):
        self.server, self.revision, self.notices = server, revision, []
        self.stateless = revision == STATELESS_REVISION
        self.meta = meet(server, revision)

    def request(self, id, method, /, **params):
        return request(id, method, {**params, "_meta": self.meta})

    def receive(self):
        message = self.server.receive()
        if "method" in message:
            validate(self.revision, message, "ServerNotification")
        elif "error" in message:
            validate(self.revision, message, "JSONRPCErrorResponse", "JSONRPCError")
        return message

    def ask(self, method, /, **params):
        self.server.send(self.request(1, method, **params))
        while "method" in (message := self.receive()):
            self.notices.append(message)
        return message

    def result(self, method, /, **params):
        reply = self.ask(method, **params)
        assert "result" in reply, reply
        validate(self.revision, reply["result"], RESULTS[method])
        return reply["result"]

    def error(self, method, /, **params):
        error = self.ask(method, **params)["error"]
        return error["code"], error["message"]

    def pages(self, method, key):
        page = self.result(method)
        yield page[key]
        while "nextCursor" in page:
            page = self.result(method, cursor=page["nextCursor"])
            yield page[key]

    def capabilities(self):
        if self.stateless:
            return self.result("server/discover")["capabilities"]
        return self.result("initialize", protocolVersion=self.revision)["capabilities"]

    def heard(self):
        """The notices of the calls that have been answered: they are out before another reply."""
        self.result("tools/list")
        self.result("tools/list")
        notices, self.notices = self.notices, []
        return [(notice["method"].removeprefix("notifications/"), notice["params"])
                for notice in notices]


@pytest.fixture
def shelf_server():
    return BUILD / "tests/wire/resources/shelf-server"


@pytest.fixture
def connect(serve, shelf_server):
    def start(*arguments, revision="2025-11-25", program=shelf_server):
        return Client(serve(*arguments, program=program), revision)
    return start


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture(params=REVISIONS)
def each(connect, request):
    return connect(revision=request.param)
