"""When the tool is served, what it sends, and what its result says of the response."""
import base64
import os
import pathlib
import subprocess
import threading

import pytest

from harness import PATIENCE, TENON, tool_call
from systems import LINUX

linux_only = pytest.mark.skipif(not LINUX, reason="it needs Linux's loader")


@pytest.mark.parametrize("options", [[], ["--allow-host", "127.0.0.1", "--read-only"]])
def test_the_tool_is_absent_unless_allowed(serve, options):
    server = serve(*options)
    server.initialize()
    assert "http_request" not in server.tools()


def test_the_listing_names_the_hosts_and_the_effects(allowing):
    tool = allowing("127.0.0.1", "*.example.com", "*").server.tools()["http_request"]
    assert tool["description"].endswith("Allowed hosts: 127.0.0.1, *.example.com, any public host.")
    hints = tool["annotations"]
    assert not hints.get("readOnlyHint") and not hints.get("idempotentHint")
    assert hints.get("openWorldHint", True) and hints.get("destructiveHint", True)


@pytest.mark.parametrize("host", ["https://example.com", "example.com:8080", "a.test,b.test"])
def test_a_host_that_could_never_match_stops_the_start(host):
    run = subprocess.run([TENON, "--allow-host", host], input="", capture_output=True, text=True)
    assert run.returncode != 0 and f"--allow-host '{host}' is not a host" in run.stderr


@linux_only
def test_the_server_maps_neither_library(fetch, site):
    assert fetch(site.page("<p>a", "text/html"))["body"] == "a"
    maps = pathlib.Path(f"/proc/{fetch.server.process.pid}/maps").read_text()
    assert "libcurl" not in maps and "libgumbo" not in maps


