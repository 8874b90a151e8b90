"""./dev on a stand-in Mac: a PATH of its own, whose brew, meson and ninja only note their words."""
import shutil
import subprocess

import pytest

from harness import PATIENCE, ROOT

NEEDED = "meson ninja pkgconf libuv jansson utf8proc pcre2 nettle gumbo-parser lowdown".split()
NOTE = 'echo "${0##*/} $*" >>"$CALLS"'
STAND_INS = {
    "uname": "echo Darwin",
    "brew": f'case $1 in list) printf "%s\\n" $PRESENT ;; --prefix) echo / ;; *) {NOTE} ;; esac',
    "meson": NOTE,
    "ninja": NOTE,
    "apt-get": NOTE,
}


@pytest.fixture
def build_with(tmp_path):
    programs, calls = tmp_path / "bin", tmp_path / "calls"
    programs.mkdir()
    for name in ("bash", "dirname", "grep", "sed"):
        (programs / name).symlink_to(shutil.which(name))
    for name, script in STAND_INS.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    def build(present):
        done = subprocess.run([shutil.copy(ROOT / "dev", tmp_path), "build"], capture_output=True,
                              env={"PATH": programs, "CALLS": calls, "PRESENT": " ".join(present)},
                              timeout=PATIENCE)
        assert (done.returncode, done.stdout) == (0, b""), done.stderr
        return [line.split() for line in calls.read_text().splitlines()]
    return build


@pytest.mark.parametrize("present", [[], NEEDED[:4] + ["pcre"]])
def test_what_is_missing_comes_from_homebrew(build_with, present):
    brew, meson, ninja = build_with(present)
    assert brew == ["brew", "install", *(name for name in NEEDED if name not in present)]
    assert (meson[0], ninja[0]) == ("meson", "ninja")


def test_nothing_is_installed_twice(build_with):
    assert [call[0] for call in build_with(NEEDED)] == ["meson", "ninja"]
