"""An author's mistakes do not compile, even with no warning turned on, and the error says why."""
import os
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
    switch (error) {
    case DISK_FULL: return tenon_fail(call, "the disk is full.");
    case DISK_OK: break;
    }
    return tenon_fail(call, "the disk is fine.");
}
TENON_ERROR_RENDERER(explain_disk, enum disk_error, error != DISK_OK);

tenon_result show_bytes(tenon_call *call, int64_t bytes);
TENON_RENDERER(show_bytes, int64_t);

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


@pytest.fixture(params=["gcc", "clang"])
def compile_source(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")

    def run(source, *flags):
        return subprocess.run(
            [request.param, "-std=c11", "-fsyntax-only", f"-I{ROOT}/include", *flags, "-xc", "-"],
            input=source, text=True, capture_output=True, env={**os.environ, "LC_ALL": "C"})

    return run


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


@pytest.mark.parametrize("count, compiles", [(32, True), (33, False)])
def test_a_struct_has_at_most_32_fields(compile_source, count, compiles):
    fields = ", ".join(f'required(field{i}, integer, "A number")' for i in range(count))
    outcome = compile_source(f"{SOUND}TENON_STRUCT(wide, {fields});")
    assert (outcome.returncode == 0) == compiles, outcome.stderr
