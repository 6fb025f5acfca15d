-- Weighted means, each with its cluster-robust error and its effective sample size.
-- A unit brings the weight x and the weighted sum y; the mean is the ratio of their totals.

-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE mean_totals AS
SELECT
    cell,
    formula,
    class,
    fsum(copies * x) AS weight,
    fsum(copies * y) / fsum(copies * x) AS mean,
    fsum(total_yy) / fsum(copies * x) AS mean_square,
    fsum(copies * x) ** 2 / fsum(total_ww) AS kish_n,
    fsum(copies * x) ** 2 / fsum(copies * x * x) AS effective_units,
    least(sum(if(has_high, copies, 0)), sum(if(has_low, copies, 0))) AS n_events,
    whole(sum(total_n)) AS n_items,
    sum(copies)::BIGINT AS n_units
FROM ({{ shares }})
GROUP BY cell, formula, class;

-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE means AS
WITH gaps AS (
    SELECT
        cell,
        formula,
        class,
        units.copies,
        units.y - totals.mean * units.x AS gap,
        ratio(gap, totals.weight - units.x) AS deletion
    FROM ({{ shares }}) AS units
    INNER JOIN mean_totals AS totals USING (cell, formula, class)
),

residuals AS (
    SELECT
        cell,
        formula,
        class,
        fsum(copies * gap * gap) AS squares,
        fsum(copies * deletion * deletion) AS deletions
    FROM gaps
    GROUP BY cell, formula, class
),

spreads AS (
    SELECT
        totals.*,
        residuals.squares / weight ** 2 AS linear_variance,
        (1 - 1 / n_units) * residuals.deletions AS jackknife_variance,
        -- What is left of a constant value is rounding.
        if(mean_square - mean ** 2 > 1e-12 * mean_square, mean_square - mean ** 2, 0) AS item_variance
    FROM mean_totals AS totals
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
    item_variance,
    sqrt(linear_variance * ratio(n_units, n_units - 1)) AS std_error,
    -- Few events say little of how errors cluster, so the guard assumes that they do.
    1 / (inflation + greatest(1 / effective_units - inflation, 0) / (3 + effective_events ** 2)) AS effective_n,
    -- A cost's guard is against unseen costly items. It must not also inflate the spread that was seen.
    if(
        n_units > 1,
        least(item_variance, effective_n * jackknife_variance * (t(effective_units - 1) / z()) ** 2),
        item_variance
    ) AS seen_variance
FROM inflated
