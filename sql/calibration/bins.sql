-- The reliability diagram: what was stated against what happened. A bin with no items has no row.
-- Grain: pair, split, weighting, bin.
CREATE OR REPLACE TEMP TABLE pair_calibration AS
WITH stated AS (
    SELECT
        cell,
        bin,
        fsum(w * probability) / fsum(w) AS mean_stated
    FROM forecasts
    GROUP BY cell, bin
),

observed AS (
    SELECT
        *,
        corrected(mean, effective_n) AS from_below,
        corrected(1 - mean, effective_n) AS from_above
    FROM means
)

SELECT
    cells.pair,
    cells.split,
    cells.weighting,
    bases.basis,
    stated.bin,
    (stated.bin - 1) / 10 AS bin_low,
    stated.bin / 10 AS bin_high,
    observed.n_items,
    observed.n_units,
    observed.weight,
    stated.mean_stated,
    observed.mean AS observed_rate,
    greatest(0, wilson_low(from_below, effective_n)) AS ci_low,
    least(1, 1 - wilson_low(from_above, effective_n)) AS ci_high
FROM stated
INNER JOIN observed ON stated.cell = observed.cell AND stated.bin = observed.class
INNER JOIN cells ON stated.cell = cells.cell
INNER JOIN bases ON cells.pair = bases.pair
WHERE bases.is_probability
