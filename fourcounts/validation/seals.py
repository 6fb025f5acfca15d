"""Seals a batch's test rows, and finds changes to sealed ones."""

from collections.abc import Mapping
from typing import Literal

from fourcounts.base.packing import pack, unpack
from fourcounts.base.text import count
from fourcounts.expectations.findings import collect
from fourcounts.expectations.runner import Finding, Observation, Summary
from fourcounts.ingest.lists import UNDECIDED
from fourcounts.rubric.lock import Seal
from fourcounts.staging.rubric_tables import load_rubric
from fourcounts.staging.views import BUILT_IN, TEST_COLUMNS
from fourcounts.store.manifest import Part, ReferenceVersion
from fourcounts.store.store import Store

_CHECK = "sealed_rows_are_unchanged"


def new_seals(
    store: Store, version: str, batches: Mapping[str, Part], held: list[Seal]
) -> list[Seal]:
    """Seals for the batches that have test rows, unless `held` covers their columns and labels."""
    load_rubric(store.graph, store.rubric)
    seals, pools = [], store.manifest.references[version].pools
    for batch, part in batches.items():
        if "split" not in part.columns:
            continue
        columns = _test_columns(part) | {
            key: kind
            for key, kind in store.rubric.scoring_columns.items()
            if key in part.columns and key not in BUILT_IN
        }
        own = [
            seal
            for seal in held
            if (seal.reference, seal.batch) == (version, batch)
            and columns.items() <= seal.columns.items()
        ]
        seal = Seal(reference=version, batch=batch, n_items=0, columns=columns, digest="")
        seal = _with_open_rows(store, seal, part) if "test" in pools else seal
        if all(other.open_rows != seal.open_rows for other in own):
            seal.n_items, seal.digest = _digest(store, part, seal)
            seals.append(seal)
    # A lock that an earlier release wrote does not say which rows were blank.
    opened = (seal for seal in store.manifest.seals if seal.reference == version and seal.open_rows)
    closed = {seal.digest for seal in held if not seal.open_rows}
    twins = [s for s in opened if s.digest in closed and s not in held and s not in seals]
    return [seal for seal in (*twins, *seals) if seal.n_items]


def _with_open_rows(store: Store, seal: Seal, part: Part) -> Seal:
    keys = [key for key in sorted(seal.columns) if key in part.columns]
    store.supply("sealed_batch", [part], "references")
    found = store.run(
        "checks/unlabelled_test_rows",
        column_names=[f"ref_{key}" for key in keys],
        has_tests="test_type" in part.columns,
    ).fetchnumpy()
    if not (is_open := found["is_open"]).any():
        return seal
    empty = [key for i, key in enumerate(keys) if not found[f"has_{i}"][is_open].any()]
    open_columns = [key for key in empty if key not in TEST_COLUMNS]
    return seal.model_copy(update={"open_rows": pack(is_open), "open_columns": open_columns})


def _opened(store: Store, seal: Seal, record: ReferenceVersion) -> Seal:
    """Where a seal does not say which rows were blank, a twin or the stored rows may."""
    seals = store.manifest.seals
    if seal.open_rows:
        return seal
    key = seal.reference, seal.digest
    if twin := next((s for s in seals if s.open_rows and (s.reference, s.digest) == key), None):
        return twin
    if name := _accepted_as(store, seal, record):
        twin = _with_open_rows(store, seal, record.batches[name])
        if twin.open_rows and _state(store, twin, record.batches[name]) == _sealed(seal):
            seals.append(twin)
            return twin
    return seal


def verify(store: Store, version: str, batches: Mapping[str, Part], summary: Summary) -> None:
    """Of the broken seals, which often break for one cause, the first is described."""
    record = store.manifest.references[version]
    table: list[Observation] = []
    for held in [seal for seal in store.manifest.seals if seal.reference == version]:
        seal, current = held, _current(store, held, record, batches)
        if current != _sealed(held) and (seal := _opened(store, held, record)) != held:
            current = _current(store, seal, record, batches)
        is_first = current != _sealed(seal) and not any(seen.n for seen in table)
        changes = _changes(store, seal, record, batches) if is_first else Finding()
        row = {"batch": seal.batch, "sealed": _sealed(seal), "current": current}
        table.append(Observation(row, changes.n_failing, list(enumerate(changes.examples))))
    if table:
        summary.expect("seals", table)


