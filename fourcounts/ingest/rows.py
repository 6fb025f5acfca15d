"""Stores the rows of a file that was just read, under the contract's column names."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from fourcounts import sql
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, count, flag_of
from fourcounts.ingest import columns, label_columns, lists, one_hot, readers, replies
from fourcounts.ingest.columns import Cell
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.lists import RANKED, UNDECIDED, SetTerms
from fourcounts.ingest.readers import Loaded, raw
from fourcounts.ingest.readers.raw import WHOLE_REPLY, Answers, Hints
from fourcounts.ingest.settings import ROLES, PredictionReading
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store

if TYPE_CHECKING:
    import pyarrow as pa

MAX_MODELS_IN_A_FILE = 2_000
_CELLS_GLANCED_AT = 10_000

_PREDICTIONS, _REFERENCES = "ingest/predictions_to_store", "ingest/references_to_store"

SPLIT_SPELLINGS = {
    **dict.fromkeys(("dev", "development", "train", "training"), "dev"),
    **dict.fromkeys(("validation", "validate", "val", "valid"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "hold_out", "heldout", "held_out"), "test"),
}


def load(store: Store, source: Source) -> Loaded:
    reading, terms = source.settings.reading(source.kind, source.name), SetTerms.of(store.manifest)
    loaded = readers.load(
        store.con,
        source.origin,
        shown=source.shown,
        expected=columns.expected(source),
        role=source.kind,
        options=reading,
        answers=Answers(
            replies.answer_taker(reading.extract),
            bool(reading.extract),
            tuple(reading.aliases),
            are_sets=bool(terms),
        ),
    )
    if source.kind == "predictions" and not source.holds_references:
        from fourcounts.ingest.readers.tools import flat_scores

        hints = Hints(source.shown, frozenset(columns.expected(source)), options=reading)
        loaded = flat_scores.settle(store.con, loaded, hints)
    if terms:
        return label_columns.add(store.con, source, loaded, terms)
    return one_hot.add(store.con, loaded, reading.one_hot, source.shown)


def store_rows(store: Store, source: Source, loaded: Loaded, sha256: str) -> dict[str, Part]:
    """Writes the rows as one object, or as one for each model that they hold."""
    import pyarrow.compute as pc

    cells, roles = columns.resolve(source, loaded), ROLES[source.kind]
    terms, is_flags = SetTerms.of(store.manifest), one_hot.KEY in loaded.columns
    is_ranked = source.kind == "predictions" and RANKED in cells and not terms
    if answers_by_rank := is_ranked and "label" not in cells:
        cells["label"] = cells[RANKED]
    named = _named(store, loaded, cells)
    has_models = source.kind == "predictions" and cells.pop("model", None) is not None
    has_float_ids = has_commas = False
    if loaded.has_decimal_commas or pc.any(pc.ends_with(named["col_item_id"], ".0")).as_py():
        ((has_float_ids, has_commas),) = raw.fetch(store.con, named, "ingest/traits", keys=[*cells])
    if not len(named):
        raise InputError(f"{source.shown}: it has a header but no rows. Fill it, or remove it.")
    parts = {}
    for name in _models(store, source, loaded, named) if has_models else [source.name]:
        reading = source.settings.reading(source.kind, source.name, name)
        if (loaded.tool and WHOLE_REPLY in cells) or (terms and is_flags):
            reading = reading.model_copy(update={"extract": None})
        own = named.filter(pc.equal(named["col_model"], name)) if has_models else named
        meanings = {
            "label": lists.first_key(reading)
            if answers_by_rank
            else lists.label_key(reading, terms),
            "split": _split_of(reading),
            "unanswerable": _flag,
        }
        for role in meanings.keys() & cells.keys() & set(roles):
            own = own.append_column(f"meant_{role}", _meant(own[f"col_{role}"], meanings[role]))
        if is_ranked:
            own = _replaced(own, RANKED, _meant(own[f"col_{RANKED}"], lists.ranked_keys(reading)))
        if terms and "label" in cells:
            own = _with_sets(source, own, terms)
        chances = {key: f"col_{key}" for key in cells if key.startswith("p_")}
        query = sql.render(
            _PREDICTIONS if source.kind == "predictions" else _REFERENCES,
            roles={role: f"col_{role}" if role in cells else None for role in roles},
            others={key: f"col_{key}" for key in cells if key not in roles},
            chances=chances,
            blank_is_missing=reading.blank == "missing",
            decimal=reading.decimal
            or ("likely ," if has_commas and loaded.has_decimal_commas else None),
        )
        parts[name] = Part(
            object=fingerprint(sha256, query, has_models and name, reading, terms, code()),
            path=source.shown,
            entry=source.entry,
            sha256=sha256,
            columns=list(cells),
            n_rows=len(own),
            counted_in=loaded.counted_in,
            has_float_ids=bool(has_float_ids),
            label_is_assumed=source.kind == "predictions"
            and "label" in cells
            and not (loaded.tool or is_flags or answers_by_rank)
            and "label" not in map(column_key, reading.columns),
            threshold=reading.threshold.fixed if reading.threshold else None,
        )
        if source.kind == "predictions" and (chances or cells.keys() & {"score", "confidence"}):
            with raw.as_raw(store.con, own):  # numbers are parsed once
                store.objects.write(parts[name].object, source.kind, query, width=len(cells))
        else:
            store.objects.write_from(parts[name].object, source.kind, query, raw=own)
    return parts


def _named(store: Store, loaded: Loaded, cells: Mapping[str, Cell]) -> "pa.Table":
    """The cells under the contract's names. Where that only renames columns, nothing is copied."""
    import pyarrow as pa

    rows, failures = loaded.rows, cells.get("call_failed") if loaded.tool else None
    if failures or any(cell.pointer or cell.column == "line" for cell in cells.values()):
        return raw.derive(store.con, rows, "ingest/named", cell_map=cells, failures=failures)
    renamed = {f"col_{name}": rows[cell.column] for name, cell in cells.items()}
    never = pa.nulls(len(rows)).is_valid()  # `pa.repeat` would import pandas
    return pa.table(renamed | {"is_failed": never, "line": rows["line"]})


