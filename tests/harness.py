"""A small MCP client that drives a real server process, line by line."""
import itertools
import json
import mmap
import os
import pathlib
import queue
import subprocess
import tempfile
import threading

import pytest

from systems import LINUX, WINE, spelled

ROOT = pathlib.Path(__file__).resolve().parent.parent
BUILD = pathlib.Path(os.environ.get("TENON_BUILD", ROOT / "build"))
TENON = os.environ.get("TENON", str(BUILD / "tenon"))
SANITIZED = os.environ.get("TENON_SANITIZE", "none") != "none"

# Seconds after which a wait counts as a hang. It measures nothing.
PATIENCE = 60


def outside_data(name):
    """A file or folder of test data that is kept beside the checkout. Skips where it is absent."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the outside test data {name} is absent")
    return path


def line_of(message):
    if isinstance(message, bytes):
        return message
    text = message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)
    return text.encode() + b"\n"


def request(id, method, params=None):
    message = {"jsonrpc": "2.0", "id": id, "method": method}
    return message if params is None else {**message, "params": params}


def notification(method, params=None):
    return {"jsonrpc": "2.0", "method": method, **({} if params is None else {"params": params})}


def tool_call(id, name, arguments=None, **params):
    return request(id, "tools/call", {"name": name, "arguments": arguments or {}, **params})


def text_of(result):
    (block,) = result["content"]
    return block["text"]


def peak_memory(process):
    """In bytes, without what wine itself takes. Skips the rest of a test where nothing tells."""
    if not LINUX and not WINE:
        pytest.skip("there is no /proc")
    status = pathlib.Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 - WINE * (16 << 20)


class Server:
    def __init__(self, *arguments, program=TENON, **options):
        self.errors = tempfile.TemporaryFile()
        options.setdefault("stderr", self.errors)
        self.process = subprocess.Popen([os.fspath(program), *map(str, map(spelled, arguments))],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.lines = queue.Queue()
        self.ids = itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as stream:
            for line in stream:
                self.lines.put(line)
        self.lines.put(None)

    def send(self, *messages):
        """Sends dicts, lists and strings as lines, and bytes as they are, in one write."""
        self.process.stdin.write(b"".join(map(line_of, messages)))
        self.process.stdin.flush()

    def receive_line(self):
        line = self.lines.get(timeout=PATIENCE)
        assert line is not None, f"the server closed its output: {self.stderr()}"
        return line

    def receive(self):
        return json.loads(self.receive_line().decode())

    def ask(self, method, params=None):
        """The reply to one request, which must be the next message."""
        id = next(self.ids)
        self.send(request(id, method, params))
        reply = self.receive()
        assert reply.get("id") == id, reply
        return reply

    def initialize(self, revision="2025-11-25", capabilities=None):
        reply = self.ask("initialize", {"protocolVersion": revision,
                                        "capabilities": capabilities or {},
                                        "clientInfo": {"name": "test", "version": "1"}})
        self.send(notification("notifications/initialized"))
        return reply["result"]

    def tools(self):
        return {tool["name"]: tool for tool in self.ask("tools/list")["result"]["tools"]}

    def call(self, name, /, **arguments):
        reply = self.ask("tools/call", {"name": name, "arguments": arguments})
        assert "result" in reply, reply
        return reply["result"]

    def text(self, name, /, **arguments):
        """The text of a call that must succeed."""
        result = self.call(name, **arguments)
        assert not result.get("isError"), result
        return text_of(result)

    def error(self, name, /, **arguments):
        """The text of a call that must fail in band."""
        result = self.call(name, **arguments)
        assert result.get("isError"), result
        return text_of(result)

    def stderr(self):
        """Mapped, since a read would move the position at which the server writes."""
        if not os.fstat(self.errors.fileno()).st_size:
            return ""
        with mmap.mmap(self.errors.fileno(), 0, access=mmap.ACCESS_READ) as written:
            return written[:1 << 20].decode(errors="replace")

    def peak_memory(self):
        return peak_memory(self.process)

    def close(self):
        """Ends the input, checks that the server exits with 0, and returns the unread messages."""
        self.process.stdin.close()
        # Now and then wine kills what is left of a program that has exited with threads running.
        assert self.process.wait(PATIENCE) in ((0, -9) if WINE else (0,)), self.stderr()
        return [json.loads(line) for line in iter(lambda: self.lines.get(timeout=PATIENCE), None)]

    def kill(self):
        self.process.kill()
        self.process.wait()
