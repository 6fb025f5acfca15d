"""Runs the SQL that looks for failing rows, and sums up what it finds."""

from collections.abc import Mapping
from typing import Any

from fourcounts import sql
from fourcounts.expectations import checks
from fourcounts.expectations.runner import MAX_EXAMPLES, Finding, Summary
from fourcounts.store.store import Store

# Their hashes are sorted outside the memory limit, at 8 bytes each.
MOST_IDS_SORTED = 25_000_000


def collect(store: Store, summaries: Mapping[str, Summary], name: str, /, **context: Any) -> None:
    """Adds the findings of `sql/checks/<name>.sql` to the summaries of their owners."""
    findings = store.graph.select(f"checks/{name}", limits=checks, **context)
    query = sql.render("templates/findings", findings=findings, most=MAX_EXAMPLES)
    for owner, check, n_failing, examples in store.con.execute(query).fetchall():
        before = summaries[owner].findings.get(check, Finding())
        summaries[owner].findings[check] = Finding(
            before.n_failing + n_failing, (before.examples + examples)[:MAX_EXAMPLES]
        )


def collect_ids(store: Store, summaries: Mapping[str, Summary], n_rows: int) -> None:
    """Finds missing and repeated ids in `checked_rows`, unless their hashes rule both out."""
    if n_rows <= MOST_IDS_SORTED:
        import numpy as np

        hashes = np.sort(store.run("checks/id_hashes").fetchnumpy()["id_hash"])
        if hashes[:1].all() and (hashes[1:] != hashes[:-1]).all():
            return
    collect(store, summaries, "ids")
