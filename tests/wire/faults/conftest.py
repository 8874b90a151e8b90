import http.server
import threading

import pytest

PAGE = (b"<title>T</title><h1>Caf\xe9</h1><p>A <a href='/b'>link</a>.<ul><li>one</ul>"
        b"<table><tr><th>a<th>b<tr><td>1<td>2</table>")


@pytest.fixture
def home(tmp_path):
    """A home folder, with files to work on in work/."""
    folder = tmp_path / "home"
    (folder / "work/sub/deep").mkdir(parents=True)
    files = {"a.txt": b"one\ntwo needle\nthree\n" * 8, "sub/b.c": b"int needle;\n",
             "sub/deep/c.log": b"needle\n", ".gitignore": b"# What a build leaves\n*.log\n",
             "wide.txt": "a wide needle, é\n".encode("utf-16"), "old.txt": b"caf\xe9 au lait\n",
             "dot.png": b"\x89PNG\r\n\x1a\n" + bytes(range(100))}
    for name, data in files.items():
        (folder / "work" / name).write_bytes(data)
    return folder


class Pages(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200 if self.path == "/page" else 302)
        self.send_header("Location", "/page")
        self.send_header("Content-Type", "text/html; charset=windows-1252")
        self.send_header("Content-Length", str(len(PAGE)))
        self.end_headers()
        self.wfile.write(PAGE)


@pytest.fixture(scope="session")
def site():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        server.handle_error = lambda *_: None  # a starved client hangs up at any point
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
