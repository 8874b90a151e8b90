"""The example of a server inside a program that has its own loop."""
import pytest

from harness import BUILD, notification, text_of, tool_call
from systems import not_on_windows

pytestmark = not_on_windows("the example's loop is poll")


@pytest.fixture
def oven(serve):
    def start(*options):
        server = serve(*options, program=BUILD / "tests/wire/core/oven")
        server.initialize()
        return server
    return start


def test_the_loop_finishes_a_call_and_a_reader_waits_for_it(oven):
    server = oven()
    server.send(tool_call("heat", "preheat_oven", {"degrees": 25}, _meta={"progressToken": 1}),
                tool_call("read", "read_temperature"))
    *reports, heated, read = server.close()
    assert [report["params"]["progress"] for report in reports] == [21, 22, 23, 24, 25]
    assert text_of(heated["result"]) == "ready at 25 degrees"
    assert text_of(read["result"]) == "25 degrees"


def test_a_cancellation_stops_the_heating(oven):
    server = oven()
    server.send(tool_call("heat", "preheat_oven", {"degrees": 300}),
                notification("notifications/cancelled", {"requestId": "heat"}))
    assert server.text("read_temperature") == "20 degrees"
    assert server.close() == []


def test_it_takes_tenons_options(oven):
    assert list(oven("--read-only").tools()) == ["read_temperature"]
    assert "timed out" in oven("--timeout=0.05").error("preheat_oven", degrees=300)
