"""Settles a text file's encoding, and refuses a file that is not text."""

import codecs
from pathlib import Path

from fourcounts.base.encodings import UTF8, WINDOWS, encoding_of
from fourcounts.ingest.readers.raw import Hints

_OTHER_FORMATS = {
    b"PAR1\x15": "a Parquet file. Rename it to end in .parquet",
    b"PK\x03\x04": "an Excel workbook or a zip archive. Rename it to end in .xlsx, or unzip it",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook. Rename it to end in .xls",
    b"\x1f\x8b": "compressed with gzip twice. Decompress it",
    b"ARROW1\0\0": "an Arrow file. Rename it to end in .arrow",
    b"%PDF-": "a PDF document. Export the table as CSV",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the data with `git lfs pull`",
}
_BLOCK = 1 << 18
_ADVICE = "Save the file again as UTF-8, or name its `encoding` in sources.yaml."


def settle(path: Path, hints: Hints) -> str:
    """The name of a codec that decodes the whole file."""
    with path.open("rb") as file:
        opening = file.read(max(map(len, _OTHER_FORMATS)))
    for signature, advice in _OTHER_FORMATS.items():
        if opening.startswith(signature):
            raise hints.refusal(f"despite its name, this file is {advice}.")
    named = hints.options.encoding
    meant = named if named and codecs.lookup(named).name != "utf-8" else UTF8
    if _is_text(path, meant):
        return meant
    data = path.read_bytes()
    if named:
        _check(data, named, f"some bytes are not {named.upper()}", hints)
        return meant
    codec = encoding_of(data)
    if codec in (None, WINDOWS):
        # Nearly any bytes pass for Windows-1252, and UTF-8 among them would be garbled.
        meant = "UTF-16" if data.startswith((codecs.BOM_LE, codecs.BOM_BE)) else "UTF-8"
        if not data.decode(meant, errors="ignore").isascii():
            problem = "though others are, so the file is cut short, damaged or of mixed encodings"
            _check(data, meant, f"some bytes are not {meant}, {problem}", hints)
        _check(data, WINDOWS, "the text is not UTF-8, UTF-16 or Windows-1252", hints)
    return codec or WINDOWS


def _is_text(path: Path, codec: str) -> bool:
    """Reads the file through, and never holds it whole."""
    decoder = codecs.getincrementaldecoder("utf-8" if codec == UTF8 else codec)()
    with path.open("rb") as file:
        try:
            while block := file.read(_BLOCK):
                if "\0" in decoder.decode(block):
                    return False
            return "\0" not in decoder.decode(b"", final=True)
        except UnicodeError:
            return False


def _check(data: bytes, codec: str, problem: str, hints: Hints) -> None:
    try:
        text = codecs.getincrementaldecoder(codec)().decode(data, final=True)
    except UnicodeError as error:
        sound = data[: getattr(error, "start", 0)].decode(codec, errors="replace")
        raise hints.refusal(f"{problem}. {_ADVICE}", sound.count("\n") + 1) from error
    if "\0" in text:
        raise hints.refusal(
            "there are zero bytes here, so the file is damaged or is not text. Export it again.",
            text.count("\n", 0, text.index("\0")) + 1,
        )
