"""The runner makes what a file reads, and never lets a table outlive its inputs."""

import duckdb
import pytest

from fourcounts import sql
from fourcounts.base.database import connect
from fourcounts.base.graph import Graph

TABLE = "{{ config(materialized='table') }}"
FILES = {
    "scaled": "SELECT x * {{ factor }} AS x FROM {{ source('numbers') }}",
    "total": TABLE + "SELECT sum(x) AS x, nextval('builds') AS build FROM {{ ref('scaled') }}",
    "answer": "SELECT x, build FROM {{ ref('total') }}",
    "both": "SELECT (FROM {{ ref('scaled') }} LIMIT 1), (FROM {{ ref('other') }} LIMIT 1)",
}


@pytest.fixture
def graph(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / f"{name}.sql").write_text(text)
    monkeypatch.setattr(sql, "_FOLDER", tmp_path)
    for cached in ("_files", "_environment"):
        monkeypatch.setattr(sql, cached, getattr(sql, cached).__wrapped__)
    graph = Graph(connect())
    graph.con.execute("CREATE SEQUENCE builds")
    graph.share(factor=2)
    graph.load("numbers", {"x": "INTEGER"}, [(1,), (2,)])
    return graph


def answer(graph):
    return graph.query("answer").fetchall()[0]


def test_a_table_is_made_once_while_its_inputs_stay_the_same(graph):
    assert answer(graph) == (6, 1)
    graph.share(factor=2)
    graph.load("numbers", {"x": "INTEGER"}, [(1,), (2,)])
    assert answer(graph) == (6, 1)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda graph: graph.load("numbers", {"x": "INTEGER"}, [(5,)]), 10),
        (lambda graph: graph.gather("numbers", "SELECT 4 AS x", is_first=False), 14),
        (lambda graph: graph.share(factor=3), 9),
        (lambda graph: graph.define("scaled", factor=4), 12),
        (lambda graph: graph.provide("scaled", "SELECT 7 AS x"), 7),
    ],
)
def test_any_change_upstream_drops_the_table_and_it_is_made_again(graph, change, expected):
    answer(graph)
    change(graph)
    with pytest.raises(duckdb.CatalogException):
        graph.con.execute("FROM total")
    assert answer(graph) == (expected, 2)


def test_an_alias_is_a_second_copy_of_a_file(graph):
    graph.define("scaled", alias="other", factor=10)
    assert graph.query("both").fetchone() == (2, 10)
