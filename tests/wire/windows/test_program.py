"""What only a program on Windows has to get right: code pages, consoles, DLLs and zones."""
import datetime
import json
import os
import select
import shutil
import subprocess
import zoneinfo

import pytest

from commands import complaint, printed
from core import eventually
from harness import BUILD, PATIENCE, TENON, line_of, tool_call
from systems import RUNNER, WINE, Path, needs_pty, only_on_windows, pty

pytestmark = only_on_windows
HERE = BUILD / "tests/wire/windows"
BEYOND_ANY_CODE_PAGE = "é ж 日本 🙂 ∞"


@pytest.fixture
def author(tmp_path):
    """The author's program, installed with its DLLs in a folder that no code page can spell."""
    folder = tmp_path / BEYOND_ANY_CODE_PAGE
    folder.mkdir()
    for file in HERE / "author.exe", *BUILD.glob("*.dll"), *BUILD.glob("src/*.dll"):
        shutil.copy(file, folder)
    return folder / "author.exe"


@pytest.mark.parametrize("verb, text", [("call", 'a ＂ --json ＂ b'), ("call", BEYOND_ANY_CODE_PAGE),
                                        ("ask", BEYOND_ANY_CODE_PAGE)])
def test_an_authors_program_gets_utf8_and_c99(author, verb, text):
    assert printed(verb, "repeat", f"text={text}", program=author) == (
        f"{text} {len(text.encode())} {-2**63} Too many levels of symbolic links\n")


def test_a_library_is_found_beside_the_program_and_not_in_the_working_folder(author, tmp_path):
    words = ("call", "load", "text=libsample.so.1")
    shutil.copy(HERE / "libsample-1.dll", tmp_path)
    assert "no DLL of sample" in complaint(1, *words, program=author, cwd=tmp_path)
    shutil.copy(HERE / "libsample-1.dll", author.parent)
    assert printed(*words, program=author, cwd=tmp_path) == "42\n"


def test_streams_and_files_are_binary(tmp_path):
    text = "a\r\nb\nc\x1ad\n"
    assert printed("call", "echo", "text=@-", input=text) == text
    (tmp_path / BEYOND_ANY_CODE_PAGE).write_bytes(text.encode())
    assert printed("call", "echo", f"text=@{BEYOND_ANY_CODE_PAGE}", cwd=tmp_path) == text


def test_watch_is_refused():
    assert "--watch does not work on Windows" in complaint(2, "--watch")


@needs_pty
def test_a_console_takes_and_shows_any_character():
    tty = pytest.importorskip("tty")
    ours, theirs = pty.openpty()
    with subprocess.Popen([TENON, "--tools", "examples"], stdin=theirs, stdout=theirs,
                          stderr=theirs) as process:
        def read_until(text):
            shown = b""
            while text not in shown:
                assert select.select([ours], [], [], PATIENCE)[0], shown
                shown += os.read(ours, 4096)
            return shown.decode()

        try:
            read_until(b'list"}')
            eventually(lambda: not tty.tcgetattr(ours)[tty.LFLAG] & tty.ICANON)  # wine is reading
            os.write(ours, line_of(tool_call(1, "echo", {"text": "éж"})).replace(b"\n", b"\r"))
            assert "éж" in read_until(b"}]").split("result")[1]
            os.write(ours, b"\x04")
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
    os.close(ours)
    os.close(theirs)


@pytest.mark.skipif(not WINE, reason="only wine lets a test set the system's zone")
@pytest.mark.parametrize("zone", ["Asia/Kolkata", "Europe/Budapest", "America/St_Johns"])
def test_local_is_the_systems_zone(zone, monkeypatch):
    monkeypatch.delenv("TZDIR", raising=False)
    # Wine takes its zone from TZ, which cmd.exe then keeps from tenon.
    script = f"set TZ=&& {Path(TENON)} call get_current_datetime timezone=local".replace("/", "\\")
    done = subprocess.run([RUNNER, "cmd", "/c", script], env={**os.environ, "TZ": zone},
                          capture_output=True, check=True, timeout=PATIENCE)
    answer = json.loads(done.stdout)
    now = datetime.datetime.fromisoformat(answer["datetime"])
    assert now.utcoffset() == now.astimezone(zoneinfo.ZoneInfo(zone)).utcoffset()
    assert answer["timezone"] == zone
