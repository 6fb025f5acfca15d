"""One model's three views: the traffic mix, capability by group, and the cost of mistakes."""

from collections import defaultdict
from collections.abc import Iterable

from fourcounts.base import figures, population
from fourcounts.base.database import Row, rows
from fourcounts.base.metrics import ALL, OUTCOMES
from fourcounts.base.text import count, natural_key
from fourcounts.cli.views.capabilities import print_capabilities
from fourcounts.cli.views.card_figures import CardFigures
from fourcounts.cli.views.classes import print_classes
from fourcounts.cli.views.layout import LOUD, QUIET, Cell, Page, Styled
from fourcounts.cli.views.shapes import lines_of_shape
from fourcounts.warehouse.selection import Selection

MOST_GROUPS, MOST_CASES, MOST_UNITS = 12, 3, 5
_LONG_NAME = 24  # past which a group's name needs the room of its units, in 80 columns


def print_population(page: Page, weighting: str, pool: Row | None) -> None:
    for sentence in population.sentences(weighting, pool):
        page.note(sentence)


def rule_sentence(rule: Row, *, by_label: bool) -> str:
    """What a row of `thresholds` does. `by_label` is for one with rows in `label_thresholds`."""
    parts = [f"gives each label from its own threshold ({rule['objective']})"] * by_label
    if rule["threshold"] is not None:
        parts.append(f"flags score >= {rule['threshold']!r} ({rule['objective']})")
    if rule["abstain_below"] is not None:
        parts.append(f"abstains below a confidence of {rule['abstain_below']!r}")
    pinned = ", as when it was promoted" * bool(rule["is_pinned"])
    return f"{rule['model_version']} on {rule['reference_version']} {' and '.join(parts)}{pinned}"


def workload(card: Row) -> str:
    alerts, misses = count(card["tp"] + card["fp"], "alert"), count(card["fn"], "miss", "misses")
    return f"{alerts} to review and {misses} to tolerate, in {count(card['n_scored'], 'item')}"


