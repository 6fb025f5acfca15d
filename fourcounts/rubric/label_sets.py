"""The keys for several labels an item."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fourcounts.base.settings_file import Section, Words
from fourcounts.base.text import flag_of, fold

SEPARATORS = ("|", ";", ",", "\n")  # where the rubric names none
DEFAULT_THRESHOLD = 0.5

Cutoff = float | dict[str, float]  # a threshold, or with `multi_label` that of each label


class MultiLabel(Section):
    separator: Annotated[str, Field(min_length=1)] | None = None
    """What stands between the labels of a cell. Defaults to any of | ; , that no label holds."""
    none: Words = Field(default=[])
    """Words that mean "no label applies", as [] does."""
    blank: Literal["unknown", "none"] = "unknown"
    """Whether a blank cell is an item with no answer, or one to which no label applies."""

    def separators(self, words: Iterable[str]) -> list[str]:
        """As they stand in folded text. `words` are all that a cell may list."""
        if self.separator:
            return [fold(self.separator) or self.separator]
        letters = set("".join(map(fold, words)))
        return [mark for mark in SEPARATORS if mark not in letters]


def _switch(value: Any) -> Any:
    flag = flag_of(value) if isinstance(value, str) else value
    if flag is None and value is not None:
        raise ValueError("should be true, false, or keys such as {separator: ';'}.")
    return {} if flag is True else None if flag is False else flag


MultiLabelKey = Annotated[
    MultiLabel | None, BeforeValidator(_switch, json_schema_input_type=MultiLabel | bool | None)
]
