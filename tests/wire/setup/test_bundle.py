"""The .mcpb, unpacked and started as Claude Desktop does it."""
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from harness import ROOT, TENON


@pytest.mark.skipif(not shutil.which("zip"), reason="zip is absent")
def test_the_bundle_serves_its_folders_though_unpacked_without_modes(serve, tmp_path):
    made = subprocess.run([ROOT / "packaging/mcpb", TENON, tmp_path], capture_output=True,
                          text=True, check=True)
    unpacked, folder = tmp_path / "Claude's $HOME", tmp_path / 'a "b"; $(c)'
    folder.mkdir()
    zipfile.ZipFile(made.stdout.strip()).extractall(unpacked)
    (unpacked / "server/tenon").chmod(0o600)

    manifest = json.loads((unpacked / "manifest.json").read_text())
    launch = manifest["server"]["mcp_config"]
    words = [word.replace("${__dirname}", str(unpacked))
             .replace("${user_config.folders}", str(folder)) for word in launch["args"]]
    server = serve(*words, program=launch["command"], cwd="/")
    assert server.initialize()["serverInfo"]["version"] == manifest["version"]
    assert manifest["compatibility"]["platforms"] == [sys.platform]
    if "list_allowed_directories" in server.tools():
        assert str(folder) in server.text("list_allowed_directories")
    assert server.stderr() == ""
