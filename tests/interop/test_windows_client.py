"""The official TypeScript client, on Windows' own Node.js, starts what `tenon setup` wrote."""
import json
import os
import subprocess

from harness import PATIENCE, TENON, text_of
from interop import installed
from systems import Path, only_on_windows


@only_on_windows
def test_it_starts_the_entry_of_claude_desktop(tmp_path):
    installed.npm_package("@modelcontextprotocol/sdk")
    folder = tmp_path / "Åse's 日本 files"
    folder.mkdir()
    subprocess.run([TENON, "setup", "claude-desktop", "--write", folder], check=True,
                   capture_output=True, timeout=PATIENCE)
    settings = Path(os.environ["HOME"]) / "AppData/Roaming/Claude/claude_desktop_config.json"
    entry = json.loads(settings.read_bytes())["mcpServers"]["tenon"]

    text = "é 🙂\r\n\x1a" * 2000
    calls = {"write_file": {"path": "ü.txt", "content": text}, "read_text_file": {"path": "Ü.TXT"}}
    plan = {"command": [entry["command"], *entry["args"]],
            "calls": [{"name": name, "arguments": values} for name, values in calls.items()]}
    # Under wine, Node.js cannot use the pipes of Python.
    (tmp_path / "plan").write_text(json.dumps(plan))
    with open(tmp_path / "plan") as stdin, open(tmp_path / "report", "w") as stdout, \
            open(tmp_path / "errors", "w") as stderr:
        done = subprocess.run([installed.windows_node(), installed.HERE / "typescript_client.js",
                               "sdk-1"], stdin=stdin, stdout=stdout, stderr=stderr,
                              timeout=PATIENCE)
    assert done.returncode == 0, (tmp_path / "errors").read_text()
    report = json.loads((tmp_path / "report").read_bytes())
    assert (report["server"], report["complaints"]) == ("tenon", [])
    assert set(calls) < set(report["tools"])
    assert text_of(report["answers"][1]) == text
    assert (folder / "ü.txt").read_bytes() == text.encode()
