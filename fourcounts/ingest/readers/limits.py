"""How large a source may be. docs/formats.md states each of these."""

CELL_CHARACTERS = 1 << 26
ROW_BYTES = 512 << 20  # of delimited text
COLUMNS = 16_384  # as in Excel, and enough for a probability for each of 10,000 labels
SHEET_ROWS = 1 << 22  # four times what Excel opens
JSON_DEPTH = 100
ARROW_BYTES = GZIP_BYTES = PARQUET_BYTES = 16 << 30
WORKBOOK_BYTES = 2 << 30
# Tables seldom shrink to less than a hundredth. A file made to fill a disk shrinks to a thousandth.
EXPANSION = 500
EXPANSION_FREE_BYTES = 128 << 20


def unpacked_bytes(packed: int, most: int) -> int:
    """The size to which a compressed file of `packed` bytes may grow."""
    return min(most, max(EXPANSION_FREE_BYTES, EXPANSION * packed))
