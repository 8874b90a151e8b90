"""Runs a piece of work again and again under shim.c, failing it one step later each time."""
import contextlib
import json
import os
import random
import re
import select
import shutil
import sqlite3
import struct
import subprocess
import tempfile

import pytest

from harness import BUILD, PATIENCE, SANITIZED, TENON, line_of

SHIM = BUILD / "tests/wire/faults/shim.so"
KINDS = ["memory", "descriptors", "threads", "short", "interrupted"]
HARMLESS = ("short", "interrupted")  # these must change nothing at all
PLAN = struct.Struct("7q")
NEVER = 1 << 62

# A longer sweep tries a seeded sample of its steps, unless TENON_FAULTS=all.
LONGEST_WHOLE, SAMPLE = 64, 32
TRIES_ALL = os.environ.get("TENON_FAULTS") == "all"

CAUSE = re.compile("out of memory|not enough memory|cannot allocate memory|too many open files|"
                   "no thread|resource temporarily unavailable", re.IGNORECASE)
# SQLite and libcurl may go on after a passing fault, and report only what that led to.
CAUSE_IN_A_LIBRARY = re.compile("unable to open database file|a readonly database|"
                                "'http_request' failed with error")
MAY_HAVE_ACTED = "may have taken effect"

needs_shim = pytest.mark.skipif(SANITIZED or not SHIM.exists(),
                                reason="the shim needs glibc's own allocator, and no sanitizer")


def contents(path):
    if path.suffix != ".db":
        return path.read_bytes()
    with contextlib.closing(sqlite3.connect(path)) as store:
        return [row for row in store.iterdump() if row.startswith("INSERT")]


def snapshot(folder):
    """What is on disk. Reading a store settles its journal, so that goes first."""
    stores = {path: contents(path) for path in folder.rglob("*.db")}
    return {str(path.relative_to(folder)): path.is_dir() or stores.get(path) or contents(path)
            for path in folder.rglob("*") if not path.name.endswith(("-wal", "-shm", "-lock"))}


class Run:
    """One process under the shim, in a folder that is also its home."""

    def __init__(self, folder, kind, first=NEVER, last=NEVER):
        self.folder, self.kind, self.first, self.is_passing = folder, kind, first, first == last
        self.plan = folder.with_name("plan")
        self.plan.write_bytes(PLAN.pack(KINDS.index(kind), first, last, 0, 0, 0, 0))
        self.process, self.unread, self.said = None, b"", ""

    def start(self, *words, program=TENON):
        self.errors = tempfile.TemporaryFile()
        # The undo journal differs from run to run, so it is kept out of what is compared.
        state, first_state = self.folder.with_name("state"), self.folder.with_name("first state")
        shutil.rmtree(state, ignore_errors=True)
        if first_state.exists():
            shutil.copytree(first_state, state, symlinks=True)
        environment = {"HOME": self.folder, "PATH": self.folder / "bin", "LD_PRELOAD": SHIM,
                       "XDG_STATE_HOME": state,
                       "FAULT_PLAN": self.plan, "FAULT_PROGRAM": os.path.realpath(program)}
        self.process = subprocess.Popen([program, *words], cwd=self.folder, env=environment,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors, bufsize=0)

    def send(self, message):
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(line_of(message))

    def read_more(self):
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "it hangs"
        more = self.process.stdout.read(1 << 16)
        self.unread += more
        return more

    def receive(self):
        """The next message, or None if the output has ended."""
        while b"\n" not in self.unread:
            if not self.read_more():
                assert not self.unread, "half a line"
                return None
        line, self.unread = self.unread.split(b"\n", 1)
        return json.loads(line)

    def ask(self, message):
        self.send(message)
        reply = self.receive()
        while reply and "id" not in reply:  # a line that could not be read may have had none
            assert self.excuses(reply), reply
            reply = self.receive()
        assert reply is None or reply["id"] == message["id"], reply
        return reply

    def stderr(self):
        return os.pread(self.errors.fileno(), 1 << 16, 0).decode(errors="replace")

    def finish(self):
        """Ends the input. Returns the status, which is 0 or comes with its cause."""
        self.process.stdin.close()
        while self.read_more():
            pass
        status = self.process.wait()
        assert status in (0, 1, 2), f"status {status}: {self.stderr()}"
        self.said = self.stderr() + self.unread.decode()
        assert status == 0 or self.excuses(self.said), f"status {status}: {self.said}"
        return status

    def counts(self):
        """The steps so far, and the blocks and descriptors that were held at the exit."""
        steps, _, blocks, descriptors = PLAN.unpack(self.plan.read_bytes())[3:]
        # libuv leaves those of a loop that it could not open, upon which the program ends.
        return steps, blocks, 0 if self.process.returncode else descriptors

    def excuses(self, message):
        if self.kind in HARMLESS or self.first == NEVER:
            return False
        return bool(CAUSE.search(str(message)) or
                    self.is_passing and CAUSE_IN_A_LIBRARY.search(str(message)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            with self.process, self.errors:
                pass


class Sweep:
    """Each run begins with `folder` as it is now. `before` is that, and `after` what work with no
    fault makes of it."""

    def __init__(self, folder, kind):
        self.folder, self.kind = folder, kind
        self.before = self.now = snapshot(folder)
        self.original = shutil.copytree(folder, folder.with_name("original"), symlinks=True)
        self.after = None

    def once(self, work, *steps):
        if self.now != self.before:
            shutil.rmtree(self.folder)
            shutil.copytree(self.original, self.folder, symlinks=True)
        self.now = None
        with Run(self.folder, self.kind, *steps) as run:
            work(run)
        self.now = snapshot(self.folder)
        return run.counts()

    def over(self, work, skip=0, share=1):
        """`work(run)` checks its own outcome; its first run has no fault. `skip` steps are left to
        another sweep, and slow work takes a sample that is `share` times smaller."""
        total, blocks, descriptors = self.once(work)
        self.after = self.now
        steps = range(skip + 1, total + 1)
        if not TRIES_ALL and len(steps) > LONGEST_WHOLE // share:
            steps = sorted(random.Random(total).sample(steps, SAMPLE // share))
        faults = {}
        for first in steps:
            for last in first, NEVER:
                try:
                    _, blocks_now, descriptors_now = self.once(work, first, last)
                    assert blocks_now <= blocks, "memory leaked"
                    assert descriptors_now <= descriptors, "a descriptor leaked"
                except AssertionError as fault:
                    where = f"{first}" if last == first else f"{first}+"
                    faults.setdefault(str(fault).splitlines()[0][:400], []).append(where)
        if faults:
            pytest.fail("\n".join(f"steps {' '.join(where[:8])} ({len(where)}) of {total}: {fault}"
                                  for fault, where in faults.items()), pytrace=False)

    def check_disk(self, succeeded, message, between=lambda disk: False):
        """All of the work or none of it is on disk, and a failure after the fact admits it."""
        if self.after is None:
            return True
        disk = snapshot(self.folder)
        if not succeeded and disk == self.before:
            return False
        changes = {name for name in {*disk, *self.after} if disk.get(name) != self.after.get(name)}
        assert not changes or (not succeeded and between(disk)), f"{sorted(changes)}: {message}"
        assert succeeded or changes or message is None or MAY_HAVE_ACTED in str(message), \
            f"it took effect, but says: {message}"
        return True
