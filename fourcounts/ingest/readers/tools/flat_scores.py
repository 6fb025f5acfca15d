"""What a `score` beside a `label` means.

A Hugging Face pipeline gives its confidence in that label. In a predictions file, a higher score
means the positive class.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from fourcounts.base.database import Connection
from fourcounts.base.errors import InputError
from fourcounts.base.text import fold
from fourcounts.ingest.readers import raw
from fourcounts.ingest.readers.raw import Hints, Loaded

# Fewer rows than these look that way by chance too often.
_FEWEST_OF_ONE_LABEL, _FEWEST_OF_TWO = 4, 20


def settle(con: Connection, loaded: Loaded, hints: Hints) -> Loaded:
    """Reads `score` as sources.yaml says, or asks where it looks misread."""
    own = {"label", "score"}
    is_flat = own <= set(loaded.columns) and "confidence" not in loaded.columns
    if loaded.tool or not is_flat or not {*own, "confidence"} <= hints.expected:
        return loaded
    options = hints.options
    if options.score_is == "positive" and not options.other_label:
        return loaded
    found = raw.fetch(con, loaded.rows, "readers/score_spans")
    spans = [(low, high) for _, low, high, _ in found]
    if options.other_label:
        check_one_label([label for label, *_ in found], hints)
        rows = raw.derive(con, loaded.rows, "readers/one_logit", other_label=options.other_label)
    elif options.score_is == "confidence":
        rows = loaded.rows
    else:
        # A pipeline gives nothing else, but for the id and the text that were saved with it.
        is_bare = len(loaded.columns) <= 4
        n_rows = sum(n for *_, n in found)
        has_one_label = len(spans) == 1 and n_rows >= _FEWEST_OF_ONE_LABEL
        if is_bare and has_one_label and 0 <= spans[0][0] < 0.5 < spans[0][1] <= 1:
            raise one_logit(found[0][0], hints)
        has_evidence = len(spans) == 2 and n_rows >= _FEWEST_OF_TWO
        if is_bare and has_evidence and are_confidences(spans):
            raise which_score(hints)
        return loaded
    return replace(loaded, rows=rows.rename_columns({"col_score": "col_confidence"}))


def are_confidences(spans: Collection[tuple[float, float]]) -> bool:
    """By each label's least and greatest score: none is too low to win, and the labels overlap."""
    return all(low >= 1 / len(spans) and high <= 1 for low, high in spans) and any(
        later[0] < earlier[1] for earlier, later in pairwise(sorted(spans))
    )


def which_score(hints: Hints) -> InputError:
    return hints.refusal(
        "`score` looks like a Hugging Face pipeline's confidence in the label beside it. If so, "
        "rename it `confidence`, or set `score_is: confidence` for this file in sources.yaml. "
        "Set `score_is: positive` if a higher score means the positive class."
    )


def one_logit(label: str, hints: Hints) -> InputError:
    return hints.refusal(
        f"every label is `{label}`, some with a score below 0.5. From a model with one logit, that "
        f"means not `{label}`: save the other label on those rows, or name it with `other_label` "
        f"for this file in sources.yaml. If the model did answer `{label}` every time, set "
        "`score_is` to `confidence` or `positive`."
    )


def check_one_label(labels: Collection[str], hints: Hints) -> None:
    if fold(hints.options.other_label or "") in map(fold, labels) and len(labels) == 1:
        raise hints.refusal(
            "`other_label` in sources.yaml is the model's own label. Name the one that a low "
            "score means."
        )
    if len(labels) > 1:
        raise hints.refusal(
            "`other_label` in sources.yaml is for a model with one logit, and this file has "
            f"{len(labels):,} labels. Remove the key."
        )
