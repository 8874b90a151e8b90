"""The pages that follow from the declarations. With TENON_UPDATE=1, the reference is rewritten."""
import os
import re

from commands import help_text, need_toolsets, printed
from harness import ROOT


def test_the_tool_reference_is_current():
    need_toolsets("files", "store", "basics", "process", "web")
    page = ROOT / "man/tenon-tools.7.md"
    opening = page.read_text().split("# Toolset ")[0]
    current = opening + printed("list", "--all", "--format=markdown")
    if os.environ.get("TENON_UPDATE"):
        page.write_text(current)
    is_current = page.read_text() == current
    assert is_current, f"{page.name} is stale; run: TENON_UPDATE=1 pytest-3 {__file__}"


def test_the_commands_page_has_every_command_and_option():
    page = (ROOT / "man/tenon.1.md").read_text()
    commands = help_text().split("Commands:")[1].split("Options:")[0]
    wanted = [f"## {name}\n" for name in re.findall(r"^  (\w+)", commands, re.M)]
    wanted += [f"`{name}`" for name in re.findall(r"^ {2,4}(--[\w-]+)", help_text(), re.M)]
    assert {"## call\n", "`--lint`"} < set(wanted)
    assert [text for text in wanted if text not in page] == []


def test_the_librarys_index_has_every_public_function_and_macro():
    headers = "".join(path.read_text() for path in ROOT.glob("include/tenon/*.h"))
    public = set(re.findall(r"\b(tenon_[a-z]\w*|TENON_[A-Z]\w*)\((?!\*)", headers))
    index = (ROOT / "man/libtenon.3.md").read_text().split("# INDEX")[1]
    assert set(re.findall(r"`(\w+)`", index)) == public
