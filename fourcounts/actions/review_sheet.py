"""Writes a reference version out for review, so that it can come back as the next one."""

import contextlib
import tempfile
from pathlib import Path

import duckdb

from fourcounts import sql
from fourcounts.actions.workbook import write_workbook
from fourcounts.base import label_sets
from fourcounts.base.errors import InputError
from fourcounts.base.files import replacing
from fourcounts.base.text import count
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.store import held_back
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store
from fourcounts.studies import suspects
from fourcounts.validation import first_labels

_FORMS = (".xlsx", ".csv", ".parquet")
_OWN_COLUMNS = {"item_id", "label", "split", "unanswerable"}
_NOTES = {"suspect_rank", "suspect_likely_label", "suspect_reason"}


def sheets_of(store: Store, reference: str, output: Path) -> dict[Path, Part]:
    """Batches stay apart: merged, a batch that a model never saw would count against it."""
    load_rubric(store.graph, store.rubric)
    batches = first_labels.merged(store, reference, store.manifest.references[reference].as_read)
    if not output.suffix or output.is_dir():
        sheets = {output / f"{name}.xlsx": part for name, part in batches.items()}
    elif output.suffix.lower() not in _FORMS:
        raise InputError(f"{output.name} names no format. End it in .xlsx, .csv or .parquet.")
    elif len(batches) > 1:
        raise InputError(
            f"{reference} has {len(batches):,} batches, which one sheet would merge. Give "
            "--output a folder, to get a sheet for each."
        )
    else:
        sheets = {output: next(iter(batches.values()))}
    if taken := next((path for path in sheets if path.exists()), None):
        raise InputError(f"{taken} exists, and may hold a review. Move it, or choose another name.")
    return sheets


def write(store: Store, reference: str, sheets: dict[Path, Part], *, with_held_back: bool) -> None:
    manifest = store.manifest
    n_test_items = manifest.references[reference].n_test_items
    if n_test_items and not manifest.in_force.scores_test and not with_held_back:
        raise InputError(
            f"{reference} holds back {count(n_test_items, 'test item')}, and a whole references "
            "file would show their labels. Freeze and run first, or add --with-held-back to copy "
            "them unreviewed to the end of the sheet."
        )
    with contextlib.ExitStack() as renames:
        for path, part in sheets.items():
            _load_sheet(store, reference, part)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                _save(store, path, renames.enter_context(replacing(path)))
            except duckdb.IOException as error:
                raise InputError(f"{path} cannot be written: {error}") from None


def _load_sheet(store: Store, reference: str, part: Part) -> None:
    kinds, manifest, graph = store.rubric.scoring_columns, store.manifest, store.graph
    ranked = store.objects.scan([manifest.studies[suspects.NAME][reference]], suspects.NAME)
    graph.provide("reviewed_suspects", f"FROM {ranked}")
    graph.provide("reviewed_references", f"FROM {store.objects.scan([part.object], 'references')}")
    if store.rubric.multi_label:
        _spell_sets(store)
    has_split = "split" in part.columns
    test_ids = None if has_split else held_back.ids_in_test(store.objects, manifest, reference)
    if test_ids:
        graph.provide("reviewed_test_ids", test_ids)
    graph.define(
        "studies/review/review_sheet",
        has_split=has_split,
        has_test_ids=bool(test_ids),
        columns=[(key, kinds.get(key)) for key in part.columns if key not in _OWN_COLUMNS | _NOTES],
        scores_test=manifest.in_force.scores_test,
    )


def _spell_sets(store: Store) -> None:
    """As a person would type them, and as the rubric reads them back."""
    rubric = store.rubric
    assert rubric.multi_label
    mark = rubric.multi_label.separator or next(iter(rubric.separators), "")
    keys = store.run("ingest/distinct_texts", relation="reviewed_references", column="label_key")

    def cell(key: str) -> str:
        names = [rubric.label(member) or member for member in label_sets.members(key)]
        is_plain = mark and label_sets.split(mark.join(names), [mark]) == names != []
        return mark.join(names) if is_plain else label_sets.as_json(names)

    cells = [(key, cell(key)) for (key,) in keys.fetchall()]
    store.graph.load("reviewed_sets", {"label_key": "VARCHAR", "cell": "VARCHAR"}, cells)


def _save(store: Store, path: Path, temporary: Path) -> None:
    form, sheet = path.suffix.lower()[1:], store.graph.relation("review_sheet")
    if form == "xlsx":
        with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as scratch:
            write_workbook(store.con, {"references": f"FROM {sheet}"}, temporary, Path(scratch))
        return
    if form == "csv":
        header = store.con.sql(f"FROM {sheet}").columns
        ((n, example),) = store.run("studies/review/formula_cells", names=header).fetchall()
        if n:
            raise InputError(
                f"{path.name} would have {count(n, 'cell')} that a spreadsheet runs as a formula "
                f"(such as {example}), and escaping would change the references. Use .xlsx."
            )
    store.con.execute(f"COPY {sheet} TO {sql.literal(str(temporary))} (FORMAT {form})")
