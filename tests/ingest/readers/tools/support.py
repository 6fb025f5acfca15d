"""The items in tool_outputs/ are synthetic, and the models scripted or tiny. Items f0 to f3 are
ripe, green, ripe and green. docs/tools.md says which tools wrote their own files; from promptfoo's,
the token counts, grading details and connection settings were then removed."""

import json
from pathlib import Path

import pytest

from fourcounts.base import database
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import tools
from fourcounts.ingest.readers.options import ReaderOptions
from fourcounts.ingest.readers.raw import Hints

FILES = Path(__file__).parents[1] / "tool_outputs"
CON = database.connect()
CALL = ["item_id", "label", "call_failed"]


def load(path, role="predictions", **options):
    hints = Hints("the file", frozenset({"item_id", "label"}), role, ReaderOptions(**options))
    return tools.read(CON, path, hints)


def read(path, role="predictions", **options):
    loaded = load(path, role, **options)
    return loaded.columns, [tuple(row.values())[1:] for row in loaded.rows.to_pylist()]


def refused(match, path, role="predictions", **options):
    with pytest.raises(InputError, match=f"^the file.*{match}"):
        load(path, role, **options)


def lines_of(name):
    return [json.loads(line) for line in (FILES / name).read_text().splitlines()]


def labels(path, role="predictions", **options):
    return [row[1] for row in read(path, role, **options)[1]]
