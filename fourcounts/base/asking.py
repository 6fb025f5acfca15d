"""What a command is asked about."""

from collections.abc import Sequence
from dataclasses import dataclass

from fourcounts.base.errors import InputError
from fourcounts.base.text import listing


@dataclass(frozen=True)
class ModelRef:
    name: str
    revision: int
    is_newest: bool

    def __str__(self) -> str:
        return self.name if self.is_newest else f"{self.name}@{self.revision}"


@dataclass(frozen=True)
class Question:
    reference: str
    weighting: str
    split: str | None = None  # None is the most held-out one
    since: str | None = None
    until: str | None = None

    @property
    def window(self) -> str | None:
        """The batches, in words, where they are not all."""
        ends = [f"from {self.since}"] * bool(self.since) + [f"up to {self.until}"] * bool(
            self.until
        )
        return (
            f"Only the batches {' '.join(ends)}, in natural order of their names." if ends else None
        )


def revision_number(model: str, which: str, numbers: Sequence[int]) -> int:
    """What follows the @ in `model@3` or `model@previous`. `numbers` are the model's, in order."""
    known = {str(number): number for number in numbers}
    known |= {"previous": numbers[-2]} if len(numbers) > 1 else {}
    if which not in known:
        has = listing(known, 20) or "none"
        raise InputError(f"`{model}` has no revision `{which}`. It has: {has}.")
    return known[which]
