"""The rubric: its keys, held to the rules between them."""

from collections.abc import Iterator

from fourcounts.base.settings_file import Problem
from fourcounts.rubric import consistency
from fourcounts.rubric.keys import RubricKeys


class Rubric(RubricKeys):
    def problems(self) -> Iterator[Problem]:
        return consistency.problems(self)
