"""Web servers on loopback, and a tenon that may reach them. No test here talks to anything else."""
import errno
import http.server
import json
import socket
import ssl
import subprocess
import threading
import types

import pytest

from harness import text_of


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site = self.server.site
        site.seen.append(types.SimpleNamespace(
            method=self.command, path=self.path, headers=self.headers, body=body))
        site.routes.get(self.path, lambda handler: handler.reply(b"hello"))(self)

    do_GET = do_POST = do_PUT = do_DELETE = do_PATCH = do_HEAD = do_OPTIONS = do_CONNECT = answer

    def reply(self, body=b"", type="text/plain", status=200, headers=()):
        self.send_response(status)
        for name, value in [("Content-Type", type), ("Content-Length", len(body)), *headers]:
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Listener(http.server.ThreadingHTTPServer):
    def __init__(self, site, family, address, tls):
        self.site, self.address_family = site, family
        super().__init__(address, Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def server_bind(self):
        self.socket.bind(self.server_address)  # the inherited one looks up a name

    def verify_request(self, *_):
        self.site.connections += 1
        return True

    def handle_error(self, *_):
        pass  # many tests end with tenon hanging up

    def close(self):
        self.shutdown()
        self.server_close()


class Site:
    """Holds one port on both loopback addresses, so that `localhost` can lead nowhere else."""

    def __init__(self, tls=None):
        self.scheme = "https" if tls else "http"
        self.routes, self.seen, self.connections = {}, [], 0
        while not self.listen(tls):
            self.close()

    def listen(self, tls):
        self.listeners = [Listener(self, socket.AF_INET, ("127.0.0.1", 0), tls)]
        self.port = self.listeners[0].socket.getsockname()[1]
        try:
            self.listeners.append(Listener(self, socket.AF_INET6, ("::1", self.port), tls))
        except OSError as error:
            return error.errno != errno.EADDRINUSE  # any other: the machine has no IPv6
        return True

    def close(self):
        for listener in self.listeners:
            listener.close()

    def url(self, path="/", host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.port}{path}"

    def page(self, body=b"", type="text/plain", path="/page", **more):
        """Serves `body` at `path`, and returns its URL."""
        body = body.encode() if isinstance(body, str) else body
        self.routes[path] = lambda handler: handler.reply(body, type, **more)
        return self.url(path)

    def redirect(self, to, status=302, path="/moved"):
        return self.page(path=path, status=status, headers=[("Location", to)])

    def stream(self, pieces):
        """Sends these bytes in place of a response, and hangs up."""
        def send(handler):
            handler.close_connection = True
            for piece in pieces:
                handler.wfile.write(piece)
        self.routes["/stream"] = send
        return self.url("/stream")


@pytest.fixture
def sites():
    started = []

    def start(tls=None):
        started.append(Site(tls))
        return started[-1]

    yield start
    for site in started:
        site.close()


@pytest.fixture
def site(sites):
    return sites()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """Self-signed, and for 127.0.0.1 only. With Schannel, an older libcurl reads only DNS names."""
    folder = tmp_path_factory.mktemp("tls")
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes "
                   "-keyout key.pem -out cert.pem -days 2 -subj /CN=test "
                   "-addext subjectAltName=IP:127.0.0.1,DNS:127.0.0.1".split(),
                   cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem"


@pytest.fixture
def secure_site(sites, certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_name("key.pem"))
    return sites(tls)


class Client:
    def __init__(self, server):
        self.server = server

    def __call__(self, url, **arguments):
        result = self.server.call("http_request", url=url, **arguments)
        assert not result.get("isError"), result
        assert json.loads(text_of(result)) == result["structuredContent"]
        return result["structuredContent"]

    def error(self, url, **arguments):
        return self.server.error("http_request", url=url, **arguments)


@pytest.fixture
def allowing(serve):
    def start(*hosts, options=(), **more):
        server = serve(*(f"--allow-host={host}" for host in hosts), *options, **more)
        server.initialize()
        return Client(server)
    return start


@pytest.fixture
def fetch(allowing):
    return allowing("127.0.0.1")
