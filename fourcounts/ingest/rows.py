"""Stores the rows of a file that was just read, under the contract's column names."""

from collections.abc import Callable

from fourcounts import sql
from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, count, flag_of, fold
from fourcounts.ingest import columns, one_hot, readers, replies
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.readers import Loaded
from fourcounts.ingest.readers.raw import WHOLE_REPLY, Answers, Hints
from fourcounts.ingest.settings import ROLES, PredictionReading
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store

MAX_MODELS_IN_A_FILE = 2_000

SPLIT_SPELLINGS = {
    **dict.fromkeys(("dev", "development", "train", "training"), "dev"),
    **dict.fromkeys(("validation", "validate", "val", "valid"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "hold_out", "heldout", "held_out"), "test"),
}


def load(store: Store, source: Source) -> Loaded:
    """Reads the source into the table `raw`."""
    reading = source.settings.reading(source.kind, source.name)
    loaded = readers.load(
        store.con,
        source.origin,
        shown=source.shown,
        expected=columns.expected(source),
        role=source.kind,
        options=reading,
        answers=Answers(
            replies.answer_taker(reading.extract), bool(reading.extract), tuple(reading.aliases)
        ),
    )
    if source.kind == "predictions" and not source.holds_references:
        from fourcounts.ingest.readers.tools import flat_scores

        hints = Hints(source.shown, frozenset(columns.expected(source)), options=reading)
        loaded = flat_scores.settle(store.con, loaded, hints)
    return one_hot.add(store.con, loaded, reading.one_hot, source.shown)


def store_rows(store: Store, source: Source, loaded: Loaded, sha256: str) -> dict[str, Part]:
    """Writes `raw` as one object, or as one for each model that it holds."""
    cells, roles = columns.resolve(source, loaded), ROLES[source.kind]
    failures = cells.get("call_failed") if loaded.tool else None
    store.run("ingest/named", cell_map=cells, failures=failures)
    has_models = source.kind == "predictions" and cells.pop("model", None) is not None
    ((has_float_ids, has_commas),) = store.run("ingest/traits", keys=list(cells)).fetchall()
    parts = {}
    for name, n_rows in _owners(store, source, loaded, has_models).items():
        reading = source.settings.reading(source.kind, source.name, name)
        if loaded.tool and WHOLE_REPLY in cells:
            reading = reading.model_copy(update={"extract": None})
        _spell(store, "label_keys", "label" in cells and "label", _label_key(reading))
        if source.kind != "predictions":
            _spell(
                store,
                "splits",
                "split" in cells and "split",
                _split_of(reading),
            )
            _spell(
                store,
                "flags",
                "unanswerable" in cells and "unanswerable",
                lambda t: {True: "true", False: "false", None: None}[flag_of(t)],
            )
        query = sql.render(
            "ingest/predictions" if source.kind == "predictions" else "ingest/references",
            roles={role: f"col_{role}" if role in cells else None for role in roles},
            others={key: f"col_{key}" for key in cells if key not in roles},
            chances={key: f"col_{key}" for key in cells if key.startswith("p_")},
            model_column="col_model" if has_models else None,
            model=name,
            blank_is_missing=reading.blank == "missing",
            decimal=reading.decimal
            or ("likely ," if has_commas and loaded.has_decimal_commas else None),
        )
        parts[name] = Part(
            object=fingerprint(sha256, query, reading, code()),
            path=source.shown,
            sha256=sha256,
            columns=list(cells),
            n_rows=n_rows,
            counted_in=loaded.counted_in,
            has_float_ids=bool(has_float_ids),
            label_is_assumed=source.kind == "predictions"
            and "label" in cells
            and not (loaded.tool or reading.one_hot or "label" in map(column_key, reading.columns)),
            threshold=reading.threshold.fixed if reading.threshold else None,
        )
        store.objects.write(parts[name].object, source.kind, query)
    return parts


def _owners(store: Store, source: Source, loaded: Loaded, has_models: bool) -> dict[str, int]:
    """How many rows each model or reference version has in the file."""
    column = "col_model" if has_models else None
    found = store.run("ingest/owners", column=column, name=source.name).fetchall()
    if not found:
        raise InputError(f"{source.shown}: it has a header but no rows. Fill it, or remove it.")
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
    return {name: n_rows for name, n_rows, _ in found}


def _label_key(reading: PredictionReading) -> Callable[[str], str | None]:
    aliases = {fold(alias): fold(label) for alias, label in reading.aliases.items()}
    take = replies.answer_taker(reading.extract)

    def key(text: str) -> str | None:
        answer = fold(take(text)).encode(errors="replace").decode()
        return aliases.get(answer, answer) or None

    return key


def _split_of(reading: PredictionReading) -> Callable[[str], str | None]:
    known = SPLIT_SPELLINGS | {column_key(text): split for text, split in reading.splits.items()}
    return lambda text: known.get(column_key(text))


def _spell(
    store: Store, table: str, role: str | bool, meaning: Callable[[str], str | None]
) -> None:
    """A table of what each distinct text in a column means. Empty where there is no such `role`."""
    texts = (
        store.run("ingest/distinct", relation="named", column=f"col_{role}").fetchall()
        if role
        else []
    )
    kinds = {"spelling": "VARCHAR", "meaning": "VARCHAR"}
    store.graph.load(table, kinds, [(text, meaning(text)) for (text,) in texts])
