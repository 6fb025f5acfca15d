"""Damages small files of each format, and reads them."""

import io
import itertools
import random
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from fourcounts.base import database
from fourcounts.base.errors import InputError
from fourcounts.ingest import readers
from harness.writers import WRITERS

ROWS = [
    ["item_id", "label", "note"],
    ["007", "café", 'a "b", c'],
    ["8", "住宅", ""],
    ["9", "NA", "x"],
]
PIECES = [*(bytes([byte]) for byte in b'\0\xff"\n\r,;[]{}<>\\-9'), b"9" * 12, b"\\ud800", b"1e999"]
_MEMBERS = {
    ".xlsx": ["sheet1.xml", "sharedStrings.xml", "workbook.xml", "styles.xml"],
    ".xlsb": ["sheet2.bin", "sharedStrings.bin", "workbook.bin", "styles.bin"],
    ".ods": ["content.xml"],
}


def outcomes(folder: Path, seed: int, samples: Iterable[Path] = ()) -> Iterator[tuple[str, str]]:
    """Without end, a suffix and `read`, `refused` or the error that escaped.

    `samples` are files of the formats that cannot be written here.
    """
    con, rng, originals = database.connect(), random.Random(seed), {}
    for suffix, write in WRITERS.items():
        write(folder / f"m{suffix}", ROWS)
        originals[suffix] = (folder / f"m{suffix}").read_bytes()
    originals |= {sample.suffix: sample.read_bytes() for sample in samples}
    for suffix, original in itertools.cycle(originals.items()):
        is_inside = suffix in _MEMBERS and rng.random() < 0.8
        path = folder / f"m{suffix}"
        content = _mutated_member(original, suffix, rng) if is_inside else _mutated(original, rng)
        path.write_bytes(content)
        try:
            readers.load(con, path, shown="m", expected=ROWS[0][:2]).rows.validate(full=True)
        except InputError:
            yield suffix, "refused"
        except Exception as error:
            yield suffix, repr(error)
        else:
            yield suffix, "read"


def _mutated(original: bytes, rng: random.Random) -> bytes:
    content = bytearray(original)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content) + 1)
        match rng.randrange(8):
            case 0:
                del content[at:]
            case 1:
                del content[at : at + rng.randint(1, 8)]
            case 2:
                content[at:at] = rng.choice(PIECES)
            case 3 | 4:
                content[at : at + 1] = rng.randbytes(1)
            case _:
                piece = rng.choice(PIECES)
                content[at : at + len(piece)] = piece
    return bytes(content)


def _mutated_member(original: bytes, suffix: str, rng: random.Random) -> bytes:
    """Damage inside a workbook, where the archive's checksums do not catch it."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(original)) as old, zipfile.ZipFile(result, "w") as new:
        chosen = rng.choice(_MEMBERS[suffix])
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, _mutated(content, rng) if name.endswith(chosen) else content)
    return result.getvalue()
