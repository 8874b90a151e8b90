"""./dev on a stand-in Mac: a PATH of its own, whose brew, meson and so on only note their words."""
import shutil
import subprocess

import pytest

from harness import PATIENCE, ROOT

NEEDED = "meson ninja pkgconf libuv jansson utf8proc pcre2 nettle gumbo-parser lowdown".split()
NEEDED.append("poppler")
NOTE = 'echo "${0##*/} $*" >>"$CALLS"'
STAND_INS = {
    "uname": "echo Darwin",
    "brew": f'case $1 in list) printf "%s\\n" $PRESENT ;; --prefix) echo / ;; *) {NOTE} ;; esac',
    "meson": NOTE,
    "ninja": NOTE,
    "apt-get": NOTE,
    "sudo": NOTE,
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

    def build(present, words=("build",)):
        done = subprocess.run([shutil.copy(ROOT / "dev", tmp_path), *words], capture_output=True,
                              env={"PATH": programs, "CALLS": calls, "PRESENT": " ".join(present)},
                              cwd=tmp_path, timeout=PATIENCE)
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


def test_installing_builds_for_the_prefix_and_needs_no_root_for_ones_own(build_with, tmp_path):
    *configuring, ninja, installing = build_with(NEEDED, ["install", "new/prefix"])
    assert configuring[-1][-2:] == ["--prefix", str(tmp_path.resolve() / "new/prefix")]
    assert ninja == ["ninja", "-C", str(tmp_path / "build-install")]
    assert installing[:4] == ["meson", "install", *ninja[1:]]
