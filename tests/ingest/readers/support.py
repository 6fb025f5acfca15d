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
    result = _CONNECTION.execute("FROM raw ORDER BY line")
    assert [(name, str(kind)) for name, kind, *_ in result.description] == [
        ("line", "BIGINT"),
        *((f"col_{key}", "VARCHAR") for key in loaded.columns),
    ]
    return loaded.columns, result.fetchall()


def refusal(source, **options):
    with pytest.raises(InputError, match=r"^the source") as caught:
        read(source, **options)
    return str(caught.value)


def write(folder, content, name="m.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
