"""tenon store import, export and check."""
import os
import random

import pytest

from systems import not_on_windows
from wire.store.rules import (MIB, add, as_bytes, assert_sound, command, database, everything,
                              files_in, hash_of, heads, overwrite, revision, root)


def name_of(content):
    hash = hash_of(content)
    return f"{hash[:2]}/{hash[2:4]}/{hash[4:]}"


def place(folder, content):
    path = folder / name_of(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def fill(folder, *contents):
    for content in contents:
        place(folder, content).write_bytes(as_bytes(content))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "deep" / "cas"


def counts(*words):
    """The line that a command prints, which must agree with its status and its stderr."""
    done = command(*words)
    problems = len(done.stderr.splitlines())
    assert done.returncode == min(problems, 1) and f" {problems} problem" in done.stdout
    return done.stdout.removesuffix("\n")


def test_export_then_import_gives_the_same_store(serve, server, store, folder, tmp_path):
    contents = [b"", b"text", random.Random(1).randbytes(100_000)]
    for content in contents:
        add(server, content)
    first = root(server, "plan")
    server.text("evo_add", parents=[first])
    server.text("evo_add", parents=[first], archived=True)
    root(server, "old", archived=True)

    assert counts(store, "export", folder) == "7 blobs exported, 0 already there, 0 problems"
    files = files_in(folder)
    assert len(files) == 7 and all(name == name_of(content) for name, content in files.items())

    copy = tmp_path / "copy.db"
    running = serve("--store", copy)
    assert running.text("cas_list") == ""
    assert counts(copy, "import", folder) == "7 blobs imported, 0 already there, 0 problems"
    assert everything(running) == everything(server)
    assert counts(copy, "import", folder) == "0 blobs imported, 7 already there, 0 problems"
    assert counts(copy, "check") == "7 blobs sound, 0 problems"
    assert files_in(folder) == files


def test_import_takes_several_batches(server, store, folder):
    line = [revision("log")]
    for generation in range(1, 4200):
        line.append(revision("log", [hash_of(line[-1])], generation))
    fill(folder, *line, bytes(9 * MIB))
    assert counts(store, "import", folder).startswith("4201 blobs imported")
    assert heads(server, "log") == [hash_of(line[-1])]
    assert server.text("evo_history", start=hash_of(line[-1])).split() == [
        hash_of(text) for text in line[:-1001:-1]]
    assert_sound(store)


def test_import_ignores_all_but_blobs(server, store, folder):
    fill(folder, "blob")
    fill(folder / "_stage", "unfinished")
    for name in ("README", "ab", hash_of("flat"), name_of("blob") + ".tmp",
                 name_of("blob")[:-1] + "9"):
        (folder / name).write_text("flat")
    place(folder, "flat").symlink_to(folder / "README")
    place(folder, "folder").mkdir()
    os.mkfifo(place(folder, "pipe"))
    assert counts(store, "import", folder) == "1 blob imported, 0 already there, 0 problems"
    assert server.text("cas_list") == hash_of("blob")


def test_import_names_each_problem_and_goes_on(server, store, folder):
    fill(folder, "good", "better", bytes(32 * MIB + 1))
    place(folder, "line\n").write_bytes(b"line\r\n")
    done = command(store, "import", folder)
    assert (done.returncode, done.stdout) == (1, "2 blobs imported, 0 already there, 2 problems\n")
    assert hash_of("line\n") in done.stderr and hash_of(bytes(32 * MIB + 1)) in done.stderr
    assert server.text("cas_list").split() == sorted(map(hash_of, ["good", "better"]))


def test_import_of_no_folder_makes_nothing(store, folder):
    done = command(store, "import", folder)
    assert done.returncode == 1 and str(folder) in done.stderr
    assert not store.parent.exists() and not folder.exists()


def test_export_writes_only_what_is_not_right(server, store, folder):
    contents = ["right", "short", "longer", "other", "missing", "blocked"]
    for content in contents:
        add(server, content)
    fill(folder, "right", "not in the store")
    for content, found in [("short", "sho"), ("longer", "longer!"), ("other", "OTHER")]:
        place(folder, content).write_text(found)
    place(folder, "blocked").mkdir()
    untouched = place(folder, "right").stat().st_ino

    assert counts(store, "export", folder) == "4 blobs exported, 1 already there, 1 problem"
    assert files_in(folder) == {name_of(content): content.encode()
                                for content in [*contents[:-1], "not in the store"]}
    assert place(folder, "right").stat().st_ino == untouched


def test_export_makes_its_folder_or_says_why_not(store, folder):
    assert counts(store, "export", folder).endswith("0 problems") and folder.is_dir()
    assert not store.parent.exists()
    (folder / "file").write_text("")
    assert counts(store, "export", folder / "file").endswith("1 problem")
    assert command(store, "export", "").returncode != 0


def test_corrupt_blob_is_named_kept_out_of_an_export_and_repaired_by_import(server, store, folder):
    bad = add(server, "the needle")
    add(server, "good")
    server.close()
    overwrite(store, b"needle", b"noodle")
    for words in (["check"], ["export", folder]):
        done = command(store, *words)
        assert done.returncode == 1 and done.stdout.startswith("1 blob ")
        assert bad in done.stderr and "corrupt" in done.stderr
    assert files_in(folder) == {name_of("good"): b"good"}

    fill(folder, "the needle")
    assert counts(store, "import", folder) == "1 blob imported, 1 already there, 0 problems"
    assert_sound(store)


@pytest.mark.parametrize("damage", [
    "DELETE FROM heads WHERE subject = 1",
    "DELETE FROM parents",
    "DELETE FROM blobs WHERE rowid = 2",
    "INSERT INTO heads SELECT subject, 0, hash FROM parents",
    "UPDATE heads SET archived = 1 WHERE subject = 1",
    "UPDATE subjects SET archived = 1 WHERE id = 1",
])
def test_check_finds_wrong_heads(server, store, damage):
    server.text("evo_add", parents=[root(server, "plan")])
    root(server, "sound")
    with database(store) as db:
        db.execute(damage)
    done = command(store, "check")
    (problem,) = done.stderr.splitlines()
    assert done.returncode == 1 and "'plan'" in problem


def test_damage_to_any_page_is_found_and_never_served(start, store):
    server, contents = start(), ["small", "large " * 2000]
    for content in contents:
        add(server, content)
    server.text("evo_add", parents=[root(server, "plan")])
    server.close()
    sound = store.read_bytes()
    for at in range(0, len(sound), 4096):
        for path in store.parent.iterdir():
            path.unlink()
        store.write_bytes(sound[:at] + b"\xff" * 4096 + sound[at + 4096:])
        done = command(store, "check")
        assert done.returncode == 1 and done.stderr
        server = start()
        for content in contents:
            result = server.call("cas_get", hash=hash_of(content), content=True)
            assert result.get("isError") or content in result["content"][0]["text"]
        server.close()


def pages_of(store, name, kind):
    with database(store) as db:
        return [page for page, in db.execute(
            "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path",
            (name, kind))]


def ruin(store, page):
    with open(store, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize("leaf", [0, 1, -1])
def test_export_saves_every_blob_when_the_index_is_damaged(start, store, folder, tmp_path, leaf):
    fill(tmp_path / "in", *map(str, range(300)))
    counts(store, "import", tmp_path / "in")
    ruin(store, pages_of(store, "sqlite_autoindex_blobs_1", "leaf")[leaf])
    assert counts(store, "export", folder) == "300 blobs exported, 0 already there, 1 problem"
    assert files_in(folder) == files_in(tmp_path / "in")
    assert "tenon store export" in start().error("cas_list")


def test_check_goes_on_after_a_damaged_page(server, store):
    large = add(server, "large " * 2000)
    for subject in range(20):
        root(server, str(subject))
    needle = add(server, "the needle")
    server.close()
    overwrite(store, b"needle", b"noodle")
    ruin(store, pages_of(store, "blobs", "overflow")[0])
    done = command(store, "check")
    assert done.stdout.startswith("20 blobs sound")
    assert large in done.stderr and needle in done.stderr and "heads" not in done.stderr


@not_on_windows("there is no pty")
def test_progress_is_drawn_on_a_terminal(store, folder):
    import pty
    fill(folder, *map(str, range(20)))
    for words in (["import", folder], ["export", folder], ["check"]):
        screen, terminal = pty.openpty()
        with open(screen, "rb", 0) as drawn, open(terminal, "wb", 0) as stderr:
            assert command(store, *words, stderr=stderr).returncode == 0
            stderr.write(b"end")
            assert b"%" in drawn.read(4096)
