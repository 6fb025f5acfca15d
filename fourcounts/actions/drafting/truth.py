"""Finds the column of right answers."""

import functools

from fourcounts.actions.drafting import codings, evidence, families, words
from fourcounts.actions.drafting.choices import MOST_CHOICES, Doubt, Flags
from fourcounts.actions.drafting.survey import Column, Table

_QUESTION = "which column holds the right answers?"


def column(table: Table, key: Column, others: list[Table], flags: Flags) -> Column:
    """`others` are the other files, which hold predictions."""
    if flags.reference:
        return table.named(flags.reference, "--reference")
    if table.tool and (label := table.get("label")):
        return label
    return _Search(table, key, others, flags).choose()


class _Search:
    def __init__(self, table: Table, key: Column, others: list[Table], flags: Flags) -> None:
        self._table, self._others, self._coding = table, others, codings.given(flags)
        self._given = [] if others else [c for c in map(table.get, flags.predicted) if c]
        parts = {name for c in table.columns.values() for _, name in c.parts}
        self._columns = [c for c in table.columns.values() if c != key and c.name not in parts]
        self._possible = [
            c
            for c in self._columns
            if c.is_categorical
            and (c not in self._given or words.truth_rank(c.key) == 2)
            and (words.truth_rank(c.key) or not c.has_fractions)
        ]
        self._echoes = functools.cache(self._find_echoes)

    def choose(self) -> Column:
        best = max((words.truth_rank(c.key) for c in self._possible), default=0)
        if not best:
            return self._by_content()
        named = [c for c in self._possible if words.truth_rank(c.key) == best]
        if len(named) > 1:
            named = self._narrowed(named)
        if len(named) > 1:
            raise self._doubt(named)
        if named[0].key == "category" and not self._is_supported(named[0]):
            return self._by_content()  # it is a slice
        self._challenge(named[0])
        return named[0]

    def _doubt(self, likely: list[Column], reason: str = "") -> Doubt:
        rest = [c for c in self._possible[:MOST_CHOICES] if c not in likely and not reason]
        rest = [c for c in rest if not likely or self._echoes(c)]
        rest.sort(key=lambda c: (words.names_prediction(c.key), not self._echoes(c)))
        choices = [*likely, *rest] or self._table.columns.values()
        return Doubt(self._table, f"{_QUESTION} {reason}".strip(), "reference", choices)

    def _find_echoes(self, truth: Column) -> dict[Column, list[str | None]]:
        """The table's other columns that hold this one's labels, with their cells as labels."""
        found, labels = {}, codings.labels_of(truth)
        for other in self._columns:
            if other != truth and labels:
                coding, share = codings.find(self._table, other, labels, self._coding)
                if share >= codings.MOSTLY:
                    found[other] = codings.answers(self._table, other, coding)
        return found

    def _rivals(self, truth: Column) -> list[Column]:
        """Echoes that are no copies. Any flag echoes 0 and 1, so those must also agree."""
        cells = self._table.keys(truth)
        return [
            other
            for other, answers in self._echoes(truth).items()
            if not evidence.is_copy(cells, answers)
            and not words.names_verdict(other.key)
            and (not (truth.is_generic or other.is_generic) or evidence.kappa(cells, answers) > 0)
        ]

    def _recodings(self, column: Column) -> list[Column]:
        """The columns that go with this one as truth and answers would, in whatever coding."""
        cells, n_labels = self._table.keys(column), len(codings.labels_of(column))
        return [
            c
            for c in self._possible
            if len(codings.labels_of(c)) == n_labels
            and not words.names_verdict(c.key)
            and not evidence.are_twins(self._table.keys(c), cells)
            and evidence.go_together(self._table.keys(c), cells)
        ]

    def _is_echoed_elsewhere(self, truth: Column) -> bool:
        """By another file, or by the names of probabilities. Files often share a slice, too."""
        labels = codings.labels_of(truth)
        keys = set(map(words.plain, labels))
        for table in self._others or [self._table]:
            for family in families.probabilities(table, labels):
                is_named = keys <= set(map(words.plain, family.members))
                if is_named and (self._others or not words.are_generic(labels)):
                    return True
                if is_named and evidence.kappa(table.keys(truth), family.likeliest(table)) > 0:
                    return True
        return any(
            codings.find(table, other, labels, self._coding)[1] >= codings.MOSTLY
            for table in self._others
            for other in table.columns.values()
            if other.key != truth.key or len(table.columns) == 2 or words.truth_rank(other.key)
        )

    @functools.cached_property
    def _numbers(self) -> list[Column]:
        """The columns that could be a model's scores or confidences."""
        named = (
            c for c in self._columns if words.names_score(c.key) or words.names_confidence(c.key)
        )
        return [c for c in named if c.is_numeric and c.has_fractions]

    @functools.cached_property
    def _likeliest(self) -> dict[str, list[str | None]]:
        return {f.name: f.likeliest(self._table) for f in families.probabilities(self._table)}

    def _explanation(self, answers: Column) -> str | None:
        """The numbers from which a column follows, as a model's answers follow from its scores."""
        cells = self._table.keys(answers)
        for name, likeliest in self._likeliest.items():
            if evidence.are_twins(likeliest, cells):
                return name
        for number in self._numbers if answers.n_distinct <= 4 else ():
            if evidence.cut_from(self._table.numbers(number), cells):
                return number.name
        return None

    def _is_model(self, other: Column) -> bool:
        return (
            other in self._given or words.names_model(other.key) or bool(self._explanation(other))
        )

    def _narrowed(self, named: list[Column]) -> list[Column]:
        named = [c for c in named if not self._explanation(c)] or named
        used = [
            c for c in named if set(self._rivals(c)) - set(named) or self._is_echoed_elsewhere(c)
        ]
        first, *rest = (self._table.keys(c) for c in used or named)
        if used and all(evidence.are_twins(first, cells) for cells in rest):
            return used[:1]
        named = used or named
        # Beside `label`, a `category` with other values is a slice.
        if (label := self._table.get("label")) and label in named:
            return [
                c for c in named if c.key not in ("category", "class") or c in self._echoes(label)
            ]
        return named

    def _challenge(self, truth: Column) -> None:
        """Raises a `Doubt` where the content speaks against a name."""
        rivals = self._rivals(truth)
        others = rivals or self._recodings(truth)
        unexplained = [c for c in others if c in self._possible and not self._explanation(c)]
        if unexplained and (numbers := self._explanation(truth)):
            reason = f"`{truth.name}` follows from `{numbers}`, as a model's answers would."
            raise self._doubt([*unexplained, truth], reason)
        if words.truth_rank(truth.key) == 2:
            return
        # Labels are written plainly, and a model's replies may not be.
        plainer = [
            c
            for c in self._possible
            if c not in (truth, *self._echoes(truth)) and not c.is_generic
            if codings.find(self._table, truth, codings.labels_of(c) or [""])[0].extract
        ]
        if plainer:
            reason = f"`{truth.name}` reads like a model's replies."
            raise self._doubt([*plainer, truth], reason)
        nameless = [c for c in unexplained if not self._is_named(c)]
        if (
            nameless
            and words.names_either_side(truth.key)
            and (
                rivals
                or not (self._is_supported(truth) or any(map(self._is_model, self._echoes(truth))))
            )
        ):
            is_later = self._columns.index(nameless[0]) < self._columns.index(truth)
            has_own_number = any(not words.own_pieces(c.key) for c in self._numbers) and not any(
                words.names_model(c.key) and not words.own_pieces(c.key) for c in rivals
            )
            first, *later = map(self._table.keys, others)
            is_alone = all(evidence.are_twins(first, cells) for cells in later)
            is_central = any(self._is_closer_to_models(c, truth, rivals) for c in nameless)
            if is_alone or is_later or has_own_number or is_central:
                reason = f"Models call their answers `{truth.name}` too."
                raise self._doubt([truth, *nameless], reason)
        if not rivals and not self._is_echoed_elsewhere(truth) and (better := self._better(truth)):
            reason = f"The models' answers go with `{better[0].name}`, not `{truth.name}`."
            raise self._doubt([*better, truth], reason)
        rest = [
            c for c in self._possible if c != truth and c.n_distinct > 1 and not self._is_model(c)
        ]
        if rest and truth.key in ("class", "category") and not self._is_supported(truth):
            raise self._doubt([truth, *rest], f"No model's answers go with `{truth.name}`.")

    def _is_closer_to_models(self, other: Column, truth: Column, rivals: list[Column]) -> bool:
        """Models that err on their own agree more with the truth than with one another."""
        echoes, cells = self._echoes(truth), self._table.keys(truth)
        models = [echoes[c] for c in rivals if c != other]
        return other in rivals and all(evidence.is_closer(m, echoes[other], cells) for m in models)

    def _is_supported(self, truth: Column) -> bool:
        """Whether some column, of answers or of scores, looks like a model of this one."""
        cells, labels = self._table.keys(truth), codings.labels_of(truth)
        first = words.plain(labels[0]) if len(labels) == 2 else ""
        areas = (
            evidence.auc(*evidence.sides(self._table.numbers(c), cells, first))
            for c in self._numbers
        )
        return (
            bool(self._rivals(truth))
            or self._is_echoed_elsewhere(truth)
            or any(area != 0.5 for area in areas)
            or any(
                self._is_model(other) and set(answers) == set(cells)
                for other, answers in self._echoes(truth).items()
            )
        )

    def _better(self, truth: Column) -> list[Column]:
        """The columns that a likely model agrees with, where none agrees with `truth`."""
        if self._others:
            found = self._answered()
        else:
            models = [c for c in self._possible + self._given if self._is_named(c)]
            found = [c for model in models[:MOST_CHOICES] for c in self._rivals(model)]
            found += [c for c in self._answered() if not c.is_generic or self._rivals(c)]
        cells = self._table.keys(truth)
        return [
            c
            for c in dict.fromkeys(found)
            if c != truth
            and c in self._possible
            and not words.names_model(c.key)
            and not evidence.are_twins(cells, self._table.keys(c))
        ]

    def _is_named(self, other: Column) -> bool:
        """Whether a name sets a column apart from the right answers. A `response` of 0 and 1 is
        as often the outcome, and so is one beside a pipeline's `label` and `score`."""
        is_reply = words.names_prediction(other.key) and not other.is_generic and not self._numbers
        tests = (words.names_model, words.hints_at_model, words.names_person)
        return is_reply or any(test(other.key) for test in tests)

    def _answered(self) -> list[Column]:
        """The columns, no model's own, whose values some model gives."""
        models = [c for c in self._columns if not c.has_fractions and self._is_model(c)]
        found = []
        for truth in self._possible:
            labels = codings.labels_of(truth)
            if truth in models or words.names_verdict(truth.key) or not labels:
                continue
            shares = (codings.find(self._table, c, labels, self._coding)[1] for c in models)
            if any(share >= codings.MOSTLY for share in shares) or self._is_echoed_elsewhere(truth):
                found.append(truth)
        return found

    def _by_content(self) -> Column:
        """No name says which, so it is the one column whose values a model gives."""
        table, likely = self._table, sorted(self._answered(), key=lambda c: c.is_generic)
        free = [c for c in self._possible if not self._is_model(c)]
        models = [c for c in self._possible + self._given if c not in free]
        if not likely and not models and not self._others and len(free) == 1 and self._numbers:
            likely = free  # beside nothing but scores
        hinted = [c for c in likely if words.hints_at_truth(c.key)]
        if len(hinted) == 1:
            # `gold_member` is a flag, but `human_score` is a scale on which a model agrees.
            is_scale = len(codings.labels_of(hinted[0])) > 2
            if not hinted[0].is_generic or (is_scale and set(self._rivals(hinted[0])) & {*models}):
                return hinted[0]
        if not likely or any(words.names_prediction(c.key) for c in likely[1:]):
            raise self._doubt(likely)
        truth, cells = likely[0], table.keys(likely[0])
        # The right answers may also lie in a column with another coding.
        recoded = [c for model in models for c in self._recodings(model) if c in free]
        differing = [
            c
            for c in dict.fromkeys((*likely, *recoded))
            if c != truth and not evidence.are_twins(cells, table.keys(c))
        ]
        is_by_chance = len(free) > 1 and (truth.is_generic or any(c.is_generic for c in models))
        is_supported = self._is_echoed_elsewhere(truth) or (
            any(c in self._rivals(truth) for c in self._echoes(truth) if self._is_model(c))
            if is_by_chance
            else not any(evidence.is_copy(cells, table.keys(model)) for model in models)
        )
        if differing or not is_supported:
            raise self._doubt([truth, *differing])
        return truth
