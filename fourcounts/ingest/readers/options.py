"""The keys of sources.yaml that readers act on."""

from fourcounts.base.settings_file import Text
from fourcounts.ingest.readers.tool_options import ToolOptions


class ReaderOptions(ToolOptions):
    sheet: Text | None = None
    """The sheet of a workbook, where it has several."""
    table: Text | None = None
    """The table of a DuckDB file, where it has several."""
