"""Where the store's file is, when it is made, and which files are left alone."""
import json
import os
import pathlib
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
import time

import pytest

from commands import complaint, need_toolsets
from core import eventually
from harness import ROOT
from systems import WINDOWS, not_on_windows
from wire.store.rules import (SNAPSHOT, add, assert_sound, command, content_of, database,
                              everything, files_in, get, hash_of, heads, overwrite, revision, root)

HERE = pathlib.Path(__file__).parent
CALLS = [("cas_add", dict(content="x")), ("cas_get", dict(hash=SNAPSHOT)), ("cas_list", {}),
         ("evo_add", dict(parents=[], subject=SNAPSHOT)), ("evo_head", dict(subject="s")),
         ("evo_list", {}), ("evo_revision", dict(hash=SNAPSHOT)),
         ("evo_history", dict(start=SNAPSHOT))]


def test_first_write_makes_a_private_file(start, store):
    reader, writer = start(), start()
    assert everything(reader) == {"blobs": {}, "active": {}, "archived": {}}
    writer.error("evo_add", parents=[SNAPSHOT])
    writer.error("evo_add", parents=[], subject=SNAPSHOT, expectedHeads=[SNAPSHOT])
    assert not store.parent.exists()

    assert add(writer, "x") == reader.text("cas_list")
    if not WINDOWS:
        assert stat.S_IMODE(store.parent.stat().st_mode) == 0o700
        assert {stat.S_IMODE(path.stat().st_mode) for path in store.parent.iterdir()} == {0o600}
    writer.close()
    reader.close()
    assert os.listdir(store.parent) == ["store.db"]
    with database(store) as db:
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in (
            "journal_mode", "application_id", "user_version")] == ["wal", 0x746e6f6e, 1]


@pytest.mark.parametrize("data, option, place", [
    (None, None, "home/AppData/Local/tenon/store.db"),
    ("{}/data", None, "data/tenon/store.db"),
    (None, "~\\a b\\é.db", "home/a b/é.db"),
    (None, "new\\store.db", "new/store.db"),
] if WINDOWS else [
    (None, None, "home/.local/share/tenon/store.db"),
    ("", None, "home/.local/share/tenon/store.db"),
    ("relative", None, "home/.local/share/tenon/store.db"),
    ("{}/data", None, "data/tenon/store.db"),
    ("{}/data", "~/a b/é.db", "home/a b/é.db"),
    (None, ":memory:", ":memory:"),
    (None, "file:x?mode=memory", "file:x?mode=memory"),
])
def test_place(serve, tmp_path, monkeypatch, data, option, place):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    if data is not None:
        monkeypatch.setenv("LOCALAPPDATA" if WINDOWS else "XDG_DATA_HOME", data.format(tmp_path))
    server = serve(*(["--store", option] if option else []), cwd=tmp_path)
    add(server, "kept")
    server.close()
    ((path, content),) = files_in(tmp_path).items()
    assert path == place and b"kept" in content


def run_sql(path, script):
    with database(path) as db:
        db.executescript(script)


def left_by_a_crash(script):
    """A database with the journal or log that it had in the middle of `script`."""
    def make(path):
        live = path.parent.parent / "live.db"
        with database(live) as db:
            db.executescript(script)
            for ending in ("", "-wal", "-journal"):
                if os.path.exists(os.fspath(live) + ending):
                    shutil.copy(os.fspath(live) + ending, os.fspath(path) + ending)
    return make


NEWER = "PRAGMA application_id = 0x746e6f6e; PRAGMA user_version = 2;"
FOREIGN = {
    "text": lambda path: path.write_text("my diary\n" * 1000),
    "one byte": lambda path: path.write_text("\n"),
    "tables": lambda path: run_sql(path, "CREATE TABLE blobs (hash, bytes)"),
    "wal": lambda path: run_sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE t (x)"),
    "other id": lambda path: run_sql(path, "PRAGMA application_id = 7"),
    "newer": lambda path: run_sql(path, NEWER),
    "newer in its log": left_by_a_crash("PRAGMA journal_mode = WAL;" + NEWER),
    "tables in its log": left_by_a_crash("PRAGMA journal_mode = WAL; CREATE TABLE t (x)"),
    "hot journal": left_by_a_crash("CREATE TABLE t (x); PRAGMA cache_size = 1; BEGIN;"
                                   "INSERT INTO t VALUES (randomblob(500000))"),
    "folder": os.mkdir,
    **({} if WINDOWS else {"pipe": os.mkfifo}),
}


def contents(store):
    """Every file but the one that is only shared memory."""
    return {name: data for name, data in files_in(store.parent).items() if "-shm" not in name}


@pytest.mark.parametrize("kind", FOREIGN)
def test_other_files_keep_their_bytes(start, store, tmp_path, kind):
    store.parent.mkdir()
    FOREIGN[kind](store)
    before, server = contents(store), start()
    for tool, arguments in CALLS:
        assert str(store) in server.error(tool, **arguments)
    server.close()
    for words in (["check"], ["import", tmp_path], ["export", tmp_path / "out"]):
        done = command(store, *words)
        assert done.returncode == 1 and str(store) in done.stderr
    assert contents(store) == before