class Scorecard:
    def __init__(self, selection: Selection, page: Page) -> None:
        self._selection, self._page = selection, page
        (self._card,) = selection.read("selected_rows", table="scorecard")
        self._pool = selection.pool
        (self._rubric,) = rows(selection.con, "FROM rubric")
        self._labels = rows(selection.con, "FROM rubric_labels ORDER BY ordinal")
        self._has_buckets = any(label["bucket"] for label in self._labels)
        self._own = CardFigures(selection)
        self._is_weighted = population.is_weighted(selection.weighting, self._pool)

    def print(self) -> None:
        self._header()
        self._page.heading("1. Traffic mix" if self._is_traffic else "1. Overall")
        print_population(self._page, self._selection.weighting, self._pool)
        if self._is_weighted:
            self._page.note(
                "Counts are of items, unweighted, so their shares can differ from the rates.", QUIET
            )
        self._overall()
        self._four_counts()
        print_classes(self._selection, self._page, self._own, self._labels)
        self._page.heading("2. Capability by group")
        self._groups()
        print_capabilities(self._selection, self._page)
        self._page.heading("3. Cost of mistakes")
        self._costs()
        self._units()
        if self._own.shows_weak:
            self._page.gap()
            self._page.note(f"{figures.WEAK} rests on few events: go by its interval.", QUIET)

    @property
    def _is_traffic(self) -> bool:
        return self._selection.weighting == "traffic"

    def _counted(self, text: str, hits: int, of: int) -> str:
        """Beside a weighted rate, a bare count would read as a slip of arithmetic."""
        return f"{text} ({figures.percent(hits / of)})" if self._is_weighted and of else text

    def _rates(self, lines: list[list[Cell]]) -> None:
        self._page.gap()
        rate, counts = ("Weighted", "Unweighted") if self._is_weighted else ("Figure", "Counts")
        self._page.table(["", rate, "95% interval", counts], lines, [False, True, True, False])

    def _header(self) -> None:
        card, rubric, page = self._card, self._rubric, self._page
        revision = f" (revision {card['revision']})" if card["revision"] > 1 else ""
        page.title(
            f"{card['model_version']}{revision} on references {card['reference_version']}, "
            f"{card['split']} split"
        )
        state = "frozen" if card["frozen"] else "a draft"
        if card["split"] == "test" and card["frozen"]:
            state += f"; {count(card['earlier_freezes'], 'earlier freeze')}"
            state += f", {count(card['test_looks'], 'look')} at test"
        page.note(f"{rubric['name'] or 'Rubric'}, version {card['rubric_version']} ({state})")
        items = count(card["n_scored"], "item")
        if unit := rubric["unit_column"]:
            page.note(f"{items} in {count(card['n_units'], 'unit')}; 95% intervals by {unit}")
        else:
            page.note(f"{items}; 95% intervals take each item as independent")
        for rule in self._selection.read("threshold_rule"):
            page.note(rule_sentence(rule, by_label=bool(self._selection.read("label_rules"))))
        if card["n_repeated"]:
            page.note(
                f"{count(card['n_trials'], 'trial')}, each a share of its item. "
                "The model disagrees with itself on "
                f"{card['n_inconsistent']:,} of {count(card['n_repeated'], 'repeated item')} "
                f"({figures.percent(card['self_disagreement_rate'])})."
            )
        left_out = {
            "unlabelled item": 0 if self._pool and self._pool["has_draw"] else card["n_unlabelled"],
            "unmatched prediction": card["n_unmatched"],
            "missing prediction": card["n_missing"] if rubric["missing"] == "exclude" else 0,
        }
        if parts := [count(n, noun) for noun, n in left_out.items() if n]:
            page.note(f"Left out: {', '.join(parts)}")
        if card["status"] == "stale":
            page.note(
                "STALE: a newer input is refused or not scored. See `fourcounts status`.", LOUD
            )

    def _overall(self) -> None:
        card = self._card
        n = card["n_scored"]
        right = card["n_correct"] + card["n_correct_abstention"]

        def rate(name: str, metric: str, hits: int, style: str = "", of: int = n) -> list[Cell]:
            counts = self._counted(f"{hits:,} of {of:,}", hits, of)
            return self._own.line(name, self._own.get(metric), counts, style)

        def alarm(name: str, metric: str, hits: int, of: int = n) -> list[Cell]:
            return rate(f"! {name}" if hits else name, metric, hits, LOUD if hits else "", of)

        constant = self._own.get("baseline_accuracy")
        answer = constant["note"] or ""
        answer = answer.replace("answering ", "", 1) if self._is_weighted else answer  # for room
        strict = "Strict accuracy" + " (whole sets)" * self._own.are_of_sets
        lines = [rate(strict, "strict_accuracy", right, "bold")]
        if self._has_buckets:
            within = card["n_within_bucket"]
            lines += [
                rate("Bucketed accuracy", "bucketed_accuracy", right + within, "bold"),
                rate("  gap: within-bucket misses", "within_bucket_rate", within, QUIET),
            ]
        lines += [
            self._own.line("Constant baseline", constant, answer),
            self._own.line("Macro-F1", self._own.get("macro_f1")),
            *lines_of_shape(self._own, self._rubric, self._labels),
        ]
        wrong = "Wrong sets" if self._own.are_of_sets else "Wrong labels"
        crossed = "Cross-bucket misses" if self._has_buckets else wrong
        lines.append(alarm(crossed, "cross_bucket_rate", card["n_cross_bucket"]))
        if unanswerable := self._own.get("confident_guess_rate")["n_items"]:
            guesses = card["n_confident_guess"]
            if self._own.has("answerable_accuracy"):
                hits, of = card["n_correct"], n - unanswerable
                lines.append(rate("Answerable accuracy", "answerable_accuracy", hits, of=of))
            lines.append(alarm("Confident guesses", "confident_guess_rate", guesses, unanswerable))
        abstentions = card["n_abstained"] + card["n_correct_abstention"]
        for name, metric, hits, of in (
            (figures.no_answer(card), "abstention_rate", abstentions, n),
            ("Invalid answers", "invalid_rate", card["n_invalid"], n),
            ("Missing predictions", "missing_rate", card["n_missing"], card["n_items"]),
        ):
            lines += [rate(name, metric, hits, of=of)] if hits else []
        self._rates([*lines, *self._of_scores()])

    def _of_scores(self) -> Iterable[list[Cell]]:
        for metric in ("roc_auc", "brier_score"):
            if self._own.is_defined(metric):
                row = self._own.get(metric)
                basis = "confidence" if "confidence in the" in (row["note"] or "") else "score"
                yield self._own.line(
                    figures.title(metric), row, f"{row['n_items']:,}, by the {basis}"
                )

    def _four_counts(self) -> None:
        positive = self._rubric["positive"]
        prefix = "bucket_" if self._rubric["positive_level"] == "bucket" else ""
        if self._card["tp"] is None or not self._own.has(f"{prefix}recall", positive):
            return
        tp, fp, fn, tn = (self._card[name] for name in ("tp", "fp", "fn", "tn"))
        self._page.gap()
        self._page.note(f"{workload(self._card)}.", "bold")
        self._page.gap()
        self._page.table(
            ["The four counts", f"Called {positive}", "Not called"],
            [
                [f"Is {positive}", f"tp {tp:,}", Styled(f"fn {fn:,}", LOUD if fn else "")],
                ["Is not", Styled(f"fp {fp:,}", LOUD if fp else ""), f"tn {tn:,}"],
            ],
        )
        self._rates(
            [
                self._own.line(
                    figures.title(metric), self._own.get(prefix + metric, positive), counts
                )
                for metric, counts in {
                    "recall": self._counted(f"found {tp:,} of {tp + fn:,}", tp, tp + fn),
                    "precision": self._counted(
                        f"{tp:,} of {count(tp + fp, 'alert')} were real", tp, tp + fp
                    ),
                    "false_positive_rate": self._counted(
                        f"flagged {fp:,} of {fp + tn:,} others", fp, fp + tn
                    ),
                    "f1": "",
                }.items()
            ]
        )

    def _groups(self) -> None:
        values = defaultdict(list)
        for name, value, metric, _ in self._own.rows:
            if metric == "strict_accuracy" and name != ALL:
                values[name].append(value)
        names = [n for n in self._rubric["slices"] if len(values[n]) > (n == "batch")]
        if not names:
            self._page.note(
                "No groups. List reference columns under `slices` in the rubric.", QUIET
            )
        shown = ["strict_accuracy", "bucketed_accuracy" if self._has_buckets else "macro_f1"]
        if self._own.are_of_sets or self._own.has("mean_absolute_error"):
            shown[1] = "micro_f1" if self._own.are_of_sets else "mean_absolute_error"
        for i, name in enumerate(names):
            groups = [(name, value) for value in sorted(values[name], key=natural_key)]
            hidden = max(0, len(groups) - MOST_GROUPS)
            if hidden:
                groups.sort(key=lambda g: self._own.get("bucketed_accuracy", group=g)["value"] or 0)
            if i:
                self._page.gap()
            sizes = {"Items": "n_items"}
            if self._rubric["unit_column"] and max(map(len, values[name])) <= _LONG_NAME:
                sizes["Units"] = "n_units"
            self._page.table(
                [name, *sizes, *map(figures.title, shown)],
                [self._group(group, sizes.values(), shown) for group in groups[:MOST_GROUPS]],
            )
            if hidden:
                note = f"The {MOST_GROUPS} weakest of {len(groups):,}. --format csv has them all."
                self._page.note(note, QUIET)

    def _group(self, group: tuple[str, str], sizes: Iterable[str], shown: list[str]) -> list[Cell]:
        size = self._own.get("strict_accuracy", group=group)
        cells = [self._own.compact(self._own.get(metric, group=group)) for metric in shown]
        return [group[1], *(f"{size[column]:,}" for column in sizes), *cells]

    def _costs(self) -> None:
        page = self._page
        has_costs = self._own.has("expected_cost")
        priced = self._own.is_defined("expected_cost")
        if priced:
            cost, baseline = self._own.get("expected_cost"), self._own.get("baseline_cost")
            ends = figures.interval("expected_cost", cost["ci_low"], cost["ci_high"])
            page.note(f"Expected cost: {self._own.value(cost)} an item ({ends})", "bold")
            which = f", {baseline['note']}," if baseline["note"] else ""
            page.note(
                f"The cheapest constant answer{which} would cost {self._own.value(baseline)}."
            )
            if cost["value"] > baseline["value"] * (1 + 1e-9):
                page.note("! This model costs more than that.", LOUD)
        elif has_costs:
            page.note(f"No expected cost: {self._own.get('expected_cost')['note']}.", LOUD)
        else:
            page.note("The rubric has no `costs`, so mistakes are counted but not priced.", QUIET)
        mistakes = self._selection.read("kinds_of_mistake", most=MOST_CASES, outcomes=OUTCOMES)
        if not mistakes:
            page.note("No mistakes.")
            return
        lines = []
        for row in mistakes:
            loud = row["outcome"] in ("cross_bucket", "confident_guess")
            style = LOUD if loud else QUIET if row["outcome"] == "within_bucket" else ""
            name = ("! " if loud else "") + row["outcome"]
            if row["reference"] is not None:
                name = f"    {row['reference']} called {row['predicted']}"
                style = style.removeprefix("bold ")
            cells = [name, f"{row['n_items']:,}"]
            if priced:
                cells += [figures.amount(row["cost_each"]), figures.percent(row["share_of_cost"])]
            lines.append([Styled(cell, style) for cell in cells])
        page.gap()
        page.table(["Mistakes, with the main cases", "Items", *["Cost", "Share"] * priced], lines)

    def _units(self) -> None:
        unit = self._rubric["unit_column"]
        worst = self._selection.read("worst_units", limit=MOST_UNITS) if unit else []
        if not worst:
            return
        priced = worst[0]["cost"] is not None
        counts = ("n_items", "n_wrong", "n_cross_bucket", "n_confident_guess")
        self._page.gap()
        self._page.table(
            [
                f"Worst by {unit}",
                "Items",
                "Wrong",
                "Crossed",
                "Guessed",
                *(["Total cost"] * priced),
            ],
            [
                [
                    row["unit"],
                    *(f"{row[n]:,}" for n in counts),
                    *[figures.amount(row["cost"])] * priced,
                ]
                for row in worst
            ],
        )
