"""tenon call: its words, its output, and the path that it shares with a client's call."""
import json
import os
import signal
import subprocess

import pytest

from commands import ODD_SERVER, complaint, need_toolsets, printed, run
from core import TEST_SERVER, eventually, is_running
from harness import PATIENCE, TENON
from systems import SIGHUP, not_on_windows, pty


def mirrored(*words, **options):
    got = json.loads(printed("call", "mirror", "flag=true", *words, program=TEST_SERVER, **options))
    assert (got.pop("flag"), got.pop("colour")) == (True, "green")
    return got


@pytest.mark.parametrize("words, text", [
    ("add a=2 b=3", "5"),
    ("add a=007 b=+.5", "7.5"),
    ("add --timeout 9 a=-1e3 b=-.25", "-1000.25"),
    ("echo text=007", "007"),
    ("echo text=null", "null"),
    ("echo text=a=b", "a=b"),
    ("echo text=", ""),
    ("echo text=@@home", "@home"),
    ("echo text=ü@@", "ü@@"),
    ("convert_temperature value=100 unit=celsius precision=0", "212"),
    ("describe_place location.city=Oslo tags=1 tags=b", '{"city":"Oslo","tags":["1","b"]}'),
])
def test_a_call_prints_its_text(words, text):
    assert printed("call", *words.split()) == text + "\n"


@pytest.mark.parametrize("words, expected", [
    ("whole=9007199254740993 real=1", {"whole": 9007199254740993, "real": 1}),
    ("points.x=1 points.yValue=2 points.x=3", {"points": [{"x": 1, "yValue": 2}, {"x": 3}]}),
    ("points.0.x=1 points.1.x=3 points.0.yValue=2", {"points": [{"x": 1, "yValue": 2}, {"x": 3}]}),
    ('points={"x":1} points={"x":2}', {"points": [{"x": 1}, {"x": 2}]}),
    ('points=[{"x":1},{"x":2}]', {"points": [{"x": 1}, {"x": 2}]}),
    ("grid=[1,2] grid=[3]", {"grid": [[1, 2], [3]]}),
    ("grid.0=1 grid.0=2 grid.1=3", {"grid": [[1, 2], [3]]}),
    ("grid=[]", {"grid": []}),
    ("shades=red shades=null", {"shades": ["red", None]}),
    ("spot=home", {"spot": "home"}),
    ("spot=[true]", {"spot": [True]}),
    ("spot.x=1 spot.yValue=2", {"spot": {"x": 1, "yValue": 2}}),
    ("spots.a.x=1 spots.b=null spots.c=7", {"spots": {"a": {"x": 1}, "b": None, "c": "7"}}),
    ("free.a.b=1 free.a.c=x", {"free": {"a": {"b": 1, "c": "x"}}}),
    ("any=[1]", {"any": [1]}),
    ("any=007", {"any": "007"}),
    ("any=1e999abc", {"any": "1e999abc"}),
    ("any=[1e999abc]", {"any": "[1e999abc]"}),
    ("any=[12e4567]-fix-[typo]", {"any": "[12e4567]-fix-[typo]"}),
    ("spot=[12e4567]-fix", {"spot": "[12e4567]-fix"}),
    ("spot=1e999", {"spot": "1e999"}),
])
def test_values_are_read_by_their_type(words, expected):
    assert mirrored(*words.split()) == expected


@pytest.mark.parametrize("words, message", [
    ("mirror any=1 any.a=2", "'any.a': it is given twice"),
    ("mirror points.x=1 points.z=2", "'points.z': there is no such parameter"),
    ("mirror spot.z=1", "the nearest is spot.x"),
    ("mirror points={", "'points'"),
    ("gallery a=1", "this tool takes no parameters"),
    pytest.param("mirror free.\udce9=1", "the key is not UTF-8",
                 marks=not_on_windows("an argument is not bytes")),
])
def test_a_key_that_fits_nowhere_is_named(words, message):
    assert message in complaint(2, "call", *words.split(), program=TEST_SERVER)


@pytest.mark.parametrize("word", [
    "real=1e999", "real=+1e999", "whole=-1e999", pytest.param("whole=" + "9" * 400, id="digits"),
    "any=1e999", "any=[1e999]", "grid=[[1e999]]", 'free={"a":1e999}', 'spot={"x":1e999}',
    r'any=["\u0041\"",1e999,-2E+1000]'])
def test_a_number_that_is_too_large_is_called_so(word):
    assert "a number is too large" in complaint(2, "call", "mirror", "flag=true", word,
                                                program=TEST_SERVER)


def test_a_dotted_key_picks_the_variant_that_has_keys():
    text = printed("call", "weigh", "label.a=1", "label.b.c=2", program=ODD_SERVER)
    assert json.loads(text) == {"label": {"a": 1, "b.c": 2}}


def test_dots_that_belong_to_a_key_stay():
    text = printed("call", "weigh", "weight.net=2", "stamps.a.b=c", program=ODD_SERVER)
    assert json.loads(text) == {"weight.net": 2, "stamps": [{"a.b": "c"}]}


