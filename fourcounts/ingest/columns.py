"""Which column of a file, or which field inside one, stands behind each of the contract's names."""

from dataclasses import dataclass

from fourcounts.base.text import column_key, listing, path_steps
from fourcounts.ingest import one_hot
from fourcounts.ingest.discovery import Source
from fourcounts.ingest.lists import RANKED
from fourcounts.ingest.readers import Loaded, raw
from fourcounts.ingest.settings import ROLES
from fourcounts.store.store import Store

ROW_NUMBER = "(row)"


@dataclass(frozen=True)
class Cell:
    column: str  # of the source's rows
    pointer: str | None = None  # to a field of the JSON in that column


def expected(source: Source) -> list[str]:
    renames = _renames(source)
    return [column_key(renames.get(role, role)) for role in ROLES[source.kind]]


def resolve(source: Source, loaded: Loaded) -> dict[str, Cell]:
    renames = _renames(source) | ({"label": one_hot.KEY} if one_hot.KEY in loaded.columns else {})
    named = {name: _find(given, loaded) for name, given in renames.items()}
    taken = {cell.column for cell in named.values() if cell and not cell.pointer}
    present = loaded.columns
    # In a sheet that also holds the answers, only the columns named for a model are its own.
    own = ["item_id"] if source.holds_references and not loaded.tool else present
    kept = {key: Cell(f"col_{key}") for key in own if key in present}
    kept = {
        key: cell for key, cell in kept.items() if cell.column not in taken and key not in named
    }
    return kept | {name: cell for name, cell in named.items() if cell}


def names_label(source: Source) -> bool:
    return "label" in _renames(source)


def absent(store: Store, source: Source, loaded: Loaded) -> list[str]:
    """What the file lacks, as examples for a check."""
    cells, renames = resolve(source, loaded), _renames(source)
    names = [
        f"`{given}`"
        for name, given in renames.items()
        if not _exists(store, loaded, cells.get(name))
    ]
    has_answers = "label" in cells or (
        source.kind == "predictions"
        and any(key in ("score", RANKED) or key.startswith("p_") for key in cells)
    )
    names += [] if "item_id" in cells.keys() | renames else ["`item_id`"]
    needed = "annotator" if source.kind == "annotations" else "label"
    if needed not in cells.keys() | renames and not (has_answers and needed == "label"):
        names.append(f"`{needed}`")
    if (
        source.kind == "predictions"
        and renames.get("item_id") == ROW_NUMBER
        and not source.holds_references
    ):
        names.append(
            f"an id, since {ROW_NUMBER} is one only in a file that holds the references too"
        )
    return [*names[:-1], f"{names[-1]} (it has {listing(loaded.columns, 12)})"] if names else []


def _renames(source: Source) -> dict[str, str]:
    reading = source.settings.reading(source.kind, source.name)
    columns = reading.columns | ({"label": one_hot.KEY} if reading.one_hot else {})
    return {column_key(name): given for name, given in columns.items()}


def _find(given: str, loaded: Loaded) -> Cell | None:
    if column_key(given) in loaded.columns:
        return Cell(f"col_{column_key(given)}")
    if given == ROW_NUMBER:
        return Cell("line")
    root, *steps = path_steps(given) or [""]
    if steps and column_key(root) in loaded.columns:
        pointer = "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)
        return Cell(f"col_{column_key(root)}", pointer)
    return None


def _exists(store: Store, loaded: Loaded, cell: Cell | None) -> bool:
    if cell is None or cell.pointer is None:
        return cell is not None
    return raw.fetch(store.con, loaded.rows, "ingest/has_field", cell=cell) == [(True,)]
