"""tenon setup, in a home folder and with a PATH that hold only what each test puts there."""
import json
import os
import random
import shlex
import shutil
import stat
import struct
import subprocess
import sys
import tomllib

import pytest

from core import HELPER
from harness import PATIENCE, TENON
from systems import (IS_ROOT, LINUX, WINDOWS, Path, not_on_windows, only_on_windows,
                     resource, skip_on_windows)

SETTINGS = ("AppData/Roaming" if WINDOWS else
            "Library/Application Support" if sys.platform == "darwin" else ".config")
COMMAND = str(Path(TENON)).replace("/", "\\") if WINDOWS else TENON
FILES = {"claude-desktop": f"{SETTINGS}/Claude/claude_desktop_config.json",
         "claude-code": ".claude.json",
         "codex": ".codex/config.toml",
         "cursor": ".cursor/mcp.json",
         "vscode": f"{SETTINGS}/Code/User/mcp.json",
         "gemini": ".gemini/settings.json"}
EDITED = ["claude-desktop", "cursor", "vscode", "gemini"]
AWKWARD = "-a \"b\" 'c' \\n $(d) `e` $f %s #g = [h] \t\n\x01\x7f \u2028 é 😀"
if WINDOWS:
    AWKWARD = "".join(letter for letter in AWKWARD if letter not in '"\\\t\n\x01')

# Notes its arguments, and as Claude Code does, refuses to add a name twice.
STAND_IN = """
import json, os, pathlib, sys
home = pathlib.Path.home()
with open(home / "commands", "a") as log:
    print(json.dumps(sys.argv[1:]), file=log)
if "REFUSE" in os.environ and sys.argv[2] == "add":
    sys.exit(os.environ["REFUSE"])
if sys.argv[0].endswith("claude"):
    file = home / ".claude.json"
    servers = json.loads(file.read_text())["mcpServers"] if file.exists() else {}
    if sys.argv[2] == "remove":
        del servers["tenon"]
    elif "tenon" in servers:
        sys.exit("MCP server tenon already exists in user config")
    else:
        servers["tenon"] = dict(type="stdio", command=sys.argv[7], args=sys.argv[8:], env={})
    file.write_text(json.dumps({"mcpServers": servers}))
"""


class User:
    def __init__(self, folder):
        self.home, self.bin, self.work = (folder / name for name in ("home", "bin", "work"))
        for each in self.home, self.bin, self.work:
            each.mkdir()

    def setup(self, *words, status=0, env={}, program=TENON, **options):
        done = subprocess.run([program, "setup", *words], cwd=self.work, capture_output=True,
                              env={"HOME": self.home, "PATH": str(self.bin), **env},
                              stdin=subprocess.DEVNULL, encoding="utf-8", timeout=PATIENCE,
                              **options)
        assert done.returncode == status, done.stderr
        return done

    def file(self, client, contents=None):
        path = self.home / FILES[client]
        if contents is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def install(self, command):
        skip_on_windows("it needs a #! script")
        (self.bin / command).write_text(f"#!{sys.executable}{STAND_IN}")
        (self.bin / command).chmod(0o755)

    def commands(self):
        return [json.loads(line) for line in (self.home / "commands").read_text().splitlines()]


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def entry_in(client, text):
    if client == "codex":
        return tomllib.loads(text)["mcp_servers"]["tenon"]
    return json.loads(text)["servers" if client == "vscode" else "mcpServers"]["tenon"]


def backup_of(file):
    return file.with_name(f"{file.name}.tenon-backup")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("client", FILES)
def test_it_prints_the_entry_and_its_place_and_writes_nothing(user, client):
    (user.work / AWKWARD).mkdir()
    done = user.setup(client, "--", AWKWARD)
    assert entry_in(client, done.stdout) == {
        "command": COMMAND, "args": [str(user.work / AWKWARD)],
        **({"type": "stdio"} if client == "vscode" else {})}
    assert str(user.file(client)) in done.stderr
    assert not list(user.home.iterdir())


def test_options_keep_their_order_and_paths_become_absolute(user):
    done = user.setup("--read-root", "~", "cursor", "--write", "--tools=examples", ".", "--watch",
                      "--trace", "../trace", "--log", "-", "--hide", "*.pem", "--timeout", "5")
    assert entry_in("cursor", done.stdout)["args"] == [
        "--read-root", str(user.home), "--tools", "examples", str(user.work), "--watch",
        "--trace", str(user.work.parent / "trace"), "--log", "-", "--hide", "*.pem",
        "--timeout", "5"]
    assert not (user.work.parent / "trace").exists()


