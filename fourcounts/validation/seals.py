"""Seals a batch's test rows, and finds changes to sealed ones."""

from collections.abc import Mapping
from typing import Literal

from fourcounts import sql
from fourcounts.base.text import count
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Summary
from fourcounts.rubric.lock import Seal
from fourcounts.staging.views import BUILT_IN, TEST_COLUMNS
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store

_CHECK = "sealed_rows_are_unchanged"


def new_seals(
    store: Store, version: str, batches: Mapping[str, Part], held: list[Seal]
) -> list[Seal]:
    """Seals for the batches that have test rows, unless `held` covers the rubric's columns."""
    seals = []
    for batch, part in batches.items():
        columns = _test_columns(part) | {
            key: kind
            for key, kind in store.rubric.scoring_columns.items()
            if key in part.columns and key not in BUILT_IN
        }
        if "split" in part.columns and not any(
            (seal.reference, seal.batch) == (version, batch)
            and columns.items() <= seal.columns.items()
            for seal in held
        ):
            n_items, digest = _digest(store, part, columns)
            seals.append(
                Seal(
                    reference=version, batch=batch, n_items=n_items, columns=columns, digest=digest
                )
            )
    return [seal for seal in seals if seal.n_items]


def verify(store: Store, version: str, batches: Mapping[str, Part], summary: Summary) -> None:
    """Notes the first broken seal, row by row where the store has the rows that were sealed."""
    record = store.manifest.references[version]
    for seal in store.manifest.seals:
        if seal.reference != version:
            continue
        part = batches.get(seal.batch)
        if part and record.verified.get(seal.digest) == part.object:
            continue
        # A batch that is gone may have been renamed.
        match = next(
            (p for p in ([part] if part else batches.values()) if _holds(store, seal, p)), None
        )
        if match:
            record.verified[seal.digest] = match.object
            continue
        name = next((n for n, old in record.batches.items() if _holds(store, seal, old)), None)
        if name is not None and name in batches:
            columns = _test_columns(batches[name]) | seal.columns
            collect(
                store.con,
                {"": summary},
                "seal_changes",
                sealed=_rows(store, record.batches[name], columns),
                found=_rows(store, batches[name], columns),
                names=[*sorted(columns), "label", "unanswerable"],
            )
        else:
            state = "are not as they were" if part else "are gone"
            summary.note(_CHECK, [f"the {count(seal.n_items, 'test row')} of {seal.batch} {state}"])
        return


def _test_columns(part: Part) -> dict[str, Literal["text", "number"]]:
    """Those that the file lacks are sealed as empty, so that none can be added later."""
    return TEST_COLUMNS if "test_type" in part.columns else {}


def _holds(store: Store, seal: Seal, part: Part) -> bool:
    if "test_type" in part.columns and "test_type" not in seal.columns:
        # Calling a sealed row a variant would take it out of the exam.
        rows = store.objects.scan([part.object], "references")
        if store.run("checks/sealed_cases", rows=rows).fetchall() != [(0,)]:
            return False
    return _digest(store, part, seal.columns) == (seal.n_items, seal.digest)


def _digest(store: Store, part: Part, columns: Mapping[str, str]) -> tuple[int, str]:
    ((n_items, digest),) = store.run("checks/seal", sealed=_rows(store, part, columns)).fetchall()
    return n_items, f"{digest:x}"


def _rows(store: Store, part: Part, columns: Mapping[str, str]) -> str:
    return sql.render(
        "checks/sealed_rows",
        rows=store.objects.scan([part.object], "references"),
        columns=[(f"ref_{k}" if k in part.columns else None, columns[k]) for k in sorted(columns)],
    )
