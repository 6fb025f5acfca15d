"""Turns lists, arrays and Series into tables, in which an item's id is its position."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from fourcounts.base.errors import InputError
from fourcounts.base.text import column_key, count
from fourcounts.ingest.readers import cells

UNIT, WEIGHT = "unit", "weight"
_TAKEN = ("item_id", "label", "split", "unanswerable", "undecided", "batch", UNIT, WEIGHT)
_POSITIVE_OF: dict[frozenset[str | None], str] = {
    frozenset(pair): pair[1] for pair in (("0", "1"), ("-1", "1"), ("false", "true"))
}


@dataclass(frozen=True)
class Tables:
    references: pa.Table
    predictions: pa.Table | dict[Any, pa.Table]
    slices: list[str]
    positive: str | None  # where the labels are 0 and 1, or false and true
    has_scores: bool  # that are for one label, and do not say which


def is_sequence(given: object) -> bool:
    if isinstance(given, str | bytes) or _is_table(given):
        return False
    return isinstance(given, Sequence) or hasattr(given, "__array__")


def tables_of(
    truth: Any, answers: Any, *, unit: Any, weight: Any, slices: Any, score: Any
) -> Tables:
    """`answers` may be a mapping by model, and `score` is then one too."""
    reader = _Reader(truth)
    models = dict(answers) if isinstance(answers, Mapping) else {None: answers}
    said = {name: reader.read(own, _shown("predictions", name)) for name, own in models.items()}
    for name, own in said.items():
        _refuse_probabilities(reader.truth, own, _shown("predictions", name))
    labels, *spelt = _spelt_alike([reader.truth, *said.values()])
    columns = {"item_id": pa.arange(0, len(labels)), "label": cells.text_array(labels)}
    for name, given in {UNIT: unit, WEIGHT: weight}.items():
        if given is not None:
            columns[name] = reader.column(given, name)
    groups = dict(_slices(slices))
    columns |= {name: reader.column(own, _shown("slices", name)) for name, own in groups.items()}
    scores = _by_model(score, models)
    predictions = {
        name: pa.table(
            {"item_id": columns["item_id"], "label": cells.text_array(own)}
            | _score_columns(reader, scores.get(name), _shown("score", name))
        )
        for name, own in zip(models, spelt, strict=True)
    }
    return Tables(
        pa.table(columns),
        predictions if isinstance(answers, Mapping) else predictions[None],
        list(groups),
        _positive(labels, spelt),
        any("score" in table.column_names for table in predictions.values()),
    )


def _positive(labels: list[str | None], answers: list[list[str | None]]) -> str | None:
    """The models' answers give the other label where the references have only one."""
    seen = set(labels) - {None}
    return _POSITIVE_OF.get(frozenset(seen.union(*answers) - {None} if len(seen) == 1 else seen))


class _Reader:
    """Holds each sequence to the length of the references."""

    def __init__(self, truth: Any) -> None:
        self.truth, self._index = _values(truth, "references"), _index_of(truth)
        if not self.truth:
            raise InputError("references: it is empty. Give at least one item.")

    def read(self, given: Any, shown: str) -> list[Any]:
        values, index = _values(given, shown), _index_of(given)
        if len(values) != len(self.truth):
            raise InputError(
                f"{shown}: it has {count(len(values), 'value')}, and the references have "
                f"{len(self.truth):,}. They are matched by position, so give one for each item."
            )
        is_moved = index is not None and self._index is not None and not index.equals(self._index)
        if is_moved and index.isin(self._index).all():
            warnings.warn(
                f"{shown}: its index is that of the references in another order, and they are "
                "matched by position. To match by index, `reindex` it first.",
                stacklevel=2,
            )
        return values

    def column(self, given: Any, shown: str) -> pa.Array:
        return cells.text_array(list(map(cells.as_text, self.read(given, shown))))


