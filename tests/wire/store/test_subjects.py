"""The evo_ tools."""
import json
import random

import pytest

from wire.store.rules import (SNAPSHOT, add, assert_sound, compact, content_of, hash_of, heads,
                              heads_of, revision, root, subjects)

OTHER = hash_of("another snapshot")


def test_revision_bytes(server):
    subject = "".join(map(chr, range(128))) + "é\u2028\u2029🍵"
    keys = ["", "10", "9", "Z", "a", "a\n", "é", "\ud7ff", "📦", "\ue000", "Ａ"]
    sent = {key: {inner: OTHER.upper() for inner in reversed(keys)} for key in reversed(keys)}
    stored = {key: {inner: OTHER for inner in keys} for key in keys}
    hash = root(server, subject, archived=True, lock=sent)
    assert content_of(server, hash).decode() == revision(subject, archived=True, lock=stored)
    assert server.text("evo_revision", hash=hash) == compact(dict(
        subject=subject, parents=[], snapshot=SNAPSHOT, generation=0, archived=True, lock=stored))
    assert subjects(server, archived=True) == [subject]


def test_lock_and_archived_appear_only_when_given(server):
    assert root(server, "a", archived=False, lock=None) == hash_of(revision("a"))
    assert root(server, "a", lock={}) == hash_of(revision("a", lock={}))
    assert root(server, "a", lock=OTHER.upper()) == hash_of(revision("a", lock=OTHER))
    assert root(server, "a", lock="{}") == hash_of(revision("a", lock={}))


def test_child_inherits_subject_and_snapshot_alone(server):
    first = root(server, "plan", archived=True, lock=OTHER)
    assert (subjects(server), subjects(server, archived=True)) == ([], ["plan"])
    assert server.text("evo_add", parents=[first.upper()]) == hash_of(revision("plan", [first], 1))
    assert (subjects(server), subjects(server, archived=True)) == (["plan"], [])


def test_root_may_take_its_subject_as_snapshot(server):
    subject = OTHER.upper()
    assert server.text("evo_add", parents=[], subject=subject) == hash_of(
        revision(subject, snapshot=OTHER))


@pytest.mark.parametrize("generations", [(0, 1), (1, 0), (1, 1), (0, 1, 2)])
def test_a_merge_is_one_past_its_latest_parent(server, generations):
    parents = [add(server, revision("plan", generation=each)) for each in generations]
    assert server.text("evo_add", parents=parents, subject="plan", snapshot=OTHER) == hash_of(
        revision("plan", parents, max(generations) + 1, OTHER))


def test_merge_keeps_order_and_repeats(server):
    low, high = root(server, "plan"), add(server, revision("plan", generation=7))
    assert heads(server, "plan") == sorted([low, high])
    merge = server.text("evo_add", parents=[low, high, low], subject="plan", snapshot=OTHER)
    assert merge == hash_of(revision("plan", [low, high, low], 8, OTHER))
    assert heads(server, "plan") == [merge]


def test_answer_can_be_sent_back(server):
    hash = server.text("evo_add", parents=[root(server, "plan")], lock={"a": OTHER}, archived=True)
    answer = json.loads(server.text("evo_revision", hash=hash))
    assert server.text("evo_add", **answer) == hash
    assert server.text("evo_add", **{**answer, "generation": 99}) == hash


