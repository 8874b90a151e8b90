"""A prefix that was moved, through CMake and pkg-config; and examples/sqlite, built from it."""
import contextlib
import hashlib
import json
import pathlib
import shlex
import shutil
import sqlite3

import pytest

from harness import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is absent")

ODD_TABLE = 'x"; DROP TABLE orders; --'
ODD_COLUMNS = ['a"b', "a", "a.b", "select", "1 = 1 OR ''", "größe", "%s"]


@pytest.fixture(scope="module")
def moved(installed, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("moved") / "some where"
    shutil.copytree(installed.prefix, prefix, symlinks=True)
    return prefix


def configure(installed, moved, source, build):
    return installed.attempt("cmake", "-S", source, "-B", build, "-GNinja",
                             f"-DCMAKE_PREFIX_PATH={moved}",
                             f"-DCMAKE_CXX_COMPILER={installed.cpp_compiler()}",
                             "-DCMAKE_CXX_FLAGS=" + shlex.join(installed.sanitize +
                                                               ["-Wall", "-Wextra", "-Werror"]))


def test_pkg_config_follows_the_prefix(installed, moved):
    if not installed.options["pkgconfig.relocatable"]:
        pytest.skip("the build was set up without pkgconfig.relocatable")
    folder = moved / installed.options["libdir"] / "pkgconfig"
    flags = shlex.split(installed.run("env", f"PKG_CONFIG_PATH={folder}", "pkg-config", "--cflags",
                                      "--libs", "tenon-toolsets"))
    places = {(flag[:2], pathlib.Path(flag[2:]).resolve()) for flag in flags}
    assert {("-I", moved / "include"), ("-L", folder.parent)} <= places


@pytest.mark.parametrize("version, found", [("", True), ("{0}.{1}", True), ("0.0", False),
                                            ("{0}.{1}.999", False), ("99", False)])
def test_cmake_accepts_only_a_version_of_the_same_series(installed, moved, tmp_path, version,
                                                         found):
    version = version.format(*installed.flags("--modversion", "tenon")[0].split("."))
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.14)\nproject(any CXX)\n"
        f"find_package(tenon {version} REQUIRED NO_CMAKE_SYSTEM_PATH)\n"
        "find_package(tenon REQUIRED)\n")
    done = configure(installed, moved, tmp_path, tmp_path / "build")
    assert (done.returncode == 0) == found, done.stdout


@pytest.fixture(scope="module")
def tables(installed, moved, tmp_path_factory):
    build = tmp_path_factory.mktemp("tables")
    done = configure(installed, moved, ROOT / "examples/sqlite", build)
    assert done.returncode == 0, done.stdout
    commands = installed.run("cmake", "--build", build, "--verbose")
    assert str(moved / "include") in commands and str(installed.root) not in commands
    return build / "tables"


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "shop.db"
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"""
            CREATE TABLE orders(id INTEGER PRIMARY KEY AUTOINCREMENT, city TEXT, total REAL, tag);
            INSERT INTO orders VALUES (1, 'Oslo', 9.5, 7), (2, 'Bern', 9e999, '7'),
                (3, 'Oslo', 20, x'00ff'), (9007199254740993, NULL, NULL, 0.5);
            CREATE TABLE {quoted(ODD_TABLE)}({", ".join(f"{quoted(c)} TEXT" for c in ODD_COLUMNS)});
            CREATE TABLE "a b"(""); INSERT INTO "a b" VALUES (1);
            CREATE TABLE "a-b"(n); INSERT INTO "a-b" VALUES (2);
            CREATE TABLE gone(n); CREATE VIEW broken AS SELECT n FROM gone; DROP TABLE gone;
            CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
                SELECT i FROM n;""")
        connection.executemany(f"INSERT INTO {quoted(ODD_TABLE)} VALUES (?, ?, ?, ?, ?, ?, ?)",
                               [[f"{row}{column}" for column in ODD_COLUMNS] for row in "xy"])
        connection.commit()
    before = hashlib.sha256(path.read_bytes()).digest()
    yield path
    assert hashlib.sha256(path.read_bytes()).digest() == before


@pytest.fixture
def shop(tables, database, serve):
    def start(*options):
        server = serve("--database", database, *options, program=tables)
        server.initialize()
        server.query = lambda name, **arguments: json.loads(server.text(name, **arguments))
        return server
    return start


def test_each_table_has_a_tool(shop):
    server = shop()
    assert list(server.tools()) == ["query_a_b", "query_a_b_2", "query_endless", "query_orders",
                                    "query_x___DROP_TABLE_orders____"]
    assert server.query("query_a_b")["rows"] == [{"": 1}]
    assert server.query("query_a_b_2")["rows"] == [{"n": 2}]
    assert server.query("query_orders") == {"more": False, "rows": [
        {"id": 1, "city": "Oslo", "total": 9.5, "tag": 7},
        {"id": 2, "city": "Bern", "total": "Inf", "tag": "7"},
        {"id": 3, "city": "Oslo", "total": 20, "tag": "AP8="},
        {"id": 9007199254740993, "city": None, "total": None, "tag": 0.5}]}


@pytest.mark.parametrize("arguments, ids, more", [
    ({"where": {"city": "Oslo"}, "order_by": "total", "descending": True}, [3, 1], False),
    ({"where": {"city": "Oslo", "total": 9.5}}, [1], False),
    ({"where": {"id": 9007199254740993}}, [9007199254740993], False),
    ({"where": {"tag": 7}}, [1], False),
    ({"where": {"tag": "7"}}, [2], False),
    ({"where": {"tag": 0.5}}, [9007199254740993], False),
    ({"where": {"city": "' OR '' = '"}}, [], False),
    ({"limit": 2, "offset": 1}, [2, 3], True),
    ({"limit": 2, "offset": 2}, [3, 9007199254740993], False),
])
def test_rows_are_filtered_sorted_and_paged(shop, arguments, ids, more):
    answer = shop().query("query_orders", **arguments)
    assert ([row["id"] for row in answer["rows"]], answer["more"]) == (ids, more)


def test_names_stay_text(shop):
    server, name = shop(), "query_x___DROP_TABLE_orders____"
    for column in ODD_COLUMNS:
        row = {each: f"y{each}" for each in ODD_COLUMNS}
        assert server.query(name, where={column: f"y{column}"})["rows"] == [row]
        assert server.query(name, order_by=column, descending=True, limit=1)["rows"] == [row]
    assert "must be" in server.error("query_orders", order_by="1; DROP TABLE orders")
    assert "unknown parameter 'where.town'" in server.error("query_orders", where={"town": "x"})


def test_an_answer_keeps_within_the_limit(shop):
    answer = shop("--max-result", "4096").query("query_endless", limit=1000)
    assert answer["more"] and 100 < len(answer["rows"]) < 1000


def test_a_query_with_no_end_stops_with_its_call(installed, tables, database):
    done = installed.attempt(tables, "call", "query_endless", "order_by=i", "--timeout", "0.2",
                             "--database", database)
    assert done.returncode != 0 and "timed out" in done.stdout


def test_a_file_that_is_no_database_stops_the_start(installed, tables, tmp_path):
    (tmp_path / "text").write_text("plain words, and enough of them for a header" * 9)
    for name, words in [("absent", "cannot open"), ("text", "not a database")]:
        done = installed.attempt(tables, "--database", tmp_path / name)
        assert done.returncode != 0 and words in done.stdout
    assert not (tmp_path / "absent").exists()
