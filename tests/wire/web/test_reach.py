"""Where a request may go: hosts, addresses, TLS and redirects, and what it takes along."""
import os
import pathlib
import socket
import sys

import pytest

SECRETS = {"Authorization": "Bearer secret", "X-Key": "secret", "Cookie": "a=secret"}


def test_a_host_that_is_not_allowed_is_not_contacted(fetch, site):
    for host in ("localhost", "127.0.0.1@localhost"):
        message = fetch.error(site.url(host=host))
        assert "The allowed hosts are: 127.0.0.1." in message
        assert "--allow-host localhost" in message
    assert site.connections == 0


def test_a_host_that_was_named_may_be_private(allowing, site):
    assert allowing("*", "LocalHost.")(site.url(host="LOCALHOST"))["body"] == "hello"


@pytest.mark.skipif(sys.platform != "linux", reason="libcurl may lack international names here")
def test_an_international_name_is_converted_and_then_checked(allowing, site):
    wide = "\N{FULLWIDTH LATIN SMALL LETTER L}ocalhost"
    assert allowing(wide)(site.url(host=wide))["body"] == "hello"
    assert site.seen[0].headers["Host"] == f"localhost:{site.port}"
    assert "which is not public" in allowing("*").error(site.url(host=wide))


def test_an_ipv6_address_can_be_named(allowing, site):
    if len(site.listeners) < 2:
        pytest.skip("this machine has no IPv6")
    assert allowing("::1")(site.url(host="[0::1]"))["body"] == "hello"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "0177.0.0.1",
                                  "127.1", "[::1]", "[::ffff:127.0.0.1]"])
def test_a_wildcard_does_not_reach_loopback_by_any_spelling(allowing, site, host):
    if "[" in host and len(site.listeners) < 2:
        pytest.skip("this machine has no IPv6")
    assert "which is not public" in allowing("*").error(site.url(host=host))
    assert site.connections == 0


def test_netrc_is_ignored(fetch, site):
    netrc = pathlib.Path(os.environ["HOME"]) / ".netrc"
    netrc.write_text("default login me password secret\n")
    assert fetch(site.url())["body"] == "hello"
    assert site.seen[0].headers["Authorization"] is None


def test_a_connection_that_fails_gives_the_reason(allowing):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        message = allowing("127.0.0.1", options=["--timeout", "5"]).error(url)
    assert f"The request to {url} failed" in message and "connect" in message.lower()


@pytest.fixture
def trusting(allowing, certificate):
    return allowing("127.0.0.1", "localhost", env={**os.environ, "SSL_CERT_FILE": str(certificate)})


def test_tls_with_a_trusted_certificate(trusting, secure_site):
    assert trusting(secure_site.url())["body"] == "hello"


def test_tls_with_an_unknown_certificate(fetch, secure_site):
    assert "certificate" in fetch.error(secure_site.url())
    assert not secure_site.seen


def test_tls_with_the_certificate_of_another_host(trusting, secure_site):
    assert "certificate" in trusting.error(secure_site.url(host="localhost"))
    assert not secure_site.seen


@pytest.mark.parametrize("location, path", [
    ("/b", "/b"), ("b?x=1#part", "/dir/b?x=1"), ("../b c", "/b%20c"), ("?q", "/dir/a?q"),
    ("//127.0.0.1:{port}/b", "/b")])
def test_a_relative_redirect(fetch, site, location, path):
    result = fetch(site.redirect(location.format(port=site.port), path="/dir/a"))
    assert (result["url"], result["body"]) == (site.url(path), "hello")
    assert "location" not in result["headers"]


def test_five_redirects_are_followed_and_no_more(fetch, site):
    for hop in range(1, 7):
        site.redirect(f"/{hop - 1}", path=f"/{hop}")
    assert fetch(site.url("/5"))["url"] == site.url("/0")
    site.seen.clear()
    assert "more than 5 redirects" in fetch.error(site.url("/6"))
    assert len(site.seen) == 6


@pytest.mark.parametrize("status, method, then", [
    (301, "POST", "GET"), (302, "POST", "GET"), (303, "POST", "GET"), (303, "PUT", "GET"),
    (303, "HEAD", "HEAD"), (301, "PUT", "PUT"), (302, "DELETE", "DELETE"), (307, "POST", "POST"),
    (308, "PATCH", "PATCH")])
def test_the_method_after_a_redirect(fetch, site, status, method, then):
    body = "" if method == "HEAD" else "data"
    assert fetch(site.redirect("/", status), method=method, body=body)["method"] == then
    last = site.seen[1]
    kept = then not in ("GET", "HEAD")
    assert (last.method, last.body) == (then, b"data" if kept else b"")
    assert ("Content-Type" in last.headers) == kept


