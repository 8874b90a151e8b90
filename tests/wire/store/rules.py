"""The store's rules, written again as plainly as can be, and what its tests share."""
import base64
import contextlib
import hashlib
import json
import os
import sqlite3
import subprocess

from harness import PATIENCE, TENON

ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
MIB = 1 << 20


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def hash_of(content):
    bits = int.from_bytes(hashlib.sha256(as_bytes(content)).digest(), "big") << 4 | 8
    return "".join(ALPHABET[bits >> shift & 31] for shift in range(255, -1, -5))


SNAPSHOT = hash_of("a snapshot")


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def revision(subject, parents=(), generation=0, snapshot=SNAPSHOT, **more):
    fields = dict(dialect="vnd.fjs.revision", subject=subject, parents=list(parents),
                  generation=generation, snapshot=snapshot, **more)
    return compact(dict(sorted(fields.items())))


def heads_of(revisions, subject):
    """`revisions` maps hashes to parsed revisions."""
    own = {hash: each for hash, each in revisions.items() if each["subject"] == subject}
    return sorted(own.keys() - {parent for each in own.values() for parent in each["parents"]})


def add(server, content):
    if isinstance(content, str):
        return server.text("cas_add", content=content)
    return server.text("cas_add", content=base64.b64encode(content).decode(), type="base64")


def get(server, hash, **arguments):
    return json.loads(server.text("cas_get", hash=hash, **arguments))


def bytes_in(answer):
    return answer["text"].encode() if answer["type"] == "text" else base64.b64decode(answer["blob"])


def content_of(server, hash):
    return bytes_in(get(server, hash, content=True))


def root(server, subject, **arguments):
    return server.text("evo_add", parents=[], subject=subject, snapshot=SNAPSHOT, **arguments)


def heads(server, subject):
    return server.text("evo_head", subject=subject).split()


def subjects(server, **arguments):
    return json.loads(server.text("evo_list", **arguments))


def everything(server):
    """All that the tools can tell of a store."""
    active, archived = subjects(server), subjects(server, archived=True)
    return {"blobs": {hash: get(server, hash, content=True)
                      for hash in server.text("cas_list").split()},
            "active": {name: heads(server, name) for name in active},
            "archived": {name: heads(server, name) for name in archived}}


def command(store, *words, **options):
    options.setdefault("stderr", subprocess.PIPE)
    return subprocess.run([TENON, "store", *map(str, words), "--store", str(store)], text=True,
                          stdout=subprocess.PIPE, timeout=PATIENCE, **options)


def assert_sound(store):
    done = command(store, "check")
    assert (done.returncode, done.stderr) == (0, "")


def database(path):
    return contextlib.closing(sqlite3.connect(path, isolation_level=None, timeout=PATIENCE))


def overwrite(path, old, new):
    """Damages a file in place, behind SQLite's back."""
    at, changed = path.read_bytes().index(old), path.stat().st_mtime
    with path.open("r+b") as file:
        file.seek(at)
        file.write(new)
    os.utime(path, (changed, changed + 2))  # the file system's clock may not have ticked


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}
