"""`fourcounts.open`: an evaluation folder's tables and commands, from Python."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import polars as pl

from fourcounts.actions import judging, notebook, report
from fourcounts.base.database import Row
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.base.project import Project
from fourcounts.base.text import listing, one_or_many, suggestion
from fourcounts.build import freshness, runner
from fourcounts.build.opening import open_warehouse
from fourcounts.deciding.comparison import DIFFERENCE_COLUMNS
from fourcounts.pipelines.launcher import launch
from fourcounts.warehouse import catalog, stamp
from fourcounts.warehouse.selection import Choice

Split = Literal["dev", "validation", "test"]


@dataclass(frozen=True)
class Comparison:
    """A candidate against a baseline, on the items that both have."""

    differences: pl.DataFrame
    transitions: pl.DataFrame
    warnings: pl.DataFrame
    tipping_points: pl.DataFrame
    items: pl.DataFrame | None


@dataclass(frozen=True)
class Gate:
    """A gate's verdict. It is true only if the gate passed."""

    verdict: Literal["pass", "fail", "inconclusive"]
    rules: pl.DataFrame

    def __bool__(self) -> bool:
        return self.verdict == "pass"


class Folder:
    """The warehouse's tables as Polars frames: `.scorecard`, `.metrics`, `.outcomes` and so on.

    Each is read anew whenever it is asked for, so it shows the last run, whoever made that.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._project = Project.at(folder)

    def __getattr__(self, name: str) -> pl.DataFrame:
        catalog.require(name)
        with open_warehouse(self._project) as con:
            frame: pl.DataFrame = con.sql(f"FROM {name}").pl()
        self._warn_of_changes()
        return frame

    def __dir__(self) -> list[str]:
        return [*catalog.tables(), *(name for name in vars(Folder) if not name.startswith("_"))]

    def __repr__(self) -> str:
        return f"fourcounts.open({str(self._project.root)!r})"

    def _repr_html_(self) -> str | None:
        if not self._project.warehouse.exists() or (board := self.latest_leaderboard).is_empty():
            return None
        keys = ["model_version", "reference_version", "split"]
        cards = board.select(keys).join(self.scorecard, keys, maintain_order="left")
        notes = [f"{name} is stale." for name in cards.filter(status="stale")["model_version"]]
        notes += self.checks.filter(passed=False)["message"].to_list()
        return notebook.html(cards.rows(named=True), notes)

    def run(self, *, models: Sequence[str] = (), references: Sequence[str] = ()) -> pl.DataFrame:
        """Does what `fourcounts run` does, and returns the rows of `scorecard` that it scored.

        Raises:
            InputError: An input is refused, or a publication failed. All else was done.
        """
        outcome = launch(
            self._project, runner.Options(one_or_many(models), one_or_many(references))
        )
        for message in outcome.warnings:
            warnings.warn(message, stacklevel=2)
        if faults := [*outcome.refusals, *outcome.failures]:
            raise InputError("\n".join(faults))
        keys = {"model_version": pl.String, "reference_version": pl.String}
        scored = pl.DataFrame([(r.model, r.reference) for r in outcome.scored], keys, orient="row")
        return self.scorecard.join(scored, list(keys), "semi")

    def compare(
        self,
        baseline: str,
        candidate: str,
        *,
        reference: str | None = None,
        split: Split | None = None,
        weighting: str | None = None,
        since: str | None = None,
        until: str | None = None,
        slice: tuple[str, str] | None = None,
        items: bool = False,
    ) -> Comparison:
        """Does what `fourcounts compare` does. `slice` is a column and one of its values."""
        if slice is not None and (isinstance(slice, str) or len(slice) != 2):
            raise InputError("slice: give a column and a value, as in slice=('language', 'fr').")
        choice = Choice(reference, _checked(split), weighting, since, until)
        group = slice and (slice[0], str(slice[1]))
        found, *_ = judging.compare(
            self._project, (baseline, candidate), choice, group, list_items=items
        )
        self._warn_of_changes()
        return Comparison(
            differences=_frame(found.differences).select(DIFFERENCE_COLUMNS),
            transitions=_frame(found.transitions),
            warnings=pl.DataFrame(
                found.warnings, dict.fromkeys(("code", "message", "severity"), pl.String)
            ),
            tipping_points=_frame(found.tipping_points),
            items=None if found.items is None else _frame(found.items),
        )

    def gate(
        self,
        candidate: str,
        *,
        baseline: str | None = None,
        reference: str | None = None,
        split: Split | None = None,
        weighting: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> Gate:
        """Does what `fourcounts gate` does, and so records the verdict in `gate_results`."""
        choice = Choice(reference, _checked(split), weighting, since, until)
        judged = judging.gate(self._project, candidate, baseline, choice)
        freshness.certify(self._project)
        return Gate(judged.verdict, _frame(judged.rows))

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        columns: Sequence[str] = (),
        models: Sequence[str] = (),
    ) -> Path:
        """Does what `fourcounts report --output` does, and returns the file's path."""
        return report.write(
            self._project, Path(path), columns=one_or_many(columns), models=one_or_many(models)
        )

    def _warn_of_changes(self) -> None:
        if not stamp.holds(self._project) and (changed := freshness.changed_files(self._project)):
            message = f"The warehouse is not up to date with {listing(changed, 3)}. Call `run()`."
            warnings.warn(message, stacklevel=3)


def open(folder: str | os.PathLike[str] | None = None) -> Folder:
    """Opens an evaluation folder: by default FOURCOUNTS_PROJECT, or else the current folder."""
    return Folder(folder)


def _frame(rows: list[Row]) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None)


def _checked(split: str | None) -> str | None:
    if split not in (None, *SPLITS):
        raise InputError(f"There is no split `{split}`. {suggestion(str(split), SPLITS)}")
    return split
