"""Each package in dist/, installed outside the checkout and put to work.

TENON_TARGET names the system. TENON_RUNNER runs its programs, where this machine cannot.
"""
import hashlib
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
import tarfile
import zipfile

import pytest

from harness import PATIENCE, ROOT
from systems import WINDOWS, WINE, not_on_windows

DIST = ROOT / "dist"
TARGET = os.environ.get("TENON_TARGET", "linux-x86_64")
EMULATOR = [os.environ["TENON_RUNNER"]] if "TENON_RUNNER" in os.environ and not WINDOWS else []
NODE = os.environ.get("TENON_NODE", "node")
PROGRAM = "tenon.exe" if WINDOWS else "tenon"
NPM_PLATFORM = {"linux-x86_64": "linux-x64", "linux-arm64": "linux-arm64", "macos": "darwin",
                "windows": "win32-x64"}[TARGET]

natively = pytest.mark.skipif(WINE or bool(EMULATOR), reason="npm installs for this machine")


def package(pattern):
    (found,) = DIST.glob(pattern)
    return found


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Zoë's $notes; (1)").mkdir()
    return tmp_path / "Zoë's $notes; (1)"


@pytest.fixture
def start(serve, tmp_path):
    def start_program(program, *arguments):
        first, *rest = [*EMULATOR, program, *arguments]
        server = serve(*rest, program=first, cwd=tmp_path)
        assert server.initialize()["serverInfo"]["version"] in package("*.mcpb").name
        return server
    return start_program


def put_to_work(server, folder):
    note = folder / "note.txt"
    note.write_bytes("Café opens at nine\n".encode("cp1252"))
    assert "Café opens at nine" in server.text("read_text_file", path=str(note), encoding="cp1252")
    note.write_bytes("Café opens at nine\n".encode())
    server.text("read_text_file", path=str(note))
    server.text("edit_file", path=str(note), edits=[{"oldText": "nine", "newText": "ten"}])
    assert note.read_bytes() == "Café opens at ten\n".encode()
    assert "Café opens at ten" in server.text("grep_files", path=str(folder), pattern=r"é\s+o\w+")
    server.text("undo_changes")
    assert note.read_bytes() == "Café opens at nine\n".encode()
    hash = re.search("[0-9a-z]{40,}", server.text("cas_add", content="a memory"))[0]
    assert "a memory" in server.text("cas_get", hash=hash, content=True)
    assert "+09:00" in server.text("get_current_datetime", timezone="Asia/Tokyo")


def test_the_checksums_cover_every_package():
    sums = dict(reversed(line.split()) for line in (DIST / "SHA256SUMS").read_text().splitlines())
    assert sums == {path.name: hashlib.sha256(path.read_bytes()).hexdigest()
                    for path in DIST.iterdir() if path.name != "SHA256SUMS"}


def test_the_archive(start, folder, tmp_path):
    shutil.unpack_archive(package(f"tenon-[0-9]*-{TARGET}.*"), tmp_path / "unpacked")
    (unpacked,) = (tmp_path / "unpacked").iterdir()
    put_to_work(start(unpacked / PROGRAM, folder), folder)
    notice = (unpacked / "NOTICE").read_text(encoding="utf-8")
    for name in "libuv1", "jansson", "utf8proc", "pcre2", "nettle", "gumbo-parser":
        assert f"==== {name} ====" in notice
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notice


def test_the_source_package_has_what_the_notice_promises():
    with tarfile.open(package("*-source.tar.gz")) as archive:
        names = " ".join(archive.getnames())
    assert "/tenon.tar" in names and re.search(r"/nettle_[\d.]+\.orig\.tar", names)


@pytest.mark.skipif(not TARGET.startswith("linux"), reason="only Linux has one")
def test_the_deb(start, folder, tmp_path):
    deb = package("*_amd64.deb" if TARGET == "linux-x86_64" else "*_arm64.deb")
    subprocess.run(["dpkg-deb", "--extract", deb, tmp_path / "root"], check=True)
    put_to_work(start(tmp_path / "root/usr/bin/tenon", folder), folder)
    assert (tmp_path / "root/usr/share/man/man1/tenon.1.gz").is_file()


