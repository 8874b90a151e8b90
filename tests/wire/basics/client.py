"""What the tests of the basics share."""
import json

from harness import BUILD, text_of, tool_call

IN_LOCALE = BUILD / "tests/wire/basics/basics-in-locale"


def answer(server, tool, /, **arguments):
    """The structured result of a call that must succeed, which its text must repeat."""
    result = server.call(tool, **arguments)
    assert not result.get("isError"), result
    assert json.loads(text_of(result)) == result["structuredContent"]
    return result["structuredContent"]


def results(server, tool, many_arguments):
    """The results of calls that are all sent at once, in the order of the calls."""
    server.send(*(tool_call(id, tool, arguments) for id, arguments in enumerate(many_arguments)))
    replies = sorted((server.receive() for _ in many_arguments), key=lambda reply: reply["id"])
    return [reply["result"] for reply in replies]
