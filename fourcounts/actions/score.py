"""`fourcounts.score`: the pipeline's own checks and SQL, in memory."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourcounts.actions import gathering, inferred_rubric, positions, report
from fourcounts.base import settings_file
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import one_or_many
from fourcounts.build import planner, reporting
from fourcounts.build.declared.inputs import FILES, RUBRIC
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.declared.results import RANKINGS, SCORES
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.settings import SourceSettings
from fourcounts.pool import randomness
from fourcounts.rubric.draws import Draw
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.scoring import plan
from fourcounts.store.manifest import Kind
from fourcounts.store.store import Store, in_memory
from fourcounts.validation import verdicts
from fourcounts.warehouse import catalog
from fourcounts.warehouse.build import Warehouse
from fourcounts.warehouse.publish import record_history

if TYPE_CHECKING:
    import polars as pl

RubricLike = str | os.PathLike[str] | Mapping[str, Any]

_UNSET = SourceSettings()


class Scores:
    """The warehouse's tables as Polars frames: `.scorecard`, `.metrics`, `.outcomes` and so on.

    Each is made when it is first read.
    """

    def __init__(self, con: Connection, tables: Warehouse) -> None:
        self._con, self._tables = con, tables

    def __getattr__(self, name: str) -> "pl.DataFrame":
        catalog.require(name)
        self._tables.make(name)
        frame: pl.DataFrame = self._con.sql(f"FROM warehouse.main.{name}").pl()
        setattr(self, name, frame)
        return frame

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        columns: Sequence[str] = (),
        models: Sequence[str] = (),
    ) -> Path:
        """Writes the HTML report, and returns its path.

        Args:
            path: A file, or a folder to hold `report.html`.
            columns: Columns of the references to show beside each wrong item.
            models: Only these.
        """
        file = report.destination(Path(path))
        con = self._warehouse()
        con.begin()
        try:
            reporting.save(None, con, file, one_or_many(columns), one_or_many(models))
        finally:
            con.rollback()  # which drops the report's working tables
        return file

    def _warehouse(self) -> Connection:
        """A connection on which the tables go by their bare names, as the printers expect."""
        self._tables.make_all()
        return self._con

    def __dir__(self) -> list[str]:
        return [*catalog.tables(), "report"]

    def _repr_html_(self) -> str:
        from fourcounts.actions import notebook

        warnings = self.checks.filter(passed=False)["message"].to_list()
        return notebook.html(self.scorecard.rows(named=True), warnings)

    def __repr__(self) -> str:
        shown = ("model_version", "split", "n_items", "strict_accuracy", "macro_f1")
        return repr(self.scorecard.select(shown))


def score(
    references: Any,
    predictions: Any,
    rubric: RubricLike | None = None,
    *,
    unit: Any = None,
    weight: Any = None,
    slices: Any = None,
    score: Any = None,
) -> Scores:
    """Checks and scores predictions against references, and stores nothing.

    Args:
        references: A list, an array or a Series of labels. Or a path, a URL, or a Polars, pandas
            or Arrow table, with `item_id` and `label`.
        predictions: The same, or a dict of them by model name. Sequences are matched by position,
            and tables by `item_id`.
        rubric: A path or a dict. Without one, or without its `labels`, they are those of the
            references: `{"multi_label": True}` is enough.
        unit: Each item's sampling unit. With a table, the name of that column.
        weight: Each item's weight, which makes the weighting `traffic`. With a table, a name.
        slices: A sequence, or a dict or a table of them by name. With a table, names.
        score: Each item's score for the positive label, or a dict or a table of probabilities by
            label. For a dict of predictions, a dict of those by model. Only with sequences.

    Raises:
        InputError: Some input was refused. The message lists every reason.
    """
    terms = rubric_of(rubric)
    if positions.is_sequence(references):
        made = positions.tables_of(
            references, predictions, unit=unit, weight=weight, slices=slices, score=score
        )
        references, predictions, slices = made.references, made.predictions, made.slices
        unit = None if unit is None else positions.UNIT
        weight = None if weight is None else positions.WEIGHT
        terms = _with_positive(terms, made)
    elif score is not None:
        raise InputError("score: with tables, give the predictions a column `score` instead.")
    terms = _with_columns(terms, unit, weight, one_or_many(() if slices is None else slices))
    with ExitStack() as downloads:
        return score_sources(sources_of(references, predictions, downloads), terms)


def sources_of(
    references: Any, predictions: Any, downloads: ExitStack | None = None
) -> list[Source]:
    """Given `downloads`, which holds the copies, a path may be a URL or a glob."""
    named = predictions if isinstance(predictions, Mapping) else {None: predictions}
    if not named:
        raise InputError("predictions: the dict is empty. Give at least one model.")
    sources = _sources("references", None, references, downloads)
    for name, table in named.items():
        sources += _sources("predictions", name, table, downloads)
    return sources


def score_sources(sources: list[Source], rubric: Rubric | Mapping[str, Any] | None) -> Scores:
    store, build = checked(sources, rubric)
    planner.update(store, build, names=planner.needs(STAGES, [RANKINGS.name]))
    _raise_refusals(store)
    if not any(result.object for result in store.manifest.results):
        raise InputError(
            "references: no item that was predicted has a label. Nothing can be scored."
        )
    for name in store.manifest.references:
        if undrawn := store.manifest.references[name].undrawn:
            randomness.check(
                store, name, [*plan.current_jobs(store.manifest, name).values()], undrawn
            )
    record_history(store.manifest)
    return Scores(store.con, Warehouse(store, holdings_of(build)))


def checked(
    sources: list[Source], rubric: Rubric | Mapping[str, Any] | None, draws: Sequence[Draw] = ()
) -> tuple[Store, Build]:
    """A store that has read and accepted the sources. A mapping is a rubric without labels."""
    store = in_memory()
    reading = Build(STAGES, store.manifest, sources=sources)
    given = None if isinstance(rubric, Rubric) else rubric or {}
    if given is not None:
        planner.update(store, reading, names=[FILES.name])
        _raise_refusals(store)
    terms = rubric if isinstance(rubric, Rubric) else inferred_rubric.of_labels(store, given or {})
    checking = Build(
        STAGES, store.manifest, terms=(terms, Lock(draws=list(draws))), holds_back=False
    )
    if given is None or terms.multi_label:  # sets are read by the rubric's terms
        planner.update(store, checking, names=[RUBRIC.name])
        planner.update(store, reading, names=[FILES.name])
    if given is not None:
        inferred_rubric.warn(store, terms, given)
    planner.update(store, checking, names=planner.needs(STAGES, SCORES.reads))
    _raise_refusals(store)
    return store, checking


def _sources(kind: Kind, name: object, origin: Any, downloads: ExitStack | None) -> list[Source]:
    if isinstance(origin, str | os.PathLike):
        given = gathering.gather(origin, downloads) if downloads else Path(origin)
        name = gathering.name_of(given) if name is None else name
        if not (found := gathering.sources_of(kind, str(name), given, _UNSET)):
            raise InputError(f"{given}: the folder is empty.")
        return found
    if positions.is_sequence(origin):
        raise InputError(
            f"{kind}: a sequence has no ids to be matched by. Give a table with `item_id`."
        )
    shown = kind if name is None else f"{kind}/{name}"
    name = {"references": "v1", "predictions": "model"}[kind] if name is None else name
    return [Source(kind, str(name), str(name), origin, shown, _UNSET)]


def _with_positive(
    rubric: Rubric | Mapping[str, Any] | None, made: positions.Tables
) -> Rubric | Mapping[str, Any] | None:
    """A whole rubric is taken as it is."""
    if isinstance(rubric, Rubric):
        positive = rubric.positive
    else:
        rubric = dict(rubric or {})
        if made.positive and not rubric.get("multi_label"):
            rubric.setdefault("positive", made.positive)
        positive = rubric.get("positive")
    if made.has_scores and positive is None:
        raise InputError(
            "score: nothing says which label a high score stands for. Name it, as in "
            "rubric={'positive': 'spam'}, or give a dict of probabilities by label."
        )
    return rubric


def _with_columns(
    rubric: Rubric | Mapping[str, Any] | None, unit: Any, weight: Any, slices: list[Any]
) -> Rubric | Mapping[str, Any] | None:
    """The rubric, naming these columns of the references as well."""
    names = [name for name in (unit, weight, *slices) if name is not None]
    if not all(isinstance(name, str) for name in names):
        raise InputError("With tables, `unit`, `weight` and `slices` are names of their columns.")
    if not names:
        return rubric
    is_whole = isinstance(rubric, Rubric)
    keys = (
        rubric.model_dump(exclude_unset=True) if isinstance(rubric, Rubric) else {**(rubric or {})}
    )
    keys["slices"] = list(dict.fromkeys([*one_or_many(keys.get("slices") or ()), *slices]))
    if unit is not None:
        keys["unit"] = unit
    if weight is not None:
        keys["weightings"] = {**(keys.get("weightings") or {}), "traffic": {"column": weight}}
    return rubric_of(keys) if is_whole else keys


def rubric_of(given: RubricLike | None) -> Rubric | Mapping[str, Any] | None:
    if isinstance(given, Mapping):
        return settings_file.from_mapping(Rubric, given, "rubric") if "labels" in given else given
    return None if given is None else settings_file.load(Rubric, Path(given))


def _raise_refusals(store: Store) -> None:
    if messages := verdicts.refusals(store.manifest):
        raise InputError("\n".join(messages))
