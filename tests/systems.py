"""Which system the programs under test are for, and what it takes to test those for Windows.

They run natively, or under wine through the command in TENON_RUNNER. Either way a test may name a
program without its .exe, set HOME and PATH, and put `tmp_path` in a call or a command line.
"""
import contextlib
import importlib
import os
import pathlib
import signal
import shutil
import subprocess
import sys
import urllib.parse

import pytest

WINDOWS = sys.platform == "win32" or os.environ.get("TENON_SYSTEM") == "windows"
WINE = WINDOWS and sys.platform != "win32"
LINUX = sys.platform == "linux" and not WINDOWS
RUNNER = os.environ.get("TENON_RUNNER", "wine")
IS_ROOT = not WINDOWS and os.geteuid() == 0

# Windows' Python lacks these. A test that uses one is skipped there, but its file must still load.
fcntl, pty, resource = (None if sys.platform == "win32" else importlib.import_module(name)
                        for name in ("fcntl", "pty", "resource"))
SIGHUP, SIGKILL = (getattr(signal, name, None) for name in ("SIGHUP", "SIGKILL"))


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"on Windows: {reason}")


def not_under_wine(reason):
    return pytest.mark.skipif(WINE, reason=f"under wine: {reason}")


def skip_on_windows(reason):
    """For a fixture, a case, or a module that cannot even be imported there."""
    if WINDOWS:
        pytest.skip(f"on Windows: {reason}", allow_module_level=True)


only_on_windows = pytest.mark.skipif(not WINDOWS, reason="it is about Windows")
needs_pty = pytest.mark.skipif(not pty, reason="on Windows: Python has no terminal to offer")
needs_full_device = pytest.mark.skipif(sys.platform != "linux", reason="there is no /dev/full")
needs_proc = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="there is no /proc")


class WindowsSpelledPath(type(pathlib.Path())):
    """Its str is as tenon spells it, such as Z:/tmp/a, while Python's own calls still reach it."""

    def __fspath__(self):
        return super().__str__()

    def __str__(self):
        own = super().__str__()
        return "Z:" + own if WINE and own.startswith("/") else own.replace(os.sep, "/")

    def as_uri(self):
        return "file:///" + urllib.parse.quote(os.fsencode(str(self)), safe="/:")

    def symlink_to(self, target, target_is_directory=False):
        if WINE:
            pytest.skip("under wine: there are no symlinks")
        super().symlink_to(target, target_is_directory)


Path = WindowsSpelledPath if WINDOWS else pathlib.Path


def spelled(word):
    return str(Path(word)) if isinstance(word, pathlib.PurePath) else word


def windows_program(name):
    """The file of the Windows program that `name` means, or None."""
    path = os.fsdecode(name)
    path = path.removeprefix("Z:").replace("\\", "/") if WINE else path
    path = path if path.endswith(".exe") else path + ".exe"
    return path if os.path.isfile(path) else None


def windows_environment(given):
    variables = {name: os.fspath(value) for name, value in given.items()}
    if variables.get("HOME"):
        home = Path(variables["HOME"])
        for name, folder in [("USERPROFILE", home), ("APPDATA", home / "AppData/Roaming"),
                             ("LOCALAPPDATA", home / "AppData/Local")]:
            variables.setdefault(name, str(folder).replace("/", "\\"))
    if not WINE:
        return {"SYSTEMROOT": os.environ["SYSTEMROOT"], **variables}
    variables["TENON_TEST_PATH"] = variables.get("PATH", "")
    # Wine reads names and arguments in the locale's encoding.
    return {**variables, "PATH": os.defpath, "LC_ALL": "C.UTF-8"}


class WindowsPopen(subprocess.Popen):
    def __init__(self, args, *more, env=None, **options):
        program = isinstance(args, (list, tuple)) and windows_program(args[0])
        if program:
            if options.keys() & {"preexec_fn", "pass_fds", "executable"}:
                skip_on_windows("a process inherits no limits, signals or name")
            if not WINE:
                options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
            args = [*[RUNNER] * WINE, program, *map(spelled, args[1:])]
            env = windows_environment(os.environ if env is None else env)
        super().__init__(args, *more, env=env, **options)

    def send_signal(self, number):
        """A request to end is Ctrl-Break, or Ctrl-C, which wine makes of SIGINT."""
        if number in (signal.SIGTERM, signal.SIGINT, SIGHUP):
            number = signal.SIGINT if WINE else signal.CTRL_BREAK_EVENT
        super().send_signal(number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)


@contextlib.contextmanager
def wine_session():
    """Keeps wine's server up, and stops its registry from overriding the tests' variables."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([RUNNER, "cmd"], stdin=subprocess.PIPE, **quiet):
        for name in "USERPROFILE", "APPDATA", "LOCALAPPDATA":  # fails once it is gone
            subprocess.run([RUNNER, "reg", "delete", r"HKCU\Volatile Environment", "/f", "/v",
                            name], **quiet)
        subprocess.run([RUNNER, "reg", "add", r"HKCU\Environment", "/f", "/v", "PATH", "/t",
                        "REG_EXPAND_SZ", "/d", "%TENON_TEST_PATH%"], check=True, **quiet)
        yield


needs_poppler = pytest.mark.skipif(WINE or not shutil.which("pdftotext"),
                                   reason="this system has no poppler")
