"""Secrets stay unread, and what other programs run stays unwritten, by any name or link."""
import os
import random
import shlex
import shutil
import unicodedata

import pytest

from harness import TENON
from systems import not_on_windows
from wire.files.trees import Link, plant, possible, snapshot, unless_wine

# In two parts, so that no scanner takes this file for a key.
KEY = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + "secret" * 20 + "\n"
CERTIFICATE = "-----BEGIN CERTIFICATE-----\n" + "public" * 20 + "\n"

SECRETS = [".env", "a/.env.local", ".ENV", ".env.d/prod", ".ssh/config", "a/.ssh/deep/er",
           ".\u017fsh/config", ".gnupg/ring", ".aws/credentials", ".netrc", ".git-credentials",
           ".config/gh/hosts.yml", "a/.docker/config.json", "a/id_rsa", "id_ed25519", "a/site.p12",
           ".npmrc", ".env~", "#.env.local#"]
PROTECTED = [".git/config", "a/.git/hooks/pre-commit", "a/.GIT/HEAD", ".g\u200cit/config",
             "module/.git", "bare.git/hooks/update", ".bashrc", ".zshrc", ".profile", ".gitconfig",
             ".config/fish/config.fish", "a/.mcp.json", "a/.cursor/mcp.json", ".claude.json",
             ".claude/settings.local.json", ".config/Claude/claude_desktop_config.json"]
ORDINARY = [".gitignore", ".github/workflows/ci.yml", ".gitattributes", "id_rsa.pub", ".envrc",
            ".env.example", ".env.local.sample", ".env.template", "env", "dotfiles/.bashrc",
            ".config/app/x", ".cursor/rules", "mcp.json", "a/.npmrc", "site.git/index.html",
            "slides.key", ".claude/commands/x.md", "a.tmp", ".env.example~", "##"]