@pytest.mark.parametrize("words, tags", [
    (["tags=[1]"], ["[1]"]), (["tags=[a-z]*"], ["[a-z]*"]), (['tags=["a","b"]'], ["a", "b"]),
    (["tags=[]", "tags=[]"], ["[]", "[]"]), (["tags=[1e999]"], ["[1e999]"]),
])
def test_an_item_of_text_may_look_like_an_array(words, tags):
    assert json.loads(printed("call", "describe_place", "location.city=x", *words))["tags"] == tags


@pytest.mark.parametrize("text", ["a\n", "a\r\nb\r\n\n", "\ufeffa\0b\n", "é" * 500_000 + "\n"],
                         ids=["line", "crlf", "bom and nul", "large"])
def test_a_file_or_stdin_passes_unchanged(tmp_path, text):
    (tmp_path / "in").write_bytes(text.encode())
    assert printed("call", "echo", "text=@in", cwd=tmp_path) == text
    assert printed("call", "echo", "text=@-", input=text) == text


@pytest.mark.parametrize("key, value", [("whole", 7), ("free", {"a": 1}), ("grid", [[1]]),
                                        ("spot", {"x": 1}), ("any", True)])
def test_a_value_that_is_not_text_may_be_as_an_editor_saved_it(key, value):
    assert mirrored(f"{key}=@-", input=f"\ufeff{json.dumps(value)}\r\n") == {key: value}


@pytest.mark.parametrize("words, input, message", [
    ("", "", "call needs a TOOL"),
    ("ecoh", "", "unknown tool 'ecoh'; the nearest is echo"),
    ("temperature", "", "the nearest is convert_temperature"),
    ("add 2", "", "'2': an argument is written KEY=VALUE"),
    ("add =2", "", "'=2': an argument is written KEY=VALUE"),
    ("add a=1 a=2", "", "'a': it is given twice"),
    ("add a=1", "", "required parameter 'b' (type: number) is missing"),
    ("add a=1,5 b=1", "", "parameter 'a' has wrong type"),
    ("add a=+-1 b=1", "", "parameter 'a' has wrong type"),
    ("add a=. b=1", "", "parameter 'a' has wrong type"),
    ("add a.b=1", "", "a is a single number"),
    ("add a=@- b=@-", "1", "only one value can come from stdin"),
    ("greet name=x greting=y", "", "the nearest is greeting"),
    ("describe_place location.cty=x", "", "the nearest is location.city"),
    ("describe_place location=Oslo", "", "it takes an object, as JSON or by dotted keys"),
    ("describe_place tags.1=x", "", "the next is 0"),
    pytest.param("describe_place location.city=x tags=@-", json.dumps([""] * 250_000),
                 "more values than the limit of 250000", id="an array past the limits"),
    ("echo text=@absent", "", "cannot read 'absent': No such file or directory; write @@"),
    ("echo text=@.", "", "Is a directory"),
    ("echo text=@/dev/zero", "", "over the limit of 64 MiB"),
    ("echo text=@-", b"caf\xe9", "not UTF-8, from byte 4 on"),
    ("echo text=@-", "a".encode("utf-16"), "UTF-16"),
    ("echo text=@-", "\ufeffa".encode("utf-16-be"), "UTF-16"),
    ("add --tools examples --allow echo", "", "left out by --tools, --allow or --deny"),
    ("add --deny add", "", "left out by --allow or --deny"),
])
def test_wrong_usage_names_its_cause(tmp_path, words, input, message):
    assert message in complaint(2, "call", *words.split(), input=input, cwd=tmp_path)


def test_json_may_have_blanks_around_it():
    assert mirrored('spot= {"x": 1} ', 'spots.a=\t[true]') == {"spot": {"x": 1},
                                                               "spots": {"a": [True]}}


def test_a_tools_error_goes_to_stderr():
    assert complaint(1, "call", "on_worker", "how=refuse", program=TEST_SERVER) == (
        "Tool call 'on_worker' failed with error: ask for something else.\n")


@pytest.mark.parametrize("tool, arguments, status", [
    ("gallery", {}, 0), ("mirror", {"flag": "true"}, 0), ("mirror", {}, 2),
    ("apart", {"how": "refuse"}, 1), ("apart", {"how": "segfault"}, 1),
])
def test_json_is_what_a_client_gets(serve, tool, arguments, status):
    words = [f"{key}={value}" for key, value in arguments.items()]
    got, out, _ = run("call", tool, "--json", *words, program=TEST_SERVER)
    assert (got, json.loads(out)) == (status, serve(program=TEST_SERVER).call(tool, **arguments))


def test_blocks_that_are_not_text_are_named():
    assert printed("call", "gallery", program=TEST_SERVER).splitlines() == [
        "words", "[3 bytes of image/png, not shown as text]",
        "[3 bytes of audio/wav, not shown as text]", "inside",
        "[3 bytes of font/otf, not shown as text]", "test://link"]