def _values(given: Any, shown: str) -> list[Any]:
    """As Python's own values, with None for each library's way to mark an absent one."""
    if not is_sequence(given) or getattr(given, "ndim", 1) == 0:
        raise InputError(
            f"{shown}: a value of type {type(given).__name__} cannot be matched by position. "
            "Give a list, an array or a Series, with one value for each item."
        )
    if getattr(given, "ndim", 1) > 1:
        if tuple(given.shape[1:]) != (1,):
            advice = (
                "Give one column, or a dict of columns by label."
                if shown.startswith("score")
                else "Give one value for each item, which for several labels is a list of them."
            )
            raise InputError(
                f"{shown}: an array of shape {tuple(given.shape)} does not say which label is in "
                f"which column. {advice}"
            )
        given = given[:, 0]
    if _index_of(given) is not None or hasattr(given, "isna"):
        given = [None if absent else x for x, absent in zip(given, given.isna(), strict=True)]
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(given, method):
            given = getattr(given, method)()
            break
    return [x if type(x) in (str, int) else _plain(x) for x in given]


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    if isinstance(value, np.generic) or getattr(value, "ndim", None) == 0:
        value = value.item()
    is_absent = type(value).__name__ in ("NAType", "NaTType")
    return None if is_absent or (isinstance(value, float) and value != value) else value


def _refuse_probabilities(truth: list[Any], said: list[Any], shown: str) -> None:
    def fractions(values: list[Any]) -> Iterator[float]:
        return (x for x in values if type(x) is float and not x.is_integer())

    odd = list(fractions(said))
    if 2 * len(odd) > len(said) and not any(fractions(truth)):
        raise InputError(
            f"{shown}: {count(len(odd), 'value')} such as {odd[0]:g} look like scores, not labels. "
            "Give the labels, as in `scores >= 0.5`, and the scores as `score=`."
        )


def _spelt_alike(sides: list[list[Any]]) -> Iterator[list[str | None]]:
    """What Python takes for one label gets one spelling: 1, 1.0 and, beside those, True."""
    has_numbers = any({int, float} & set(map(type, side)) for side in sides)

    def text(value: Any) -> str | None:
        if (type(value) is float and value.is_integer()) or (type(value) is bool and has_numbers):
            value = int(value)
        return cells.as_text(value)

    return ([x if type(x) is str else text(x) for x in side] for side in sides)


def _slices(given: Any) -> Iterator[tuple[str, Any]]:
    if given is None:
        return
    named = _columns(given)
    if named is None:
        name = getattr(given, "name", None)
        named = {name if name and isinstance(name, str) else "slice": given}
    for name, values in named.items():
        if column_key(name) in _TAKEN:
            raise InputError(f"slices: the name `{name}` has a meaning of its own. Choose another.")
        yield name, values


def _by_model(score: Any, models: Mapping[Any, Any]) -> Mapping[Any, Any]:
    if score is None or None in models:
        return {None: score}
    if not isinstance(score, Mapping) or score.keys() - models.keys():
        raise InputError("score: give a dict whose keys are among those of the predictions.")
    return score


def _score_columns(reader: _Reader, given: Any, shown: str) -> dict[str, pa.Array]:
    if given is None:
        return {}
    if (by_label := _columns(given)) is None:
        return {"score": reader.column(given, shown)}
    return {f"p_{x}": reader.column(own, _shown(shown, x)) for x, own in by_label.items()}


def _columns(given: Any) -> dict[str, Any] | None:
    """Of a mapping or a table."""
    if isinstance(given, Mapping):
        return {str(name): values for name, values in given.items()}
    if _is_table(given):
        names = (
            given.column_names if isinstance(given, pa.Table | pa.RecordBatch) else given.columns
        )
        return {str(name): given[name] for name in names}
    return None


def _is_table(given: object) -> bool:
    return hasattr(type(given), "columns")


def _index_of(given: Any) -> Any:
    """That of a pandas Series. A list's `index` is a method."""
    index = getattr(given, "index", None)
    return index if hasattr(index, "equals") else None


def _shown(argument: str, key: object) -> str:
    return argument if key is None else f"{argument}[{key!r}]"
