import pytest

from fourcounts.base import database
from fourcounts.base.errors import InputError
from fourcounts.ingest import readers
from fourcounts.ingest.readers.options import ReaderOptions

_CONNECTION = database.connect()


def read(source, expected=("item_id", "label"), **options):
    """The keys, and the rows of `raw` with the line first."""
    loaded = readers.load(
        _CONNECTION, source, shown="the source", expected=expected, options=ReaderOptions(**options)
    )
    kinds = [str(kind).removeprefix("large_") for kind in loaded.rows.schema.types]
    assert kinds == ["int64", *["string"] * len(loaded.columns)]
    loaded.rows.validate(full=True)
    return loaded.columns, [tuple(row.values()) for row in loaded.rows.to_pylist()]


def refusal(source, **options):
    with pytest.raises(InputError, match=r"^the source") as caught:
        read(source, **options)
    return str(caught.value)


def write(folder, content, name="m.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
