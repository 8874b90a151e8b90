"""The export formats against the providers' own SDKs. Nothing here reaches a provider."""
import json
import subprocess

import pytest

from commands import ODD_SERVER, exported
from core import TEST_SERVER
from harness import PATIENCE, ROOT
from interop.installed import node, npm_package

IMPORTS = """
import type OpenAI from "openai";
import type Anthropic from "@anthropic-ai/sdk";
import type { Tool as GeminiTool } from "@google/genai";
"""
TYPES = {
    "openai": "OpenAI.Chat.ChatCompletionFunctionTool",
    "openai-strict": "OpenAI.Chat.ChatCompletionFunctionTool",
    "openai-responses": "OpenAI.Responses.FunctionTool",
    "openai-responses-strict": "OpenAI.Responses.FunctionTool",
    "anthropic": "Anthropic.Tool",
    "gemini": "GeminiTool",
}


def all_tools(format):
    return (exported(format, "--all") + exported(format, "mirror", program=TEST_SERVER) +
            exported(format, program=ODD_SERVER))


@pytest.fixture
def project(tmp_path):
    """A folder from which the SDKs can be imported."""
    (tmp_path / "node_modules").symlink_to(npm_package("openai").parent)
    return tmp_path


def test_each_format_has_its_sdks_type(project):
    replies = (ROOT / "tests/wire/cli/replies.jsonl").read_text().splitlines()
    lines = [f"{json.dumps(all_tools(format))} satisfies {type}[];"
             for format, type in TYPES.items()]
    lines += [f"[{','.join(replies)}] satisfies OpenAI.Chat.ChatCompletion[];",
              "// @ts-expect-error: so the types are really there",
              f"{json.dumps(all_tools('anthropic'))} satisfies GeminiTool[];"]
    (project / "check.mts").write_text(IMPORTS + "\n".join(lines))
    done = subprocess.run([node(20), npm_package("typescript") / "bin/tsc", "--noEmit", "--strict",
                           "--skipLibCheck", "--module", "nodenext", "check.mts"],
                          cwd=project, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout[:4000] + done.stderr


def test_openais_sdk_finds_nothing_to_change_in_a_strict_schema(project):
    schemas = [tool["function"]["parameters"] for tool in all_tools("openai-strict")]
    script = """
        const { toStrictJsonSchema } = require("openai/lib/transform");
        const schemas = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(schemas.map(toStrictJsonSchema)));
    """
    made_strict = subprocess.check_output([node(20), "-e", script], input=json.dumps(schemas),
                                          cwd=project, text=True, timeout=PATIENCE)
    assert json.loads(made_strict) == schemas