def test_a_post_that_goes_on_as_a_get_loses_only_its_content_headers(fetch, site):
    headers = {"Content-Language": "en", "X-Kept": "1", "Content-Type": "text/plain"}
    fetch(site.redirect("/", 303), method="POST", body="data", headers=headers)
    assert [name for name in headers if name in site.seen[1].headers] == ["X-Kept"]


def test_a_location_without_a_redirect_status_is_not_followed(fetch, site):
    assert fetch(site.redirect("/", 201))["statusCode"] == 201


@pytest.mark.parametrize("hosts, words", [
    (["127.0.0.1"], "localhost is not allowed"), (["127.0.0.1", "*"], "which is not public")])
def test_a_redirect_is_checked_as_the_request_was(allowing, site, sites, hosts, words):
    other = sites()
    assert words in allowing(*hosts).error(site.redirect(other.url(host="localhost")))
    assert other.connections == 0


def test_a_redirect_cannot_reuse_the_connection_of_a_named_host(allowing, site):
    url = site.redirect(site.url(host="localhost"))
    assert "which is not public" in allowing("127.0.0.1", "*").error(url)
    assert len(site.seen) == 1


@pytest.mark.parametrize("location", ["ftp://127.0.0.1:{port}/", "file://{file}", "http://["])
def test_a_redirect_to_another_scheme_is_refused(fetch, site, location):
    url = site.redirect(location.format(port=site.port, file=__file__))
    assert "not a valid http or https URL" in fetch.error(url)
    assert site.connections == 1


def test_credentials_stay_within_their_origin(fetch, site):
    site.redirect(site.url())
    fetch(site.url("/moved", host="me:secret@127.0.0.1"), headers={"X-Key": "secret"})
    first, second = site.seen
    assert second.headers["Authorization"] == first.headers["Authorization"] is not None
    assert second.headers["X-Key"] == "secret"


@pytest.mark.parametrize("headers", [SECRETS, {}])
@pytest.mark.parametrize("change", ["host", "port", "scheme"])
def test_credentials_do_not_leave_their_origin_or_come_back(trusting, site, sites, secure_site,
                                                            change, headers):
    other = {"host": site, "port": sites(), "scheme": secure_site}[change]
    other.redirect(site.url(), path="/back")
    site.redirect(other.url("/back", host="localhost" if change == "host" else "127.0.0.1"))
    trusting(site.url("/moved", host="me:secret@127.0.0.1"), headers=headers)
    first, *later = site.seen + (other.seen if other is not site else [])
    assert "Authorization" in first.headers and len(later) == 2
    assert not any(name in seen.headers for seen in later for name in SECRETS)


def test_a_redirect_may_name_a_user_only_within_its_origin(fetch, site, sites):
    other = sites()
    fetch(site.redirect(other.url(host="you:word@127.0.0.1")))
    assert "Authorization" not in other.seen[0].headers
    site.redirect(site.url(host="you:word@127.0.0.1"))
    fetch(site.url("/moved", host="me:secret@127.0.0.1"))
    assert site.seen[-1].headers["Authorization"] == "Basic eW91OndvcmQ="


@pytest.mark.parametrize("status, method", [(307, "POST"), (308, "POST"), (302, "PUT")])
def test_a_body_does_not_leave_its_origin(fetch, site, sites, status, method):
    other = sites()
    result = fetch(site.redirect(other.url(), status), method=method, body="secret")
    assert (result["statusCode"], result["headers"]["location"]) == (status, other.url())
    assert "not followed" in result["note"] and other.connections == 0


def test_a_post_goes_to_another_origin_as_a_get(fetch, site, sites):
    other = sites()
    fetch(site.redirect(other.url(), 303), method="POST", body="secret")
    assert (other.seen[0].method, other.seen[0].body) == ("GET", b"")


def test_an_error_says_whether_a_change_was_sent(fetch, site, secure_site):
    warning = "POST was sent, and may have taken effect"
    assert warning in fetch.error(site.stream([]), method="POST")
    assert warning in fetch.error(site.redirect(site.url(host="localhost"), 303), method="POST")
    assert "was sent" not in fetch.error(site.stream([]))
    untrusted = fetch.error(secure_site.url(), method="POST")
    assert "was sent" not in untrusted and "SSL_CERT_FILE" in untrusted


def test_cookies_are_not_kept(fetch, site):
    fetch(site.page(status=302, headers=[("Location", "/"), ("Set-Cookie", "a=1")]))
    assert "Cookie" not in site.seen[1].headers
