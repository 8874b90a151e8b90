"""An author's mistakes do not compile, even with no warning turned on, and the error says why."""
import os
import re
import shutil
import subprocess

import pytest

from harness import ROOT

SOUND = """
#include <tenon/tenon.h>

struct disk { int64_t free; };
enum disk_error { DISK_OK, DISK_FULL };
enum net_error { NET_OK, NET_DOWN };
enum disk_error disk_measure(const struct disk *disk, int64_t *bytes);
enum disk_error disk_weigh(const struct disk *disk, double *grams);
enum net_error net_measure(const struct disk *disk, int64_t *bytes);

static tenon_result explain_disk(tenon_call *call, enum disk_error error) {
    TENON_SWITCH(error) {
    case DISK_FULL: return tenon_fail(call, "the disk is full.");
    case DISK_OK: break;
    }
    return tenon_fail(call, "the disk is fine.");
}
TENON_ERROR_RENDERER(explain_disk, enum disk_error, error != DISK_OK);

tenon_result show_bytes(tenon_call *call, int64_t bytes);
TENON_RENDERER(show_bytes, int64_t);

enum level { LOW = 10, HIGH = 20 };
TENON_ENUM_OF(level, enum level, value(LOW, "low"), value(HIGH, "high"));
TENON_ENUM(color, value(RED, "red"));
TENON_FORWARD(union(part));
TENON_TYPE(row, array(number));
TENON_STRUCT(shape,
    optional(filled, boolean, "Whether it is filled", .key = "isFilled"),
    defaulted(day, formatted(string_in(1, 10), "date"), "2026-01-31", "When it was drawn"),
    defaulted(height, enum(level), HIGH, "How high"),
    required(grid, array(type(row)), "Its points"),
    required(parts, map(nullable(array(union(part)))), "What it is made of"));
TENON_UNION(part, variant(PART_SHAPE, shape, struct(shape), "A shape"));

TENON_STRUCT(other_args, required(name, string, "A name"));
TENON_STRUCT(size_args,
    required(path, cstring, "Where to look"),
    defaulted(depth, integer, 3, "How deep"));

static tenon_result size(tenon_call *call, const struct disk *disk, const struct size_args *args) {
    if (!args->depth)
        return tenon_text(call, "nothing");
    TENON_ANSWER(call, disk_measure(disk, TENON_OUT), show_bytes, explain_disk);
}
TENON_TOOL(size, (reads, uses(disk), takes(size_args)), "Measures a folder.");

static tenon_result spin(tenon_call *call) {
    return tenon_text(call, "spinning");
}
TENON_EXTERN_TOOL(spin, (reads), "Spins a disk.");
TENON_TOOLSET(drives, (stateless, strict, runs_programs), "Drives",
    extern_tool(spin), extern_command(eject));

TENON_TOOLSET(disks, (uses(disk)), "Disks", tool(size));
"""

# What is replaced, by what, and the words that the first error must hold.
MISTAKES = {
    "wrong struct": ("takes(size_args)", "takes(other_args)", "the parameters do not match"),
    "undeclared parameter": ("args->depth", "args->height", "no member named 'height'"),
    "missing handler": ("TENON_TOOL(size,", "TENON_TOOL(weight,", "'weight'"),
    "tool without description": (', "Measures a folder."', ', ""', "needs a description"),
    "tool with description left out": (', "Measures a folder."', "", "needs a description"),
    "field without description": (', "Where to look"', "", "size_args.path needs a description"),
    "text for an integer": ("integer, 3", 'integer, "three"', "is no default for integer"),
    "fraction for an integer": ("integer, 3", "integer, 2.5", "is no default for integer"),
    "number for a string": ("integer, 3", "string, 3", "is no default for string"),
    "items for an array": ("integer, 3", "array(integer), 3", "is no default for array"),
    "missing error renderer": (", explain_disk);", ");", "macro"),
    "unbound value renderer": ("TENON_RENDERER(show_bytes, int64_t);", "", "show_bytes"),
    "renderer of another error": ("call, disk_measure(", "call, net_measure(", "cannot render"),
    "renderer of another value": ("call, disk_measure(", "call, disk_weigh(", "pointer type"),
    "renderer bound to another type": ("show_bytes, int64_t", "show_bytes, double", "must take"),
    "error without words": ("DISK_FULL };", "DISK_FULL, DISK_GONE };", "'DISK_GONE' not handled"),
    "reader that could write": ("call, const struct disk", "call, struct disk", "do not match"),
    "extern tool of the wrong shape": ("spin, (reads)", "spin, (reads, uses(disk))", "not match"),
    "tool of another file listed as its own": ("extern_command(eject)", "command(eject)", "eject"),
    "state of another toolset": ("(uses(disk)), ", "(stateless), ", "type"),
}