def test_refusals_name_their_cause_and_store_nothing(server):
    plan, diary, plain = root(server, "plan"), root(server, "diary"), add(server, "plain")
    last = add(server, revision("old", generation=2**53 - 1))
    whole = dict(parents=[], subject="plan", snapshot=SNAPSHOT)
    before = server.text("cas_list")
    for arguments, words in [
        (dict(subject="plan"), "'parents'"),
        (dict(parents=[plan, "hello"]), "'parents[1]' must be a hash"),
        (dict(parents=[OTHER]), f"revision not found: {OTHER}"),
        (dict(whole, parents=[diary, plain]), f"not a revision blob: {plain}"),
        (dict(parents=[], snapshot=SNAPSHOT), "'subject' is required"),
        (dict(parents=[plan, plan], snapshot=SNAPSHOT), "'subject' is required"),
        (dict(whole, parents=[plan, diary]), f"{diary} belongs to 'diary'"),
        (dict(parents=[plan], subject=""), f"{plan} belongs to 'plan'"),
        (dict(parents=[plan, plan], subject="plan"), "'snapshot' is required"),
        (dict(parents=[], subject="notes"), "'snapshot' is required"),
        (dict(whole, snapshot="hello"), "'snapshot' must be a hash"),
        (dict(whole, lock="hello"), "'lock' must be a hash"),
        (dict(whole, lock={"a": OTHER, "b": {"c": "hello"}}), "'lock.b.c' must be a hash"),
        (dict(whole, lock={"a": [OTHER]}), "'lock.a' must be a hash"),
        (dict(whole, lock={"a": None}), "'lock.a' must be a hash"),
        (dict(whole, lock='{"a":' * 255 + "{}" + "}" * 255), "'lock'"),
        (dict(whole, lock={"a": OTHER}, expectedHeads=["x"]), "'expectedHeads[0]' must be a hash"),
        (dict(parents=[last]), "generation"),
        (dict(whole, parents=[plan] * 2400), "131072"),
        (dict(whole, parents=[plan] * 100_000), "131072"),
    ]:
        assert words in server.error("evo_add", **arguments)
    assert server.text("cas_list") == before


def test_size_limit(server):
    longest = "x" * (131072 - len(revision("")))
    assert [root(server, longest)] == heads(server, longest)
    assert "131072" in server.error("evo_add", parents=[], subject=longest + "x", snapshot=SNAPSHOT)
    add(server, revision(longest + "x"))
    assert heads(server, longest + "x") == []


def test_compare_and_set(server):
    first = root(server, "plan", expectedHeads=[])
    won = dict(parents=[first], expectedHeads=[first.upper(), first])
    left = server.text("evo_add", **won)
    right = server.text("evo_add", parents=[first], snapshot=OTHER)
    for expected in (won["expectedHeads"], [], [left], [left, right, first]):
        refusal = server.error("evo_add", parents=[first], expectedHeads=expected)
        assert "conflict" in refusal and left in refusal and right in refusal
    last = server.text("evo_add", parents=[left], expectedHeads=sorted([left, right])[::-1])
    assert heads(server, "plan") == sorted([last, right])


def written(generation):
    return revision("s").replace('"generation":0', f'"generation":{generation}')


def test_which_blobs_are_revisions(server):
    for text in [*map(written, ("7.0", "1e2", "-0", "9007199254740991")), revision("s", other=[1]),
                 revision("s", ["Hello"], snapshot="x", lock={"a": {"b": "i"}}),
                 '{"subject":1,' + revision("s")[1:], f"\r\n\t {revision('s', generation=3)}\n",
                 revision("s", other=10**30)]:
        assert add(server, text) in heads(server, "s"), text
    count = len(heads(server, "s"))
    for text in [*map(written, ("-1", "0.5", "9007199254740992", "1e300", '"1"', "null")),
                 revision("s", archived=False), revision("s", archived=None),
                 revision("s", lock=None), revision("s", lock={"a": 1}), revision("s", ["u"]),
                 revision("s", snapshot=""), revision("s", snapshot="0oO"), revision("s", [1]),
                 revision(1), "\ufeff" + revision("s"), revision("s") + "x", f"[{revision('s')}]",
                 revision("s").replace("[]", "{}"), revision("s").replace(".revision", ".other"),
                 revision("s", other="?").replace("?", "\\ud800"),
                 revision("s", other="?").replace('"?"', "[" * 256 + "]" * 256),
                 revision("s", other="?").encode().replace(b"?", b"\xff")]:
        hash = add(server, text)
        assert f"not a revision blob: {hash}" in server.error("evo_revision", hash=hash), text
    assert len(heads(server, "s")) == count