@linux_only
def test_without_libcurl_the_call_says_so(allowing, site, tmp_path):
    (tmp_path / "libcurl.so.4").touch()
    fetch = allowing("127.0.0.1", env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    assert "Install libcurl" in fetch.error(site.url())


@linux_only
def test_without_gumbo_a_page_comes_as_html(allowing, site, tmp_path):
    for version in range(1, 10):
        (tmp_path / f"libgumbo.so.{version}").touch()
    fetch = allowing("127.0.0.1", env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    result = fetch(site.page("<p>a", "text/html"))
    assert result["body"] == "<p>a" and "gumbo library must be installed" in result["note"]


def test_a_result_has_these_fields(fetch, site):
    url = site.stream([b"HTTP/1.1 200 Fine\r\nContent-Type: text/plain\r\nX-Tag: a\r\n"
                       b"x-tag:  b \r\nX-Long: one\r\n two\r\nX-Empty:\r\n\r\nh\xc3\xa9"])
    result = fetch(url + "#part")
    assert 0 <= result.pop("responseTimeMs") <= 30000
    assert result == {
        "url": url, "method": "GET", "statusCode": 200, "statusMessage": "Fine", "body": "hé",
        "headers": {"content-type": "text/plain", "x-tag": "a, b", "x-long": "one two",
                    "x-empty": ""},
        "contentType": "text/plain", "contentLength": 3, "truncated": False}


def test_interim_responses_and_trailers_are_not_headers(fetch, site):
    result = fetch(site.stream([
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n",
        b"HTTP/1.1 302 \r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\nLocation: /\r\n\r\n"]))
    assert (result["statusCode"], result["statusMessage"], result["body"]) == (302, "Found", "hi")
    assert result["headers"] == {"transfer-encoding": "chunked"}


@pytest.mark.parametrize("status", [404, 500])
def test_an_error_status_is_an_ordinary_result(fetch, site, status):
    result = fetch(site.page("sorry", status=status))
    assert (result["statusCode"], result["body"]) == (status, "sorry")


@pytest.mark.parametrize("method, length", [
    ("GET", None), ("HEAD", None), ("DELETE", None), ("OPTIONS", None),
    ("POST", "0"), ("PUT", "0"), ("PATCH", "0")])
def test_methods_without_a_body(fetch, site, method, length):
    result = fetch(site.url(), method=method, body="")
    (seen,) = site.seen
    assert (seen.method, result["method"]) == (method, method)
    assert (seen.headers["Content-Length"], seen.headers["Content-Type"]) == (length, None)
    assert result["body"] == ("" if method == "HEAD" else "hello")


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
def test_a_body_arrives_whole(fetch, site, method):
    body = "é\0\r\n" * 300000
    fetch(site.url(), method=method, body=body)
    (seen,) = site.seen
    assert (seen.method, seen.body, seen.headers["Expect"]) == (method, body.encode(), None)


@pytest.mark.parametrize("arguments, sent", [
    ({}, "application/json"),
    ({"content_type": "text/csv"}, "text/csv"),
    ({"headers": {"content-type": "text/csv"}}, "text/csv"),
    ({"headers": {"Content-Type": "text/csv"}, "content_type": "text/csv"}, "text/csv")])
def test_the_type_of_a_body(fetch, site, arguments, sent):
    fetch(site.url(), method="POST", body="x", **arguments)
    assert site.seen[0].headers.get_all("Content-Type") == [sent]


def test_headers_arrive_in_order(fetch, site):
    fetch(site.url(), headers={"X-B": " 1 ", "X-Empty": " ", "User-Agent": "me"})
    assert site.seen[0].headers.items()[-3:] == [
        ("X-B", "1"), ("X-Empty", ""), ("User-Agent", "me")]
    assert site.seen[0].headers.get_all("User-Agent") == ["me"]


def test_a_url_may_be_written_as_people_type_it(fetch, site):
    fetch(f" HTTP://127.0.0.1:{site.port}/a b/é%2F?q=ü x&r=%26=1\n")
    assert site.seen[0].path.lower() == "/a%20b/%c3%a9%2f?q=%c3%bc+x&r=%26=1"


def test_credentials_in_the_url_are_sent_and_not_repeated(fetch, site):
    result = fetch(site.url(host="me:p%40ss@127.0.0.1"))
    assert site.seen[0].headers["Authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()
    assert result["url"] == site.url()


@pytest.mark.parametrize("arguments, words", [
    ({"headers": {"X-A": "1\r\nX-B: 2"}}, "X-A holds a CR, LF or NUL"),
    ({"headers": {"X-A": "1\n"}}, "X-A holds a CR, LF or NUL"),
    ({"headers": {"X-A": "1\x002"}}, "X-A holds a CR, LF or NUL"),
    ({"headers": {"X-A\r\nX-B": "2"}}, "is not a header name"),
    ({"headers": {"Host ": "x"}}, "'Host ' is not a header name"),
    ({"headers": {"Host:": "x"}}, "'Host:' is not a header name"),
    ({"headers": {"": "x"}}, "'' is not a header name"),
    ({"headers": {"hOST": "x"}}, "hOST follows from the URL"),
    ({"headers": {"Content-Length": "1"}}, "Content-Length follows from"),
    ({"headers": {"Transfer-Encoding": "chunked"}}, "Transfer-Encoding follows from"),
    ({"headers": {"Expect": "100-continue"}}, "Expect follows from"),
    ({"method": "POST", "content_type": "a/b\r\nX: 1"}, "Content-Type holds a CR"),
    ({"method": "POST", "content_type": "a/b", "headers": {"Content-Type": "c/d"}}, "only one"),
    ({"body": "x"}, "A GET request has no body"),
    ({"method": "HEAD", "body": "x"}, "A HEAD request has no body"),
    ({"method": "POST", "start_index": 5}, "start_index is only for GET")])
def test_a_bad_request_is_not_sent(fetch, site, arguments, words):
    assert words in fetch.error(site.url(), **arguments)
    assert site.connections == 0


@pytest.mark.parametrize("url, words", [
    ("", "must start with http"),
    ("127.0.0.1:{port}/", "must start with http"),
    ("ftp://127.0.0.1:{port}/", "must start with http"),
    ("file://{file}", "must start with http"),
    ("http://", "is malformed"),
    ("http://127.0.0.1:{port}x/", "is malformed"),
    ("http://127.0.0.1:{port}/a\r\nX: 1", "is malformed")])
def test_a_bad_url_is_refused(fetch, site, url, words):
    assert words in fetch.error(url.format(port=site.port, file=__file__))
    assert site.connections == 0


def test_requests_do_not_wait_for_each_other(fetch, site):
    def answer_after_the_other(handler):
        assert fetch(site.url())["body"] == "hello"
        handler.reply(b"late")
        done.set()

    done = threading.Event()
    site.routes["/slow"] = answer_after_the_other
    fetch.server.send(tool_call("slow", "http_request", {"url": site.url("/slow")}))
    assert done.wait(PATIENCE)
    assert fetch.server.receive()["result"]["structuredContent"]["body"] == "late"
