"""A .txt file, which is read only where it plainly holds a table."""

from pathlib import Path

from fourcounts.base.database import Connection
from fourcounts.ingest.readers import delimited, encoding, json_file, layout
from fourcounts.ingest.readers.raw import Hints, Loaded


def read(con: Connection, path: Path, hints: Hints) -> Loaded:
    codec = encoding.settle(path, hints)
    with path.open(encoding=codec) as file:
        if json_file.opening(file).startswith(('{"', "[{")):
            return json_file.read(con, path, hints)
    if not layout.settle(path, codec, hints).is_evident:
        raise hints.refusal(
            "this text is not plainly a table. Give it a header row, and put commas, semicolons, "
            "tabs or pipes between its columns. If it is a note, rename it to end in .md."
        )
    return delimited.read(con, path, hints)
