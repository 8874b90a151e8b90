"""The check of the floors passes the tree, and names each kind of violation planted in a copy."""
import shutil

import pytest

import floors
from harness import ROOT

VIOLATIONS = [
    ("src/base/x.c", '#include "mcp/session.h"', "src/base may not include src/mcp/session.h"),
    ("src/base/x.h", '#include "json/write.h"', "src/base may not include src/json/write.h"),
    ("src/run/x.c", '# include "../export/lint.h"', "src/run may not include src/export/lint.h"),
    ("src/cli/x.c", '#include "store.h"', "src/cli may not include tools/store/store.h"),
    ("src/attic/x.c", "", "src/attic has no floor"),
    ("include/tenon/x.h", '#include "base/log.h"', "may not include src/base/log.h"),
    ("tools/web/x.c", "#include <base/log.h>", "tools/web may not include src/base/log.h"),
    ("tools/web/x.c", '#include "../store/store.h"', "may not include tools/store/store.h"),
    ("tools/web/x.c", "#include <tenon/expand.h>", "may not include include/tenon/expand.h"),
    ("tools/web/x.c", "char **tenon_environment(void);", "tenon_environment is not in the public"),
]


def test_the_tree_keeps_to_its_floors():
    assert floors.main(ROOT) is None


@pytest.mark.parametrize("name, line, fault", VIOLATIONS)
def test_a_violation_is_named(tmp_path, name, line, fault):
    for folder in ("include", "src", "tools", "man"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.c"))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(line + "\n")
    (found,) = floors.main(tmp_path.resolve()).splitlines()
    assert found.startswith(f"{name}:1: ") and fault in found
