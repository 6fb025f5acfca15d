"""Sums up simulated coverage by family of metrics."""

import polars as pl

from harness.coverage_simulation import BOOTSTRAP, ROBUST, SHIPPED, WILSON

FAMILIES = {
    "proportions": (
        "strict_accuracy",
        "answered_accuracy",
        "recall",
        "false_positive_rate",
        "bucketed_accuracy",
        "confident_guess_rate",
    ),
    "precision, F1": ("precision", "f1"),
    "averages": ("macro_f1", "weighted_f1", "balanced_accuracy"),
    "micro-F1": ("micro_f1",),
    "MCC, kappa": ("mcc", "cohen_kappa"),
    "cost": ("expected_cost",),
}
SHAPE_FAMILIES = {
    "Hamming loss, samples F1": ("hamming_loss", "samples_f1"),
    "a label among several": ("precision", "recall", "f1"),
    "averages of several labels": ("micro_f1", "macro_f1", "weighted_f1"),
    "hierarchical": ("hierarchical_precision", "hierarchical_recall", "hierarchical_f1"),
    "other accuracies": (
        "level_accuracy",
        "answerable_accuracy",
        "within_one_accuracy",
        *(f"top_{k}_accuracy" for k in (2, 3, 5)),
    ),
    "other kappas": ("bucket_kappa", "linear_kappa", "quadratic_kappa"),
    "errors in steps": ("mean_absolute_error", "mean_signed_error"),
    "scores by label": ("roc_auc", "average_precision", "macro_roc_auc"),
    "cost by label or step": ("expected_cost",),
}
METHODS = pl.Enum([SHIPPED, ROBUST, WILSON, BOOTSTRAP])


def summarise(cells: pl.DataFrame, families: dict[str, tuple[str, ...]] = FAMILIES) -> pl.DataFrame:
    """A row for each family and method. A cell is one metric in one scenario."""
    coverage, is_paired = pl.col("coverage"), pl.col("is_paired")
    family_of = {metric: family for family, metrics in families.items() for metric in metrics}
    family = pl.col("metric").replace_strict(family_of, return_dtype=pl.Enum(list(families)))
    keys = ["is_paired", "family", "method"]
    return (
        cells.with_columns(pl.col("method").cast(METHODS), family=family)
        .group_by(keys)
        .agg(
            cells=pl.len(),
            worst=coverage.min(),
            median=coverage.median(),
            at_93=(coverage >= 0.93).mean(),
            width=pl.col("width").median(),
            rich_width=pl.col("width").filter("is_rich").median(),
            false_verdicts=pl.col("false_verdicts").filter(is_paired).max(),
            power=pl.col("power").filter(is_paired & (pl.col("candidate") == "gain")).mean(),
        )
        .sort(keys)
    )


def summarise_costs(cells: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """The shipped intervals of the expected cost. `passes` is for a gate at twice the true cost."""
    coverage, is_paired = pl.col("coverage"), pl.col("is_paired")
    return (
        cells.filter(method=SHIPPED, metric="expected_cost")
        .group_by("is_paired", *keys)
        .agg(
            cells=pl.len(),
            worst=coverage.min(),
            median=coverage.median(),
            width=pl.col("width").median(),
            passes=pl.col("under_twice").filter(~is_paired).mean(),
            false_verdicts=pl.col("false_verdicts").filter(is_paired).max(),
        )
        .sort("is_paired", *keys)
    )
