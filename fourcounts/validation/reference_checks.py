"""Looks for what is wrong in a reference version's batches."""

from collections.abc import Mapping

from fourcounts.base.text import column_key, suggestion
from fourcounts.expectations import checks, near_misses
from fourcounts.expectations.findings import collect, collect_ids
from fourcounts.expectations.runner import Summary
from fourcounts.rubric.model import Rubric
from fourcounts.staging.views import BUILT_IN, has_tests, load_items, load_references, load_tests
from fourcounts.store.manifest import Part, ReferenceVersion
from fourcounts.store.store import Store
from fourcounts.validation import parts, reference_values, seals


def summarise(
    store: Store, name: str, batches: dict[str, Part], earlier: ReferenceVersion, anywhere: set[str]
) -> Summary:
    """`earlier` is the version before, and `anywhere` has the columns of all the versions."""
    rubric, graph = store.rubric, store.graph
    weightings = list(rubric.all_weightings.values())
    summary = Summary(parts.shown("references", name, batches))
    summaries = {"": summary}
    _note_absent_columns(rubric, batches, anywhere, summary)

    load_references(store, batches)
    load_items(store)
    graph.define(
        "checks/reference_content",
        alias="checked_rows",
        n_weightings=len(weightings),
        n_declared_slices=len(rubric.slices),
        has_tests=has_tests(batches),
    )
    n_rows = sum(part.n_rows for part in batches.values())
    collect_ids(store, summaries, n_rows)
    ids_are_sound = not summary.count("ids_are_present") + summary.count("ids_never_conflict")
    if ids_are_sound and summary.count("no_duplicate_rows"):
        load_references(store, batches, dedupe=True)
    reference_values.count_kinds(store)
    graph.define("checks/split_weights", weighting_names=list(rubric.all_weightings))
    is_weighted = any(w.column or w.by or w.per_unit for w in weightings)
    collect(store, summaries, "reference_totals", is_weighted=is_weighted)
    has_unit = rubric.unit is not None and bool(columns_of(batches) & {column_key(rubric.unit)})
    ((has_unlabelled, lacks_units, has_test_and_more),) = store.run(
        "checks/version_traits"
    ).fetchall()
    if has_unlabelled or (has_unit and lacks_units):
        collect(store, summaries, "empty_cells", has_unit=has_unit)
    reference_values.validate(store, batches, summary)
    if has_unit and has_test_and_more:
        collect(store, summaries, "leakage")
    if has_tests(batches):
        load_tests(store)
        collect(store, summaries, "test_cases", has_unit=has_unit)
    if "labels_are_in_rubric" in summary.unmet and not rubric.multi_label:
        near_misses.note_references(store, summary)
    if n_rows <= checks.MOST_IDS_COMPARED:
        collect(store, summaries, "twin_ids")
    if rubric.slices:
        graph.define("checks/slice_spellings", names=rubric.slices)
        collect(store, summaries, "twin_slices")
        if n_rows > (most_values := _most_slice_values(rubric)):
            collect(store, summaries, "slice_sizes", most=most_values)
    if len(batches) > 1:
        collect(store, summaries, "batch_mix", n_batches=len(batches), names=rubric.slices)
    if reviewed := [p for p in batches.values() if "n_rejected_annotations" in p.columns]:
        store.supply("reviewed_rows", reviewed, "references")
        collect(store, summaries, "rejected_annotations", check="references_pass_review")
    seals.verify(store, name, batches, summary)
    if earlier.batches:
        load_references(store, earlier.batches, view="earlier_rows", dedupe=earlier.has_duplicates)
        collect(store, summaries, "version_drift", weightings=weightings)
    return summary


def _most_slice_values(rubric: Rubric) -> int:
    cells = (len(rubric.labels) + len(rubric.buckets)) * len(rubric.all_weightings)
    return min(checks.MAX_SLICE_VALUES, checks.MAX_CLASS_CELLS // cells)


def _note_absent_columns(
    rubric: Rubric, batches: Mapping[str, Part], anywhere: set[str], summary: Summary
) -> None:
    """A slice may be new in a later version or batch. A column that scoring needs may not."""
    here = columns_of(batches)
    absent = []
    for key in rubric.scoring_columns.keys() - columns_of({}):
        lacking = [part.path for part in batches.values() if key not in part.columns]
        if key in here and lacking:
            absent.append(f"`{key}` in {lacking[0]}")
        elif lacking:
            absent.append(_with_hint(key, here))
    absent += [_with_hint(name, here) for name in rubric.slices if column_key(name) not in anywhere]
    summary.note("rubric_columns_exist", sorted(absent))
    summary.note(
        "slice_columns_exist", [f"`{s}`" for s in rubric.slices if column_key(s) in anywhere - here]
    )


def _with_hint(name: str, columns: set[str]) -> str:
    return f"`{name}` ({suggestion(name, sorted(columns))})"


def columns_of(batches: Mapping[str, Part]) -> set[str]:
    return {*BUILT_IN, "batch", *(key for part in batches.values() for key in part.columns)}
