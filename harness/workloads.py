"""Synthetic evaluation folders for the speed benchmark."""

from dataclasses import dataclass

import duckdb


@dataclass(frozen=True)
class Workload:
    """The defaults are the standard workload."""

    n_items: int
    n_classes: int = 10
    unit_size: int = 10
    n_groups: int = 10  # values of the larger slice
    n_models: int = 1
    continuous_weights: bool = False
    labels_an_item: int = 1  # drawn one by one, so two may be the same

    def write(self, folder):
        (folder / "references").mkdir(parents=True)
        (folder / "predictions").mkdir()
        labels = ", ".join(f"c{i}" for i in range(self.n_classes))
        (folder / "rubric.yaml").write_text(
            f"version: 1\nlabels: [{labels}]\nunit: unit\nslices: [tier, region]\n"
            "weightings: {traffic: {column: weight}}\n"
            + "multi_label: true\n"
            * (self.labels_an_item > 1)
        )
        con = duckdb.connect()
        con.execute("SET enable_progress_bar = false")
        con.execute("CREATE MACRO draw(i, seed) AS hash(hash(i + 1) + seed::HUGEINT) / 2 ** 64")
        con.execute(f"CREATE MACRO skewed(u) AS 'c' || floor({self.n_classes} * u ** 2.5)::INT")
        weight = "round(0.5 + 4 * draw(i, 4), 6)"
        if not self.continuous_weights:
            weight = "[1, 2, 5, 10][1 + floor(4 * draw(i, 4))::INT]"
        con.sql(f"""
            SELECT 'i' || i AS item_id, {self._labels("1")} AS label,
                'u' || i // {self.unit_size} AS unit, 't' || floor(3 * draw(i, 2))::INT AS tier,
                'r' || floor({self.n_groups} * draw(i, 3))::INT AS region, {weight} AS weight
            FROM range({self.n_items}) AS items (i)
        """).write_csv(str(folder / "references" / "v1.csv"))
        for model in range(self.n_models):
            seed = 10 * (model + 1)
            # Errors cluster: each unit has an error rate of its own, from 0 to 30%.
            errs = f"draw(i, {seed} + SHIFT) < 0.3 * draw(i // {self.unit_size}, {seed + 1})"
            con.sql(f"""
                SELECT 'i' || i AS item_id, {self._labels(f"if({errs}, {seed + 2}, 1)")} AS label
                FROM range({self.n_items}) AS items (i)
            """).write_csv(str(folder / "predictions" / f"m{model}.csv"))
        return folder

    def _labels(self, seed):
        """A cell's labels, each with its seeds moved by a SHIFT of its own."""
        one = f"skewed(draw(i, {seed} + SHIFT))"
        own = (one.replace("SHIFT", str(1000 * k)) for k in range(self.labels_an_item))
        return " || '|' || ".join(own)
