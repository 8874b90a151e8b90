"""The installed program and libraries are hardened, as their ELF files show."""
import re
import sys

import pytest

from harness import SANITIZED

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads ELF files with binutils")

# The program is no witness for tenon's own code: the libraries linked into it are hardened too.
OWN_CODE = ["libtenon.so", "libtenon.a", "libtenon-toolsets.a"]


def imports(installed, name):
    table = "--dynamic" if name.endswith(".so") else "--extern-only"
    return set(re.findall(r" U (\w+)", installed.run("nm", table, installed.lib / name)))


@pytest.mark.parametrize("is_program", [True, False], ids=["tenon", "libtenon.so"])
def test_it_loads_anywhere_and_its_tables_are_sealed(installed, is_program):
    path = installed.tenon if is_program else installed.lib / "libtenon.so"
    facts = installed.run("readelf", "--wide", "--segments", "--dynamic", path)
    assert "file type is DYN" in facts and "TEXTREL" not in facts
    assert "GNU_RELRO" in facts and "BIND_NOW" in facts
    assert re.search(r"GNU_STACK .* RW +0", facts)


@pytest.mark.parametrize("name", OWN_CODE)
def test_stacks_are_protected(installed, name):
    assert "__stack_chk_fail" in imports(installed, name)


@pytest.mark.parametrize("name", OWN_CODE)
def test_libc_calls_are_fortified(installed, name):
    if SANITIZED or installed.options["optimization"] in ("0", "plain"):
        pytest.skip("only an optimised build without sanitizers is fortified")
    assert "__snprintf_chk" in imports(installed, name)
