"""Making and reading small trees of files."""
import os
import stat


class Link(str):
    """A symlink's target."""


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
        found[str(path.relative_to(folder))] = (mode, content)
    return found