# For these the first line of the first error says what to write.
ADVICE = {
    "bool": ("filled, boolean", "filled, bool", "shape.filled: write boolean, not bool"),
    "array of bool": ("array(type(row))", "array(bool)", "shape.grid: write boolean"),
    "int with a default": ("integer, 3", "int, 3", "size_args.depth: write integer"),
    "unsigned long": ("filled, boolean", "filled, unsigned long", "write integer"),
    "double in a named type": ("array(number)", "array(double)", "row: write number"),
    "C string": ("path, cstring", "path, const char *", "write string or cstring"),
    "misspelt type": ("path, cstring", "path, str", "str is no type: write string,"),
    "struct as in C": ("struct(shape)", "struct shape", "struct(name)"),
    "array in array": ("array(type(row))", "array(array(number))",
                       "shape.grid: write TENON_TYPE(row, array(number)) first"),
    "map deep in map": ("array(union(part))", "map(json)", "write TENON_TYPE(row, map(json))"),
    "struct in itself": ("filled, boolean", "filled, struct(shape)", "write array_in(struct(shape"),
    "struct in itself or null": ("filled, boolean", "filled, nullable(struct(shape))", "array_in"),
    "named struct": ("row, array(number)", "row, enum(color)", "as it is"),
    "optional with a default": ("defaulted(depth", "optional(depth",
                                "write defaulted(depth, integer, DEFAULT"),
    "optional with a text default": ('required(name, string,', 'optional(name, string, "x",',
                                     "write defaulted(name, string, DEFAULT"),
    "default at the end": ('"A name"', '"A name", "x"', "write defaulted(name"),
    "misspelt row": ("required(path", "requried(path", "write required(...)"),
    "bare constant": ('value(RED, "red")', "RED", "RED: write value(CONSTANT"),
    "bare bound constant": ('value(LOW, "low")', "LOW", "LOW: write value(CONSTANT"),
    "small enum": ("level, enum level", "level, char", "as large as an int"),
    "bare effect": ("spin, (reads)", "spin, reads", "spin: write the clauses in parentheses"),
    "bare clauses": ("(reads, uses(disk), takes(size_args))", "reads, uses(disk), takes(size_args)",
                     "size: write the clauses in parentheses"),
    "misspelt effect": ("spin, (reads)", "spin, (read)", "read: write reads or writes"),
    "no effect": ("(reads, uses", "(uses", "size: write reads or writes as the first"),
    "bare state": ("(uses(disk)), ", "uses(disk), ", "disks: write the state and traits in"),
    "no state": ("stateless, strict", "strict", "drives: write one of stateless"),
    "misspelt trait": ("stateless, strict", "stateless, strickt", "strickt: write stateless"),
    "bare handler": ("tool(size)", "size", "size: write tool(handler)"),
}


@pytest.fixture(params=["gcc", "clang"])
def compile_source(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")

    def run(source, *flags):
        return subprocess.run(
            [request.param, "-std=c11", "-c", f"-o{os.devnull}", f"-I{ROOT}/include", *flags, "-xc",
             "-"],
            input=source, text=True, capture_output=True, env={**os.environ, "LC_ALL": "C"})

    return run


def first_line(outcome):
    """After the chain of includes, with which gcc starts whatever a macro brought about."""
    return re.sub(r"\AIn file included .*\n( +from .*\n)*", "", outcome.stderr).splitlines()[0]


def test_the_sound_source_compiles_without_a_warning(compile_source):
    outcome = compile_source(SOUND, "-Wall", "-Wextra", "-Wpedantic", "-Werror")
    assert (outcome.returncode, outcome.stderr) == (0, "")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_does_not_compile(compile_source, mistake):
    sound, wrong, words = MISTAKES[mistake]
    assert SOUND.count(sound) == 1
    outcome = compile_source(SOUND.replace(sound, wrong))
    assert outcome.returncode != 0
    errors = [line for line in outcome.stderr.splitlines() if "error:" in line]
    assert any(words in error for error in errors[:2]), errors


@pytest.mark.parametrize("mistake", ADVICE)
def test_the_first_line_says_what_to_write(compile_source, mistake):
    sound, wrong, words = ADVICE[mistake]
    assert SOUND.count(sound) == 1
    outcome = compile_source(SOUND.replace(sound, wrong))
    assert outcome.returncode != 0
    assert words in first_line(outcome), outcome.stderr


def test_an_authors_own_switch_need_not_be_whole(compile_source):
    own = "int is_full(enum disk_error e) { switch (e) { case DISK_FULL: return 1; } return 0; }"
    outcome = compile_source(SOUND + own)
    assert outcome.returncode == 0, outcome.stderr


def table_of(count, kind):
    """A table of so many rows, and an assertion that needs its last."""
    last = count - 1
    if kind == "struct":
        rows = ", ".join(f'required(f{i}, integer, "A number")' for i in range(count))
        return f'TENON_STRUCT(t, {rows}); _Static_assert(sizeof(struct t) == 8 * {count}, "");'
    if kind == "enum":
        rows = ", ".join(f'value(V{i}, "v{i}")' for i in range(count))
        return f'TENON_ENUM(t, {rows}); _Static_assert(V{last} == {last}, "");'
    rows = ", ".join(f"extern_tool(t{i})" for i in range(count))
    return f'TENON_TOOLSET(t, (stateless), "Many", {rows}); const void *p = TENON_TOOL_OF(t{last});'


@pytest.mark.parametrize("kind", ["struct", "enum", "toolset"])
@pytest.mark.parametrize("count", [32, 33, 512, 513])
def test_a_table_has_at_most_512_rows(compile_source, count, kind):
    outcome = compile_source(f"{SOUND}{table_of(count, kind)}\n", "-Wall", "-Wpedantic")
    if count <= 512:
        assert (outcome.returncode, outcome.stderr) == (0, "")
    else:
        assert outcome.returncode != 0
        assert "at most 512 rows" in first_line(outcome)
