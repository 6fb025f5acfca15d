"""What a run scored: a row for each model and reference version, on its most held-out split."""

from fourcounts.base import figures
from fourcounts.base.database import Connection, Row, rows
from fourcounts.base.metrics import ALL, SPLITS
from fourcounts.base.text import natural_key
from fourcounts.cli.views.layout import page_for
from fourcounts.cli.views.scorecard import rule_sentence, workload
from fourcounts.cli.views.terminal import say
from fourcounts.rubric.model import Rubric

Cards = dict[tuple[str, str], Row]  # by reference version and model


def show_scored(con: Connection, cards: list[Row], rubric: Rubric, form: str) -> None:
    """`cards` are rows of `scorecard`."""
    cards = sorted(cards, key=lambda card: SPLITS.index(card["split"]))
    held_out = {(card["reference_version"], card["model_version"]): card for card in cards}
    titles = _titles(rubric)
    values = _values(con, list(titles))
    page_for(form).table(
        ["Model", "On", "Items", *titles.values()],
        [
            [model, f"{reference} {card['split']}", f"{card['n_scored']:,}"]
            + [figures.number(m, values.get((reference, model, card["split"], m))) for m in titles]
            for (reference, model), card in sorted(
                held_out.items(), key=lambda item: [natural_key(name) for name in item[0]]
            )
        ],
        [False, False, *[True] * (1 + len(titles))],
        names=0,
    )
    _say_thresholds(con, held_out)


def _titles(rubric: Rubric) -> dict[str, str]:
    """Without buckets, a shape's own figure takes the place of bucketed accuracy."""
    titles = {"strict_accuracy": "Strict"}
    if rubric.buckets or not (rubric.multi_label or rubric.ordered):
        titles["bucketed_accuracy"] = "Bucketed"
    if rubric.multi_label:
        titles["micro_f1"] = "Micro-F1"
    if rubric.ordered:
        titles["mean_absolute_error"] = "Steps off"
    titles["macro_f1"] = "Macro-F1"
    return titles | ({"expected_cost": "Cost"} if rubric.costs else {})


def _values(con: Connection, names: list[str]) -> dict[object, float | None]:
    query = """
        SELECT reference_version, model_version, split, metric, value FROM metrics
        SEMI JOIN scorecard USING (reference_version, model_version, split, weighting)
        WHERE list_contains($1, metric) AND slice = $2
    """
    return {row[:-1]: row[-1] for row in con.execute(query, [names, ALL]).fetchall()}


def _say_thresholds(con: Connection, held_out: Cards) -> None:
    pairs = "SELECT DISTINCT reference_version, model_version FROM label_thresholds"
    by_label = con.execute(pairs).fetchall()
    for rule in rows(con, "FROM thresholds"):
        if card := held_out.get(pair := (rule["reference_version"], rule["model_version"])):
            work = f". On {card['split']}: {workload(card)}" if card["tp"] is not None else ""
            say(f"{rule_sentence(rule, by_label=pair in by_label)}{work}.")
