"""The commands, and a reload under --watch, with a fault at each step in turn."""
import json
import select
import shutil
import time

import pytest

from harness import BUILD, PATIENCE, notification, request, text_of, tool_call
from wire.faults.sweep import KINDS, Sweep, needs_shim

pytestmark = [needs_shim, pytest.mark.parametrize("kind", KINDS)]

SETTINGS = '{\n  "mcpServers": {"other": {"command": "other"}}\n}\n'
STAND_IN = '#!/bin/sh\necho "$@" >>"$HOME/asked"\n'


def command(sweep, *words, between=lambda disk: False, **options):
    """Work that prints all that its first run printed, or fails with the cause."""
    right = []

    def work(run):
        run.start(*words, **options)
        status = run.finish()
        right.append(run.unread)
        assert status or run.unread == right[0], "another output"
        sweep.check_disk(status == 0, run.said, between)

    return work


@pytest.mark.parametrize("words", [
    "list", "list edit_file", "list --format openai-strict", "list --format markdown", "--help",
    "call add a=2 b=3 --json", "call describe_place location.city=Oslo tags=old tags=red",
    "call write_file path=work/a.txt content=@work/sub/b.c", "setup codex work"])
def test_command(home, words, kind):
    sweep = Sweep(home, kind)
    sweep.over(command(sweep, *words.split()))


@pytest.mark.parametrize("words", [
    "list --format openai-strict --size large", "call order_box box.size=large --size large",
    'call repack part=[[1,{"label":"a:b","parts":"[[2]]"}]]'])
def test_command_with_recursive_and_built_tools(home, words, kind):
    sweep = Sweep(home, kind)
    sweep.over(command(sweep, *words.split(), program=BUILD / "tests/wire/cli/nested-server"))


def test_setup_by_editing(home, kind):
    (home / ".cursor").mkdir()
    (home / ".cursor/mcp.json").write_text(SETTINGS)

    def is_only_backed_up(disk):
        return disk == {**sweep.before, ".cursor/mcp.json.tenon-backup": SETTINGS.encode()}

    sweep = Sweep(home, kind)
    sweep.over(command(sweep, "setup", "cursor", "--write", "work", between=is_only_backed_up))


def test_setup_by_the_clients_command(home, kind):
    (home / "bin").mkdir()
    (home / "bin/claude").write_text(STAND_IN)
    (home / "bin/claude").chmod(0o755)
    sweep = Sweep(home, kind)
    sweep.over(command(sweep, "setup", "claude-code", "--write", "work"))


def test_the_log_has_whole_lines_only(home, kind):
    log = home.with_name("log")

    def work(run):
        log.write_bytes(b"")
        run.start("call", "add", "a=2", "b=3", "--log", log)
        status = run.finish()
        lines = [json.loads(line) for line in log.read_bytes().splitlines()]
        assert len(lines) == 1 or status or kind == "memory"

    Sweep(home, kind).over(work)


def test_reload(home, kind):
    """The new program takes over, or the old one says why not and goes on, or there is an exit."""
    program = home.with_name("server")

    def install(edition):
        draft = shutil.copy(BUILD / f"tests/wire/setup/edition-{edition}", home.with_name("draft"))
        draft.replace(program)

    def begin(run):
        install(1)
        run.start("--watch", program=program)
        run.ask(request(1, "initialize", {"protocolVersion": "2025-11-25", "capabilities": {}}))
        run.send(notification("notifications/initialized"))
        return run.ask(request(2, "ping"))

    def work(run):
        begin(run)
        install(2)
        deadline = time.monotonic() + PATIENCE
        while not (heard := select.select([run.process.stdout], [], [], 0.01)[0]):
            assert time.monotonic() < deadline, "it hangs"
            if "the old program goes on" in run.stderr():
                assert run.excuses(run.stderr()), run.stderr()
                break
        notice = heard and run.receive()
        assert not notice or notice["method"] == "notifications/tools/list_changed"
        reply = run.ask(tool_call(3, "edition"))
        assert (not reply or run.excuses(reply) or
                text_of(reply["result"]) == ("2" if notice else "1")), reply
        run.finish()

    sweep = Sweep(home, kind)
    before_reload = []
    sweep.once(lambda run: (begin(run), before_reload.append(run.counts()[0]), run.finish()))
    sweep.over(work, skip=before_reload[0], share=16)