@pytest.mark.parametrize("typed", ["tenon", "../bin/tenon"])
def test_a_link_to_the_program_is_named_and_not_its_target(user, typed):
    (user.bin / "tenon").symlink_to(TENON)
    done = user.setup("cursor", program=typed)
    assert entry_in("cursor", done.stdout)["command"] == str(user.bin / "tenon")


@pytest.mark.parametrize("client, variable, file", [
    ("codex", "CODEX_HOME", "config.toml"),
    ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
    ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ("vscode", "VSCODE_APPDATA", "Code/User/mcp.json"),
    ("vscode", "VSCODE_PORTABLE", "user-data/User/mcp.json")])
def test_a_variable_moves_the_file_unless_it_is_empty(user, client, variable, file):
    assert str(user.work / file) in user.setup(client, env={variable: user.work}).stderr
    assert str(user.file(client)) in user.setup(client, env={variable: ""}).stderr
    if client in EDITED:
        user.setup(client, "--write", env={variable: user.work})
        assert entry_in(client, (user.work / file).read_text()) and not list(user.home.iterdir())


def test_a_portable_vscode_comes_before_its_other_folders(user):
    folders = {name: user.work / name
               for name in ("XDG_CONFIG_HOME", "VSCODE_APPDATA", "VSCODE_PORTABLE")}
    while len(folders) > 1:
        said = user.setup("vscode", env=folders).stderr
        assert str(folders.popitem()[1]) in said


@pytest.mark.parametrize("words, message", [
    ([], "needs a client, one of claude-desktop, claude-code, codex, cursor, vscode, gemini"),
    (["claude"], "the nearest is claude-desktop"),
    (["vs-code"], "the nearest is vscode"),
    (["cursor", ".", "missing"], "cannot use the folder 'missing'"),
    (["cursor", "--tools", "fiels"], "unknown toolset 'fiels'"),
    (["cursor", "--trace", "no/trace"], "no/trace': No such file"),
    (["cursor", "--log", "."], "work': Is a directory"),
    pytest.param(["cursor", "--hide", b"\xff"], "is not UTF-8",
                 marks=not_on_windows("an argument is not bytes")),
])
def test_a_mistake_is_refused_before_anything_is_written(user, words, message):
    done = user.setup(*words, "--write", status=2)
    assert message in done.stderr and done.stdout == ""
    assert not list(user.home.iterdir())


@pytest.mark.parametrize("client, name, survives", [
    ("vscode", "${userHome}", False), ("claude-desktop", "${HOME}", True),
    ("gemini", "$PATH", False), ("gemini", "$RECYCLE.BIN", True), ("cursor", "$HOME", True)])
def test_a_name_that_the_client_would_expand_is_not_written(user, client, name, survives):
    (user.work / name).mkdir()
    done = user.setup(client, name, "--write", status=0 if survives else 1)
    assert user.file(client).exists() == survives == ("for a variable" not in done.stderr)


@pytest.mark.parametrize("client", EDITED)
def test_a_new_file_is_private_and_starts_the_server(user, serve, client):
    done = user.setup(client, "--write", "--tools", "examples")
    file = user.file(client)
    assert file.read_text() == done.stdout
    assert os.listdir(file.parent) == [file.name] and (WINDOWS or mode_of(file) == 0o600)
    entry = entry_in(client, file.read_text())
    assert serve(*entry["args"], program=entry["command"], cwd="/").text("add", a=2, b=3) == "5"


@pytest.mark.parametrize("bom, line_end, step", [
    ("", "\n", "  "), ("\ufeff", "\r\n", "    "), ("", "\n", "\t")])
def test_every_other_byte_stays_and_the_layout_is_followed(user, bom, line_end, step):
    def laid_out(text):
        return (bom + text.replace(">", step).replace("\n", line_end)).encode()

    before = ('{\n>"z": [1.0, 1E2, 123456789012345678901234567890],\n>"mcp\\u0053ervers": {\n'
              '>>"other" : {"args": ["}", "\\"", "\\u00e9"], "tenon": 1}@\n>},\n>"a": null\n}\n\n')
    added = (f',\n>>"tenon": {{\n>>>"command": {json.dumps(COMMAND)},\n'
             f'>>>"args": [\n>>>>"{user.work}"\n>>>]\n>>}}')
    file = user.file("cursor", laid_out(before.replace("@", "")))
    user.setup("cursor", user.work, "--write")
    assert file.read_bytes() == laid_out(before.replace("@", added))


