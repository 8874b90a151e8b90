"""The official conformance suite, run through bridge.js against conformance_server.c."""
import contextlib
import fnmatch
import json
import re
import subprocess
import urllib.request

import pytest

from harness import BUILD, PATIENCE, line_of, request
from interop import installed

OLD_SUITE, NEW_SUITE = "conformance-0.1", "conformance-0.2"

# How many scenarios must pass in each suite, of how many that it has.
COUNTS = {OLD_SUITE: (26, 32), NEW_SUITE: (40, 65)}
REVISIONS = {OLD_SUITE: ["2025-11-25"], NEW_SUITE: ["2025-11-25", "2026-07-28"]}

SCENARIOS_THAT_DO_NOT_APPLY = {
    "tenon has no HTTP transport": ["server-session-lifecycle", "server-sse-*", "http-*",
                                    "dns-rebinding-protection"],
    "logging is deprecated": ["logging-set-level", "tools-call-with-logging"],
    "sampling is deprecated": ["tools-call-sampling", "input-required-result-basic-sampling",
                               "input-required-result-multiple-input-requests",
                               "input-required-result-capability-check"],
    "tenon has no extensions": ["tasks-*", "sep-2640-skills-*"],
}

# Every other check of a scenario must succeed, and these must not, so that the list stays true.
CHECKS_THAT_DO_NOT_APPLY = {
    "server-session-id-visible-ascii": "sessions belong to HTTP",
    "sep-2575-http-server-header-mismatch-400": "headers belong to HTTP",
    "sep-2575-server-rejects-undeclared-capability": "the capability must be sampling",
}


def applies(scenario):
    return not any(fnmatch.fnmatch(scenario, pattern)
                   for patterns in SCENARIOS_THAT_DO_NOT_APPLY.values() for pattern in patterns)


def is_as_expected(check):
    return (check["status"] == "SUCCESS") != (check["id"] in CHECKS_THAT_DO_NOT_APPLY)


def run_suite(suite, *arguments):
    command = [installed.node(22), installed.npm_package(suite) / "dist/index.js", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          timeout=PATIENCE).stdout


@contextlib.contextmanager
def bridged_server():
    command = [installed.node(22), installed.HERE / "bridge.js",
               BUILD / "tests/interop/conformance-server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bridge:
        try:
            url = bridge.stdout.readline().decode().strip()
            # Some checks allow half a second, which the server's start must not eat into.
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(url, line_of(request(0, "ping")), PATIENCE).close()
            yield url
            bridge.stdin.close()
            assert bridge.wait(PATIENCE) == 0
        finally:
            bridge.kill()


def checks_by_scenario(suite, revision, folder):
    """One run for all of a revision's scenarios, since starting the suite is most of the cost."""
    with bridged_server() as url:
        output = run_suite(suite, "server", "--url", url, "--suite", "all",
                           "--spec-version", revision, "--output-dir", folder)
    found = {re.fullmatch(r"server-(.*)-\d{4}-\d\d-\d\dT.*", path.parent.name)[1]:
             json.loads(path.read_text()) for path in folder.glob("*/checks.json")}
    assert found, output
    return found


@pytest.mark.parametrize("suite", [OLD_SUITE, NEW_SUITE])
def test_every_scenario_passes_or_has_a_reason_not_to_apply(suite, tmp_path):
    listed = re.findall(r"^  - (\S+)", run_suite(suite, "list", "--server"), re.MULTILINE)
    passed, faults = set(), []
    for revision in REVISIONS[suite]:
        for scenario, checks in checks_by_scenario(suite, revision, tmp_path / revision).items():
            if not applies(scenario):
                continue
            faults += [(revision, scenario, check["id"], check["status"], check.get("errorMessage"))
                       for check in checks if not is_as_expected(check)]
            if any(check["status"] == "SUCCESS" for check in checks):
                passed.add(scenario)
    assert faults == []
    assert passed == set(filter(applies, listed))
    assert (len(passed), len(listed)) == COUNTS[suite]
