"""samples/draws.json: which items `fourcounts sample` drew, and from what.

The file is all that an estimate needs, so a draw outlives the predictions that it was made from.
"""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing

FORMAT = 1


class Round(BaseModel):
    number: int
    drawn_at: str
    target: str  # in words
    sheet: str | None = None  # its path from the evaluation folder
    items: list[str]
    were_labelled: list[str] = []  # those that had a label before they were drawn


class Draw(BaseModel):
    reference: str
    split: str
    unit: str | None  # the key of the rubric's column
    seed: int
    batches: list[tuple[int, str]]  # each one's rows in the pool, and a digest of their ids
    strata: str  # packed: each row's stratum, from 1, in the order of the ids
    rounds: list[Round]

    @property
    def key(self) -> tuple[str, str]:
        return self.reference, self.split

    @property
    def n_rows(self) -> int:
        return sum(n for n, _ in self.batches)

    @property
    def items(self) -> list[str]:
        return [item for each in self.rounds for item in each.items]

    def continues(self, other: "Draw") -> bool:
        """Whether it is the other, perhaps with more rounds."""
        return self.key == other.key and self.rounds[: len(other.rounds)] == other.rounds


def as_text(draws: Sequence[Draw]) -> str:
    content = [draw.model_dump(mode="json") for draw in draws]
    whole = {"format": FORMAT, "sha256": _sha256(content), "draws": content}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


def from_text(text: str | bytes, shown: str) -> list[Draw]:
    try:
        whole = json.loads(text)
        if whole["format"] > FORMAT:
            raise InputError(f"{shown}: written by a newer fourcounts. Upgrade to read it.")
        if whole["sha256"] == _sha256(whole["draws"]):
            return [Draw.model_validate(entry) for entry in whole["draws"]]
    except (ValueError, ValidationError, KeyError, TypeError):
        pass
    raise InputError(
        f"{shown}: not as fourcounts wrote it, and a draw that was edited is not random. Restore "
        "it from version control. To pass over an item, leave its label blank."
    )


def read_draws(path: Path) -> list[Draw]:
    if not path.exists():
        return []
    return from_text(path.read_bytes(), f"{path.parent.name}/{path.name}")


def write_draws(path: Path, draws: Sequence[Draw]) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as temporary:
        temporary.write_text(as_text(draws), "utf-8")


def _sha256(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