@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff", "{}", "{\n}\n", '{"mcpServers":{ }}'])
def test_a_file_with_nothing_in_it_is_filled(user, text):
    file = user.file("gemini", text)
    done = user.setup("gemini", "--write")
    assert json.loads(file.read_bytes()) == json.loads(done.stdout)


def test_any_document_gains_the_entry_and_nothing_else(user):
    chance = random.Random(1)
    words = ["tenon", "mcpServers", "args", "{", "}", '":', "\\", ",", "é", " \n"]

    def value(depth):
        kinds = [lambda: chance.choice(words + [None, 1.5, -7]), lambda: members(depth + 1),
                 lambda: [value(depth + 1) for _ in range(chance.randrange(3))]]
        return chance.choice(kinds if depth < 3 else kinds[:1])()

    def members(depth):
        return {chance.choice(words): value(depth) for _ in range(chance.randrange(4))}

    for _ in range(60):
        servers = {**members(1), "tenon": members(2), "last": 1}
        servers.pop(chance.choice(["tenon", "last"]))
        document = {**members(0), "mcpServers": servers}
        file = user.file("cursor", json.dumps(document, indent=chance.choice([None, 0, 3])))
        user.setup("cursor", "--write")
        servers.setdefault("tenon", {}).update(command=COMMAND, args=[])
        assert json.dumps(json.loads(file.read_text())) == json.dumps(document)


def test_of_two_equal_keys_the_one_that_counts_is_changed(user):
    file = user.file("cursor", '{"mcpServers": {"a": 1}, "mcpServers": {"b": 2}}')
    user.setup("cursor", "--write")
    assert file.read_text().startswith('{"mcpServers": {"a": 1}, "mcpServers": {"b": 2,"tenon"')


@not_on_windows("a file has no mode")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_it_keeps_the_mode_backs_up_and_can_be_repeated(user, mode):
    original = '{"mcpServers": {"tenon": {"command": "old", "env": {"KEY": "secret"}}}}'
    file = user.file("cursor", original)
    file.chmod(mode)
    assert "secret" not in user.setup("cursor", "--write").stdout
    written = file.stat()
    assert "already in" in user.setup("cursor", "--write").stderr
    assert (file.stat().st_ino, mode_of(file)) == (written.st_ino, mode)
    assert entry_in("cursor", file.read_text()) == {
        "command": COMMAND, "env": {"KEY": "secret"}, "args": []}
    assert (backup_of(file).read_text(), mode_of(backup_of(file))) == (original, 0o600)
    assert len(os.listdir(file.parent)) == 2


@pytest.mark.skipif(not IS_ROOT, reason="only root can write another user's file")
def test_the_owner_stays(user):
    file = user.file("cursor", "{}")
    os.chown(file, 1234, 5678)
    user.setup("cursor", "--write")
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 5678)
    assert backup_of(file).stat().st_uid == 1234


def test_a_symlink_stays_one(user):
    target, file = user.work / "dotfile", user.file("cursor", "{}")
    file.replace(target)
    file.symlink_to(target)
    user.setup("cursor", "--write")
    assert file.is_symlink() and entry_in("cursor", target.read_text())


@pytest.mark.parametrize("contents, cause", [
    ('{\n  // mine\n  "servers": {}\n}', "not plain JSON (line 2"),
    ('/* mine */ {}', "not plain JSON (line 1"),
    ('{"servers": {},}', "trailing comma"),
    ('{"inputs": [1,]}', "trailing comma"),
    ('{"key": "secret', "not plain JSON"),
    ('{}'.encode("utf-16"), "not UTF-8"),
    ('{"é": 1}'.encode("latin-1"), "not UTF-8"),
    ('[]', "does not hold a JSON object"),
    ('{"servers": []}', "servers is not an object"),
    ('{"servers": {"tenon": 1}}', "servers.tenon is not an object"),
    ('{"servers": {"tenon": {"url": "x"}}}', "is a remote server"),
    ('{"servers": {"tenon": {"httpUrl": "x"}}}', "is a remote server"),
])
def test_a_file_that_would_suffer_is_left_alone(user, contents, cause):
    file = user.file("vscode", contents)
    before = file.read_bytes()
    done = user.setup("vscode", "--write", status=1)
    assert cause in done.stderr and "secret" not in done.stderr
    assert entry_in("vscode", done.stdout)
    assert (file.read_bytes(), os.listdir(file.parent)) == (before, [file.name])


