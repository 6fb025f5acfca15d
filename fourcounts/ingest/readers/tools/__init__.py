"""Other tools' outputs, recognised by content and read into the contract's columns.

To add a tool, write a module with the members of `Tool`, and list it in `_TOOLS`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, Protocol

import pyarrow as pa

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers import cells, raw
from fourcounts.ingest.readers.raw import Hints, Loaded
from fourcounts.ingest.readers.tools import (
    anthropic_batch,
    documents,
    eval_archive,
    hugging_face,
    inspect_ai,
    label_studio,
    lm_eval,
    openai_batch,
    promptfoo,
)
from fourcounts.ingest.readers.tools.records import Record, Row


class Tool(Protocol):
    NAME: str
    ROLES: tuple[str, ...]

    def recognises(self, head: Sequence[Any], hints: Hints) -> bool:
        """Whether a file that starts with these records, one at least, is this tool's."""

    def rows(self, records: Iterable[Record], hints: Hints) -> Iterator[Row]: ...


# Hugging Face's shapes say the least about their origin, so they come last.
_TOOLS: tuple[Tool, ...] = (
    openai_batch,
    anthropic_batch,
    inspect_ai,
    promptfoo,
    lm_eval,
    label_studio,
    hugging_face,
)
_HEAD = 200


def read(con: Connection, path: Path, hints: Hints) -> Loaded | None:
    """Writes `raw` from a tool's output, or returns None for a file that is no tool's."""
    try:
        if path.suffix.lower() == ".eval":
            return _load(con, inspect_ai, eval_archive.records(path, hints), "row", hints)
        return _read_json(con, path, hints)
    except RecursionError as error:
        raise hints.refusal("a value is nested too deeply. Export the file again.") from error


def _read_json(con: Connection, path: Path, hints: Hints) -> Loaded | None:
    with documents.opened(path, hints) as (counted_in, records):
        head: list[Record] = []
        damage = None
        try:
            for record in islice(records, _HEAD):
                head.append(record)
        except InputError as error:
            damage = error
        values = [record.value for record in head]
        tool = next((tool for tool in _TOOLS if head and tool.recognises(values, hints)), None)
        if tool is None:
            return None
        if damage:
            raise damage
        # A log on one line holds many rows, and their line would tell nothing.
        return _load(con, tool, chain(head, records), counted_in if head[1:] else "row", hints)


def _load(
    con: Connection,
    tool: Tool,
    records: Iterable[Record],
    counted_in: Literal["line", "row"],
    hints: Hints,
) -> Loaded:
    if hints.role not in tool.ROLES:
        raise hints.refusal(
            f"this is {tool.NAME} output, which holds no {hints.role}. "
            f"Use it as {' or '.join(tool.ROLES)}."
        )
    rows = list(tool.rows(records, hints))
    if not rows:
        raise hints.refusal(f"this {tool.NAME} output has no {hints.role}. Export it again.")
    headers = list(dict.fromkeys(name for _, fields in rows for name in fields))
    raw.check_headers(headers, hints)
    columns = {
        f"c{position}": cells.text_array([cells.as_text(fields.get(name)) for _, fields in rows])
        for position, name in enumerate(headers)
    }
    table = pa.table({"line": pa.array([place for place, _ in rows], pa.int64()), **columns})
    return Loaded(raw.create_from_arrow(con, headers, table), counted_in, tool.NAME)
