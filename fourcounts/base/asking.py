"""What a command is asked about."""

from dataclasses import dataclass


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
