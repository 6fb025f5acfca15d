"""Runs the SQL that looks for failing rows, and sums up what it finds."""

from collections.abc import Mapping
from typing import Any

from fourcounts import sql
from fourcounts.base.database import Connection
from fourcounts.expectations import checks
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary


def collect(
    con: Connection, summaries: Mapping[str, Summary], name: str, /, **context: Any
) -> None:
    """Adds the findings of `sql/checks/<name>.sql` to the summaries of their owners."""
    findings = sql.render(f"checks/{name}", limits=checks, **context)
    query = sql.render("checks/summary", findings=findings, most=MAX_EXAMPLES)
    for owner, check, n_failing, examples in con.execute(query).fetchall():
        before = summaries[owner].findings.get(check, Finding())
        summaries[owner].findings[check] = Finding(
            before.n_failing + n_failing, (before.examples + examples)[:MAX_EXAMPLES]
        )
