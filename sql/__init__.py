"""Every count, metric and interval, as SQL files, and the loader that renders them.

A file is one SELECT, and the relation that it makes has the file's name. It names each input:
`ref('name')` is another file, and `source('name')` is a relation that Python supplies. It is a
view, unless it says `config(materialized='table')`. `fourcounts.base.graph` runs the files.

The files are Jinja templates, used only for what SQL cannot take as data: column names, lists of
files and optional steps. Text reaches a template through the `identifier` or `literal` filter.
"""

import functools
import glob
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourcounts import cache

if TYPE_CHECKING:
    import jinja2

_FOLDER = Path(__file__).parent


@dataclass
class Model:
    """A rendered file, and what it said of itself."""

    text: str = ""
    refs: set[str] = field(default_factory=set)
    sources: set[str] = field(default_factory=set)
    is_table: bool = False

    @property
    def inputs(self) -> set[str]:
        return self.refs | self.sources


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


def render(name: str, /, **variables: Any) -> str:
    """The text of `<name>.sql`, for a caller that has its inputs already."""
    return model(name, **variables).text


def model(name: str, /, **variables: Any) -> Model:
    found = Model()

    def ref(relation: str) -> str:
        found.refs.add(relation)
        return relation

    def source(relation: str) -> str:
        found.sources.add(relation)
        return relation

    def config(*, materialized: str) -> str:
        found.is_table = {"table": True, "view": False}[materialized]
        return ""

    template = _environment().get_template(f"{name}.sql")
    found.text = template.render(variables, ref=ref, source=source, config=config)
    return found


def file_of(relation: str) -> str:
    """The file that makes a relation, as `render` names it."""
    (name,) = _files()[relation]
    return name


@functools.cache
def _files() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in _FOLDER.rglob("*.sql"):
        found.setdefault(path.stem, []).append(path.relative_to(_FOLDER).with_suffix("").as_posix())
    return found


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        undefined=jinja2.StrictUndefined,
        bytecode_cache=cache.compiled_templates(Path(__file__).read_text("utf-8")),
    )
    environment.filters.update(identifier=identifier, literal=literal)
    return environment
