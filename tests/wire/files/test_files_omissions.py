"""A search finds the thing, or says what it passed over and how to include it."""
import json
import unicodedata

import pytest

from wire.files.trees import Link, plant

NOTHING = "No matches found"


@pytest.fixture
def grep(files, root):
    def found(pattern="hit", path="", **options):
        return files.text("grep_files", path=path, pattern=pattern,
                          **options).replace(f"{root}/", "")
    return found


@pytest.fixture
def search(files, root):
    def found(pattern, path="", **options):
        return files.text("search_files", path=path, pattern=pattern,
                          **options).replace(f"{root}/", "")
    return found


def told(answer, matches, *words):
    """Whether the answer is `matches` and one note, which has all the words."""
    shown, _, note = answer.rpartition("\n")
    return shown == matches and note.startswith("[") and all(word in note for word in words)


def test_an_answer_with_nothing_to_add(grep, search, root):
    plant(root, {".git/HEAD": "hit", "a.c": "", "latin": b"caf\xe9", "same": Link("a.c"),
                 "broken": Link("none")})
    assert grep() == grep(glob="*.h") == search("*.h") == search("**/*.h") == NOTHING


@pytest.mark.parametrize("git", [None, "gitdir: elsewhere"])
def test_ignore_rules_stop_at_the_top_of_a_repository(grep, root, git):
    plant(root, {".gitignore": "*\n", "repo/.git": git, "repo/.gitignore": "b\n",
                 "repo/src/a": "hit", "repo/src/b": "hit"})
    assert grep(path="repo") == grep(path="repo/src") == "repo/src/a:1:hit"
    plant(root, {".gitignore": "a\n", "z/a": "hit"})
    assert grep() == "repo/src/a:1:hit"


def test_ignored_files(grep, search, root):
    plant(root, {".gitignore": "*.log\nbuild/\n", "a.log": "hit only", "build/b.c": "hit only",
                 "src/c.c": "hit", ".git/config": "hit only"})
    assert grep() == grep(glob="*.c") == grep(glob="**") == "src/c.c:1:hit"
    assert told(grep("only"), NOTHING, "2 paths", "a.log, build.", "skipIgnored")
    assert told(grep(glob="*.log"), NOTHING, "a.log", "skipIgnored")
    assert told(grep(glob="*.{log,c}"), "src/c.c:1:hit", "1 path", "a.log")
    assert told(grep(glob="{build,src}/**"), "src/c.c:1:hit", "build")
    assert told(grep(glob=".git/*"), NOTHING, ".git")
    assert grep("only", glob="src/*") == NOTHING
    assert grep(glob="*.log", skipIgnored=False) == "a.log:1:hit only"
    assert grep(output="files", skipIgnored=False).split() == [
        ".git/config", "a.log", "build/b.c", "src/c.c"]
    assert told(search("**/b.c", skipIgnored=True), NOTHING, "build", "skipIgnored")
    assert search("**/*.c", skipIgnored=True) == "src/c.c"


def test_files_that_are_not_utf8(grep, root):
    plant(root, {"latin": b"caf\xe9 tail\n", "other": b"\xff\xff\n", "utf8": "café\n"})
    for pattern in ["caf.*tail", "caf. t", r"[^\x00-\x7f] t"]:
        assert grep(pattern, path="latin").startswith("latin:1:caf\\xe9 tail")
    assert grep("caf.*tail") == "latin:1:caf\\xe9 tail"
    assert told(grep("café"), "utf8:1:café", "2 files", "not UTF-8", "latin, other", "encoding")
    assert told(grep("café", path="latin"), NOTHING, "1 file", "encoding")
    assert grep("café", encoding="latin1") == "latin:1:café tail\nutf8:1:café"
    assert grep("Ã©", path="utf8", encoding="latin1") == "utf8:1:cafÃ©"


@pytest.mark.parametrize("codec, label", [("shift_jis", "shift_jis"), ("utf-16-be", "utf-16be"),
                                          ("iso2022_jp", "iso-2022-jp"), ("utf-16-le", "utf-16")])
def test_an_encoding_serves_a_folder_of_several(grep, root, codec, label):
    text = "first line\n日本\\\n"
    plant(root, {"a": text.encode(codec), "b": text, "c": text.encode("utf-32")})
    assert told(grep("日本"), "b:2:日本\\\nc:2:日本\\", "not UTF-8") or codec == "iso2022_jp"
    assert grep(r"日本\\", encoding=label).split() == [f"{name}:2:日本\\" for name in "abc"]


