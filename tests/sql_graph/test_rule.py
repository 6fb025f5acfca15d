"""Every SQL file is one SELECT that names its inputs, and together the files make a graph."""

import ast
import collections
import configparser
import contextlib
import functools
import graphlib
import json
import re

import duckdb
import jinja2
import pytest

from fourcounts.warehouse import catalog
from tests.sql_graph import files, lineage
from tests.sql_graph.files import FILLED_FROM, SQL
from tests.sql_lint import SQLFLUFF_JINJA_FILTERS

FILES = files.relations()
NAMES = {file.name for file in FILES}
_NAMED = "named_input"


@functools.cache
def _renderings():
    """The linter's samples, as they are and with every switch thrown, to take both branches."""
    settings = configparser.ConfigParser(interpolation=None)
    settings.optionxform = str
    settings.read(SQL.parent / ".sqlfluff", "utf-8")
    samples = dict(settings["sqlfluff:templater:jinja:context"])
    for name, text in samples.items():
        with contextlib.suppress(ValueError, SyntaxError):
            samples[name] = ast.literal_eval(text)
    samples |= {"ref": lambda _: _NAMED, "source": lambda _: _NAMED, "config": lambda **_: ""}
    return samples, samples | {name: not x for name, x in samples.items() if type(x) is bool}


@functools.cache
def _jinja():
    loader = jinja2.FileSystemLoader(SQL)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    environment.filters.update(SQLFLUFF_JINJA_FILTERS)
    return environment


def _bare_names(node, ctes=frozenset()):
    """The relations that a parsed query reads, but for its named inputs and its own CTEs."""
    if isinstance(node, dict):
        ctes |= {cte["key"] for cte in node.get("cte_map", {}).get("map", [])}
        if node.get("type") == "BASE_TABLE" and node["table_name"] not in {_NAMED, *ctes}:
            yield node["table_name"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _bare_names(child, ctes)


def faults(con, path, text):
    file, found = files.parse(path, text), set()
    if not (file.purpose and file.grain):
        found.add("it must open with its purpose and `Grain:`")
    template = _jinja().from_string(text)
    for query in {template.render(samples) for samples in _renderings()}:
        ((tree,),) = con.execute("SELECT json_serialize_sql($1)", [query]).fetchall()
        tree = json.loads(tree)
        if tree["error"] or len(tree["statements"]) != 1:
            found.add(f"it is not one SELECT: {tree.get('error_message', 'there are several')}")
        found.update(f"it reads {name} without ref() or source()" for name in _bare_names(tree))
    return sorted(found)


@pytest.fixture(scope="module")
def con():
    with duckdb.connect() as con:
        yield con


def test_each_file_is_one_select_that_names_its_inputs(con):
    found = {file.path: faults(con, file.path, files.text_of(file.path)) for file in FILES}
    assert not {path: each for path, each in found.items() if each}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("CREATE TABLE t AS SELECT 1", "not one SELECT"),
        ("SELECT 1; SELECT 2", "not one SELECT"),
        ("SELECT (SELECT 1 FROM labels) FROM {{ ref('items') }}", "reads labels"),
        ("SELECT 1 {% if not has_tests %}FROM labels{% endif %}", "reads labels"),
        ("FROM (WITH labels AS (SELECT 1) FROM labels), labels", "reads labels"),
    ],
)
def test_a_file_that_breaks_the_rule_is_found(con, text, fault):
    (found,) = faults(con, "a/b", f"-- Some rows.\n-- Grain: row.\n{text}")
    assert fault in found


def test_names_are_unique_and_hide_no_table_of_the_warehouse():
    names = [path.rpartition("/")[2] for path in files.paths()]
    counts = collections.Counter([*names, *catalog.tables()])
    assert not [name for name, n in counts.items() if n > 1]


def test_a_ref_is_a_file_and_a_source_is_not():
    assert not [(file.path, name) for file in FILES for name in file.refs - NAMES]
    assert not [(file.path, name) for file in FILES for name in file.sources & NAMES]


def test_no_file_depends_on_itself():
    graphlib.TopologicalSorter({file.name: file.refs for file in FILES}).prepare()


def test_the_lineage_names_only_what_exists():
    sources = {name for file in FILES for name in file.sources}
    assert not FILLED_FROM.keys() - sources
    assert not {name for names in FILLED_FROM.values() for name in names} - NAMES
    assert not set(lineage.MAIN_PATH) - NAMES - sources


def test_every_file_is_used():
    """By another file, or by Python: as a whole path or name, or by a prefix and a word."""
    texts, prefixes = set(catalog.tables()), set()
    for path in (*SQL.parent.glob("fourcounts/**/*.py"), *SQL.parent.glob("expectations/*.py")):
        code = path.read_text("utf-8")
        texts.update(re.findall(r"""(?=["']([\w/]+)["'])""", code))
        prefixes.update(re.findall(r"""f["']([\w/]+[/_])\{""", code))
    for path in files.paths():
        texts.update(re.findall(r"'([\w/]+)\.sql'", files.text_of(path)))
    texts |= {name for file in FILES for name in file.refs}

    def is_used(path):
        forms = (path, path.rpartition("/")[2])
        return any(form.removeprefix(p) in texts for form in forms for p in ("", *prefixes))

    assert not [p for p in files.paths() if not is_used(p)]
