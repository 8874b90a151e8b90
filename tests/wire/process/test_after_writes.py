"""A command starts after the writes that were sent before it."""
import os
import shutil

import pytest

from core import HELPER, receive_results
from harness import text_of, tool_call
from systems import WINDOWS, Path


@pytest.mark.skipif("files" not in os.environ.get("TENON_TOOLSETS", "files"),
                    reason="needs the files toolset")
def test_a_command_sees_the_edit_that_was_sent_with_it(serve, tmp_path):
    cat, *words = [str(Path(HELPER)), "cat"] if WINDOWS else [shutil.which("cat")]
    (tmp_path / "text").write_text("edition 0.")
    server = serve("--allow-command", cat, tmp_path)
    for number in range(1, 21):
        edits = [{"oldText": f"{number - 1}.", "newText": f"{number}."}]
        server.send(tool_call("edit", "edit_file", {"path": "text", "edits": edits}),
                    tool_call("run", "run_command", {"command": cat, "args": [*words, "text"]}))
        assert f"edition {number}." in text_of(receive_results(server, 2)["run"])
