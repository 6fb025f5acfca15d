-- MCC and Cohen's kappa. The interval is the wider of two: the jackknife's, and the one that F1 would
-- have. With one rare class both figures tend to its F1, and rest on as few items.
-- Grain: cell, formula.
INSERT INTO estimates BY NAME
WITH by_unit AS (
    SELECT
        cell,
        formula,
        fsum(copies * influence ** 2) AS linear_variance,
        fsum(copies * deletion ** 2) AS deletion_squares
    FROM agreement_terms
    GROUP BY cell, formula
),

-- The evidence outside the commonest category.
minorities AS (
    SELECT
        cell,
        fsum(effective_n) - max(effective_n) AS minority_n
    FROM estimates
    WHERE formula = 'confident_guess_rate' OR (formula = 'f1' AND class < getvariable('n_labels'))
    GROUP BY cell
),

sized AS (
    SELECT
        own.cell,
        own.formula,
        own.value,
        accuracy.n_items,
        accuracy.n_units,
        accuracy.effective_units,
        accuracy.effective_events,
        by_unit.linear_variance,
        greatest(own.value, 0) / (2 - own.value) AS jaccard,
        greatest(
            1, least(accuracy.effective_n * own.room / own.weight ** 2 * (1 - own.value / 2), minorities.minority_n)
        ) AS n,
        -- As hits and misses both become plenty, this size doubles and the jackknife takes over.
        n * (2 - 5 / (5 + n * least(jaccard, 1 - jaccard))) AS bounding_n,
        corrected(jaccard, bounding_n) AS from_below,
        corrected(1 - jaccard, bounding_n) AS from_above,
        if(accuracy.n_units = 1, 2, sqrt(
            t(accuracy.effective_units - 1) ** 2 * (1 - 1 / accuracy.n_units) * by_unit.deletion_squares
            + (z() / (accuracy.effective_n + 2)) ** 2
        )) AS half_width
    FROM agreements AS own
    INNER JOIN by_unit ON own.cell = by_unit.cell AND own.formula = by_unit.formula
    INNER JOIN estimates AS accuracy ON own.cell = accuracy.cell AND accuracy.formula = 'strict_accuracy'
    LEFT JOIN minorities ON own.cell = minorities.cell
),

bounded AS (
    SELECT
        *,
        wilson_low(from_below, bounding_n) AS low,
        1 - wilson_low(from_above, bounding_n) AS high
    FROM sized
)

SELECT
    cell,
    formula,
    -1 AS class,
    value,
    n_items,
    n_units,
    effective_units,
    1 AS top,
    n AS effective_n,
    least(effective_events, n) AS effective_events,
    sqrt(linear_variance * ratio(n_units, n_units - 1)) AS std_error,
    greatest(-1, least(value - half_width, f1_of_jaccard(low))) AS ci_low,
    least(1, greatest(value + half_width, f1_of_jaccard(high))) AS ci_high
FROM bounded
