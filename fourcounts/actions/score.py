"""`fourcounts.score`: the pipeline's own checks and SQL, in memory."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourcounts.actions import inferred_rubric
from fourcounts.base import settings_file
from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.build import planner
from fourcounts.build.declared.inputs import FILES, RUBRIC
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.declared.results import RANKINGS, SCORES
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.ingest import readers
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.settings import SourceSettings
from fourcounts.rubric.draws import Draw
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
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
        if name not in catalog.tables():
            raise AttributeError(f"No table `{name}`. There are: {', '.join(catalog.tables())}.")
        self._tables.make(name)
        frame: pl.DataFrame = self._con.sql(f"FROM warehouse.main.{name}").pl()
        setattr(self, name, frame)
        return frame

    def _warehouse(self) -> Connection:
        """A connection on which the tables go by their bare names, as the printers expect."""
        self._tables.make_all()
        return self._con

    def __dir__(self) -> list[str]:
        return list(catalog.tables())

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
) -> Scores:
    """Checks and scores predictions against references, and stores nothing.

    Args:
        references: A path, or a Polars, pandas or Arrow table, with `item_id` and `label`.
        predictions: The same, or a dict of them by model name.
        rubric: A path or a dict. Without one, or without its `labels`, they are those of the
            references: `{"multi_label": True}` is enough.

    Raises:
        InputError: Some input was refused. The message lists every reason.
    """
    return score_sources(sources_of(references, predictions), rubric_of(rubric))


def sources_of(references: Any, predictions: Any) -> list[Source]:
    named = predictions if isinstance(predictions, Mapping) else {None: predictions}
    if not named:
        raise InputError("predictions: the dict is empty. Give at least one model.")
    sources = [_source("references", None, references)]
    return sources + [_source("predictions", name, table) for name, table in named.items()]


def score_sources(sources: list[Source], rubric: Rubric | Mapping[str, Any] | None) -> Scores:
    store, build = checked(sources, rubric)
    planner.update(store, build, names=planner.needs(STAGES, [RANKINGS.name]))
    _raise_refusals(store)
    if not any(result.object for result in store.manifest.results):
        raise InputError(
            "references: no item that was predicted has a label. Nothing can be scored."
        )
    record_history(store.manifest)
    return Scores(store.con, Warehouse(store, holdings_of(build)))


def checked(
    sources: list[Source], rubric: Rubric | Mapping[str, Any] | None, draws: Sequence[Draw] = ()
) -> tuple[Store, Build]:
    """A store that has read and accepted the sources. A mapping has a rubric's keys but `labels`."""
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


def _source(kind: Kind, name: object, origin: Any) -> Source:
    if isinstance(origin, str | os.PathLike):
        path = Path(origin)
        name = (readers.name_of(path) or path.stem) if name is None else name
        return Source(kind, str(name), str(name), path, str(path), _UNSET)
    shown = kind if name is None else f"{kind}/{name}"
    name = {"references": "v1", "predictions": "model"}[kind] if name is None else name
    return Source(kind, str(name), str(name), origin, shown, _UNSET)


def rubric_of(given: RubricLike | None) -> Rubric | Mapping[str, Any] | None:
    if isinstance(given, Mapping):
        return settings_file.from_mapping(Rubric, given, "rubric") if "labels" in given else given
    return None if given is None else settings_file.load(Rubric, Path(given))


def _raise_refusals(store: Store) -> None:
    if messages := verdicts.refusals(store.manifest):
        raise InputError("\n".join(messages))
