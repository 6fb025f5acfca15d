"""Other tools' outputs, recognised by their content."""

from pathlib import Path

from fourcounts.database import Connection
from fourcounts.readers.raw import Hints, Loaded


def read(con: Connection, path: Path, hints: Hints) -> Loaded | None:
    """Writes `raw` from a tool's output, or returns None where the file is no tool's."""
    return None
