"""Random edits of random outlines. A line is known by its depth and its words, so what the file
should become is worked out with no matching, and in no terms of the server's."""
import random
from collections import namedtuple

import pytest

from wire.files.trees import plant

Line = namedtuple("Line", "depth words tail ending")
UNITS = ["\t", "  ", "    "]


def outline(chance, count, name, depth, least=0):
    """Lines that go at most one level deeper at a time."""
    lines = []
    for i in range(count):
        lines.append(Line(depth, f"{name}{i}();", "", "\n"))
        depth = max(least, depth + chance.choice([-2, -1, 0, 0, 1, 1]))
    return lines


def spell(lines, unit, shift=0):
    return "".join(unit * (line.depth + shift) + line.words + line.tail + line.ending
                   for line in lines)


def bare(lines):
    return [line._replace(tail="", ending="\n") for line in lines]


def make_file(chance):
    start = [Line(depth, f"top{depth}:", "", "\n") for depth in range(3)]
    return [line._replace(tail=chance.choice(["", "", " ", "\t "]),
                          ending=chance.choice(["\n", "\r\n"]))
            for line in start + outline(chance, 14, "line", 2)]


def change(chance, old, least):
    """Each line is kept, dropped, reworded, or followed by new ones."""
    new = []
    for i, line in enumerate(old):
        action = chance.choice(["keep", "keep", "drop", "reword", "add"])
        if action != "drop":
            new.append(bare([line])[0]._replace(words=f"new{i}();") if action == "reword" else line)
        if action == "add":
            new += outline(chance, 3, f"added{i}_", max(least, line.depth + chance.randint(-1, 1)),
                           least)
    return new


@pytest.mark.parametrize("file_unit", UNITS)
@pytest.mark.parametrize("edit_unit", UNITS)
def test_an_edit_in_any_style_gives_the_files_own(files, root, file_unit, edit_unit):
    chance = random.Random(file_unit + "/" + edit_unit)
    for _ in range(150):
        lines = make_file(chance)
        start = chance.randrange(3, len(lines) - 5)
        end = start + chance.randint(2, 5)
        old = lines[start:end]
        depths = {line.depth for line in old}
        # Only lines a level apart show how long a step is, so others are sent in the file's style.
        unit = edit_unit if any(depth + 1 in depths for depth in depths) else file_unit
        shift = chance.randint(-min(depths), 1)
        new = change(chance, old, max(0, -shift))

        plant(root, {"f": spell(lines, file_unit)})
        edit = {"oldText": spell(bare(old), unit, shift), "newText": spell(bare(new), unit, shift)}
        reply = files.call("edit_file", path="f", edits=[edit])
        if reply.get("isError"):
            # By chance it matched exactly, from within the first line's indentation.
            text = spell(lines, file_unit).replace("\r", "")
            assert unit != file_unit and edit["oldText"] in text, reply
            assert "nest differently" in reply["content"][0]["text"]
            continue

        got = (root / "f").read_bytes().decode().splitlines(keepends=True)
        wanted = lines[:start] + new + lines[end:]
        assert len(got) == len(wanted), edit
        for text, line in zip(got, wanted):
            endings = [line.ending] if line in lines else {other.ending for other in old}
            assert text in [spell([line._replace(ending=ending)], file_unit)
                            for ending in endings], (edit, got)


@pytest.mark.parametrize("unit", UNITS)
def test_a_loose_match_is_taken_exactly_when_each_pair_of_lines_nests_alike(files, root, unit):
    chance = random.Random(unit)
    taken = 0
    for _ in range(200):
        lines = bare(make_file(chance))
        old = lines[5:8]
        said = [line._replace(depth=chance.randint(0, 2), tail=" ") for line in old]
        alike = all((a.depth < b.depth) == (c.depth < d.depth)
                    for a, c in zip(old, said) for b, d in zip(old, said))
        plant(root, {"f": spell(lines, unit)})
        reply = files.call("edit_file", path="f",
                           edits=[{"oldText": spell(said, "   "), "newText": ""}])
        assert ("nest differently" in reply["content"][0]["text"]) != alike
        assert (root / "f").read_text() == spell(lines[:5] + lines[8:] if alike else lines, unit)
        taken += alike
    assert 5 < taken < 100
