"""Paths, names, links and open files as Windows has them."""
import contextlib
import os
import subprocess

import pytest

from harness import BUILD, TENON
from systems import WINE, Path, not_under_wine, only_on_windows
from wire.files.trees import plant, snapshot

pytestmark = only_on_windows

OTHER_PROGRAM = BUILD / "tests/wire/files/other-program"
READ_ONLY, HIDDEN = 1, 2
SHARE_NOTHING, SHARE_READING, SHARE_WRITING, SHARE_ALL = 0, 1, 3, 7


def ask_windows(*words):
    return subprocess.check_output([OTHER_PROGRAM, *map(str, words)], text=True)


def short_name(path):
    return ask_windows("short-name", path) or pytest.skip("this disk makes no 8.3 names")


@contextlib.contextmanager
def held(path, sharing):
    with subprocess.Popen([OTHER_PROGRAM, "hold", path, str(sharing)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"held"
        yield


def backslashed(path):
    return str(path).replace("/", "\\")


def test_every_spelling_of_a_path_reaches_the_one_file(files, root):
    plant(root, {"Sub/Caf\u00e9.txt": ""})
    path = root / "Sub/Caf\u00e9.txt"
    drive, rest = str(path).split(":")
    spellings = [backslashed(path), str(path).upper(), str(path).lower(), "sub\\CAF\u00c9.txt",
                 ".\\Sub/..\\Sub\\\\Caf\u00e9.txt", "\\\\?\\" + backslashed(path), f"/{path}",
                 f"/{drive.lower()}{rest}", path.as_uri(), f"file:///{drive.lower()}%3A{rest}"]
    for number, spelling in enumerate(spellings):
        assert files.text("read_text_file", path=spelling) == path.read_text()
        files.text("write_file", path=spelling, content=str(number))
        assert path.read_text() == str(number)
        assert os.listdir(root / "Sub") == [path.name]
    assert files.text("search_files", path=str(root / "sub").upper(), pattern="*") == str(path)
    files.text("undo_changes", last=len(spellings))
    assert path.read_text() == ""


def test_new_names_and_globs_take_backslashes(files, root):
    files.text("create_directory", path="a\\xe1\\b")
    files.text("write_file", path=backslashed(root / "a/xe1/b/f.c"), content="word")
    for pattern in "a\\**\\*.c", backslashed(root / "a/**/*.c").lower():
        assert files.text("search_files", path="", pattern=pattern) == str(root / "a/xe1/b/f.c")
    assert "directory" in files.error("write_file", path="new\\", content="")


def test_a_path_may_be_far_longer_than_260_characters(files, root):
    folder = "\\".join(["d" * 200] * 4)
    files.text("create_directory", path=folder)
    files.text("write_file", path=folder + "\\f", content="deep")
    found = files.text("search_files", path="", pattern="**/f")
    assert len(found) > 800 and files.text("read_text_file", path=found) == "deep"


@pytest.mark.parametrize("spell", [backslashed, lambda path: str(path).upper(),
                                   lambda path: "~\\" + path.name])
def test_a_folder_is_allowed_however_it_is_spelt(start, root, spell, monkeypatch):
    monkeypatch.setenv("HOME", os.fspath(root.parent))
    server = start(spell(root))
    server.text("write_file", path=str(root / "f"), content="x")
    assert "outside" in server.error("write_file", path="..\\f", content="x")
    assert os.listdir(root.parent / "AppData/Local/tenon/undo")


def test_a_clients_root_is_a_url_with_a_drive(serve, root):
    server = serve("--tools", "files")
    server.initialize(capabilities={"roots": {}})
    uri = root.as_uri().replace(":/", "%3A/").replace("file%3A", "file:")
    server.send({"jsonrpc": "2.0", "id": server.receive()["id"],
                 "result": {"roots": [{"uri": uri}]}})
    assert str(root) in server.text("list_allowed_directories")


def test_a_whole_drive_can_be_allowed(start):
    server = start("--read-root", "c:\\")
    assert "[dir] windows" in server.text("list_directory", path="C:").lower().splitlines()
    assert server.text("search_files", path="c:/", pattern="[Ww]indows").lower() == "c:/windows"
    assert "isFile: true" in server.text("get_file_info", path="windows\\notepad.exe")


def test_names_that_windows_takes_for_others_lead_nowhere(start, root):
    plant(root, {".env": "secret", "vault": "secret", ".git/config": "", "plain": ""})
    before, server = snapshot(root), start(root, "--hide", "vault")
    for path in ["NUL", "con.txt", "aux .c", "COM1", "lpt\u00b9", "CONIN$", "plain:stream",
                 "plain::$DATA", ".env::$DATA", ".env.", ".env ", "vault.", "vault. .", "vaul?",
                 "v<", ".git::$INDEX_ALLOCATION/config", "C:plain", "\\\\.\\NUL",
                 "\\??\\" + backslashed(root / "vault"), "VAULT", ".ENV"]:
        for tool, arguments in [("read_text_file", {"path": path}),
                                ("write_file", {"path": path, "content": "x"}),
                                ("create_directory", {"path": path}),
                                ("move_file", {"source": "plain", "destination": path})]:
            server.error(tool, **arguments)
    server.error("write_file", path=".git./config", content="x")
    assert snapshot(root) == before
    assert "devices" in server.error("write_file", path="nul", content="")
    assert "end in a dot" in server.error("write_file", path="new.", content="")
    assert "none of" in server.error("write_file", path="12:30.txt", content="")


def test_such_a_name_that_exists_can_be_read_and_deleted(files, root):
    literal = os.fspath(root) if WINE else "\\\\?\\" + backslashed(root)
    for name in "nul", "dot.":
        with open(os.path.join(literal, name), "w") as file:
            file.write(name)
        assert files.text("read_text_file", path=name) == name
        files.text("delete_file", path=name)
    assert not os.listdir(root)


def test_an_8_3_name_is_judged_as_its_long_one(start, root):
    plant(root, {".env": "", "long vault/f": "", ".git/config": "", "a long name.txt": "plain"})
    server = start(root, "--hide", "long vault")
    assert "a secret" in server.error("read_text_file", path=short_name(root / ".env"))
    assert "hidden" in server.error("read_text_file", path=short_name(root / "long vault") + "/f")
    assert "protected" in server.error("write_file", path=short_name(root / ".git") + "/new",
                                       content="")
    short = short_name(root / "a long name.txt")
    assert server.text("read_text_file", path=short) == "plain"
    server.text("write_file", path=short, content="new")
    assert (root / "a long name.txt").read_text() == "new" and short not in os.listdir(root)


def test_globs_that_hide_and_expose_take_backslashes(start, root):
    plant(root, {"a/b/f": "", "c/f.pem": "", "[x]/.env": "exposed"})
    refusal = start(root).error("read_text_file", path="[x]/.env")
    server = start(root, "--hide", "A\\b\\", "--hide", backslashed(root / "c/*.pem").lower(),
                   "--expose", refusal.split("--expose ")[1].strip("'"))
    for path in "a/b/f", "c/f.pem":
        assert "hidden" in server.error("read_text_file", path=path)
    assert server.text("read_text_file", path="[x]/.env") == "exposed"


def test_what_windows_runs_or_keeps_secret_is_protected(start, root, monkeypatch):
    monkeypatch.setenv("HOME", os.fspath(root))
    monkeypatch.setenv("APPDATA", backslashed(root / "Moved"))
    run = ["Documents/PowerShell/Microsoft.PowerShell_profile.ps1", "Moved/Code/User/mcp.json",
           "OneDrive/Dokumente/WindowsPowerShell/profile.ps1",
           "Moved/Microsoft/Windows/Start Menu/Programs/Startup/a.cmd"]
    secret = ["Moved/GitHub CLI/hosts.yml", "AppData/Local/Microsoft/Credentials/0", "NTUSER.DAT"]
    plant(root, {name: "" for name in run + secret})
    server = start(root, Path(TENON).parent)
    for path in [*run, str(Path(TENON).with_name("other.dll"))]:
        assert "protected" in server.error("write_file", path=path, content="")
    for path in secret:
        assert "a secret" in server.error("read_text_file", path=path)


def test_a_file_that_word_has_open_is_read_and_left_alone(files, root):
    plant(root, {"f": "old"})
    with held(root / "f", SHARE_READING):
        assert files.text("read_text_file", path="f") == "old"
        for tool, arguments in [("write_file", {"path": "f", "content": "new"}),
                                ("append_file", {"path": "f", "content": "new"}),
                                ("delete_file", {"path": "f"}),
                                ("move_file", {"source": "f", "destination": "g"})]:
            assert "has it open" in files.error(tool, **arguments)
    assert os.listdir(root) == ["f"] and (root / "f").read_text() == "old"


def test_a_search_goes_past_a_file_that_nobody_else_may_read(files, root):
    plant(root, {"f": "word", "g": "word"})
    with held(root / "f", SHARE_NOTHING):
        assert "has it open" in files.error("read_text_file", path="f")
        answer = str(files.call("grep_files", path="", pattern="word"))
    assert f"{root}/g:1" in answer and f"{root}/f" in answer and f"{root}/f:1" not in answer


@pytest.mark.parametrize("sharing", [SHARE_WRITING, SHARE_ALL])
def test_an_open_file_that_may_be_written_is(files, root, sharing):
    plant(root, {"f": "old"})
    files.text("read_text_file", path="f")
    with held(root / "f", sharing):
        files.text("write_file", path="f", content="new")
    assert os.listdir(root) == ["f"] and (root / "f").read_text() == "new"
    files.text("undo_changes")
    assert (root / "f").read_text() == "old"


def test_a_write_keeps_attributes_and_respects_read_only(files, root):
    plant(root, {"hidden": "old", "fixed": "old"})
    ask_windows("attributes", root / "hidden", HIDDEN)
    edits = [{"oldText": "old", "newText": "new"}]
    files.text("edit_file", path="hidden", edits=edits)
    assert int(ask_windows("attributes", root / "hidden")) & HIDDEN
    ask_windows("attributes", root / "fixed", READ_ONLY)
    assert "Permission denied" in files.error("edit_file", path="fixed", edits=edits)
    files.text("delete_file", path="fixed")
    files.text("undo_changes")
    assert (root / "fixed").read_text() == "old"


@not_under_wine("there are no streams or access lists")
def test_a_write_keeps_the_access_list_and_the_streams(files, root):
    plant(root, {"f": "old", "f:Zone.Identifier": "[ZoneTransfer]"})
    subprocess.run(["icacls", root / "f", "/grant", "*S-1-5-32-546:R"], check=True)
    before = subprocess.check_output(["icacls", root / "f"])
    files.text("edit_file", path="f", edits=[{"oldText": "old", "newText": "new"}])
    assert subprocess.check_output(["icacls", root / "f"]) == before
    assert (root / "f:Zone.Identifier").read_text() == "[ZoneTransfer]"


@not_under_wine("a folder can be renamed while a file in it is open")
def test_a_folder_with_an_open_file_says_so(files, root):
    plant(root, {"d/f": ""})
    with held(root / "d/f", SHARE_READING):
        assert "has it open" in files.error("move_file", source="d", destination="e")


@not_under_wine("a name cannot hold a lone surrogate")
def test_a_name_with_a_lone_surrogate_works_as_it_is_shown(files, root):
    plant(root, {"a\ud800": "odd"})
    shown = files.text("search_files", path="", pattern="*")
    assert files.text("read_text_file", path=shown) == "odd"


@not_under_wine("there are no junctions")
def test_junctions_are_judged_as_symlinks_are(files, root):
    plant(root.parent, {"outside/f": "theirs", "work/real/f": "ours", "work/.ssh/f": "key"})
    for name, target in [("out", root.parent / "outside"), ("in", root / "real"),
                         ("keys", root / ".ssh")]:
        subprocess.run(["cmd", "/c", "mklink", "/J", backslashed(root / name), backslashed(target)],
                       check=True)
    assert files.text("read_text_file", path="in/f") == "ours"
    assert "a secret" in files.error("read_text_file", path="keys/f")
    assert "outside" in files.error("read_text_file", path="out/f")
    assert "outside" in files.error("write_file", path="out/new", content="")
    assert "No matches" in str(files.call("grep_files", path="", pattern="their[s]"))
    files.text("delete_file", path="out", recursive=True)
    assert os.listdir(root.parent / "outside") == ["f"]
    files.text("undo_changes")
    assert (root / "out/f").read_text() == "theirs"


@not_under_wine("there are no shares")
def test_a_share_is_served(start, root):
    share = "//localhost/" + str(root).replace(":", "$")
    if not os.path.isdir(share):
        pytest.skip("this user cannot reach the drive's own share")
    server = start(backslashed(share))
    for content in "old", "new":
        server.text("write_file", path=share.upper() + "/f", content=content)
    assert server.text("read_text_file", path=f"file:{share}/f") == "new"
    assert os.listdir(root) == ["f"]
