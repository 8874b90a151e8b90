"""Checks that includes run down the floors, and that tools/ uses only the public API.

The floors are read from the table in man/tenon-architecture.7.md. Usage: floors.py [ROOT]
"""
import pathlib
import re
import sys

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.*?)[>"]')
CORE_NAME = re.compile(r"\btenon_\w+")


class Tree:
    def __init__(self, root):
        self.root = root
        table = re.findall(r"^\| \d+ \|(.*?)\|", (root / "man/tenon-architecture.7.md").read_text(),
                           re.MULTILINE)
        self.floors = re.findall(r"`(src/\w+)/`", "".join(table))  # the highest first
        self.public_names = {name for header in root.glob("include/tenon/*.h")
                             for name in CORE_NAME.findall(header.read_text())
                             if not name.startswith("tenon__")}

    def part_of(self, path):
        return "/".join(path.relative_to(self.root).parts[:2])

    def resolve(self, source, quote, name):
        """The project's own file that an include names, or None."""
        folders = [source.parent] if quote == '"' else []
        folders += [self.root / "include", self.root / "src", *sorted(self.root.glob("tools/*/"))]
        files = ((folder / name).resolve() for folder in folders)
        return next((file for file in files if file.is_file() and self.root in file.parents), None)

    def may_include(self, part, header):
        other = self.part_of(header)
        if part == other:
            return True
        if part in self.floors:
            return other == "include/tenon" or other in self.floors[self.floors.index(part):]
        if part == "tools/main.c" or part == "tools/include":
            return other.startswith("tools/") or header == self.root / "include/tenon/tenon.h"
        return other == "tools/lib" or header == self.root / "include/tenon/tenon.h"

    def faults(self, source):
        part = self.part_of(source)
        if part.startswith("src/") and part not in self.floors:
            yield 1, f"{part} has no floor in man/tenon-architecture.7.md"
            return
        for number, line in enumerate(source.read_text().splitlines(), 1):
            include = INCLUDE.match(line)
            header = include and self.resolve(source, *include.groups())
            if header and not self.may_include(part, header):
                yield number, f"{part} may not include {header.relative_to(self.root)}"
            if part.startswith("tools/"):
                for name in sorted(set(CORE_NAME.findall(line)) - self.public_names):
                    yield number, f"{name} is not in the public API"


def main(root):
    tree = Tree(root)
    faults = [f"{source.relative_to(root)}:{number}: {fault}"
              for folder in ("include", "src", "tools")
              for source in sorted(root.glob(folder + "/**/*.[ch]"))
              for number, fault in tree.faults(source)]
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1] if sys.argv[1:] else ".").resolve()))
