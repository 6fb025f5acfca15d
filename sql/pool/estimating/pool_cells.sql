-- The cells that have some of the sample. An unseen unit in one would hold the share `overlap` of a whole unit's
-- rows, each with about this `weight` and `multiplier`.
-- Grain: cell.
{{ config(materialized='table') }}
WITH units AS (
    SELECT
        cell,
        method,
        cut,
        weighting,
        pair,
        split,
        any_value(unit_rows) AS unit_rows,
        fsum(n_rows) AS n_rows,
        fsum(if(reference IS NULL, 0, n_rows)) AS n_labelled,
        fsum(weights) AS weights,
        fsum(weight_squares) AS weight_squares
    FROM {{ ref('cell_rows') }}
    GROUP BY cell, method, cut, weighting, pair, split, unit
),

multipliers AS (
    SELECT
        pair,
        split,
        coalesce(ratio(fsum(multiplier_squares), fsum(multipliers)), 1) AS multiplier,
        coalesce(max(greatest_multiplier), 1) AS greatest_multiplier
    FROM {{ ref('pool_strata') }}
    GROUP BY pair, split
)

SELECT
    cell,
    method,
    cut,
    weighting,
    pair,
    split,
    multiplier,
    greatest_multiplier,
    whole(fsum(units.n_labelled)) AS n_labelled,
    count(*) FILTER (units.n_labelled > 0) AS n_units,
    whole(round(fsum(n_rows - units.n_labelled), 6)) AS n_skipped,
    fsum(n_rows * n_rows) / fsum(n_rows * unit_rows) AS overlap,
    coalesce(ratio(fsum(weight_squares), fsum(weights)), 0) AS weight
FROM units
INNER JOIN multipliers USING (pair, split)
GROUP BY ALL
