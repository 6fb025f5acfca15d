"""Settles a text file's encoding, and refuses a file that is not text."""

import codecs
from pathlib import Path

from fourcounts.ingest.readers.raw import Hints

UTF8 = "utf-8-sig"

_BLOCK = 1 << 20
# The mark of UTF-32 LE begins with that of UTF-16 LE, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: UTF8,
}
_OTHER_FORMATS = {
    b"PAR1\x15": "a Parquet file. Rename it to end in .parquet",
    b"PK\x03\x04": "an Excel workbook or a zip archive. Rename it to end in .xlsx, or unzip it",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed with gzip twice. Decompress it",
    b"ARROW1\0\0": "an Arrow file. Rename it to end in .arrow",
    b"%PDF-": "a PDF document. Export the table as CSV",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the data with `git lfs pull`",
}


def settle(path: Path, hints: Hints) -> str:
    """The name of a codec that decodes the whole file."""
    with path.open("rb") as file:
        head = file.read(1024)
    for signature, advice in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise hints.refusal(f"despite its name, this file is {advice}.")

    declared = _declared(head)
    encoding = declared or UTF8
    line = _first_undecodable_line(path, encoding, hints)
    if line is None:
        return encoding
    # Nearly any bytes decode as cp1252, so damaged UTF-8 must not be given the chance.
    if declared or _has_some_utf8(path):
        raise hints.refusal(
            f"some bytes are not {encoding.removesuffix('-sig').upper()}, though others are. The "
            "file is cut short, damaged or in more than one encoding. Save it again as UTF-8.",
            line,
        )
    if line := _first_undecodable_line(path, "cp1252", hints):
        raise hints.refusal(
            "the text is not UTF-8, UTF-16 or Windows-1252. Save the file again as UTF-8.", line
        )
    return "cp1252"


def _declared(head: bytes) -> str | None:
    """The encoding that a byte-order mark gives, or the zero bytes of unmarked UTF-16."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _first_undecodable_line(path: Path, encoding: str, hints: Hints) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                if "\0" in decoder.decode(block):
                    raise hints.refusal(
                        "there are zero bytes here, so the file is damaged or is not text. "
                        "Export it again.",
                        _line_with("\0", path, encoding),
                    )
        # The UTF-8 decoder keeps back, without an error, what may be the start of a mark.
        decoder.decode(b"", final=True)
        if not decoder.getstate()[0]:
            return None
    except UnicodeError:
        pass
    return _line_with("\udcff", path, encoding)


def _line_with(character: str, path: Path, encoding: str) -> int:
    with path.open(encoding=encoding, errors="fourcounts.mark") as file:
        return next((number for number, text in enumerate(file, 1) if character in text), 1)


def _mark(error: UnicodeError) -> tuple[str, int]:
    """Puts, where bytes do not decode, a lone surrogate, which no decoded text can hold."""
    assert isinstance(error, UnicodeDecodeError)
    return "\udcff", error.end


def _has_some_utf8(path: Path) -> bool:
    with path.open(encoding="utf-8", errors="ignore") as file:
        return not all(text.isascii() for text in iter(lambda: file.read(_BLOCK), ""))


codecs.register_error("fourcounts.mark", _mark)
