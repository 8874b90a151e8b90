"""Fixtures for every test that starts a program, and a TAP report for Meson."""
import os
import subprocess

import pytest

from harness import Server
from quick import Times
from systems import WINDOWS, WINE, Path, WindowsPopen, wine_session

if WINDOWS:
    subprocess.Popen = WindowsPopen

    @pytest.fixture
    def tmp_path(tmp_path):
        return Path(tmp_path)

if WINE:
    @pytest.fixture(scope="session", autouse=True)
    def wine():
        with wine_session():
            yield


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees, or writes in, the real home folder."""
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "USERPROFILE", "APPDATA",
                 "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    """No request goes by way of the machine's own proxy."""
    for name in ("http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "no_proxy",
                 "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def serve():
    """Starts servers. Each one still open at the end must exit with 0 when its input ends."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    try:
        for server in servers:
            if server.process.returncode is None:
                server.close()
    finally:
        for server in servers:
            server.kill()


class Tap:
    def __init__(self):
        self.count = 0
        self.reports = []

    def emit(self, name, reports):
        self.count += 1
        name = name.replace("#", "")[:200]
        failures = [report for report in reports if report.failed]
        skips = [report for report in reports if report.skipped]
        note = f" # SKIP {skips[0].longrepr[2]}" if skips and not failures else ""
        print(f"{'not ok' if failures else 'ok'} {self.count} - {name}{note}", flush=True)
        for report in failures:
            for line in report.longreprtext.splitlines():
                print(f"# {line[:500]}")

    def pytest_collectreport(self, report):
        if not report.passed:
            self.emit(report.nodeid, [report])

    def pytest_runtest_logreport(self, report):
        self.reports.append(report)
        if report.when == "teardown":
            self.emit(report.nodeid, self.reports)
            self.reports = []

    def pytest_unconfigure(self):
        print(f"1..{self.count}")


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="report in the Test Anything Protocol")


def pytest_configure(config):
    if config.getoption("tap"):
        config.option.verbose = 0  # Comparisons read it, though the terminal's report is off.
        config.pluginmanager.register(Tap())
        config.pluginmanager.register(Times(is_quick="TENON_QUICK" in os.environ))