@pytest.fixture
def open_bundle(start, tmp_path, folder):
    """As Claude Desktop does: with no modes, and a list only where it is a whole argument."""
    unpacked = tmp_path / "Claude's $HOME"
    zipfile.ZipFile(package("*.mcpb")).extractall(unpacked)
    manifest = json.loads((unpacked / "manifest.json").read_text())
    launch = manifest["server"]["mcp_config"]
    launch = launch["platform_overrides"]["win32"] if WINDOWS else launch

    def open_with(**settings):
        values = {"__dirname": str(unpacked)}
        for name, setting in manifest["user_config"].items():
            value = {"folders": str(folder), **settings}.get(name, setting.get("default"))
            values[f"user_config.{name}"] = value if isinstance(value, str) else json.dumps(value)
        words = [re.sub(r"\$\{(.*?)\}", lambda found: values[found[1]], word)
                 for word in [launch["command"], *launch["args"]]]
        if EMULATOR:  # sh would choose this machine's program
            words[:2] = [unpacked / "server" / TARGET / PROGRAM]
        return start(*words)
    return open_with


def test_the_bundle(open_bundle, folder):
    if EMULATOR:
        (folder.parent / "Claude's $HOME/server" / TARGET / PROGRAM).chmod(0o700)
    server = open_bundle()
    put_to_work(server, folder)
    assert not {"http_request", "run_command"} & server.tools().keys()
    assert server.stderr() == ""


@pytest.mark.skipif(bool(EMULATOR), reason="they do not depend on the processor")
def test_the_bundles_settings(open_bundle):
    tools = open_bundle(read_only=True).tools()
    assert "read_text_file" in tools and "write_file" not in tools
    tools = open_bundle(hosts="example.com, *.example.org", commands="git,make").tools()
    assert "example.com, *.example.org." in tools["http_request"]["description"]
    assert "git, make." in tools["run_command"]["description"]


@pytest.fixture
def npm_packages():
    return [package("tenon-mcp-[0-9]*.tgz"), package(f"tenon-mcp-{NPM_PLATFORM}-*.tgz")]


@pytest.fixture
def npx(npm_packages, tmp_path):
    return [shutil.which("npx"), "--yes", "--offline", "--ignore-scripts",
            f"--cache={tmp_path / 'cache'}", *(f"--package={path}" for path in npm_packages),
            "tenon-mcp"]


def npm_install(where, packages):
    """--force lets it take another system's package."""
    subprocess.run([shutil.which("npm"), "install", "--offline", "--ignore-scripts", "--force",
                    "--silent", "--prefix", os.fspath(where), *packages], check=True)
    return where / "node_modules"


def test_the_npm_packages(start, npm_packages, folder, tmp_path):
    modules = npm_install(tmp_path / "project", npm_packages)
    command = ([modules / f"tenon-mcp-{NPM_PLATFORM}" / PROGRAM] if EMULATOR
               else [NODE, modules / "tenon-mcp/tenon.js"])
    put_to_work(start(*command, folder), folder)


@natively
def test_npx_stands_where_the_reference_server_did(start, npx, folder):
    put_to_work(start(*npx, folder), folder)


@natively
def test_setup_under_npx_names_a_program_that_outlasts_the_cache(start, npx, folder, tmp_path):
    printed = subprocess.run([*npx, "setup", "cursor", folder], stdout=subprocess.PIPE, check=True)
    entry = json.loads(printed.stdout)["mcpServers"]["tenon"]
    assert "_npx" not in entry["command"]
    shutil.rmtree(tmp_path / "cache")
    put_to_work(start(pathlib.Path(entry["command"]), *entry["args"]), folder)


@natively
def test_the_launcher_names_a_missing_package(npm_packages, tmp_path):
    modules = npm_install(tmp_path / "project", npm_packages[:1])
    done = subprocess.run([NODE, modules / "tenon-mcp/tenon.js"], capture_output=True, text=True)
    assert done.returncode == 1 and f"tenon-mcp-{NPM_PLATFORM} is not installed" in done.stderr


@natively
@not_on_windows("there are no signals")
def test_the_launcher_passes_on_signals_and_the_exit_status(start, npm_packages, folder, tmp_path):
    launcher = [NODE, npm_install(tmp_path / "project", npm_packages) / "tenon-mcp/tenon.js"]
    assert subprocess.run([*launcher, "--no-such-option"], capture_output=True).returncode == 2
    server = start(*launcher, folder)
    server.process.send_signal(signal.SIGTERM)
    assert server.lines.get(timeout=PATIENCE) is None
    server.process.wait(PATIENCE)
