"""Completion, by pressing Tab in a real Bash."""
import os
import select
import shlex
import subprocess

import pytest

from commands import ODD_SERVER, need_toolsets, printed
from harness import PATIENCE, ROOT, TENON
from systems import not_on_windows, pty

pytestmark = not_on_windows("it needs bash")


@pytest.fixture
def press_tab(tmp_path):
    """Types a line and Tab, and returns the line as it then is."""
    (tmp_path / "my folder").mkdir()
    (tmp_path / "my file").touch()
    (tmp_path / "notes.txt").touch()
    programs = tmp_path / ".bin"
    programs.mkdir()
    for name, target in [("tenon", TENON), ("odd", ODD_SERVER),
                         ("odd.bash", ROOT / "completion/tenon.bash")]:
        (programs / name).symlink_to(os.path.abspath(target))
    (programs / "rc").write_text(f"""
        PATH='{programs}':$PATH
        . '{ROOT}/completion/tenon.bash'
        . '{programs}/odd.bash'
        bind -x '"\\C-t": printf "<<%s>>" "$READLINE_LINE"'
        PS1=ready
    """)
    ours, theirs = pty.openpty()
    bash = subprocess.Popen(["bash", "--noprofile", "--rcfile", programs / "rc", "-i"],
                            stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path,
                            env={**os.environ, "TERM": "vt100", "INPUTRC": os.devnull},
                            start_new_session=True)
    os.close(theirs)

    def read_until(mark):
        shown = b""
        while mark not in shown:
            assert select.select([ours], [], [], PATIENCE)[0], shown
            shown += os.read(ours, 4096)
        return shown.decode()

    def press(line):
        read_until(b"ready")
        os.write(ours, f"{line}\t\x14".encode())
        return read_until(b">>").split("<<")[1].split(">>")[0]

    yield press
    bash.kill()
    bash.wait()
    os.close(ours)


@pytest.mark.parametrize("typed, added", [
    ("tenon ca", "ll "),
    ("tenon --timeout 5 li", "st "),
    ("tenon --read-o", "nly "),
    ("tenon list --li", "nt "),
    ("tenon --li", ""),
    ("tenon list --format anth", "ropic "),
    ("tenon list --format=gem", "ini "),
    ("tenon --tools a,exa", "mples "),
    ("tenon --deny ech", "o "),
    ("tenon setup vs", "code "),
    ("tenon --tools exa", "mples "),
    ("tenon --allow ech", "o "),
    ("tenon --log not", "es.txt "),
    ("tenon --read-only ca", "ll "),
    ("tenon --nonsense=a", ""),
    ("tenon call convert_te", "mperature "),
    ("tenon call convert_temperature value=1 u", "nit="),
    ("tenon call convert_temperature unit=f", "ahrenheit "),
    ("tenon call describe_place location.ci", "ty="),
    ("tenon call echo text=no", ""),
    ("tenon call absent x", ""),
    ("tenon my", "\\ folder/"),
    ("tenon setup vscode my\\ f", "older/"),
    ("tenon --root=my", "\\ folder/"),
    ("tenon --log no", "tes.txt "),
    ("tenon --log 'no", "tes.txt' "),
    ("odd call wei", "gh "),
    ("odd call weigh st", "amps."),
])
def test_tab_completes(press_tab, typed, added):
    assert press_tab(typed) == typed + added


@pytest.mark.parametrize("typed, word", [("text=@no", "text=@notes.txt"),
                                         ("text=\\@no", "text=@notes.txt"),
                                         ("text=@my\\ fo", "text=@my folder/")])
def test_tab_completes_the_file_of_a_value(press_tab, typed, word):
    assert shlex.split(press_tab(f"tenon call echo {typed}"))[-1] == word


@pytest.mark.parametrize("toolset, typed, added", [
    ("store", "tenon store im", "port "),
    ("store", "tenon store import my", "\\ folder/"),
    ("files", "tenon call read_text_file path=no", "tes.txt "),
    ("files", "tenon call edit_file dryRun=t", "rue "),
    ("web", "tenon --allow-h", "ost "),
])
def test_tab_completes_what_toolsets_declare(press_tab, toolset, typed, added):
    need_toolsets(toolset)
    assert press_tab(typed) == typed + added


def test_completing_a_call_does_not_make_it(tmp_path):
    offers = printed("call", "add", "--log", "log", "", cwd=tmp_path,
                     env={**os.environ, "TENON_COMPLETE": "1"})
    assert offers == "a=\nb=\n" and not list(tmp_path.iterdir())
