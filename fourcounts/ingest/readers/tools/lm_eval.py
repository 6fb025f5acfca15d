"""The samples that lm-evaluation-harness writes with --log_samples."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from fourcounts.ingest.readers.cells import Number
from fourcounts.ingest.readers.raw import Hints
from fourcounts.ingest.readers.tools import lm_eval_targets, replies
from fourcounts.ingest.readers.tools.records import (
    Fields,
    Record,
    Row,
    choose,
    has,
    id_field,
    id_in,
    with_metadata,
)

NAME = "lm-evaluation-harness"
ROLES: tuple[str, ...] = ("predictions", "references")

# What each metric divides an option's log-likelihood by, before it takes the greatest.
_LENGTHS: dict[str, Callable[[str], int]] = {
    "acc": lambda option: 1,
    "acc_norm": len,
    "acc_bytes": lambda option: len(option.encode(errors="replace")),
}
_MUTUAL = "acc_mutual_info"  # takes away the log-likelihood that an option has with no context


class _Request(BaseModel):
    arg_0: Any = None
    arg_1: Any = None


class _Sample(BaseModel):
    doc_id: str
    doc: Fields = {}
    target: str
    filter: str = "none"
    arguments: dict[str, _Request] = {}
    filtered_resps: list[str | list[str]]
    acc: Any = None
    acc_norm: Any = None
    acc_bytes: Any = None
    acc_mutual_info: Any = None
    exact_match: Any = None

    @property
    def texts(self) -> list[str]:
        return [t for r in self.filtered_resps for t in ([r] if isinstance(r, str) else r)]

    def grade(self, metric: str) -> bool | None:
        value = getattr(self, metric)
        return {1.0: True, 0.0: False}.get(float(value)) if isinstance(value, Number) else None

    @property
    def metrics(self) -> list[str]:
        """Those that it was graded by. Mutual information counts only where it stands alone."""
        found = [name for name in _LENGTHS if getattr(self, name) is not None]
        return found or ["acc" if self.acc_mutual_info is None else _MUTUAL]


class _Likelihoods(BaseModel):
    filtered_resps: list[tuple[float, bool]]


class _Question(NamedTuple):
    sample: _Sample
    options: dict[str, float]  # the log-likelihood of each
    priors: dict[str, float]  # and with no context, where the task asked for that

    def fits_grade(self, target: str | None, metric: str) -> bool:
        grade = self.sample.grade(metric)
        return grade is None or (self.pick(metric) == target) == grade

    @property
    def targets(self) -> tuple[str | None, str | None]:
        """A target is an option's position or its text, and both are written as text."""
        by_position = {str(n): name for n, name in enumerate(self.options)}
        by_text = {name.strip(): name for name in self.options}
        return by_position.get(self.sample.target), by_text.get(self.sample.target.strip())

    def pick(self, metric: str) -> str:
        if metric == _MUTUAL:
            return max(self.options, key=lambda o: self.options[o] - self.priors.get(o, 0))
        length = _LENGTHS[metric]
        return max(self.options, key=lambda option: self.options[option] / (length(option) or 1))


def recognises(head: Sequence[Any], hints: Hints) -> bool:
    return has(head[0], "doc_id", "filtered_resps")


def rows(records: Iterable[Record], hints: Hints) -> Iterator[Row]:
    found = [(record, record.shaped(_Sample, hints)) for record in records]
    filters = list(dict.fromkeys(sample.filter for _, sample in found))
    # Every filter has the same targets.
    wanted = hints.options.filter or (filters[0] if hints.role == "references" else None)
    wanted = choose("filter", wanted, filters, hints)
    every = [sample for _, sample in found]
    found = [(record, sample) for record, sample in found if sample.filter == wanted]

    field = id_field([sample.doc for _, sample in found], "doc_id", hints)
    ids = [id_in(s.doc, field, record.where, hints) if field else s.doc_id for record, s in found]
    is_choice = any(_has_likelihoods(sample) for _, sample in found)
    questions = [_question(record, sample, hints) for record, sample in found if is_choice]
    if hints.role == "references":
        labels = _targets(questions, hints) if is_choice else _generated(every, wanted, hints)
        for (record, sample), item_id, label in zip(found, ids, labels, strict=True):
            columns = {"item_id": item_id, "label": label}
            yield record.place, with_metadata(columns, sample.doc, "doc")
    elif is_choice:
        places = [record.place for record, _ in found]
        yield from zip(places, _picks(questions, ids, hints), strict=True)
    else:
        for (record, sample), item_id in zip(found, ids, strict=True):
            text = replies.one_of(sample.texts, record.where, hints)
            yield record.place, replies.prediction(item_id, text, None, hints)


