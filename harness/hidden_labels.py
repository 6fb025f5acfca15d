"""Hides the labels of a fully labelled set, and draws and estimates it many times over.

Strata, allocation and every formula are the shipped ones. Only the random order is NumPy's, and
each replicate enters the SQL as one more subject, so that a thousand take one pass.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from fourcounts import sql
from fourcounts.actions import score
from fourcounts.pool import asking, drawing, estimating
from fourcounts.pool.target import Priors
from fourcounts.scoring import engine, pools

_REPLICATED = {
    "pool_strata": "SELECT * EXCLUDE (rep) REPLACE (rep AS pair) FROM whole_pool_strata, reps",
    "pool_cuts": """
        SELECT * EXCLUDE (rep) REPLACE (rep AS pair, hash(cut::VARCHAR || rep) AS cut)
        FROM whole_pool_cuts, reps
    """,
    "pool_sample": """
        SELECT own.* REPLACE (rep AS pair, [hash(cuts[1]::VARCHAR || rep)] AS cuts)
        FROM whole_pool_sample AS own JOIN unit_codes USING (unit) JOIN drawn USING (unit_code)
    """,
}


class HiddenLabels:
    def __init__(self, references, predictions, rubric, **wish):
        """`wish` has `model`, and may have `against`, `metric` and `class_`."""
        sources = score.sources_of(references, predictions)
        self.store, _ = score.checked(sources, score.rubric_of(rubric))
        self.request = asking.request(self.store, sources[0].name, asking.Wish(size=1, **wish))
        engine.judge_items(self.store, self.request.jobs)
        drawing.no_strata(self.store)
        self.priors = drawing.priors_of(self.store, self.request, seed=0)
        self.sizes = self.priors.columns["size"]

    def draw(self, rng, rounds, n_replicates):
        """The strata, and each replicate's units. A round's size may be one for each replicate."""
        first = replace(self.request, size=rounds[0])
        stratum, _ = drawing.choose(self.priors, first)
        members = [np.flatnonzero(stratum == h) for h in range(stratum.max() + 1)]
        found, counts = [], {}
        for i in range(n_replicates):
            own = tuple(n if np.isscalar(n) else n[i] for n in rounds)
            if np.ptp(self.sizes):
                found.append(self._rounds(rng.permutation(len(stratum)), stratum, own))
                continue
            if own not in counts:  # with equal units, the allocation is the same in any order
                counts[own] = np.bincount(
                    stratum[self._rounds(np.arange(len(stratum)), stratum, own)]
                )
            parts = zip(members, counts[own], strict=False)
            found.append(np.concatenate([rng.choice(m, n, replace=False) for m, n in parts]))
        return stratum, found

    def _rounds(self, order, stratum, rounds):
        columns = (self.priors[order].columns) | {"stratum": stratum[order]}
        for size in rounds:
            _, chosen = drawing.choose(Priors(columns), replace(self.request, size=size))
            columns["is_drawn"] = columns["is_drawn"] | chosen
        return order[columns["is_drawn"]]

    def at_random(self, rng, n_items, n_replicates):
        """Simple random samples of units, as one stratum."""
        n = round(n_items / self.sizes.mean())
        found = [rng.choice(len(self.sizes), n, replace=False) for _ in range(n_replicates)]
        return np.zeros(len(self.sizes), int), found

    def post_stratified(self, samples, alone):
        """The estimates of random samples, as `traffic` gives them. `alone` has the plain ones."""
        strata = []
        for units in samples:
            is_labelled = np.isin(np.arange(len(self.sizes)), units)
            if strata and strata[0].any():  # they depend only on the sample's size
                is_thin = np.bincount(strata[0], is_labelled).min() < 2
                strata.append(strata[0] * (not is_thin))
            else:
                priors = Priors(self.priors.columns | {"is_labelled": is_labelled})
                strata.append(estimating.post_stratify(self.request.target, priors))
        divided = [i for i, stratum in enumerate(strata) if stratum.any()]
        if not divided:
            return alone
        found = self.estimate(strata[divided[0]], samples, is_alone=True).filter(
            pl.col("pair").is_in(divided)
        )
        return pl.concat([found, alone.filter(~pl.col("pair").is_in(divided))])

    def truth(self):
        """Each figure of the whole set."""
        units = np.arange(len(self.sizes))
        return self.estimate(units * 0, [units]).select("metric", "class", truth="value")

    def estimate(self, stratum, samples, *, is_general=False, is_alone=False):
        """The rows of `stratified_estimates`, in which `pair` is the replicate.

        With `is_alone`, they are of the target's metric only.
        """
        store, request = self.store, self.request
        graph, con, codes = store.graph, store.con, self.priors.columns["unit_code"]
        subject = pools.Subject(0, 1 if request.is_paired else None, 0, request.split)
        names = [name for name in estimating.METRICS if store.rubric.offers(name)]
        names = [name for name in names if not (name == "share" and request.is_paired)]
        names = [name for name in names if name != "bucketed_accuracy"]
        names = [request.target.formula] if is_alone else names
        with pools.pointed_at(store, [subject], names):
            class_ = sql.literal(request.target.class_ or store.rubric.positive)
            graph.provide(
                "wanted_classes", f"FROM classes WHERE name = {class_}", reads=["classes"]
            )
            keys = {"pair": 0, "split": request.split, "unit_code": codes, "stratum": stratum}
            con.register("given_strata", pl.DataFrame(keys))
            graph.provide("post_strata", "FROM given_strata")
            pools.ask(store, [], ["none"], is_general=is_general)
            for name in _REPLICATED:
                query = graph.select(f"pool/estimating/{name}")
                graph.gather(f"whole_{name}", query, is_first=True)
            placed = graph.relation("placed_pool")
            query = "SELECT DISTINCT hash(unit) AS unit_code, hash(stratum, unit) AS unit"
            graph.gather("unit_codes", f"{query} FROM {placed}", is_first=True)
            graph.load("reps", {"rep": "INTEGER"}, zip(range(len(samples))))
            reps = np.repeat(np.arange(len(samples), dtype=np.int32), list(map(len, samples)))
            con.register(
                "drawn", pl.DataFrame({"rep": reps, "unit_code": codes[np.concatenate(samples)]})
            )
            for name, query in _REPLICATED.items():
                graph.gather(f"each_{name}", query, is_first=True)
                graph.provide(name, f"FROM each_{name}", reads=[f"each_{name}"])
            return con.sql(f"FROM {graph.relation('stratified_estimates')}").pl()