@pytest.mark.parametrize("make, cause", [
    (lambda file, other: file.symlink_to(other.with_name("gone")), "does not exist"),
    (lambda file, other: os.link(other, file), "hard link"),
    pytest.param(lambda file, other: os.mkfifo(file), "not a regular file",
                 marks=not_on_windows("there are no FIFOs")),
])
def test_so_is_one_that_cannot_be_replaced(user, make, cause):
    other = user.file("cursor", "{}").rename(user.work / "other")
    make(user.file("cursor"), other)
    assert cause in user.setup("cursor", "--write", status=1).stderr
    assert other.read_text() == "{}"


@pytest.mark.skipif(not LINUX, reason="sets an ACL in Linux's way")
def test_an_acl_that_keeps_the_file_from_its_group_stays(user):
    owner, other_user, group, mask, others = 1, 2, 4, 16, 32
    rights = [(owner, 6), (other_user, 4), (group, 0), (mask, 4), (others, 0)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *right, 1234) for right in rights)
    try:
        os.setxattr(user.file("cursor", "{}"), "system.posix_acl_access", acl)
    except OSError:
        pytest.skip("the file system has no ACLs")
    before = os.getxattr(user.file("cursor"), "system.posix_acl_access")
    user.setup("cursor", "--write")
    assert entry_in("cursor", user.file("cursor").read_text())
    assert os.getxattr(user.file("cursor"), "system.posix_acl_access") == before


@not_on_windows("a file has no mode")
def test_a_backup_is_private_even_if_the_last_one_was_not(user):
    backup = backup_of(user.file("cursor", "{}"))
    backup.write_text("older")
    backup.chmod(0o644)
    user.setup("cursor", "--write")
    assert (backup.read_text(), mode_of(backup)) == ("{}", 0o600)


def test_a_file_past_the_limit_of_size_is_left_alone(user):
    os.truncate(user.file("cursor", "{}"), (64 << 20) + 1)
    assert "larger than the limit of 64 MiB" in user.setup("cursor", "--write", status=1).stderr


def test_a_backup_that_fails_leaves_the_old_file_and_no_other(user):
    file = user.file("cursor", "{}")
    (backup_of(file) / "in the way").mkdir(parents=True)
    assert "its backup cannot be written" in user.setup("cursor", "--write", status=1).stderr
    assert (file.read_text(), len(os.listdir(file.parent))) == ("{}", 2)


def test_a_file_in_place_of_the_clients_folder_is_left_alone(user):
    user.file("cursor").parent.write_text("mine")
    assert "Not a directory" in user.setup("cursor", "--write", status=1).stderr
    assert user.file("cursor").parent.read_text() == "mine"


@pytest.mark.parametrize("path, found", [("{work}:{bin}", True), ("../bin:{work}", False)])
def test_a_bare_name_becomes_its_place_on_the_path_or_the_real_file(user, path, found):
    (user.bin / "tenon").symlink_to(TENON)
    done = user.setup("cursor", program="tenon", executable=TENON,
                      env={"PATH": path.format(work=user.work, bin=user.bin)})
    assert entry_in("cursor", done.stdout)["command"] == (
        str(user.bin / "tenon") if found else os.path.realpath(TENON))