def _generated(samples: list[_Sample], wanted: str, hints: Hints) -> list[str]:
    """The grades under every filter are evidence of what the targets mean."""
    graded = [
        lm_eval_targets.Graded(s.doc, s.target, "".join(s.texts[:1]), s.grade("exact_match"))
        for s in samples
    ]
    labels = lm_eval_targets.labels(graded, hints)
    return [label for label, s in zip(labels, samples, strict=True) if s.filter == wanted]


def _has_likelihoods(sample: _Sample) -> bool:
    """A request to generate has settings where a request for a likelihood has an option."""
    return any(isinstance(request.arg_1, str) for request in sample.arguments.values())


def _question(record: Record, sample: _Sample, hints: Hints) -> _Question:
    likelihoods = [value for value, _ in record.shaped(_Likelihoods, hints).filtered_resps]
    requests = list(sample.arguments.values())
    is_whole = len(requests) == len(likelihoods)
    # acc_mutual_info asks for each option again, with no context.
    requests = [request for request in requests if request.arg_0] or requests
    names = [str(request.arg_1).removeprefix(" ") for request in requests]
    if not is_whole or len(set(names)) < max(2, len(names)):
        raise hints.refusal(
            f"at {record.where}, the likelihoods are not those of two or more different options. "
            "Only tasks that generate a label, or that choose among labels, can be read."
        )
    options = dict(zip(names, likelihoods, strict=False))
    return _Question(sample, options, dict(zip(names, likelihoods[len(names) :], strict=False)))


def _picks(questions: list[_Question], ids: list[str], hints: Hints) -> Iterator[Fields]:
    metrics = [hints.options.pick_by] if hints.options.pick_by else questions[0].sample.metrics
    if metrics == [_MUTUAL] and not all(question.priors for question in questions):
        raise hints.refusal(
            f"{_MUTUAL} needs each option's likelihood with no context, which this log lacks. "
            "Set `pick_by` in sources.yaml to another metric."
        )
    if any(len({question.pick(name) for name in metrics}) > 1 for question in questions):
        choose("pick_by", None, metrics, hints)
    has_classes = len({frozenset(question.options) for question in questions}) == 1
    for question, item_id in zip(questions, ids, strict=True):
        values = question.options.values()
        if any(map(math.isnan, values)) or not math.isfinite(max(values)):
            yield replies.prediction(item_id, None, "unscored", hints)
            continue
        label = question.pick(metrics[0])
        _check_grade(question, metrics[0], item_id, hints)
        fields = replies.prediction(item_id, label, None, hints)
        if metrics[0] == "acc":
            odds = {name: math.exp(value - max(values)) for name, value in question.options.items()}
            total = sum(odds.values())
            fields["confidence"] = odds[label] / total
            fields |= {f"p_{name.strip()}": o / total for name, o in odds.items() if has_classes}
        yield fields


def _check_grade(question: _Question, metric: str, item_id: str, hints: Hints) -> None:
    """A task may bring its own rule under a usual name."""
    fits = [question.fits_grade(target, metric) for target in question.targets if target]
    if fits and not any(fits) and not hints.options.pick_by:
        raise hints.refusal(
            f"on item {item_id}, the harness's `{metric}` does not follow from the likelihoods, so "
            "the task picks its option by a rule of its own. To score a usual rule instead, set "
            "`pick_by` for this file in sources.yaml."
        )


def _targets(questions: list[_Question], hints: Hints) -> list[str]:
    by_position, by_text = zip(*(question.targets for question in questions), strict=True)
    readings = {tuple(map(str, each)) for each in (by_position, by_text) if None not in each}
    if len(readings) > 1:
        readings = {each for each in readings if all(map(_fits_grade, questions, each))}
    if len(readings) != 1:
        raise hints.refusal(
            "the targets do not each name one option, clearly by position or clearly by text. "
            "Give the references in a file of their own."
        )
    return list(readings.pop())


def _fits_grade(question: _Question, target: str) -> bool:
    return question.fits_grade(target, question.sample.metrics[0])
