"""Draws items to label in an evaluation folder, and estimates from their labels."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fourcounts.actions import label_sheet
from fourcounts.actions.rescoring import scratch
from fourcounts.base.database import Row
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import ALL, SHARE
from fourcounts.base.project import Project
from fourcounts.build import planner
from fourcounts.build.declared.results import SCORES
from fourcounts.build.outcome import new_warnings
from fourcounts.build.runner import Options, build_of
from fourcounts.build.stages import STAGES
from fourcounts.ingest import fetching
from fourcounts.pool import asking, drawing
from fourcounts.pool.asking import Wish
from fourcounts.pool.drawing import Drawn
from fourcounts.rubric.draws import write_draws
from fourcounts.store.store import Progress, Store, quiet, writing
from fourcounts.validation import references, verdicts


@dataclass(frozen=True)
class Sampled:
    drawn: Drawn
    sheet: Path | None  # None where every item had a label already
    n_waiting: int  # items of earlier rounds that are not back
    warnings: list[str]  # that are new, and so will be no news to the next run


def sample(
    project: Project,
    wish: Wish,
    columns: Sequence[str] = (),
    output: Path | None = None,
    progress: Progress = quiet,
) -> Sampled:
    """Reads and checks the folder first, as a draw from outdated rows would not fit its pool."""
    with writing(project, progress) as store:
        manifest, before = store.manifest, store.manifest.model_copy(deep=True)
        fetching.fetch(project, progress)
        build = build_of(project, manifest, Options())
        planner.update(store, build, names=planner.needs(STAGES, SCORES.reads))
        reference = asking.version_of(manifest, wish.reference)
        _require_usable(store, reference, "Nothing was drawn.")
        keys = label_sheet.keys_of(store, project, reference, columns)
        progress("Drawing")
        drawn = drawing.next_round(store, asking.request(store, reference, wish))
        draw, new = drawn.draw, drawn.draw.rounds[-1]
        sheet = None
        if unlabelled := sorted(set(new.items) - set(new.were_labelled)):
            sheet = label_sheet.place(project, output, draw)
            label_sheet.write(store, draw, unlabelled, keys, sheet)
            new.sheet = Path(os.path.relpath(sheet, project.root)).as_posix()
        others = [other for other in manifest.draws if other.key != draw.key]
        write_draws(project.draws, [*others, draw])
        pool = manifest.references[reference].pools.get(draw.split)
        return Sampled(drawn, sheet, pool.n_waiting if pool else 0, new_warnings(before, manifest))


@dataclass(frozen=True)
class Estimates:
    reference: str
    positive: str | None
    rows: list[Row]


def estimate(
    project: Project,
    model: str,
    against: str | None,
    column: str | None,
    reference: str | None,
    split: str | None,
) -> Estimates:
    with scratch(project) as store:
        name = asking.version_of(store.manifest, reference)
        _require_usable(store, name, "Nothing was estimated.")
        sides = asking.sides_of(store, name, model, against)
        found = asking.estimates(store, sides, asking.split_of(store, name, split), column)
        return Estimates(name, store.rubric.figure(SHARE)[1], found)


def _require_usable(store: Store, reference: str, result: str) -> None:
    if not references.is_usable(store.manifest, reference):
        own = (e for e in verdicts.standing(store.manifest) if e.reference in (reference, ALL))
        messages = verdicts.messages((e for e in own if e.model == ALL), blocking=True)
        raise InputError("\n".join([*messages, result]))