def _models(store: Store, source: Source, loaded: Loaded, named: "pa.Table") -> list[str]:
    found = raw.fetch(store.con, named, "ingest/owners")
    if len(found) > MAX_MODELS_IN_A_FILE:
        raise InputError(
            f"{source.shown}: its `model` column names {len(found):,} models, and the limit is "
            f"{MAX_MODELS_IN_A_FILE:,}. Rename the column if it means something else."
        )
    for name, n_rows, line in found:
        if name is None:
            raise InputError(
                f"{source.shown}: {count(n_rows, 'row')} with an empty `model` cell (first: "
                f"{loaded.counted_in} {line}). Name the model on every row."
            )
    return [name for name, _, _ in found]


def _with_sets(source: Source, rows: "pa.Table", terms: SetTerms) -> "pa.Table":
    """Refuses what only looks like lists of labels, and gives `undecided` its stored form."""
    import pyarrow.compute as pc

    from fourcounts.ingest.readers.cells import few_texts

    texts = pc.unique(rows["col_label"].drop_null()[:_CELLS_GLANCED_AT]).to_pylist()
    lists.refuse_indicators(source.shown, texts, terms)
    if source.kind == "predictions" or f"col_{UNDECIDED}" not in rows.column_names:
        return rows
    sides = (rows[name].cast("large_string") for name in ("meant_label", f"col_{UNDECIDED}"))
    both = pc.binary_join_element_wise(*sides, few_texts([lists.BETWEEN])[0])
    return _replaced(rows, UNDECIDED, _meant(both, lists.undecided_keys(source.shown, terms)))


def _replaced(rows: "pa.Table", key: str, texts: "pa.ChunkedArray") -> "pa.Table":
    return rows.set_column(rows.column_names.index(f"col_{key}"), f"col_{key}", texts)


def _split_of(reading: PredictionReading) -> Callable[[str], str | None]:
    known = SPLIT_SPELLINGS | {column_key(text): split for text, split in reading.splits.items()}
    return lambda text: known.get(column_key(text))


def _flag(text: str) -> str | None:
    return {True: "true", False: "false", None: None}[flag_of(text)]


def _meant(texts: "pa.ChunkedArray", meaning: Callable[[str], str | None]) -> "pa.ChunkedArray":
    """What each cell means. Each distinct text is looked at once."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from fourcounts.ingest.readers.cells import few_texts

    wide = texts.cast(pa.large_string()) if texts.nbytes >= 1 << 31 else texts
    spellings = pc.unique(wide).drop_null()
    meanings = few_texts([meaning(text) for text in spellings.to_pylist()])
    if meanings.equals(spellings.cast(pa.large_string())):
        return texts
    return meanings.take(pc.index_in(wide, spellings))
