"""What `show` and the report bring forward for sets of labels, nested buckets and grades."""

from fourcounts.base.database import Row
from fourcounts.base.metrics import ALL

# Those that a comparison shows too.
COMPARED = (
    *("micro_f1", "samples_f1", "hamming_loss", "hierarchical_f1"),
    *("mean_absolute_error", "quadratic_kappa"),
)


def of_shape(rubric: Row, labels: list[Row]) -> list[tuple[str, str]]:
    """The metrics, with their classes, that are worth showing for the shape of a rubric's labels.

    It takes the rows of the tables `rubric` and `rubric_labels`.
    """
    depth = max(len(label["buckets"] or ()) for label in labels)
    names = ["micro_f1", "samples_f1", "hamming_loss"] * rubric["multi_label"]
    if rubric["ordered"]:
        names += ["within_one_accuracy", "mean_absolute_error", "mean_signed_error"]
        names += ["linear_kappa", "quadratic_kappa"]
    names += ["bucket_kappa"] * bool(depth)
    if depth > 1 or rubric["bucket_answers"]:
        names += ["hierarchical_precision", "hierarchical_recall", "hierarchical_f1"]
    # The first depth is bucketed accuracy, and the last strict accuracy.
    found = [(name, ALL) for name in names]
    found += [("level_accuracy", str(level)) for level in range(2, depth + 1)]
    found += [(f"top_{k}_accuracy", ALL) for k in (2, 3, 5) if k < len(labels)]
    return found + [("macro_roc_auc", ALL)] * (len(labels) > 2 or rubric["multi_label"])


def paths_of(labels: list[Row]) -> dict[str, list[str]]:
    """Each label and bucket after the buckets that hold it, in the order of a walk of the tree."""
    whole = [[*(row["buckets"] or ()), row["label"]] for row in labels]
    heads = dict.fromkeys(tuple(path[: n + 1]) for path in whole for n in range(len(path)))
    places = {head: place for place, head in enumerate(heads)}
    walk = sorted(heads, key=lambda head: [places[head[: n + 1]] for n in range(len(head))])
    return {head[-1]: list(head) for head in walk}


def leaning(row: Row) -> str:
    """What a mean signed error says of a grader."""
    if row["ci_low"] is None or row["ci_low"] <= 0 <= row["ci_high"]:
        return "no clear lean"
    return "grades too high" if row["value"] > 0 else "grades too low"
