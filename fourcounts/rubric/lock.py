"""rubric.lock: one JSON object a line, each a frozen rubric or a sealed reference file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.rubric.draws import Draw
from fourcounts.rubric.meaning import Meaning, sha256_of

FORMAT = 1


class _Entry(BaseModel):
    format: int = FORMAT


class Freeze(_Entry):
    kind: Literal["freeze"] = "freeze"
    version: str
    sha256: str
    frozen_at: str
    meaning: Meaning  # kept so that a change can be named, not only noticed


class Seal(_Entry):
    kind: Literal["seal"] = "seal"
    reference: str
    batch: str
    n_items: int
    columns: dict[str, Literal["text", "number"]]  # sealed beside the id, the label and the flag
    digest: str
    # Packed: in the order of the ids, 1 for each row that had no label, and may get its first.
    open_rows: str | None = None
    open_columns: list[str] | None = None  # those that were empty in all such rows


@dataclass(frozen=True)
class Lock:
    """What a folder has committed itself to."""

    freezes: list[Freeze] = field(default_factory=list)
    seals: list[Seal] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)  # which have a file of their own


_ENTRY: TypeAdapter[Freeze | Seal] = TypeAdapter(
    Annotated[Freeze | Seal, Field(discriminator="kind")]
)


def read_lock(path: Path) -> Lock:
    lock = Lock()
    for number, line in enumerate(_content(path).splitlines(), start=1):
        if not line.strip():
            continue
        where = f"{path.name}, line {number}"
        damaged = InputError(
            f"{where}: not as `fourcounts freeze` wrote it. Restore the file from version "
            "control; after a merge, keep the lines of both sides."
        )
        try:
            if _Entry.model_validate_json(line).format > FORMAT:
                raise InputError(f"{where}: written by a newer fourcounts. Upgrade to read it.")
            entry = _ENTRY.validate_json(line)
        except ValidationError:
            raise damaged from None
        if isinstance(entry, Seal):
            lock.seals.append(entry)
        elif sha256_of(entry.meaning) == entry.sha256:
            lock.freezes.append(entry)
        else:
            raise damaged
    return lock


def append_to_lock(path: Path, entries: Sequence[Freeze | Seal]) -> None:
    added = (entry.model_dump_json(exclude_none=True).encode() for entry in entries)
    lines = [*_content(path).splitlines(), *added]
    with replacing(path) as temporary:
        temporary.write_bytes(b"\n".join(lines) + b"\n")


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
