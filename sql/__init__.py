"""Every count, metric and interval, as SQL files, and the loader that renders them.

The files are Jinja templates, used only for what SQL cannot take as data: column names, lists of
files and optional steps. Text reaches a template through the `identifier` or `literal` filter.
"""

import functools
import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

_FOLDER = Path(__file__).parent


def identifier(name: str | None) -> str:
    """A column's name. A column that is absent reads as NULL."""
    return "NULL" if name is None else '"' + name.replace('"', '""') + '"'


def literal(value: str | float | bool | None) -> str:
    match value:
        case None:
            return "NULL"
        case str():
            return "'" + value.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
        case float():
            return f"'{value!r}'::DOUBLE"
        case _:
            return str(value)


def path_literal(path: Path) -> str:
    """A path for DuckDB's readers, which would take `m[1].csv` for a pattern."""
    return literal(glob.escape(str(path)))


def union(*queries: str) -> str:
    return " UNION ALL BY NAME ".join(f"({query})" for query in queries)


def render(name: str, /, **context: Any) -> str:
    """The text of `<name>.sql`."""
    return _environment().get_template(f"{name}.sql").render(context)


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER), undefined=jinja2.StrictUndefined
    )
    environment.filters.update(identifier=identifier, literal=literal)
    return environment
