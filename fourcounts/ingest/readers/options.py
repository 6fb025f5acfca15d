"""The keys of sources.yaml that readers act on."""

from typing import Annotated

from pydantic import AfterValidator

from fourcounts.base.settings_file import Text
from fourcounts.ingest.readers.tool_options import ToolOptions


def _codec(name: str) -> str:
    try:
        b"text".decode(name, errors="replace")
    except (LookupError, ValueError):
        raise ValueError(f"`{name}` is no encoding. Try utf-8, cp1250 or shift_jis.") from None
    return name


class ReaderOptions(ToolOptions):
    sheet: Text | None = None
    """The sheet of a workbook, where it has several."""
    table: Text | None = None
    """The table of a DuckDB file, where it has several."""
    encoding: Annotated[Text, AfterValidator(_codec)] | None = None
    """A text file's encoding, such as cp1250, where it is not Unicode or Windows-1252."""
