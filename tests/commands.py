"""Running a command as a person would."""
import functools
import json
import subprocess

import pytest

from harness import BUILD, PATIENCE, TENON

ODD_SERVER = BUILD / "tests/wire/cli/odd-server"


def run(*words, program=TENON, input="", **options):
    """The exit status, stdout and stderr, with no line end changed."""
    done = subprocess.run([program, *words], capture_output=True, timeout=PATIENCE, **options,
                          input=input if isinstance(input, bytes) else input.encode())
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def printed(*words, **options):
    """The stdout of a command that must succeed, and say nothing on stderr."""
    status, out, err = run(*words, **options)
    assert (status, err) == (0, "")
    return out


def complaint(status, *words, **options):
    """The stderr of a command that must exit with `status`, and print nothing."""
    got, out, err = run(*words, **options)
    assert (got, out) == (status, ""), err
    return err


def exported(format, *words, **options):
    return json.loads(printed("list", "--format", format, *words, **options))


@functools.cache
def help_text():
    return printed("--help")


def need_toolsets(*names):
    for name in names:
        if f"\nToolset {name} " not in help_text():
            pytest.skip(f"the {name} toolset was not built")
