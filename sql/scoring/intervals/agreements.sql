-- MCC and Cohen's kappa. Both are the agreement beyond chance over a `divisor`.
-- `ts`, `tt` and `ss` are the weights of the pairs of items that differ: one's truth from what was
-- said of the other, both truths, and both things said.
-- Grain: cell, formula; where it is defined.
{{ config(materialized='table') }}
WITH summed AS (
    SELECT
        cell,
        fsum(tp + fn) AS weight,
        fsum(fn) AS wrong,
        fsum((tp + fp) * outsiders) AS ts,
        fsum((tp + fn) * outsiders) AS tt,
        fsum((tp + fp) * (tn + fn)) AS ss
    FROM {{ ref('class_totals') }}
    WHERE class < getvariable('n_labels')
    GROUP BY cell
),

divided AS (
    SELECT
        *,
        agreement_divisor(formula, ts, tt, ss, weight) AS divisor
    FROM summed
    CROSS JOIN (VALUES ('mcc'), ('cohen_kappa')) AS formulas (formula)
)

SELECT
    *,
    clamp((ts - wrong * weight) / divisor, -1, 1) AS value
FROM divided
WHERE divisor IS NOT NULL