@pytest.mark.parametrize("tool", ["on_loop", "on_worker", "apart"])
def test_a_handler_that_never_returns_times_out_and_is_logged(tmp_path, tool):
    log = tmp_path / "log"
    assert "timed out after 0.05 seconds" in complaint(
        1, "call", tool, "how=hang", "--timeout=0.05", "--log", log, program=TEST_SERVER)
    assert json.loads(log.read_text())["outcome"] == "timeout"


def test_a_handler_cannot_touch_stdin_or_stdout():
    assert run("call", "on_loop", "how=print", program=TEST_SERVER) == (
        0, "fine\n", "stray words\n")
    assert printed("call", "on_loop", "how=read_stdin", input="x", program=TEST_SERVER) == "-1\n"


def test_the_authors_middleware_and_the_policy_apply():
    assert "the guard forbids it" in complaint(1, "call", "weigh", "label=secret",
                                               program=ODD_SERVER)
    assert "left out by this program" in complaint(2, "call", "nothing", program=ODD_SERVER)
    assert "--read-only forbids" in complaint(2, "call", "on_worker", "how=none", "--read-only",
                                              program=TEST_SERVER)
    assert "left out by --tools" in complaint(2, "call", "add", "--tools=shapes",
                                              program=TEST_SERVER)


def test_a_toolset_that_needs_an_option_is_described_but_not_run():
    need_toolsets("process")
    assert "needs --allow-command" in complaint(2, "call", "run_command", "command=true")
    assert "command: string, required" in printed("call", "run_command", "--help")


def test_a_served_tool_comes_before_its_namesake_and_results_can_be_large():
    assert printed("call", "result_limit", program=ODD_SERVER) == f"{64 << 20}\n"
    assert printed("call", "result_limit", "--max-result=262144", program=ODD_SERVER) == "262144\n"
    assert printed("call", "result_limit", "--tools=crowd", program=ODD_SERVER) == "none\n"


@pytest.mark.parametrize("tool", ["on_worker", "apart"])
def test_the_folder_is_the_current_one_unless_another_is_named(tmp_path, tool):
    here = tmp_path.resolve()
    for name in ("other", tool, "how=folders"):
        (here / name).mkdir()
    words = ("call", tool, "how=folders")
    assert printed(*words, program=TEST_SERVER, cwd=here) == f"{here}\n"
    assert printed(*words, "--read-root=other", program=TEST_SERVER, cwd=here) == f"{here}/other\n"


@pytest.fixture
def on_terminal():
    """Starts a call with a terminal as its stderr, and reads that until it shows some text."""
    ours, theirs = pty.openpty()
    started = []

    def start(program, words, until):
        started.append(subprocess.Popen([program, "call", *words], stdout=subprocess.PIPE,
                                        stderr=theirs))
        os.close(theirs)
        shown = b""
        while until not in shown:
            shown += os.read(ours, 4096)
        return started[0], shown

    yield start
    for process in started:
        process.kill()
        process.wait()
    os.close(ours)


@not_on_windows("a console is tested in wire/windows")
def test_progress_shows_only_on_a_terminal(on_terminal):
    assert printed("call", "wait", "seconds=0.01") == "waited\n"
    process, _ = on_terminal(TENON, ["wait", "seconds=0.2"], until=b"]   0%")
    assert process.communicate(timeout=PATIENCE)[0] == b"waited\n"


@not_on_windows("there are no signals")
@pytest.mark.parametrize("number", [signal.SIGTERM, SIGHUP])
def test_a_signal_ends_the_call_and_all_that_it_started(on_terminal, number):
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("the tests themselves ignore that signal")
    process, shown = on_terminal(TEST_SERVER, ["apart", "how=fork_and_hang"], until=b"\x1b[K")
    pids = shown.split(b"\x1b")[0].split()[1:]
    assert len(pids) == 2
    process.send_signal(number)
    assert process.communicate(timeout=PATIENCE)[0] == b""
    assert process.returncode == -number
    eventually(lambda: not any(is_running(int(pid)) for pid in pids))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("words", ["call add a=1 b=1", "list", "--help", "setup cursor"])
def test_a_result_that_cannot_be_written_is_a_failure(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([TENON, *words.split()], stdout=full, stderr=subprocess.PIPE,
                              timeout=PATIENCE)
    assert done.returncode == 1 and b"No space" in done.stderr


def test_help_has_a_short_form():
    assert printed("-h") == printed("--help")


@pytest.mark.parametrize("words, message", [
    (["--hide", "/"], "give a name or a glob"), (["--hide", "!a"], "give a name or a glob"),
    (["--hide", "{1..3}"], "cannot hide '{1..3}'"), (["--root", ""], "cannot use the folder ''"),
    (["--deny", "{1..3}"], "ranges")])
@pytest.mark.parametrize("command", [[], ["call", "on_loop", "how=none"], ["list"]],
                         ids=["serve", "call", "list"])
def test_a_path_or_pattern_that_means_nothing_stops_any_command(command, words, message):
    assert message in complaint(2, *command, *words, program=TEST_SERVER)
