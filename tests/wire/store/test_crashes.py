"""Nothing that was answered is lost: to a kill, a full disk, or another process."""
import json
import random
import signal
import time

from harness import text_of, tool_call
from systems import WINE, not_on_windows
from wire.store.rules import (SNAPSHOT, add, assert_sound, content_of, database, hash_of, heads,
                              heads_of, revision, root)


def stream_of_writes(chance, label, parents, generation):
    """Pairs of a call and the blob that it stores: contents, and revisions that follow in line."""
    for step in range(6):
        content = f"{label} {step} " + "x" * chance.choice([0, 100, 5000, 60_000])
        yield ("cas_add", dict(content=content)), content
        text = revision("log", parents, generation + step, hash_of(content))
        yield ("evo_add", dict(parents=parents, expectedHeads=parents, subject="log",
                               snapshot=hash_of(content))), text
        parents = [hash_of(text)]


def test_killed_again_and_again(start, store):
    chance, stored, revisions = random.Random(5), {}, {}
    server = start("--max-result", 1 << 20)
    for life in range(20 if WINE else 200):
        writes = list(stream_of_writes(chance, life, heads(server, "log"), len(revisions)))
        server.send(*(tool_call(f"w{i}", *call) for i, (call, _) in enumerate(writes)))
        replies = [server.receive_line() for _ in range(chance.randrange(len(writes)))]
        time.sleep(chance.random() / 2000)
        server.kill()
        replies += [line for line in iter(server.lines.get, None) if line.endswith(b"\n")]
        answered = {text_of(json.loads(reply)["result"]) for reply in replies}

        server = start("--max-result", 1 << 20)
        listed = set(server.text("cas_list").split())
        kept = {hash_of(blob): blob for _, blob in writes[:len(listed) - len(stored)]}
        assert answered <= kept.keys() and listed == stored.keys() | kept.keys()
        for hash, blob in kept.items():
            assert content_of(server, hash).decode() == blob
        stored.update(kept)
        revisions.update({hash: json.loads(blob) for hash, blob in kept.items() if blob[0] == "{"})
        assert heads(server, "log") == heads_of(revisions, "log")
    assert_sound(store)


@not_on_windows("there is no limit on a file's size")
def test_full_disk_harms_nothing(start, store):
    def limit_files():
        import resource
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    server = start(preexec_fn=limit_files)
    head = root(server, "plan")
    assert str(store) in server.error("cas_add", content="x" * 300_000)
    assert server.text("cas_list") == head
    small = add(server, "there is room for this")
    server.close()
    assert start().text("cas_list").split() == sorted([head, small])
    assert_sound(store)


def race(servers, tool, arguments_of):
    for number, server in enumerate(servers):
        server.send(tool_call(0, tool, arguments_of(number)))
    return [server.receive()["result"] for server in servers]


def winner_among(servers, parents):
    results = race(servers, "evo_add", lambda number: dict(
        parents=parents, expectedHeads=parents, subject="plan", snapshot=hash_of(str(number))))
    (winner,) = [text_of(result) for result in results if not result.get("isError")]
    for result in results:
        assert winner in text_of(result)
        assert not result.get("isError") or "conflict" in text_of(result)
    assert all(heads(server, "plan") == [winner] for server in servers)
    return winner


def test_eight_race_to_make_the_file(serve, tmp_path):
    for attempt in range(2 if WINE else 15):
        store = tmp_path / str(attempt) / "new" / "store.db"
        servers = [serve("--store", store) for _ in range(8)]
        for server in servers:
            server.initialize()
        if attempt % 2:
            hashes = [winner_among(servers, [])]
        else:
            hashes = map(text_of, race(servers, "cas_add", lambda n: dict(content=str(n))))
        assert servers[0].text("cas_list").split() == sorted(hashes)
        for server in servers:
            server.close()


def test_exactly_one_of_eight_wins_each_round(start, store):
    servers, line = [start() for _ in range(8)], []
    for _ in range(50):
        line.insert(0, winner_among(servers, line[:1]))
    assert servers[0].text("evo_history", start=line[0]).split() == line
    assert servers[0].text("cas_list").split() == sorted(line)
    assert_sound(store)


def test_busy_file_is_waited_for_until_the_deadline(start, store):
    patient, hasty = start(), start("--timeout", 1)
    first = add(patient, "first")
    with database(store) as db:
        db.execute("BEGIN IMMEDIATE")
        assert patient.text("cas_list") == first
        patient.send(tool_call(0, "cas_add", dict(content="waited for")))
        result = hasty.call("evo_add", parents=[], subject=SNAPSHOT)
        assert result["_meta"]["tenon/error"]["errorType"] == "timeout"
        hasty.close()
    second = text_of(patient.receive()["result"])
    assert patient.text("cas_list").split() == sorted([first, second])


def test_reads_in_flight_see_the_writes_before_them(server):
    calls = [call for number in map(str, range(50)) for call in (
        ("cas_add", dict(content=number)),
        *[("cas_get", dict(hash=hash_of(number), offset=0))] * 4)]
    server.send(*(tool_call(id, *call) for id, call in enumerate(calls)))
    for reply in (server.receive() for _ in calls):
        if reply["id"] % 5:
            assert json.loads(text_of(reply["result"]))["text"] == str(reply["id"] // 5)
