"""The official conformance suite, run through bridge.js against conformance_server.c."""
import fnmatch
import json
import re
import subprocess
import urllib.request

import pytest

from harness import BUILD, PATIENCE, line_of, request
from interop import installed

OLD_SUITE, NEW_SUITE = "conformance-0.1", "conformance-0.2"

BOTH_ERAS = ["tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-audio",
             "tools-call-embedded-resource", "tools-call-mixed-content", "tools-call-error",
             "tools-call-with-progress"]
HANDSHAKE = ["server-initialize", "ping", *BOTH_ERAS]
STATELESS = ["server-stateless", "caching", "input-required-result-unsupported-methods", *BOTH_ERAS]

RUNS = [(suite, revision, scenario)
        for suite, revision, scenarios in [(OLD_SUITE, "2025-11-25", HANDSHAKE),
                                           (NEW_SUITE, "2025-11-25", HANDSHAKE),
                                           (NEW_SUITE, "2026-07-28", STATELESS)]
        for scenario in scenarios]

SCENARIOS_THAT_DO_NOT_APPLY = {
    "tenon has no HTTP transport": ["server-session-lifecycle", "server-sse-*", "http-*",
                                    "dns-rebinding-protection"],
    "tenon serves tools only": ["resources-*", "sep-2164-resource-not-found", "prompts-*",
                                "completion-complete"],
    "tenon sends no log messages": ["logging-set-level", "tools-call-with-logging"],
    "no tool asks the client for input": ["tools-call-sampling", "tools-call-elicitation",
                                          "elicitation-*", "input-required-result-*"],
    "it wants a schema with $schema and $defs, which tenon never writes": ["json-schema-2020-12"],
    "tenon has no extensions": ["tasks-*", "sep-2640-skills-*"],
}

# Every other check of a scenario must succeed, and these must not, so that the list stays true.
CHECKS_THAT_DO_NOT_APPLY = {
    "server-initialize": {
        "server-session-id-visible-ascii": "sessions belong to HTTP",
    },
    "caching": {
        "sep-2549-prompts-list-caching-hints": "tenon has no prompts",
        "sep-2549-resources-list-caching-hints": "tenon has no resources",
        "sep-2549-resources-templates-list-caching-hints": "tenon has no resources",
        "sep-2549-resources-read-caching-hints": "tenon has no resources",
    },
    "server-stateless": {
        "sep-2575-http-server-header-mismatch-400": "headers belong to HTTP",
        "sep-2575-server-rejects-undeclared-capability": "no tool needs a client's capability",
        "sep-2575-missing-capability-http-400": "no tool needs a client's capability",
        "sep-2575-server-sends-prompts-list-changed-on-subscription": "tenon has no prompts",
    },
}


def run_suite(suite, *arguments):
    command = [installed.node(22), installed.npm_package(suite) / "dist/index.js", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          timeout=PATIENCE).stdout


@pytest.fixture
def url():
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


@pytest.mark.parametrize("suite, revision, scenario", RUNS)
def test_scenario(url, tmp_path, suite, revision, scenario):
    output = run_suite(suite, "server", "--url", url, "--scenario", scenario,
                       "--spec-version", revision, "--output-dir", tmp_path)
    checks = [check for path in tmp_path.glob("*/checks.json")
              for check in json.loads(path.read_text())]
    excused = CHECKS_THAT_DO_NOT_APPLY.get(scenario, {})
    assert any(check["id"] not in excused for check in checks), output
    assert [(check["id"], check["status"], check.get("errorMessage")) for check in checks
            if (check["status"] == "SUCCESS") == (check["id"] in excused)] == []


@pytest.mark.parametrize("suite", [OLD_SUITE, NEW_SUITE])
def test_every_scenario_is_run_or_has_a_reason_not_to_be(suite):
    left = set(re.findall(r"^  - (\S+)", run_suite(suite, "list", "--server"), re.MULTILINE))
    run = {scenario for its_suite, _, scenario in RUNS if its_suite == suite}
    assert run <= left
    for patterns in SCENARIOS_THAT_DO_NOT_APPLY.values():
        left -= {name for pattern in patterns for name in fnmatch.filter(left, pattern)}
    assert left <= run
