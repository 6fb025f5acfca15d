"""Stores the rows of a file that was just read, under the contract's column names."""

from collections.abc import Callable

from fourcounts import readers, sql
from fourcounts.database import create_table
from fourcounts.errors import InputError
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.settings import ROLES
from fourcounts.readers import Loaded
from fourcounts.store.fingerprints import code, fingerprint
from fourcounts.store.manifest import Part
from fourcounts.store.store import Store
from fourcounts.text import column_key, count, fold, listing

MAX_MODELS_IN_A_FILE = 2_000

_SPLITS = {
    **dict.fromkeys(("dev", "development", "train", "training"), "dev"),
    **dict.fromkeys(("validation", "val", "valid"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "hold_out", "heldout", "held_out"), "test"),
}
_FLAGS = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x"), "true"),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "n"), "false"),
}


def load(store: Store, source: Source) -> Loaded:
    """Reads the source into the table `raw`."""
    renames = _renames(source)
    return readers.load(
        store.con,
        source.origin,
        shown=source.shown,
        expected=[renames.get(role, role) for role in ROLES[source.kind]],
        role=source.kind,
        options=source.settings.reading(source.kind, source.name),
    )


def absent_columns(source: Source, loaded: Loaded) -> list[str]:
    columns = _columns(source, loaded)
    absent = [old for old in _renames(source).values() if old not in loaded.columns]
    has_answers = "label" in columns or (
        source.kind == "predictions" and any(c == "score" or c.startswith("p_") for c in columns)
    )
    absent += [] if "item_id" in columns else ["item_id"]
    absent += [] if has_answers else ["label"]
    names = [f"`{name}`" for name in absent]
    return [*names[:-1], f"{names[-1]} (it has {listing(loaded.columns, 12)})"] if names else []


def store_rows(store: Store, source: Source, loaded: Loaded, sha256: str) -> dict[str, Part]:
    """Writes `raw` as one object, or as one for each model that it holds."""
    columns = _columns(source, loaded)
    model_column = columns.pop("model", None) if source.kind == "predictions" else None
    parts = {}
    for name, n_rows in _owners(store, source, loaded, model_column).items():
        reading = source.settings.reading(source.kind, source.name, name)
        _spell(store, "label_keys", columns.get("label"), _label_key(reading.aliases))
        if source.kind == "references":
            _spell(store, "splits", columns.get("split"), lambda t: _SPLITS.get(column_key(t)))
            _spell(store, "flags", columns.get("unanswerable"), lambda t: _FLAGS.get(fold(t)))
        query = sql.render(
            f"ingest/{source.kind}",
            roles={role: columns.get(role) for role in ROLES[source.kind]},
            others={key: c for key, c in columns.items() if key not in ROLES[source.kind]},
            model_column=model_column,
            model=name,
            blank_is_missing=reading.blank == "missing",
        )
        parts[name] = Part(
            object=fingerprint(
                sha256, query, reading, code("readers", "readers/tools", "ingest", "sql/readers")
            ),
            path=source.shown,
            sha256=sha256,
            columns=list(columns),
            n_rows=n_rows,
            counted_in=loaded.counted_in,
            threshold=reading.threshold.fixed if reading.threshold else None,
        )
        store.objects.write(parts[name].object, source.kind, query)
    return parts


def _renames(source: Source) -> dict[str, str]:
    columns = source.settings.reading(source.kind, source.name).columns
    return {column_key(new): column_key(old) for new, old in columns.items()}


def _columns(source: Source, loaded: Loaded) -> dict[str, str]:
    """The column of `raw` behind each name."""
    renames = _renames(source)
    # In a sheet that also holds the answers, only the columns named for a model are its own.
    own = ["item_id"] if source.holds_references else loaded.columns
    kept = {key: key for key in own if key in loaded.columns and key not in renames.values()}
    return {name: f"col_{key}" for name, key in (kept | renames).items()}


def _owners(store: Store, source: Source, loaded: Loaded, column: str | None) -> dict[str, int]:
    """How many rows each model or reference version has in the file."""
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


def _label_key(aliases: dict[str, str]) -> Callable[[str], str]:
    folded = {fold(alias): fold(label) for alias, label in aliases.items()}
    return lambda text: folded.get(fold(text), fold(text))


def _spell(
    store: Store, table: str, column: str | None, meaning: Callable[[str], str | None]
) -> None:
    """A table of what each distinct text in a column means."""
    texts = store.run("ingest/distinct", relation="raw", column=column).fetchall() if column else []
    columns = {"spelling": "VARCHAR", "meaning": "VARCHAR"}
    create_table(store.con, table, columns, [(text, meaning(text)) for (text,) in texts])
