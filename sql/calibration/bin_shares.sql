-- Each unit's share of the observed rate in each bin.
-- Grain: cell, class (the bin), unit.
WITH units AS (
    SELECT
        cell,
        bin,
        share_sums(countable(share), w / countable(share), hit) AS sums
    FROM forecasts
    GROUP BY cell, bin, unit
)

SELECT
    cell,
    'observed_rate' AS formula,
    bin AS class,
    1 AS copies,
    sums.x,
    sums.y,
    sums.yy AS total_yy,
    sums.ww AS total_ww,
    sums.n AS total_n,
    sums.has_high,
    sums.has_low
FROM units
