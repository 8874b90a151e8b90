"""Calls, cancellations, timeouts, swaps and the end of input, mixed by seed.

The server aborts if a writer ever overlaps another call of its toolset.
"""
import collections
import random
import time

import pytest

from core import STATELESS, TEST_SERVER, cancel
from harness import request, text_of, tool_call


def any_call(dice, id):
    seconds = dice.choice([0, 0, 0, 0, 0.001, 0.001, 0.004, 0.004, 9 if dice.random() < 0.1 else 0])
    name, arguments = dice.choice([
        ("append", {"entry": f"{id} ", "seconds": seconds}), ("look", {"seconds": seconds}),
        ("append", {"entry": f"{id} "}), ("glance", {}), ("add", {"a": 1, "b": id}), ("add", {}),
        ("wait", {"seconds": seconds * 5}), ("extra_word", {"seconds": seconds}), ("stamp", {}),
        ("swap", dice.choice([{}, {"word": "w"}, {"twice": True}])),
        dice.choice([("hasty", {"how": "wait_on_pipe"}), ("apart", {"how": "none"})])])
    meta = {**dice.choice([{}, STATELESS]), **dice.choice([{}, {"progressToken": id}])}
    return tool_call(id, name, arguments, _meta=meta)


@pytest.mark.parametrize("seed", range(8))
def test_each_request_gets_exactly_one_reply_unless_cancelled(serve, seed):
    dice = random.Random(seed)
    server = serve("--timeout", dice.choice([0.02, 0.1, 0.5]), program=TEST_SERVER)
    server.initialize()
    calls, cancelled = {}, {}
    for id in range(100, 100 + dice.randint(400, 800)):
        calls[id] = any_call(dice, id)
        server.send(calls[id])
        if dice.random() < 0.15:
            # The ping's reply marks the point after which nothing may come for the call.
            victim = id - dice.randint(0, 5)
            cancelled[f"after {id}"] = victim
            server.send(cancel(victim), request(f"after {id}", "ping"))
        if dice.random() < 0.1:
            time.sleep(0.003)

    replies, ended, seen = collections.Counter(), set(), {}
    for message in server.close():
        id = message.get("id", message.get("params", {}).get("progressToken"))
        assert id not in ended, message
        if "id" in message:
            replies[id] += 1
            ended |= {id, cancelled.get(id, id)}
        result = message.get("result", {"isError": True})
        if id in calls and "isError" not in result:
            seen[id] = text_of(result)
    assert set(calls) - set(cancelled.values()) <= set(replies) and set(replies.values()) == {1}

    written = [id for id, text in seen.items() if text == "added"]
    for id, text in seen.items():
        if calls[id]["params"]["name"] in ("look", "glance"):
            entries = list(map(int, text.split()))
            assert entries == sorted(entries) and all(entry < id for entry in entries)
            assert {entry for entry in written if entry < id} <= set(entries)
    assert written and "WARNING" not in server.stderr()
