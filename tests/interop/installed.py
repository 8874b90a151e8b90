"""Where the script `install` puts things. Each function skips the test if its thing is absent."""
import functools
import os
import pathlib
import shutil
import subprocess

import pytest

from systems import WINE, skip_on_windows

HERE = pathlib.Path(__file__).resolve().parent
FOR_POSIX = "its driver is for POSIX; test_windows_client.py stands in"


def absent(what):
    pytest.skip(f"{what} is absent; tests/interop/install brings it")


@functools.cache
def node(oldest):
    skip_on_windows(FOR_POSIX)
    program = shutil.which("node", path=HERE / ".conda/bin") or shutil.which("node")
    version = subprocess.check_output([program, "--version"], text=True) if program else "v0"
    if int(version[1:].split(".")[0]) < oldest:
        absent(f"Node.js {oldest} or later")
    return program


def npm_package(name):
    folder = HERE / "node_modules" / name
    if not folder.is_dir():
        absent(f"the npm package {name}")
    return folder


def python_with_mcp():
    skip_on_windows(FOR_POSIX)
    if not (HERE / ".conda/.installed").exists():
        absent("the official Python client")
    return HERE / ".conda/bin/python"


def windows_node():
    program = HERE / ".conda-windows/node.exe" if WINE else shutil.which("node")
    if not program or not os.path.exists(program):
        absent("Node.js for Windows")
    return program