def test_loose_references_are_normalized(server):
    first = root(server, "s")
    second = add(server, revision("s", [first.upper() + "O", "Hello"], 1, "Notes", lock="LO"))
    assert heads(server, "s") == [second]
    assert json.loads(server.text("evo_revision", hash=second)) == dict(
        subject="s", parents=[first, "he11"], snapshot="n0tes", generation=1, lock="1")
    assert server.text("evo_add", parents=[second]) == hash_of(revision("s", [second], 2, "n0tes"))


def test_subjects_come_in_byte_order_and_in_pages(server):
    names = ["", "\0", "10", "9", "A", "a", "a\0", "a\0b", "a'; --", "Ａ", "📦"]
    for name in reversed(names):
        root(server, name)
    assert server.text("evo_list") == compact(names)
    for index, name in enumerate(names):
        assert subjects(server, after=name, limit=2) == names[index + 1:index + 3]
        assert heads(server, name) == [hash_of(revision(name))]


def test_history_follows_first_parents(server):
    line = [root(server, "plan")]
    for _ in range(6):
        line.insert(0, server.text("evo_add", parents=[line[0], line[-1]], subject="plan",
                                   snapshot=SNAPSHOT))
    assert server.text("evo_history", start=line[0].upper()) == "\n".join(line)
    assert server.text("evo_history", start=line[2], limit=3).split() == line[2:5]
    assert "'limit'" in server.error("evo_history", start=line[0], limit=1)

    plain = add(server, "plain")
    for parent, words in [(OTHER, f"not found: {OTHER}"), ("Hello", "not found: he11"),
                          (plain, f"not a revision blob: {plain}")]:
        child = add(server, revision("plan", [parent]))
        grandchild = add(server, revision("plan", [child]))
        assert words in server.error("evo_history", start=grandchild)
        assert server.text("evo_history", start=grandchild, limit=2).split() == [grandchild, child]


def test_long_answers_are_refused_not_cut(start):
    server = start("--max-result", 1024)
    head = root(server, "plan")
    for number in range(20):
        head = server.text("evo_add", parents=[head])
        root(server, f"{number:060}")
        add(server, revision("forked", generation=number))
    assert "'limit'" in server.error("evo_history", start=head)
    assert "'limit'" in server.error("evo_list")
    assert "--max-result" in server.error("evo_head", subject="forked")
    assert "cas_get" in server.error("evo_revision", hash=root(server, "x" * 1024))
    assert len(subjects(server, limit=16)) == 16


@pytest.mark.parametrize("seed", range(8))
def test_heads_agree_with_a_naive_model_in_any_order(server, store, seed):
    chance, names, texts = random.Random(seed), ["a", "b", ""], []
    for generation in range(40):
        parents = chance.sample(texts[-8:], min(len(texts), chance.choice([0, 1, 2, 4, 6])))
        texts.append(revision(chance.choice(names), map(hash_of, parents), generation,
                              **({"archived": True} if chance.random() < 0.7 else {})))
    texts += chance.sample(texts, 10)
    chance.shuffle(texts)

    arrived = {}
    for text in texts:
        arrived[add(server, text)] = json.loads(text)
        due = {name: heads_of(arrived, name) for name in sorted(names)}
        assert {name: heads(server, name) for name in names} == due
        active = [name for name in due if any("archived" not in arrived[h] for h in due[name])]
        assert subjects(server) == active
        assert subjects(server, archived=True) == [n for n in due if due[n] and n not in active]
    assert_sound(store)


@pytest.mark.parametrize("blank", ["", "null"])
def test_a_blank_hash_is_absent(server, blank):
    first = server.text("evo_add", parents=[], subject="plan", snapshot=SNAPSHOT)
    child = server.text("evo_add", parents=[first])
    assert server.text("evo_add", parents=[first], snapshot=blank, lock=blank) == child
    assert server.text("cas_list", after=blank).split() == sorted([first, child])