def test_blank_and_unknown_options(files, grep, root):
    plant(root, {"f": "hit"})
    for blank in ["", "null"]:
        assert grep(glob=blank, encoding=blank) == "f:1:hit"
    assert "klingon" in files.error("grep_files", path="", pattern="x", encoding="klingon")
    refusal = files.error("search_files", path="", pattern="*", owner="root")
    assert "owner" in refusal and "excludePatterns" in refusal


def test_binary_and_huge_files(grep, root):
    plant(root, {"a.bin": b"\0\nhit only\n", "text": "hit"})
    assert grep() == "text:1:hit"
    assert told(grep("only"), NOTHING, "binary", "a.bin", "encoding")
    assert told(grep(glob="{*.bin,text}"), "text:1:hit", "a.bin")
    assert grep(path="a.bin", encoding="latin1") == "a.bin:2:hit only"
    plant(root, {"wide": "x".encode("utf-16")})
    with open(root / "wide", "r+b") as wide:
        wide.truncate(65 << 20)
    assert told(grep(), "text:1:hit", "wide", "64 MiB")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
@pytest.mark.parametrize("lines, last", [(2, ""), (100_000, ""), (2, "\n"), (100_000, "\n")])
def test_lines_that_end_in_cr_agree_with_reading(files, grep, root, codec, lines, last):
    plant(root, {"f": ("ab\r" * lines + "hit\r" + last).encode(codec)})
    number = 1 if last else lines + 1
    assert grep("hit$").startswith(f"f:{number}:")
    assert files.text("read_text_file", path="f", offset=number, limit=1).startswith(
        "ab\r" if last else "hit")


def test_what_cannot_be_read_is_named(plain_user):
    server, root, hand_over = plain_user
    plant(root, {"closed/f.c": "hit", "file.c": "hit", "open/f.c": "hit", "shut/g": "hit"})
    hand_over()
    modes = {"closed": 0, "file.c": 0, "shut": 0o400}
    try:
        for name, mode in modes.items():
            (root / name).chmod(mode)

        def answer(tool, path="", **arguments):
            return server.text(tool, path=path, **arguments).replace(f"{root}/", "")

        assert told(answer("grep_files", pattern="hit"), "open/f.c:1:hit", "closed, file.c, shut/g")
        assert answer("grep_files", pattern="hit", glob="open/*") == "open/f.c:1:hit"
        assert told(answer("search_files", pattern="**/f.c"), "open/f.c", "closed")
        assert answer("search_files", pattern="*.c") == "file.c"
        tree = json.loads(answer("directory_tree"))
        assert [entry["name"] for entry in tree if "error" in entry] == ["closed"]
        assert "Could not read 1 path: shut/g" in answer("list_directory_with_sizes", "shut")
    finally:
        for name in modes:
            (root / name).chmod(0o700)


def test_secrets_are_listed_but_not_searched(start, files, grep, search, root):
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "hit\n" * 20
    plant(root, {".env": "hit", ".env.example": "hit", ".ssh/config": "hit", "deploy": key,
                 "alias": Link(".env")})
    assert told(grep(), ".env.example:1:hit", "3 secret", ".env, .ssh/config, deploy", "--expose")
    assert grep(glob="*.example") == ".env.example:1:hit"
    for path in [".env", ".ssh", "alias"]:
        assert "--expose" in files.error("grep_files", path=path, pattern="hit")
    assert search("**").split() == [".env", ".env.example", ".ssh", ".ssh/config", "alias",
                                    "deploy"]
    assert search("*", path=".ssh") == ".ssh/config"
    for tool in ["list_directory", "list_directory_with_sizes", "directory_tree"]:
        assert "config" in files.text(tool, path=".ssh")
    assert files.text("get_file_info", path=".env").startswith("size: 3\n")
    assert f"{root}/.env:1:hit" in start(root, "--expose", ".env").text(
        "grep_files", path="", pattern="hit")


def test_links(grep, search, root):
    plant(root.parent, {"outside/f": "hit"})
    plant(root, {"in/real/f": "hit", "in/near": Link("real"), "in/far": Link("../other"),
                 "in/a.conf": Link("real/f"), "other/g": "hit", "out/link": Link("../../outside"),
                 "out/broken": Link("none")})
    assert told(grep(path="in"), "in/real/f:1:hit", "1 symbolic link: in/far.", "as the path")
    assert grep(path="in/far") == "other/g:1:hit"
    assert told(grep(path="in", glob="*.conf"), NOTHING, "in/a.conf")
    assert told(grep(path="in", glob="near/*"), NOTHING, "in/near")
    assert told(grep(glob="in/**"), "in/real/f:1:hit", "1 symbolic link: in/far.")
    assert told(grep(path="out"), NOTHING, "out/link", "allow")
    assert told(search("**/g", path="in"), NOTHING, "in/far")
    assert told(search("broken", path="out"), NOTHING, "out/broken")


