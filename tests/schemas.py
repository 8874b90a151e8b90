"""The official schemas of MCP, which are outside test data."""
import functools
import json

import jsonschema
import pytest

from harness import outside_data


@functools.cache
def schema_of(revision):
    return json.loads(outside_data(f"mcp-schema/{revision}.json").read_text())


def validate(revision, value, *names):
    """Against the first of these definitions that the revision has. Skips without the schemas."""
    schema = schema_of(revision)
    where = "$defs" if "$defs" in schema else "definitions"
    name = next(name for name in names if name in schema[where])
    validator = jsonschema.validators.validator_for(schema)
    validator({**schema, "$ref": f"#/{where}/{name}"}).validate(value)


def validate_if_possible(revision, value, *names):
    """For a test that is worth running without the schemas too."""
    try:
        validate(revision, value, *names)
    except pytest.skip.Exception:
        pass
