-- The averages over labels, taken apart by label. A label's figure is
-- (1 + f) tp / (support + f × predicted): F1 where f is 1, and recall where it is 0.
-- `share` is the label's vote, and `support_slope` how the average moves as the label gains support.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
WITH terms AS (
    SELECT
        totals.cell,
        averages.formula,
        totals.class,
        totals.slot,
        if(averages.f = 1, 'f1', 'recall') AS rate,
        totals.tp + totals.fn + averages.f * (totals.tp + totals.fp) AS divisor,
        (1 + averages.f) * totals.tp / divisor AS value,
        if(averages.formula = 'weighted_f1', totals.tp + totals.fn, 1) AS votes
    FROM {{ ref('class_totals') }} AS totals
    CROSS JOIN (VALUES ('macro_f1', 1), ('weighted_f1', 1), ('balanced_accuracy', 0)) AS averages (formula, f)
    WHERE totals.class BETWEEN 0 AND getvariable('n_labels') - 1 AND divisor > 0
),

averaged AS (
    SELECT
        *,
        fsum(votes) OVER labels AS all_votes,
        fsum(votes * value) OVER labels / fsum(votes) OVER labels AS average,
        count(*) OVER labels AS n_labels
    FROM terms
    WINDOW labels AS (PARTITION BY cell, formula)
)

SELECT
    *,
    votes / all_votes AS share,
    if(formula = 'weighted_f1', (value - average) / all_votes, 0) AS support_slope,
    if(
        formula != 'weighted_f1' AND n_labels < getvariable('n_labels'),
        format('covers the {} of {} labels that occur', n_labels, getvariable('n_labels')),
        NULL
    ) AS remark
FROM averaged
WHERE all_votes > 0
