"""Making and reading small trees of files."""
import os
import stat

from systems import WINDOWS, WINE

TICK = 100 if WINDOWS else 1  # of the times that tenon can see, in nanoseconds


class Link(str):
    """A symlink's target."""


def possible(entries):
    """Those that this system can make, for a test that is worth running without the others."""
    return {name: content for name, content in entries.items()
            if not (WINE and isinstance(content, Link)) and not (WINDOWS and '"' in name)}


def unless_wine(steps):
    """For the steps of such a test that go through a symlink."""
    return [] if WINE else steps


def plant(folder, entries):
    """Each value is text, bytes, a Link, or None for a folder."""
    for name, content in entries.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.mkdir(exist_ok=True)
        elif isinstance(content, Link):
            path.symlink_to(content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def snapshot(folder):
    """Every entry's mode, with its bytes or its target."""
    found = {}
    for path in folder.rglob("*"):
        mode = path.lstat().st_mode
        content = (os.readlink(path) if stat.S_ISLNK(mode)
                   else path.read_bytes() if stat.S_ISREG(mode) else None)
        found[str(path.relative_to(folder))] = (stat.S_IFMT(mode) if WINDOWS else mode, content)
    return found


def exact_snapshot(folder):
    """The same, with each file's time of modification and the other names that it has."""
    found, names = snapshot(folder), {}
    statuses = {name: (folder / name).lstat() for name in found}
    for name in sorted(found):
        names.setdefault(statuses[name].st_ino, []).append(name)
    return {name: entry if stat.S_ISDIR(entry[0]) else
            (*entry, statuses[name].st_mtime_ns // TICK, names[statuses[name].st_ino])
            for name, entry in found.items()}
