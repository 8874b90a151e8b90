"""A client's roots where there is no handshake."""
import pytest

from asking import Client
from core import STATELESS_REVISION, TEST_SERVER
from harness import text_of


def roots(*folders):
    return {"roots": [{"uri": folder.as_uri()} for folder in folders]}


def connect(serve, *arguments, capabilities={"roots": {}}):
    return Client(serve(*arguments, program=TEST_SERVER), STATELESS_REVISION, capabilities)


@pytest.mark.parametrize("tool", ["on_loop", "on_worker", "apart"])
def test_each_call_has_the_roots_that_came_with_it(serve, tmp_path, tool):
    client, late = connect(serve), tmp_path / "a é"

    def folders(*given):
        call = client.begin(tool, how="folders")
        assert (call.question, call.state) == ("roots/list", None)
        return text_of(call.answer(roots(*given)).result)

    assert folders(tmp_path) == folders(tmp_path) == str(tmp_path)
    assert folders(late) == ""
    late.mkdir()
    assert folders(late) == str(late)
    assert client.server.text(tool, how="folders") == ""
    assert folders() == ""


def test_roots_are_asked_for_only_where_they_are_needed_and_on_offer(serve, tmp_path):
    assert text_of(connect(serve).result("add", a=1, b=1)) == "2"
    assert text_of(connect(serve, capabilities={}).result("on_loop", how="folders")) == ""
    call = connect(serve, tmp_path).begin("on_loop", how="folders")
    call.send(inputResponses={"client_roots": roots(tmp_path.parent)})
    assert text_of(call.result) == str(tmp_path)


def test_missing_roots_are_asked_for_again_and_malformed_ones_refused(serve):
    call = connect(serve).begin("on_loop", how="folders")
    assert call.send(inputResponses={"other": roots()}).question == "roots/list"
    assert call.answer({"roots": 7}).error["code"] == -32602