def _current(
    store: Store, seal: Seal, record: ReferenceVersion, batches: Mapping[str, Part]
) -> str | None:
    """The state of the seal's batch, which may have been renamed. None if it is gone."""
    own = batches.get(seal.batch)
    if own and record.verified.get(seal.digest) == own.object:
        return _sealed(seal)
    if own:
        state = _state(store, seal, own)
        # Another file may have taken the name of a batch that was renamed.
        name = None if state == _sealed(seal) else _accepted_as(store, seal, record)
        candidates = [batches[name]] if name and name in batches else []
    else:
        state, candidates = None, list(batches.values())
    holders = (part for part in candidates if _state(store, seal, part) == _sealed(seal))
    if holder := own if state == _sealed(seal) else next(holders, None):
        record.verified[seal.digest] = holder.object
        return _sealed(seal)
    return state


def _changes(
    store: Store, seal: Seal, record: ReferenceVersion, batches: Mapping[str, Part]
) -> Finding:
    """Row by row, where the store has the rows that were sealed."""
    name = _accepted_as(store, seal, record)
    if name is None or name not in batches:
        state = "are not as they were" if seal.batch in batches else "are gone"
        return Finding(1, [f"the {count(seal.n_items, 'test row')} of {seal.batch} {state}"])
    columns, found = _test_columns(batches[name]) | seal.columns, Summary("")
    _define_rows(store, record.batches[name], seal, columns)
    _define_rows(store, batches[name], seal, columns, copy="_now")
    collect(store, {"": found}, "seal_changes", names=[*sorted(columns), "label", "unanswerable"])
    return found.findings.get(_CHECK, Finding())


def _accepted_as(store: Store, seal: Seal, record: ReferenceVersion) -> str | None:
    """The batch that held the sealed rows when the version last passed."""
    held = (n for n, part in record.batches.items() if _state(store, seal, part) == _sealed(seal))
    return next(held, None)


def _test_columns(part: Part) -> dict[str, Literal["text", "number"]]:
    """Those that the file lacks are sealed as empty, so that none can be added later."""
    return TEST_COLUMNS if "test_type" in part.columns else {}


def _sealed(seal: Seal) -> str:
    return f"{seal.n_items}:{seal.digest}"


def _state(store: Store, seal: Seal, part: Part) -> str:
    """Equal to `_sealed` where the part has the rows that were sealed."""
    n_items, digest = _digest(store, part, seal)
    # Calling a sealed row a variant would take it out of the exam.
    has_new_tests = "test_type" in part.columns and "test_type" not in seal.columns
    if has_new_tests and store.run("checks/sealed_cases").fetchall() != [(0,)]:
        return f"{n_items}:{digest} with behavioural tests"
    return f"{n_items}:{digest}"


def _digest(store: Store, part: Part, seal: Seal) -> tuple[int, str]:
    _define_rows(store, part, seal, seal.columns)
    ((n_items, digest),) = store.run("checks/seal").fetchall()
    return n_items, f"{digest:x}"


def _define_rows(
    store: Store, part: Part, seal: Seal, columns: Mapping[str, str], copy: str = ""
) -> None:
    store.supply(f"sealed_batch{copy}", [part], "references")
    if seal.open_rows:
        import pyarrow as pa

        (places,) = unpack(seal.open_rows).nonzero()
        store.con.register("open_places", pa.table({"place": places + 1}))
    store.graph.define(
        "checks/sealed_rows",
        alias=f"sealed_rows{copy}",
        copy=copy,
        has_undecided=bool(store.rubric.multi_label) and UNDECIDED in part.columns,
        has_open_rows=bool(seal.open_rows),
        sealed_columns=[
            (f"ref_{k}" if k in part.columns else None, columns[k], k in (seal.open_columns or ()))
            for k in sorted(columns)
        ],
    )
