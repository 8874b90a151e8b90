"""The check of the layers passes the tree, and names each kind of violation planted in a copy."""
import shutil

import pytest

import layers
from harness import ROOT

HEADERS = ["src/base/x.h", "src/cli/commands/x.h", "src/cli/options/x.h", "src/json/x.h",
           "src/mcp/x.h", "src/os/x.h", "tools/lib/media/x.h", "tools/store/store.h"]

VIOLATIONS = [
    ("src/base/a.c", '#include "mcp/x.h"', "src/base may not include src/mcp/x.h"),
    ("src/base/a.h", '#include "json/x.h"', "src/base may not include src/json/x.h"),
    ("src/os/posix/a.c", '#include "base/x.h"', "src/os may not include src/base/x.h"),
    ("src/run/a.c", '# include "../mcp/x.h"', "src/run may not include src/mcp/x.h"),
    ("src/cli/main.c", '#include "store.h"', "may not include tools/store/store.h"),
    ("src/cli/options/a.c", '#include "cli/commands/x.h"', "src/cli/options may not include"),
    ("src/cli/a.c", "", "has no layer"),
    ("src/attic/a.c", "", "has no layer"),
    ("include/tenon/a.h", '#include "base/x.h"', "may not include src/base/x.h"),
    ("include/tenon/a.h", '#include "media/x.h"', "may not include tools/lib/media/x.h"),
    ("tools/web/a.c", "#include <base/x.h>", "tools/web may not include src/base/x.h"),
    ("tools/web/a.c", '#include "../store/store.h"', "may not include tools/store/store.h"),
    ("tools/lib/media/a.c", '#include "store.h"', "tools/lib may not include tools/store/store.h"),
    ("tools/web/a.c", "#include <tenon/expand.h>", "may not include include/tenon/expand.h"),
    ("tools/web/a.c", "char **tenon_environment(void);", "tenon_environment is not in the public"),
    ("tools/web/a.c", "#include <unistd.h>", "only src/os may include <unistd.h>"),
    ("src/base/a.c", '#include "windows.h"', "only src/os may include <windows.h>"),
    ("include/tenon/a.h", "#include <sys/types.h>", "only src/os may include <sys/types.h>"),
    ("src/run/a.c", "#ifdef __APPLE__", "only src/os may test for __APPLE__"),
    ("src/run/a.c", "#elif WITH_WEB && defined(_WIN32)", "only src/os may test for _WIN32"),
    ("src/run/a.c", "#if defined O_PATH", "only src/os may test for O_PATH"),
    ("tools/web/a.c", 'return "//" == realpath(path, NULL);', "only src/os may use realpath"),
    ("tools/web/a.c", "struct stat status;", "only src/os may use struct stat"),
]

ALLOWED = [
    ("include/tenon/a.h", "#define END(close, state) close(state)"),
    ("src/cli/commands/a.c", '#include "cli/options/x.h"\n#include "os/x.h"'),
    ("tools/web/a.c", '#include "media/x.h"\n#include <tenon/tenon.h>\n#include <uv.h>'),
    ("tools/web/a.c", '/* no\n fork() */ puts("close(0)"); it->close(it); uv_close(it);'),
    ("src/base/a.c", "#ifdef __SSE2__\n#include <emmintrin.h>"),
    ("src/os/posix/a.c", "#ifdef __linux__\n#include <unistd.h>\npid_t child = fork();"),
]


def check_with(root, name, text):
    shutil.copytree(ROOT / "man", root / "man")
    empty = dict.fromkeys(HEADERS + ["include/tenon/tenon.h", "include/tenon/expand.h"], "")
    for path, content in (empty | {name: text}).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content + "\n")
    return layers.main(root.resolve())


def test_the_tree_keeps_to_its_layers():
    assert layers.main(ROOT) is None


@pytest.mark.parametrize("name, line, fault", VIOLATIONS)
def test_a_violation_is_named(tmp_path, name, line, fault):
    (found,) = check_with(tmp_path, name, line).splitlines()
    assert found.startswith(f"{name}:1: ") and fault in found


@pytest.mark.parametrize("name, text", ALLOWED)
def test_what_is_allowed_passes(tmp_path, name, text):
    assert check_with(tmp_path, name, text) is None