@pytest.fixture(autouse=True)
def home(root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    monkeypatch.setenv("XDG_STATE_HOME", str(root.parent / "state"))
    monkeypatch.setenv("LOCALAPPDATA", str(root.parent / "state"))
    plant(root, {"plain": "plain"})


def reads(path):
    return [("read_text_file", {"path": path}), ("read_media_file", {"path": path}),
            ("grep_files", {"path": path, "pattern": "s"}),
            ("copy_file", {"source": path, "destination": "copy"})]


def writes(path):
    return [("write_file", {"path": path, "content": "x"}),
            ("append_file", {"path": path, "content": "x"}),
            ("edit_file", {"path": path, "edits": [{"oldText": "s", "newText": "x"}]})]


def move(source, destination):
    return [("move_file", {"source": source, "destination": destination})]


def removals(path):
    return [("delete_file", {"path": path, "recursive": True}), *move(path, "moved")]


def assert_refused(server, root, calls):
    before = snapshot(root)
    for name, arguments in calls:
        assert "--expose" in server.error(name, **arguments), (name, arguments)
    assert snapshot(root) == before


def assert_not_searched(server):
    assert ":secret" not in server.text("grep_files", path="", pattern="^secret")


@pytest.mark.parametrize("path", SECRETS)
def test_a_secret_is_only_listed(files, root, path):
    plant(root, possible({path: "secret", "link": Link(path)}))
    assert_refused(files, root, reads(path) + writes(path) + removals(path) +
                   unless_wine(reads("link") + writes("link")))
    assert "secret\n" not in files.text("read_multiple_files", paths=[path, "plain"])
    assert_not_searched(files)
    folder, name = os.path.split(path)
    assert f"[FILE] {name}" in files.text("list_directory", path=folder)
    assert "size: 6" in files.text("get_file_info", path=path)


@pytest.mark.parametrize("path", PROTECTED)
def test_what_others_run_is_only_read(files, root, path):
    plant(root, possible({path: "script", "link": Link(path)}))
    assert_refused(files, root, writes(path) + removals(path) + unless_wine(writes("link")))
    assert files.text("read_text_file", path=path) == "script"
    files.text("copy_file", source=path, destination="copy")

    (root / path).unlink()
    assert_refused(files, root, writes(path)[:2] + unless_wine(writes("link")[:2]) + [
        *move("plain", path),
        ("copy_file", {"source": "plain", "destination": path}),
        ("create_directory", {"path": path + "/sub"})])


def test_ordinary_work_is_not_refused(files, root):
    plant(root, {path: "s" * 100 for path in ORDINARY})
    plant(root, {"py/.env/pyvenv.cfg": "", "py/.env/lib/a.py": "s", "cert.pem": CERTIFICATE + "s"})
    for path in [*ORDINARY, "py/.env/lib/a.py", "cert.pem"]:
        files.text("read_text_file", path=path)
        files.text("write_file", path=path, content="new")
        files.text("move_file", source=path, destination="moved")
        files.text("delete_file", path="moved")


def test_a_missing_env_can_be_created_once(files, root):
    files.text("write_file", path=".env", content="A=1")
    files.text("copy_file", source="plain", destination=".env.local")
    assert (root / ".env").read_text() == "A=1"
    plant(root, {".ssh": None, "folder": None, "link": Link("plain")})
    assert_refused(files, root, writes(".env") + reads(".env.local") + writes(".ssh/.env")[:1] +
                   writes(".ssh/authorized_keys")[:1] + move("folder", ".env.a") +
                   move("link", ".env.b"))


@pytest.mark.parametrize("name, text", [("deploy", KEY), ("tls.key", KEY), ("id_work.old", KEY),
                                        ("both.pem", CERTIFICATE + KEY),
                                        ("pasted", "\ufeff\r\n" + KEY.replace("\n", "\r\n"))],
                         ids=["bare", "key", "id", "bundle", "pasted"])
def test_a_private_key_is_known_by_its_bytes(files, root, name, text):
    plant(root, {name: text})
    assert_refused(files, root, reads(name) + writes(name) + removals(name))
    assert_not_searched(files)


@pytest.mark.parametrize("name", ["me@example.com", "server.pem.bak", "Key.txt"])
def test_a_private_key_is_a_secret_under_any_name(start, files, root, name):
    plant(root, {name: "\n" + KEY, "quoted.md": "It starts with\n" + KEY[:36] * 2})
    assert_refused(files, root, reads(name) + writes(name) + removals(name))
    assert_not_searched(files)
    for pattern in ["secretsecret", "in no file"]:
        answer = files.text("grep_files", path="", pattern=pattern)
        assert answer.startswith("No matches found\n[Did not search 1 secret") and name in answer
    assert "BEGIN" in files.text("read_text_file", path="quoted.md")
    assert "secretsecret" in start(root, "--expose", name).text("grep_files", path="", pattern="s")


@pytest.mark.parametrize("name, target", [
    (".env", "config/prod"), ("app/.env.local", "../app/config/prod"), (".ssh/work", "../keys/a"),
    (".config/gh/hosts.yml", "../../config/prod")])
def test_the_target_of_a_secret_link_is_secret(files, root, name, target):
    real = os.path.normpath(os.path.join(os.path.dirname(name), target))
    plant(root, {real: "secret", name: Link(target)})
    assert_refused(files, root, reads(name) + reads(real) + writes(real) + removals(name) +
                   removals(real) + move(os.path.dirname(real), "moved"))
    assert_not_searched(files)


def test_a_search_knows_the_links_of_deeper_folders(files, root):
    plant(root, {"a/.deploy/prod": "secret", "a/.env": Link(".deploy/prod"), "a/open": "shown",
                 "b/.env": "secret", "b/c": None})
    os.link(root / "b/.env", root / "b/c/twin")
    assert_not_searched(files)
    assert "a/open:1:shown" in files.text("grep_files", path="", pattern="shown")


def test_links_that_stand_for_folders(files, root):
    plant(root, {"dot/config/gh/hosts.yml": "secret", "dot/config/app": "", "dot/ssh/a": "secret",
                 ".config": Link("dot/config"), ".ssh": Link("hop"), "hop": Link("dot/ssh")})
    assert_refused(files, root, reads("dot/config/gh/hosts.yml") + reads("dot/ssh/a") +
                   removals(".config") + removals("hop") + move("dot", "moved"))
    assert_not_searched(files)
    files.text("write_file", path=".config/app", content="x")


def test_dotfiles_are_protected_where_they_are_kept(start, root):
    plant(root, {"dot/bashrc": "script", "dot/vimrc": "s", "dot/new": "s", "dot/hook": "s",
                 ".bashrc": Link("dot/bashrc"), ".zshrc": Link("dot/zshrc"),
                 "dot/.git/hooks/pre-commit": Link("../../hook")})
    server = start(root / "dot")
    assert_refused(server, root, writes("bashrc") + writes("hook") + move("new", "zshrc"))
    server.text("write_file", path="vimrc", content="x")


def test_a_link_made_while_serving_counts_at_once(files, root):
    plant(root, {"prod": "secret"})
    for _ in range(5):
        files.text("read_text_file", path="prod")
        (root / ".env").symlink_to("prod")
        assert_refused(files, root, reads("prod")[:1])
        (root / ".env").unlink()


def test_a_folder_that_a_variable_or_a_git_file_names(start, root, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(root / "settings"))
    plant(root, {"settings/gh/hosts.yml": "secret", "tree/.git": "gitdir: store\n",
                 "tree/store/config": "s"})
    assert_refused(start(root), root, reads("settings/gh/hosts.yml") + writes("tree/store/config"))


def test_hard_links(files, root):
    plant(root, {".env": "secret", ".ssh/work": "secret", ".git/hooks/h": "s", "a/b": None})
    for old, new in [(".env", "a/b/1"), (".ssh/work", "a/2"), (".git/hooks/h", "3"),
                     ("plain", "4")]:
        os.link(root / old, root / new)
    assert_refused(files, root, reads("a/b/1") + reads("a/2") + writes("a/2") + writes("3"))
    assert_not_searched(files)
    files.text("write_file", path="4", content="x")


def test_a_folder_that_merely_holds_one_can_go(files, root):
    plant(root, {"app/.env": "secret", "app/.git/config": "", "app/.cursor/mcp.json": ""})
    files.text("move_file", source="app", destination="moved")
    assert_refused(files, root, reads("moved/.env"))
    files.text("delete_file", path="moved", recursive=True)
    assert not (root / "moved").exists()


def test_no_rename_gets_around_a_rule(files, root):
    plant(root, {"x/hooks/pre-commit": "", "x/mcp.json": "", "link": Link("x"), "empty": None,
                 "repo/.git/config": "", "repo/.cursor/mcp.json": "", ".config/gh/hosts.yml": "",
                 ".ssh/a": "", "y/LaunchAgents/a": ""})
    for source, destination in [("x", ".git"), ("x", "a.git"), ("x", ".cursor"), ("link", ".git"),
                                ("link", ".cursor"), ("plain", ".git"), ("repo/.git", "away"),
                                ("repo/.cursor", "away"), (".config", "away"), (".ssh", "away"),
                                ("x", "repo/.git/x"), ("x", ".aws"), ("y", "Library")]:
        assert_refused(files, root, move(source, destination))
    files.text("move_file", source="empty", destination=".cursor")


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_get_around_no_rule(start, root, seed):
    plant(root, {"a/.config/gh/f": "secret", "a/.git/config": "kept", "b/f": "", "gh/f": "secret",
                 "a/.cursor/mcp.json": "kept", ".env": Link("gh/f"), "link": Link("b"), "f": ""})
    names = ["a", "b", "f", "gh", ".config", ".cursor", "mcp.json", ".git", "config", "x.git"]
    server, chance = start(root, "--no-undo"), random.Random(seed)

    def entries():
        return sorted(str(path.relative_to(root)) for path in root.rglob("*"))

    for _ in range(200):
        old = chance.choice(entries())
        new = os.path.join(chance.choice(["", os.path.dirname(old), chance.choice(entries())]),
                           chance.choice(names))
        name, arguments = chance.choice(move(old, new) * 4 + writes(new)[:1] + writes(old)[:1] +
                                        [("create_directory", {"path": new})])
        server.call(name, **arguments)
        assert ":secret" not in server.text("grep_files", path="", pattern="^secret",
                                            skipIgnored=False)
    run = [path for path in entries()
           if path.endswith((".git/config", ".cursor/mcp.json")) and (root / path).is_file()]
    assert [(root / path).read_text() for path in run] == ["kept", "kept"]


def test_the_home_folder_cannot_be_swapped(start, root):
    plant(root, {".bashrc": ""})
    assert_refused(start("--tools", "files", root.parent), root, move("work", "away"))


def test_the_program_itself_is_protected(start, root):
    plant(root, {"bin": None})
    server = start(root, program=shutil.copy(TENON, root / "bin/server.exe"))
    assert_refused(server, root, writes("bin/server.exe")[:2] + removals("bin/server.exe") +
                   move("bin", "away"))


def test_temporary_files_are_never_exposed(start, root):
    plant(root, {"a/.tenon-7.tmp": "secret"})
    server = start(root, "--expose", "*")
    for name, arguments in reads("a/.tenon-7.tmp") + writes(".tenon-0.tmp")[:2]:
        assert "temporary" in server.error(name, **arguments)
    assert_not_searched(server)


@pytest.mark.parametrize("path", [".env", "it's [a] {b,c}/.ssh/caf\u00e9", ".git/config", "tls.key",
                                  pytest.param("d\\xe9/.env", marks=not_on_windows(
                                      "a name is never invalid UTF-8"))])
def test_a_refusal_names_a_glob_that_works(start, root, path):
    plant(root, {path.replace("\\xe9", "\udce9"): KEY, ".netrc": "secret"})
    refusal = start(root).error("append_file", path=path, content="x")
    server = start(root, *shlex.split(refusal[refusal.index("--expose"):]))
    server.text("append_file", path=path, content="x")
    assert server.text("read_text_file", path=path) == KEY + "x"
    assert_refused(server, root, reads(".netrc"))


def test_expose_lifts_only_what_it_matches(start, root):
    plant(root, {".env": Link("prod"), "prod": "1", ".ssh/id_rsa": "2", "open/.netrc": "3",
                 "shut/.netrc": "secret", "keys/tls.key": KEY, "open/r/.git/hooks/h": ""})
    server = start(root, "--expose", ".env", "--expose", "~/.ssh", "--expose", "open/**",
                   "--expose", "*.md", "--hide", "open/hidden")
    for path, text in [(".env", "1"), ("prod", "1"), (".ssh/id_rsa", "2"), ("open/.netrc", "3")]:
        assert server.text("read_text_file", path=path) == text
    assert "hidden" in server.error("write_file", path="open/hidden", content="")
    assert_refused(server, root, reads("shut/.netrc") + move("shut", "open/shut") +
                   move("keys", "open/keys") + move("open/r", "r"))


def test_naming_the_folder_lifts_its_rule(start, root):
    plant(root, {".ssh/id_rsa": "1", ".git/hooks/h": "s", ".git/hooks/.env": "secret",
                 ".git/config": "s", "app/.env": "secret"})
    server = start(root, root / ".ssh", root / ".git/hooks")
    assert server.text("read_text_file", path=".ssh/id_rsa") == "1"
    server.text("write_file", path=".git/hooks/h", content="x")
    assert_refused(server, root, writes(".git/config") + reads(".git/hooks/.env") +
                   move("app", ".ssh/app"))


@pytest.mark.parametrize("options", [[], ["--expose", ".ssh"]])
def test_a_root_of_the_client_lifts_nothing(serve, root, options):
    plant(root, {".ssh/config": "secret"})
    server = serve(*options)
    server.initialize(capabilities={"roots": {}})
    asked = server.receive()
    server.send({"jsonrpc": "2.0", "id": asked["id"],
                 "result": {"roots": [{"uri": (root / ".ssh").as_uri()}]}})
    if options:
        assert server.text("read_text_file", path="config") == "secret"
    else:
        assert_refused(server, root, reads("config"))


@not_on_windows("there is no pwd")
def test_a_command_does_not_start_in_a_secret_folder(start, root):
    plant(root, {".ssh": None})
    server = start(root, "--allow-command", "pwd")
    assert "--expose" in server.error("run_command", command="pwd", cwd=".ssh")


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("glob", ["priv\u00e9", "prive\u0301", "PRIV\u00c9", "a/priv[\u00e9]",
                                  "priv?"])
def test_hiding_covers_every_spelling(start, root, stored, glob):
    plant(root, {unicodedata.normalize(stored, "a/priv\u00e9/f"): "secret"})
    server = start(root, "--hide", glob)
    for form in "NFC", "NFD":
        path = unicodedata.normalize(form, "a/priv\u00e9/f")
        assert "hidden" in server.error("read_text_file", path=path)
    assert "priv" not in server.text("directory_tree", path="")


def test_hiding_takes_a_name_as_it_is_shown(start, root):
    plant(root, {"caf\udce9": "secret"})
    assert "hidden" in start(root, "--hide", "caf\\xe9").error("read_text_file", path="caf\\xe9")


def test_undo_keeps_to_the_rules(files, root):
    plant(root, {"app/.env": "secret", "app/.git/hooks/h": "s"})
    before = snapshot(root)
    files.text("write_file", path=".env", content="A=1")
    files.text("copy_file", source="plain", destination=".env.local")
    files.text("move_file", source="app", destination="moved")
    files.text("delete_file", path="moved", recursive=True)
    assert "secret\n" not in files.text("list_changes")
    files.text("undo_changes", last=4)
    assert snapshot(root) == before


def test_the_journal_is_hidden_before_and_after_it_exists(start, root):
    server = start(root, "--undo-dir", root / "state/journal")
    for _ in range(2):
        for name, arguments in writes("state/journal/new")[:1] + reads("state/journal/v1/x"):
            assert "hidden" in server.error(name, **arguments)
        server.text("write_file", path="plain", content="x")
    assert "journal" not in server.text("directory_tree", path="")
    for name, arguments in removals("state"):
        assert "hide" in server.error(name, **arguments)
