"""Puts a label that came in a sheet or a later batch on the blank row that was waiting for it."""

from collections.abc import Mapping

from fourcounts.base.text import column_key, natural_key
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Summary
from fourcounts.staging.views import BUILT_IN
from fourcounts.store import renaming
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Part, is_sheet
from fourcounts.store.store import Store


def merged(
    store: Store, version: str, batches: Mapping[str, Part], summary: Summary | None = None
) -> dict[str, Part]:
    """The batches with each such item on one row. One that only brought labels is gone."""
    if len(batches) < 2:
        return dict(batches)
    moves = _moves(store, batches)
    if summary and _sheets(batches):
        collect(store, {"": summary}, "sheet_faults")
    by_object = {part.object: part for part in batches.values()}
    before, found = store.manifest.references[version].batches, {}
    for name, part in batches.items():
        if is_sheet(name):
            continue
        n_left = part.n_rows - sum(n for source, _, n in moves if source == part.object)
        fillers = [by_object[source] for source, home, _ in moves if home == part.object]
        if n_left == part.n_rows and not fillers:
            found[name] = part
        elif n_left:
            homes = [home for source, home, _ in moves if source == part.object]
            old = before[name].object if name in before else None
            found[name] = _filled(store, part, fillers, homes, old, _sheets(batches))
            found[name].n_rows = n_left
    return found


def _sheets(batches: Mapping[str, Part]) -> set[str]:
    return {part.object for name, part in batches.items() if is_sheet(name)}


def _moves(store: Store, batches: Mapping[str, Part]) -> list[tuple[str, str, int]]:
    """The object that each group of rows leaves, the one that it goes to, and its size."""
    rubric = store.rubric
    parts: dict[str, tuple[object, ...]] = {}
    for i, name in enumerate(sorted(batches, key=lambda name: (is_sheet(name), natural_key(name)))):
        part = batches[name]
        place = f"{part.path} {part.counted_in}"
        parts.setdefault(part.object, (part.object, i, is_sheet(name), part.n_rows, place))
    store.supply("unfilled_references", batches.values(), "references")
    columns = {"object": "VARCHAR", "position": "INTEGER", "is_sheet": "BOOLEAN"}
    columns |= {"n_rows": "BIGINT", "place": "VARCHAR"}
    store.graph.load("unfilled_parts", columns, parts.values())
    present = {key for part in batches.values() for key in part.columns} - BUILT_IN.keys()
    telling = present & {*rubric.scoring_columns, *map(column_key, rubric.slices)}
    store.graph.define("inputs/first_labels", column_names=[f"ref_{k}" for k in sorted(telling)])
    return store.run("inputs/first_label_moves").fetchall()


def _filled(
    store: Store,
    part: Part,
    fillers: list[Part],
    homes: list[str],
    old: str | None,
    sheets: set[str],
) -> Part:
    files = [filler for filler in fillers if filler.object not in sheets]
    brought = sorted({key for filler in files for key in filler.columns} - BUILT_IN.keys())
    added = [key for key in brought if key not in part.columns]
    sources = [filler.object for filler in fillers]
    target = fingerprint(part.object, sources, homes, store.manifest.in_force.sha256, code())
    target = store.manifest.same_rows.get(target, target)
    if not store.objects.has(target, "references"):
        store.supply("stored_batch", [part], "references")
        query = store.graph.select(
            "inputs/filled_rows",
            object=part.object,
            added=[f"ref_{key}" for key in added],
            filled=[f"ref_{key}" for key in brought if key in part.columns],
        )
        store.objects.write(target, "references", query)
        target = renaming.settled_name(store, target, old, "references")
    return part.model_copy(update={"object": target, "columns": [*part.columns, *added]})
