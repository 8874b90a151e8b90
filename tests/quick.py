"""The quick form of the tests: each folder gets a few seconds, shared evenly among its files.

A file runs at least one case, and goes on while its share lasts. Cases that are new or that failed
last time come first, and then the fastest. Every run under Meson notes the times for that, so the
choice is best after a full run. A case that is left out before it was ever timed counts as slow.
"""
import collections
import json
import time

import pytest

from harness import BUILD

SECONDS_FOR_A_FOLDER = 2
LEFT_OUT = "left out of the quick form"


def record_of(path):
    return BUILD / "test-times" / f"{path.parent.name}-{path.stem}.json"


class Times:
    def __init__(self, is_quick):
        self.is_quick = is_quick
        self.seconds = {}  # file: {case: seconds}
        self.deadlines = {}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        for path in dict.fromkeys(item.path for item in items):
            record = record_of(path)
            self.seconds[path] = json.loads(record.read_text()) if record.exists() else {}
        if self.is_quick:
            # Among equals, one case of every function comes before a second of any.
            seen, rank, files = collections.Counter(), {}, list(self.seconds)
            for item in items:
                seen[item.function] += 1
                rank[item] = (files.index(item.path), self.seconds[item.path].get(item.name, 0),
                              seen[item.function])
            items.sort(key=rank.get)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        now = time.monotonic()
        if item.path not in self.deadlines:
            self.deadlines[item.path] = now + SECONDS_FOR_A_FOLDER / len(self.seconds)
        elif self.is_quick:
            seconds = self.seconds[item.path]
            if now + seconds.get(item.name, 0) > self.deadlines[item.path]:
                seconds.setdefault(item.name, SECONDS_FOR_A_FOLDER / len(self.seconds))
                pytest.skip(LEFT_OUT)

    def pytest_runtest_makereport(self, item, call):
        if call.when == "call":
            self.seconds[item.path][item.name] = 0 if call.excinfo else call.duration

    def pytest_sessionfinish(self):
        for path, seconds in self.seconds.items():
            record_of(path).parent.mkdir(exist_ok=True)
            draft = record_of(path).with_suffix(".new")
            draft.write_text(json.dumps(seconds))
            draft.replace(record_of(path))
