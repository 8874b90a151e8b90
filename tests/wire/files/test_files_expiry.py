"""The journal: forgetting changes."""
import os
import subprocess
import time

import pytest

from harness import TENON
from systems import not_on_windows
from wire.files.test_files_undo import ids, journal_of_home, plant_tree
from wire.files.trees import plant

DAY = 24 * 60 * 60


def test_a_command_empties_the_journal(files, root):
    plant_tree(root)
    files.text("delete_file", path="tree", recursive=True)
    files.text("write_file", path="f", content="")
    said = subprocess.run([TENON, "files", "empty-journal"], capture_output=True, check=True)
    assert said.stdout.startswith(b"Removed 2 changes")
    assert os.listdir(journal_of_home() / "v1") == ["lock"] and ids(files) == []
    files.text("write_file", path="f", content="x")
    assert ids(files) == [3]


def age_changes(days):
    """Gives changes 1, 2, ... these ages, and makes it time to look for old ones."""
    folder = journal_of_home() / "v1"
    for id, age in enumerate(days, 1):
        os.utime(folder / f"{id}.json", (time.time() - age * DAY,) * 2)
    (folder / "lock").write_text("")


def test_old_changes_go(files, root):
    plant(root, {"a/x": "", "b": "", "c": ""})
    for name in "abc":
        files.text("delete_file", path=name, recursive=True)
    age_changes([31, 29, 0.5])
    files.text("write_file", path="new", content="")
    assert ids(files) == [4, 3, 2] and not (journal_of_home() / "v1/1.0").exists()


@pytest.mark.skipif(not hasattr(os, "posix_fallocate"), reason="no quick way to fill a file here")
@pytest.mark.parametrize("days, left", [([3, 2, 2], [4, 3, 2]), ([0.9, 0, 0], [4, 3, 2, 1])])
def test_past_its_size_the_oldest_go_but_not_within_a_day(files, root, days, left):
    try:
        for name in "abc":
            with open(root / name, "wb") as file:
                os.posix_fallocate(file.fileno(), 0, 700 << 20)
            files.text("delete_file", path=name)
        age_changes(days)
        files.text("write_file", path="new", content="")
        assert ids(files) == left
    finally:
        subprocess.run([TENON, "files", "empty-journal"], capture_output=True, check=True)


@pytest.mark.parametrize("days, left", [([-400, 31, 0], [4, 3]), ([31, -400, 2], [4, 3, 2]),
                                        ([-400, -400, -400], [4, 3, 2, 1])])
def test_a_change_made_under_a_wrong_clock_goes_with_a_later_one(files, days, left):
    for name in "abc":
        files.text("write_file", path=name, content="")
    age_changes(days)
    files.text("write_file", path="new", content="")
    assert ids(files) == left


def test_what_a_crash_left_in_the_journal_goes(files):
    files.text("write_file", path="f", content="")
    plant(journal_of_home(), {"v1/.tenon-0123456789abcdef.tmp/half/copied": "x"})
    age_changes([0])
    files.text("write_file", path="g", content="")
    assert sorted(os.listdir(journal_of_home() / "v1")) == ["1.json", "2.json", "lock"]


@not_on_windows("there are no FIFOs")
def test_a_change_that_fails_makes_room_too(start, root, other_disk):
    plant(root, {"f": "", "tree": None})
    os.mkfifo(root / "tree/pipe")
    server = start("--undo-dir", other_disk, root)
    server.text("delete_file", path="f")
    os.utime(other_disk / "v1/1.json", (time.time() - 31 * DAY,) * 2)
    (other_disk / "v1/lock").write_text("")
    server.error("delete_file", path="tree", recursive=True)
    assert os.listdir(other_disk / "v1") == ["lock"]


@pytest.mark.parametrize("options", [[], ["--no-undo"]], ids=["journal", "none"])
def test_a_tree_of_any_depth_goes(start, root, options):
    subprocess.run(["mkdir", "-p", "1/" * 700], cwd=root, check=True)
    start(*options, root).text("delete_file", path="1", recursive=True)
    subprocess.run([TENON, "files", "empty-journal"], capture_output=True, check=True)
    assert not os.listdir(root) and not list(journal_of_home().glob("v1/1.*"))