def test_many_omissions_are_counted(grep, root):
    plant(root, {f"{i % 7}/{i:03}": b"\0" for i in range(300)})
    assert told(grep(), NOTHING, "300 binary files: 0/000, 0/007, 0/014 and 297 more")


def test_absolute_globs(files, grep, search, root):
    plant(root, {"a.c": "hit", "src/b.c": "hit", "src/[id]/c.c": "hit", "alias": Link("src")})
    assert search(f"{root}/*.c") == "a.c" and grep(glob=f"{root}/*.c") == "a.c:1:hit"
    assert search(f"{root}/**/b.c", path="src") == "src/b.c"
    assert search(f"{root.parent}/*/src/*.c") == "src/b.c"
    assert search(f"{root}/alias/*.c", path="alias") == search("../src/*.c", "src") == "src/b.c"
    assert search(f"{root}/src/[id]/*.c", path="src/[id]") == "src/[id]/c.c"
    assert search("**/*.c", excludePatterns=[f"{root}/src", "/elsewhere"]) == "a.c"
    assert "src" not in files.text("directory_tree", path="", excludePatterns=[f"{root}/src"])
    assert search(f"{root}/none/*") == NOTHING
    for tool, name in [("search_files", "pattern"), ("grep_files", "glob")]:
        arguments = {"pattern": "hit", name: f"{root}/src/*.c", "path": "src/[id]/"}
        assert files.text(tool, **arguments) == NOTHING
        assert "outside" in files.error(tool, **{**arguments, name: f"{root}/lib/*.c"})


def test_a_glob_for_folders(grep, search, root):
    plant(root, {"src/a": "hit", "lib/src": "hit"})
    assert search("**/src/") == "src"
    assert grep(glob="src/") == "src/a:1:hit"
    assert told(grep(glob="lib"), NOTHING, "lib", "/**")


def test_what_lies_deeper_is_named(grep, search, root):
    plant(root, {"pkg/core.py": "hit", "pkg/lib/core.py": "hit", "vendor/core.py": ""})
    assert told(search("core.py", excludePatterns=["vendor"]), NOTHING,
                "**/core.py would find: pkg/core.py, pkg/lib/core.py]")
    assert told(search("pkg/*.py", path="pkg/lib/.."), NOTHING, "**/*.py")
    assert told(grep(glob="lib/*.py"), NOTHING, "**/lib/*.py", "pkg/lib/core.py")
    assert search("other.py") == NOTHING


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("asked", ["NFC", "NFD"])
def test_accents_match_however_they_are_spelt(grep, search, root, stored, asked):
    name = unicodedata.normalize(stored, "été/café 9\u202fAM.txt")
    plant(root, {name: "hit"})
    for glob in ["**/café*", "été/caf? 9 AM.txt", "?t?/caf[èé] *"]:
        glob = unicodedata.normalize(asked, glob)
        assert search(glob) == grep(glob=glob, output="files") == name
        assert name not in search("**", excludePatterns=[glob])


def test_a_cut_answer_still_says_what_it_passed_over(start, root):
    plant(root, {".env": "hit", "many": "hit\n" * 500})
    answer = start(root, "--max-result", 1000).text("grep_files", path="", pattern="hit")
    *matches, note, notice = answer.split("\n")
    assert matches and all(line.endswith(":hit") for line in matches)
    assert "at least 1 secret file" in note and ".env" in note
    assert notice.startswith("[Cut")


def test_the_syntax_of_grep_is_no_silent_miss(grep, root):
    plant(root, {"a.c": "hit\nx|y"})
    assert told(grep(r"hit\|miss"), NOTHING, "Write | for either")
    assert told(grep(r"\<hit\>"), NOTHING, r"\b")
    assert told(grep(glob="*.c,*.h"), NOTHING, "*.{c,h}")
    assert grep(r"x\|y") == "a.c:2:x|y"
    assert grep(r"a\|b", literal=True) == grep(r"a\\|b") == grep(glob="*.{h,o}") == NOTHING


def test_a_decomposed_accent_is_no_silent_miss(grep, root):
    plant(root, {"a": "cafe\u0301 noir", "b": "th\u00e9"})
    assert told(grep("caf\u00e9 noir"), NOTHING, "1 file with combining accents: a.", r"\X")
    assert grep(r"caf\X noir") == "a:1:cafe\u0301 noir"
    assert grep("milk") == NOTHING
