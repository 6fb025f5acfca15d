"""Runs the label-quality studies on a store in memory, which is far cheaper than a folder."""

import polars as pl

from fourcounts.actions import score as api
from fourcounts.base import settings_file
from fourcounts.base.database import rows
from fourcounts.build import planner
from fourcounts.build.declared.outputs import holdings_of
from fourcounts.build.stage import Build
from fourcounts.build.stages import STAGES
from fourcounts.rubric.lock import Lock
from fourcounts.rubric.model import Rubric
from fourcounts.store.store import in_memory
from fourcounts.studies import label_quality
from fourcounts.validation.verdicts import refusals


def study(rubric, items, models=None, annotations=None):
    """The rows of each table that is not quiet. Inputs are paths, or what makes a frame."""

    def source(kind, name, data):
        origin = pl.DataFrame(data) if type(data) in (dict, list) else data
        (found,) = api._sources(kind, name, origin, None)
        return found

    sources = [source("references", "v1", items)]
    sources += [source("predictions", name, data) for name, data in (models or {}).items()]
    sources += [source("annotations", "v1", annotations)] if annotations else []
    store = in_memory()
    if isinstance(rubric, dict):
        rubric = settings_file.from_mapping(Rubric, {"version": "1", **rubric}, "rubric")
    else:
        rubric = settings_file.load(Rubric, rubric)
    build = Build(STAGES, store.manifest, terms=(rubric, Lock()), sources=sources)
    names = planner.needs(STAGES, [each.name for each in label_quality.STUDIES])
    planner.update(store, build, names=names)
    assert not refusals(store.manifest)
    return {
        table: rows(store.con, f"FROM {store.objects.scan(objects, table)}")
        for table, objects in holdings_of(build).tables.items()
        if objects
    }


def study_folder(folder, without=()):
    root = folder.root
    models = {p.stem: p for p in sorted(root.glob("predictions/*")) if p.stem not in without}
    annotations = next(root.glob("annotations/v1.*"), None)
    return study(root / "rubric.yaml", root / "references/v1.csv", models, annotations)


def by(key, found):
    return {row[key]: row for row in found}