@pytest.mark.parametrize("script", ["", "CREATE TABLE t (x); DROP TABLE t"])
def test_blank_database_is_a_new_store(server, store, script):
    store.parent.mkdir()
    run_sql(store, script)
    before = files_in(store.parent)
    assert server.text("cas_list") == "" and files_in(store.parent) == before
    assert add(server, "x") == server.text("cas_list")


def test_upgrade_by_a_later_release_is_noticed(server, store):
    add(server, "x")
    run_sql(store, "PRAGMA user_version = 2")
    assert "newer format" in server.error("cas_add", content="y")


@not_on_windows("an open store cannot be deleted or moved")
def test_write_after_the_store_was_deleted_is_kept(start, store):
    server = start()
    add(server, "old")
    shutil.rmtree(store.parent)
    assert server.text("cas_list") == ""
    hash = add(server, "new")
    server.close()
    assert start().text("cas_list") == hash


@not_on_windows("an open store cannot be deleted or moved")
def test_deleting_only_the_file_under_two_servers_starts_a_sound_store(start, store):
    one, other = start(), start()
    add(one, "old")
    add(other, "older")
    store.unlink()
    hashes = [add(one, "new"), add(other, "newer"), add(one, "newest")]
    assert other.text("cas_list").split() == sorted(hashes)
    one.kill()
    other.kill()
    assert start().text("cas_list").split() == sorted(hashes)
    assert_sound(store)


@pytest.mark.parametrize("then", ["write", "close"])
@not_on_windows("an open store cannot be deleted or moved")
def test_store_that_is_moved_away_takes_its_writes_along(serve, server, store, tmp_path, then):
    hash = add(server, "kept")
    moved = store.rename(tmp_path / "moved.db")
    if then == "write":
        assert add(server, "new") == server.text("cas_list")
    server.close()
    assert serve("--store", moved).text("cas_list") == hash


def blobs_in_a_copy(store, copy):
    """Those in the file alone, or None if it was caught in the middle of a checkpoint."""
    shutil.copy(store, copy)
    try:
        with database(copy) as db:
            return {bytes for (bytes,) in db.execute("SELECT bytes FROM blobs")}
    except sqlite3.DatabaseError:
        return None


def test_a_copy_of_an_idle_store_needs_no_log(server, store, tmp_path):
    written = set()
    for burst in range(3):
        for number in range(20):
            add(server, text := f"{burst} {number}")
            written.add(text.encode())
        eventually(lambda: blobs_in_a_copy(store, tmp_path / "copy.db") == written)


def test_the_file_catches_up_once_a_reader_lets_go(server, store, tmp_path):
    add(server, "first")
    with database(store) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM blobs").fetchall()
        add(server, "second")
        time.sleep(0.3)  # so that a checkpoint is likely to meet the reader
    eventually(lambda: blobs_in_a_copy(store, tmp_path / "copy.db") == {b"first", b"second"})


def test_the_file_catches_up_with_the_log_of_a_killed_server(start, store, tmp_path):
    killed = start()
    hash = add(killed, "kept")
    killed.kill()
    assert start().text("cas_list") == hash
    eventually(lambda: blobs_in_a_copy(store, tmp_path / "copy.db") == {b"kept"})


def test_unreachable_place_is_named(server, store):
    store.parent.write_text("a file, not a folder")
    assert str(store) in server.error("cas_add", content="x")
    store.parent.unlink()
    assert add(server, "x") == hash_of("x")


@pytest.mark.parametrize("end", ["close", "kill"])
def test_read_only_and_check_change_nothing(start, store, tmp_path, end):
    early = start("--read-only")
    assert not {"cas_add", "evo_add"} & early.tools().keys()
    assert early.text("cas_list") == "" and not store.parent.exists()
    early.close()

    writer = start()
    head = root(writer, "plan")
    getattr(writer, end)()
    before, reader = contents(store), start("--read-only")
    assert heads(reader, "plan") == [head]
    reader.close()
    assert_sound(store)
    assert command(store, "export", tmp_path / "out", "--read-only").returncode == 0
    assert command(store, "import", tmp_path / "out", "--read-only").returncode != 0
    assert contents(store) == before


@pytest.mark.parametrize("size", [10, 300_000])
def test_corrupt_blob_is_refused_until_it_is_added_again(start, store, size):
    content, writer = "x" * size + "the needle", start()
    hash, other = add(writer, content), add(writer, "other")
    writer.close()

    server = start()
    assert get(server, hash, length=3)["text"] == "xxx"
    overwrite(store, b"needle", b"noodle")
    for arguments in ({"length": 3}, {}, {"content": True}):
        refusal = server.error("cas_get", hash=hash, **arguments)
        assert "corrupt" in refusal and hash in refusal
    assert content_of(server, other) == b"other"
    assert add(server, content) == hash
    assert get(server, hash, offset=size)["text"] == "the needle"
    assert_sound(store)