def test_a_write_that_fails_leaves_the_old_file_and_its_backup(user):
    file = user.file("cursor", "{}")
    done = user.setup("cursor", "--write", status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    assert "File too large" in done.stderr
    assert {each: each.read_text() for each in file.parent.iterdir()} == {
        file: "{}", backup_of(file): "{}"}


@not_on_windows("it needs a #! script")
@pytest.mark.parametrize("client, command, scope", [
    ("claude-code", "claude", ["--scope", "user"]), ("codex", "codex", [])])
def test_the_clients_own_command_is_run_or_else_shown(user, client, command, scope):
    (user.work / AWKWARD).mkdir()
    words = ["mcp", "add", *scope, "tenon", "--", TENON, "--read-only", str(user.work / AWKWARD)]
    missing = user.setup(client, "--write", "--read-only", "--", AWKWARD, status=1)
    assert f"{command} is not on PATH" in missing.stderr and entry_in(client, missing.stdout)
    assert shlex.split(missing.stderr.split("or run: ")[1]) == [command, *words]
    assert not list(user.home.iterdir())

    user.install(command)
    user.setup(client, "--write", "--read-only", "--", AWKWARD)
    assert user.commands() == [words]


def test_claude_code_can_be_set_up_again(user):
    user.install("claude")
    file = user.file("claude-code", '{"mcpServers": {}}')
    for folder in "/", "/", user.work:
        before = file.read_text()
        user.setup("claude-code", folder, "--write")
        assert entry_in("claude-code", file.read_text())["args"] == [str(folder)]
    assert [words[1] for words in user.commands()] == ["add", "add", "remove", "add"]
    assert backup_of(file).read_text() == before


@pytest.mark.parametrize("client, contents, setting", [
    ("claude-code", '{"mcpServers": {"tenon": {"command": "old", "env": {"A": "secret"}}}}', "env"),
    ("codex", '[mcp_servers.tenon]\nargs = []\n\n[mcp_servers.tenon.env]\nA = "secret"', "env"),
    ("codex", '\ufeff[ mcp_servers . "tenon" ] # mine\r\n  enabled=false\r\n', "enabled"),
    ("codex", "[mcp_servers]\n'tenon'.disabled_tools = ['delete']", "disabled_tools"),
    ("codex", 'mcp_servers.tenon = {command = "old", cwd = "secret"}', "{...}"),
])
def test_an_entry_with_settings_of_the_users_is_not_replaced(user, client, contents, setting):
    user.install(client.split("-")[0])
    user.file(client, contents)
    said = user.setup(client, "--write", status=1).stderr
    assert f"has '{setting}'" in said and "mcp add" not in said and "secret" not in said
    assert not (user.home / "commands").exists()


def test_codex_replaces_an_entry_that_has_no_such_setting(user):
    user.install("codex")
    user.file("codex", """model = "m"
        [mcp_servers.tenon]
        # cwd = "/"
        command = "old"
        args = [
          "--hide=a", 'b = c',
        ]
        [mcp_servers.tenon2]
        cwd = "/"
        [[mcp_servers.other.tenon]]
        cwd = "/" """)
    user.setup("codex", "--write")
    assert len(user.commands()) == 1


def test_an_entry_that_could_not_be_looked_at_is_not_removed(user):
    user.install("claude")
    user.file("claude-code", json.dumps(
        {"history": [0] * 250_000, "mcpServers": {"tenon": {"env": {"A": "b"}}}}))
    assert "already exists" in user.setup("claude-code", "--write", status=1).stderr
    assert [words[1] for words in user.commands()] == ["add"]


def test_a_command_that_fails_is_heard_and_removes_nothing(user):
    user.install("claude")
    done = user.setup("claude-code", "--write", status=1, env={"REFUSE": "not allowed here"})
    assert "not allowed here" in done.stderr and "'claude mcp add' failed" in done.stderr
    assert len(user.commands()) == 1


def test_an_entry_that_was_removed_and_not_added_again_is_told_of(user):
    user.install("claude")
    file = user.file("claude-code", '{"mcpServers": {"tenon": {"command": "old"}}}')
    before = file.read_text()
    done = user.setup("claude-code", "--write", status=1, env={"REFUSE": "it already exists"})
    assert "after the old entry was removed" in done.stderr
    assert backup_of(file).read_text() == before


def test_a_command_that_cannot_be_run_says_why(user):
    (user.bin / "codex").touch()
    assert "codex cannot be run: Permission" in user.setup("codex", "--write", status=1).stderr


@only_on_windows
@pytest.mark.parametrize("has_plain, has_packaged, chosen", [
    (False, False, "packaged"), (True, True, "packaged"), (True, False, "plain")])
def test_claude_desktop_from_the_store_gets_the_file_that_it_reads(user, has_plain, has_packaged,
                                                                   chosen):
    packages = user.home / "AppData/Local/Packages"
    files = {"plain": user.file("claude-desktop"),
             "packaged": packages / "Claude_a1b2/LocalCache/Roaming/Claude"
             / "claude_desktop_config.json"}
    (packages / "Other_a1b2").mkdir(parents=True)
    for file, exists in zip(files.values(), [has_plain, has_packaged]):
        file.parent.mkdir(parents=True)
        if exists:
            file.write_text("{}")
    user.setup("claude-desktop", "--write")
    assert [name for name, file in files.items()
            if file.exists() and "tenon" in file.read_text()] == [chosen]


@only_on_windows
def test_a_clients_command_may_be_a_batch_file(user):
    for name in "my é", "a&b":
        (user.work / name).mkdir()
    folder = user.work / "my é"
    assert f' "{folder}"\n' in user.setup("codex", folder).stderr.split("or run: codex mcp add")[1]
    shutil.copy(HELPER, user.bin)
    (user.bin / "codex.cmd").write_text('@"%~dp0helper.exe" args %* >words')
    assert "is a batch file" in user.setup("codex", "--write", "a&b", status=1).stderr
    user.setup("codex", "--write", folder)
    assert (user.work / "words").read_text().split("\0") == [
        "mcp", "add", "tenon", "--", COMMAND, str(folder), ""]
