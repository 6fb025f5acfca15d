-- Weighted means, each with its cluster-robust error and its effective sample size.
-- A unit brings the weight x and the weighted sum y; the mean is the ratio of their totals.
-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE means AS
WITH units AS MATERIALIZED (
    SELECT
        cell,
        formula,
        class,
        x,
        y,
        has_high,
        has_low,
        sum(copies)::BIGINT AS n_units,
        fsum(total_yy) AS total_yy,
        fsum(total_ww) AS total_ww,
        sum(total_n) AS total_n
    FROM ({{ shares }})
    GROUP BY cell, formula, class, x, y, has_high, has_low
    HAVING sum(copies) > 0
),

totals AS (
    SELECT
        cell,
        formula,
        class,
        fsum(n_units * x) AS weight,
        fsum(n_units * y) / fsum(n_units * x) AS mean,
        fsum(total_yy) / fsum(n_units * x) AS mean_square,
        fsum(n_units * x) ** 2 / fsum(total_ww) AS kish_n,
        fsum(n_units * x) ** 2 / fsum(n_units * x ** 2) AS effective_units,
        least(sum(if(has_high, n_units, 0)), sum(if(has_low, n_units, 0))) AS n_events,
        whole(sum(total_n)) AS n_items,
        sum(n_units)::BIGINT AS n_units
    FROM units
    GROUP BY cell, formula, class
),

residuals AS (
    SELECT
        cell,
        formula,
        class,
        fsum(units.n_units * (units.y - totals.mean * units.x) ** 2) AS squares,
        fsum(units.n_units * ratio(units.y - totals.mean * units.x, totals.weight - units.x) ** 2) AS deletions
    FROM totals
    INNER JOIN units USING (cell, formula, class)
    GROUP BY cell, formula, class
),

spreads AS (
    SELECT
        totals.*,
        residuals.squares / weight ** 2 AS linear_variance,
        (1 - 1 / n_units) * residuals.deletions AS jackknife_variance,
        -- What is left of a constant value is rounding.
        if(mean_square - mean ** 2 > 1e-12 * mean_square, mean_square - mean ** 2, 0) AS item_variance
    FROM totals
    INNER JOIN residuals USING (cell, formula, class)
),

inflated AS (
    SELECT
        *,
        n_events * effective_units / n_units AS effective_events,
        -- The mean's variance over an item's: at least as for independent items, and at most as
        -- for units whose items all agree.
        CASE
            WHEN n_units = 1 THEN 1
            WHEN item_variance = 0 THEN 1 / kish_n
            ELSE least(
                greatest(jackknife_variance / item_variance * (t(effective_units - 1) / z()) ** 2, 1 / kish_n),
                greatest(1 / effective_units, linear_variance / item_variance)
            )
        END AS inflation
    FROM spreads
)

SELECT
    cell,
    formula,
    class,
    weight,
    mean,
    n_items,
    n_units,
    effective_units,
    effective_events,
    sqrt(linear_variance * ratio(n_units, n_units - 1)) AS std_error,
    -- Few events say little of how errors cluster, so the guard assumes that they do.
    1 / (inflation + greatest(1 / effective_units - inflation, 0) / (3 + effective_events ** 2)) AS effective_n,
    -- A cost's guard is against unseen costly items. It must not also inflate the spread that was seen.
    if(
        formula = 'expected_cost' AND n_units > 1,
        least(item_variance, effective_n * jackknife_variance * (t(effective_units - 1) / z()) ** 2),
        item_variance
    ) AS item_variance
FROM inflated