def test_corrupt_revision_is_refused_everywhere(server, store):
    first = root(server, "plan")
    second = server.text("evo_add", parents=[first])
    run_sql(store, "UPDATE blobs SET bytes = replace(bytes, ':0,', ':5,')")
    for tool, arguments in [("evo_revision", dict(hash=first)), ("evo_add", dict(parents=[first])),
                            ("evo_history", dict(start=second))]:
        refusal = server.error(tool, **arguments)
        assert "corrupt" in refusal and first in refusal


def test_version_1_opens_whole(start, store):
    store.parent.mkdir()
    shutil.copy(HERE / "version-1.db", store)
    assert_sound(store)
    server, expected = start(), json.loads((HERE / "version-1.json").read_text())
    assert everything(server) == expected
    merge = server.text("evo_add", parents=expected["active"]["forked"], subject="forked",
                        snapshot=SNAPSHOT)
    assert heads(server, "forked") == [merge]
    add(server, revision("orphan"))  # the parent that its only revision names
    assert heads(server, "orphan") == expected["active"]["orphan"]
    assert_sound(store)


@pytest.mark.skipif("files" not in os.environ.get("TENON_TOOLSETS", "files").split(","),
                    reason="the file tools are not built")
@pytest.mark.parametrize("named", ["store.db", "link.db"])
def test_file_tools_cannot_reach_the_store(serve, tmp_path, named):
    store = tmp_path / "store.db"
    (tmp_path / "link.db").symlink_to("store.db")
    server = serve("--tools", "files,store", "--store", tmp_path / named, tmp_path)
    paths = [f"{store}{ending}" for ending in ("", "-wal", "-shm", "-journal")]
    for path in paths:
        server.error("write_file", path=path, content="x")
    assert os.listdir(tmp_path) == ["link.db"]

    first = add(server, "needle")
    os.link(store, tmp_path / "hard.db")
    assert "store.db" not in server.text("list_directory", path=str(tmp_path))
    for path in [*paths, str(tmp_path / "link.db"), str(tmp_path / "hard.db")]:
        server.error("read_media_file", path=path)
        server.error("get_file_info", path=path)
    assert ".db" not in server.text("grep_files", path=str(tmp_path), pattern="needle")

    # Were the server's locks gone, this one would take itself for the last, and delete the log.
    other = serve("--store", store)
    second = add(other, "second")
    other.close()
    third = add(server, "third")
    server.kill()
    assert serve("--store", store).text("cas_list").split() == sorted([first, second, third])


@not_on_windows("SQLite is linked in")
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_sqlite_is_loaded_by_the_first_call(server):
    maps = pathlib.Path(f"/proc/{server.process.pid}/maps")
    assert server.tools() and "libsqlite3" not in maps.read_text()
    add(server, "x")
    assert "libsqlite3" in maps.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="macOS loads SQLite by its whole path")
@pytest.mark.parametrize("kind, why", [("empty", "too short"), ("other", "undefined symbol")])
@not_on_windows("SQLite is linked in")
def test_without_sqlite_each_call_says_so_until_it_is_there(start, store, tmp_path, kind, why):
    library = tmp_path / "libsqlite3.so.0"
    library.touch()
    if kind == "other":
        maps = pathlib.Path("/proc/self/maps").read_text()
        shutil.copy(re.search(r"/\S*/libm[.-]\S*", maps)[0], library)
    server = start(env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    for tool, arguments in CALLS:
        refusal = server.error(tool, **arguments)
        assert "Install SQLite 3.33" in refusal and why in refusal
    assert not store.parent.exists()
    library.unlink()
    assert add(server, "x") == hash_of("x")


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"),
                    reason="needs a compiler, and a library that is found by its name")
@not_on_windows("SQLite is linked in")
def test_an_old_sqlite_is_named(start, tmp_path):
    names = re.findall(r"X\(sqlite3_, (\w+)\)", (ROOT / "tools/lib/sqlite/sqlite.h").read_text())
    source = "".join(f"int sqlite3_{name}(void) {{ return 3031001; }}" for name in names)
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libsqlite3.so.0"],
                   input=source, text=True, check=True)
    server = start(env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    assert "is release 3.31). Install SQLite 3.33" in server.error("cas_list")


@pytest.mark.parametrize("absolute", [False, True])
def test_a_store_behind_a_link_is_hidden_with_its_log(serve, tmp_path, absolute):
    need_toolsets("files")
    (tmp_path / "link").symlink_to(tmp_path / "real" if absolute else "real")
    server = serve("--tools", "store,files", "--store", tmp_path / "link", tmp_path)
    server.text("cas_add", content="kept")
    assert (tmp_path / "real-wal").exists()
    for name in "link", "real", "real-wal":
        assert "Access denied" in server.error("read_media_file", path=name)


def test_an_empty_name_for_the_store_stops_the_start():
    assert "--store" in complaint(2, "--store", "")
