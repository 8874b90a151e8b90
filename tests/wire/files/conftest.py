"""Servers of the file tools, on folders of the test's own."""
import os
import pathlib
import shutil
import tempfile

import pytest

from harness import BUILD, TENON
from systems import LINUX, Path, skip_on_windows

NOBODY = 65534


@pytest.fixture
def root(tmp_path):
    folder = tmp_path.resolve() / "work"
    folder.mkdir()
    return folder


@pytest.fixture
def other_disk(root):
    """A folder on another file system than `root`."""
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == root.stat().st_dev:
        pytest.skip("no second file system here")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


@pytest.fixture(params=["same disk", "other disk"])
def undo_dir(request, tmp_path):
    """A place for the journal, where keeping takes a rename, and where it takes a copy."""
    same = request.param == "same disk"
    return (tmp_path if same else request.getfixturevalue("other_disk")) / "journal"


@pytest.fixture
def start(serve):
    def started(*arguments, **options):
        server = serve(*arguments, **options)
        server.initialize()
        return server
    return started


@pytest.fixture
def files(start, root):
    return start(root)


@pytest.fixture(params=["this kernel", "old kernel"])
def start_on_each_kernel(request, start):
    if request.param == "this kernel":
        return start
    if not LINUX:
        pytest.skip("this system has only the portable paths")
    launcher = BUILD / "tests/wire/files/old-kernel"
    return lambda *arguments: start(TENON, *arguments, program=launcher)


@pytest.fixture
def plain_user(start):
    """A server that is not root's, its folder, and a function that gives it all in that folder."""
    skip_on_windows("there are no Unix modes or owners")
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        folder = pathlib.Path(scratch).resolve() / "work"
        folder.mkdir()
        home = folder.with_name("home")
        home.mkdir()
        options = {}
        if os.geteuid() == 0:
            options = dict(user=NOBODY, group=NOBODY, extra_groups=[],
                           program=shutil.copy(TENON, scratch))

        def hand_over():
            for path in [home, folder, *folder.rglob("*")] if options else []:
                os.lchown(path, NOBODY, NOBODY)

        server = start("--tools", "files", folder, env={**os.environ, "HOME": str(home)},
                       **options)
        yield server, folder, hand_over
        server.close()
