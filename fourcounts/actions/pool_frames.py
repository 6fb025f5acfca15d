"""`fourcounts.sample` and `fourcounts.estimate`: draws and estimates in memory."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import polars as pl

from fourcounts.actions import score
from fourcounts.actions.score import RubricLike
from fourcounts.base.errors import InputError
from fourcounts.base.metrics import SPLITS
from fourcounts.pool import asking, drawing, randomness
from fourcounts.rubric import draws
from fourcounts.rubric.draws import Draw
from fourcounts.store.store import Store

DrawLike = pl.DataFrame | str | os.PathLike[str]

_NUMBERS = dict.fromkeys(("value", "ci_low", "ci_high"), pl.Float64())


def sample(
    references: Any,
    predictions: Any,
    rubric: RubricLike,
    *,
    items: int,
    model: str,
    against: str | None = None,
    metric: str | None = None,
    class_: str | None = None,
    seed: int = 0,
    draw: DrawLike | None = None,
    split: str | None = None,
) -> pl.DataFrame:
    """Chooses the items to label, and stores nothing.

    Args:
        references: The pool, as for `score`. Its `label` may be empty.
        predictions: As for `score`.
        rubric: A path or a dict.
        items: How many to draw. With a `unit`, whole units are drawn until there are as many.
        model: The model to draw for.
        against: A second model, to draw for their difference.
        metric: The figure to draw for. By default a share, or with `against` `rank_by`.
        class_: Its label or bucket. By default `positive`.
        seed: Of the random order. An earlier `draw` keeps its own.
        draw: An earlier result, to which this adds a round.
        split: By default the most held out that has unlabelled rows.

    Returns:
        The items of every round so far: `item_id`, `stratum` and `round`. The column `record` has
        in its first cell what `estimate` needs besides, so keep the frame whole.

    Raises:
        InputError: Some input was refused.
    """
    store, reference, earlier = _open(references, predictions, rubric, model, draw)
    wish = asking.Wish(
        size=items,
        model=model,
        against=against,
        metric=metric,
        class_=class_,
        seed=None if earlier else seed,
        split=split or _split_of(earlier),
    )
    drawn = drawing.next_round(store, asking.request(store, reference, wish))
    rounds = drawn.draw.rounds
    found = [(item, drawn.strata[item], each.number) for each in rounds for item in each.items]
    schema = {"item_id": pl.String(), "stratum": pl.Int64(), "round": pl.Int64()}
    for each in rounds:
        each.drawn_at = ""  # so that the same call gives an equal frame
    record = [draws.as_text([drawn.draw]), *[None] * (len(found) - 1)]
    return pl.DataFrame(found, schema, orient="row").with_columns(record=pl.Series(record))


def estimate(
    references: Any,
    predictions: Any,
    rubric: RubricLike,
    *,
    draw: DrawLike | None = None,
    model: str,
    against: str | None = None,
    slice: str | None = None,
    split: str | None = None,
) -> pl.DataFrame:
    """Says what is true of the whole pool, and stores nothing.

    Args:
        references: The pool, with the labels that came back.
        predictions: As for `score`.
        rubric: A path or a dict.
        draw: What `sample` returned, or the path of a folder's draws.json. Without one, the labels
            speak for the pool only where the rubric declares `traffic`.
        model: The model whose figures these are.
        against: A second model, whose figures are taken from the first's.
        slice: A column of the references, to get rows for each of its values.
        split: By default that of the draw, or the most held out that has unlabelled rows.

    Returns:
        A row for each `metric`, `class` and `method`, with `value`, `ci_low`, `ci_high`,
        `n_labelled`, `n_pool` and `note`.

    Raises:
        InputError: Some input was refused.
    """
    store, reference, earlier = _open(references, predictions, rubric, model, draw)
    sides = asking.sides_of(store, reference, model, against)
    split = asking.split_of(store, reference, split or _split_of(earlier))
    randomness.check(store, reference, asking.with_voters(store, reference, sides), [split])
    found = asking.estimates(store, sides, split, slice)
    return pl.DataFrame(found, schema_overrides={**_NUMBERS, "note": pl.String()})


def _open(
    references: Any, predictions: Any, rubric: RubricLike, model: str, draw: DrawLike | None
) -> tuple[Store, str, list[Draw]]:
    named = predictions if isinstance(predictions, Mapping) else {model: predictions}
    with ExitStack() as downloads:
        sources = score.sources_of(references, named, downloads)
        reference = sources[0].name
        earlier = [each.model_copy(update={"reference": reference}) for each in _draws(draw)]
        store, _ = score.checked(sources, score.rubric_of(rubric), earlier)
    return store, reference, earlier


def _split_of(earlier: list[Draw]) -> str | None:
    return max((draw.split for draw in earlier), key=SPLITS.index, default=None)


def _draws(given: DrawLike | None) -> list[Draw]:
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        if not Path(given).is_file():
            raise InputError(f"draw: there is no file {given}.")
        return list({draw.split: draw for draw in draws.read_draws(Path(given))}.values())
    records = given["record"].drop_nulls().to_list() if "record" in given.columns else []
    found = draws.from_text(records[0], "draw") if len(records) == 1 else []
    if not found or sorted(given["item_id"].cast(str)) != sorted(found[0].items):
        raise InputError(
            "draw: give the frame that `sample` returned, with all its rows and columns. To pass "
            "over an item, leave its label blank. For one more round, give `sample` the `draw`."
        )
    return found
