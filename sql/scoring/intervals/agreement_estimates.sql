-- MCC and the kappas. The interval is the wider of two: the jackknife's, and the one that F1 would have.
-- Grain: cell, formula.
WITH sized AS (
    SELECT
        *,
        greatest(value, 0) / (2 - value) AS jaccard,
        -- As hits and misses both become plenty, this size doubles and the jackknife takes over.
        n * (2 - 5 / (5 + n * least(jaccard, 1 - jaccard))) AS bounding_n,
        if(n_units = 1, 2, sqrt(
            t(effective_units - 1) ** 2 * (1 - 1 / n_units) * deletion_squares + (z() / (accuracy_n + 2)) ** 2
        )) AS half_width
    FROM {{ ref('agreement_sizes') }}
    INNER JOIN {{ ref('effect_spreads') }} USING (cell, formula)
),

shifted AS (
    SELECT
        *,
        corrected(jaccard, bounding_n) AS from_below,
        corrected(1 - jaccard, bounding_n) AS from_above
    FROM sized
),

bounded AS (
    SELECT
        *,
        wilson_low(from_below, bounding_n) AS low,
        1 - wilson_low(from_above, bounding_n) AS high
    FROM shifted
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
