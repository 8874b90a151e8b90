"""Proxies from the environment. The one here leads only to the test's own servers."""
import os
import select
import socket

import pytest

from systems import not_on_windows


@pytest.fixture
def proxy(sites):
    return sites()


@pytest.fixture
def behind(allowing, certificate):
    def start(*hosts, **variables):
        return allowing(*hosts, env={**os.environ, "SSL_CERT_FILE": str(certificate), **variables})
    return start


def open_tunnel(proxy, site):
    def relay(handler):
        handler.close_connection = True
        with socket.create_connection(("127.0.0.1", site.port)) as far:
            handler.wfile.write(b"HTTP/1.1 200 Tunnel\r\nX-Proxy: 1\r\n\r\n")
            other = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
    proxy.routes[f"127.0.0.1:{site.port}"] = relay


@pytest.mark.parametrize("variable, is_used", [
    ("http_proxy", True), ("all_proxy", True), ("ALL_PROXY", True), ("https_proxy", False),
    pytest.param("HTTP_PROXY", False, marks=not_on_windows("a variable's name has no case"))])
def test_the_variables_for_http(behind, proxy, site, variable, is_used):
    behind("127.0.0.1", **{variable: proxy.url()})(site.url())
    assert [seen.path for seen in proxy.seen] == [site.url()] * is_used
    assert site.connections == (not is_used)


@pytest.mark.parametrize("variable, is_used", [
    ("https_proxy", True), ("HTTPS_PROXY", True), ("all_proxy", True), ("http_proxy", False)])
def test_the_variables_for_https(behind, proxy, secure_site, variable, is_used):
    open_tunnel(proxy, secure_site)
    fetch = behind("127.0.0.1", **{variable: proxy.url(host="me:secret@127.0.0.1")})
    result = fetch(secure_site.page("inside", status=201), headers={"X-Key": "1"})
    assert (result["statusCode"], result["body"]) == (201, "inside")
    assert "x-proxy" not in result["headers"]
    assert "Proxy-Authorization" not in secure_site.seen[0].headers
    assert [(seen.method, seen.headers["Proxy-Authorization"], seen.headers["X-Key"])
            for seen in proxy.seen] == [("CONNECT", "Basic bWU6c2VjcmV0", None)] * is_used


def test_the_proxy_of_the_scheme_comes_first_unless_empty(behind, proxy, site, sites):
    other = sites()
    behind("127.0.0.1", http_proxy=proxy.url(), all_proxy=other.url())(site.url())
    assert (proxy.connections, other.connections) == (1, 0)
    behind("127.0.0.1", http_proxy="", all_proxy=other.url())(site.url())
    assert (other.connections, site.connections) == (1, 0)


@pytest.mark.parametrize("exceptions, is_direct", [
    ({"no_proxy": "*"}, True), ({"no_proxy": "a.test, localhost"}, True),
    ({"NO_PROXY": "localhost"}, True), ({"no_proxy": "host"}, False)])
def test_no_proxy(behind, proxy, site, exceptions, is_direct):
    behind("localhost", http_proxy=proxy.url(), **exceptions)(site.url(host="localhost"))
    assert (site.connections, proxy.connections) == (is_direct, not is_direct)


@pytest.mark.parametrize("exceptions", ["", "*"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::1]"])
def test_a_wildcard_still_reaches_nothing_private(behind, proxy, site, host, exceptions):
    fetch = behind("*", http_proxy=proxy.url(), no_proxy=exceptions)
    assert "which is not public" in fetch.error(site.url(host=host))
    assert (proxy.connections, site.connections) == (0, 0)


@pytest.mark.parametrize("hosts, words", [
    (["127.0.0.1"], "localhost is not allowed"), (["127.0.0.1", "*"], "which is not public")])
def test_a_redirect_is_still_checked(behind, proxy, site, hosts, words):
    proxy.redirect(site.url(host="localhost"), path=site.url())
    assert words in behind(*hosts, http_proxy=proxy.url()).error(site.url())
    assert (len(proxy.seen), site.connections) == (1, 0)


def test_a_tunnel_that_is_refused_is_an_error(behind, proxy, secure_site):
    proxy.page(path=f"127.0.0.1:{secure_site.port}", status=407)
    message = behind("127.0.0.1", https_proxy=proxy.url()).error(secure_site.url(), method="POST")
    assert "407" in message and "https_proxy" in message and "was sent" not in message


@pytest.mark.parametrize("form", ["odd://me:secret@127.0.0.1:{}", "http://me:secret@127.0.0.1:{}x"])
def test_a_bad_proxy_is_named_without_its_password(behind, proxy, site, form):
    message = behind("127.0.0.1", http_proxy=form.format(proxy.port)).error(site.url())
    assert "http_proxy" in message and "secret" not in message
    assert site.connections == 0
