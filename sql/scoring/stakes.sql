-- What the intervals of a cost need to know of each cell, beyond its mean and effective sample size.
-- A `stake` is what a worst mistake that the sample missed would cost. It is as likely to have hit
-- any item, so multipliers count as weights do in Kish's sample size, and not by their maximum.

SET VARIABLE worst_cost = (
    SELECT greatest(max(worst_cost), getvariable('confident_guess_cost'), getvariable('abstained_cost')) FROM labels
);

-- Grain: cell.
CREATE OR REPLACE TEMP TABLE stakes AS
WITH items AS (
    SELECT
        counted.cell,
        counted.w,
        counted.multiplier AS m,
        counted.copies * counted.n * counted.w AS weight,
        coalesce(counted.cost, 0) AS cost,
        ratio(counted.cost, counted.multiplier) AS price,
        counted.multiplier * coalesce(labels.worst_cost, getvariable('confident_guess_cost')) AS exposure
    FROM counted
    LEFT JOIN labels ON counted.reference = labels.code
),

moments AS (
    SELECT
        cell,
        min(m) = max(m) AND max(m) > 0 AS has_one_multiplier,
        {% for name, term in [
            ('w1', 'w'), ('m1', 'm'), ('m2', 'm * m'), ('wm2', 'w * m * m'),
            ('e1', 'exposure'), ('we2', 'w * exposure * exposure'),
            ('c1', 'cost'), ('c2', 'cost * cost'), ('c3', 'cost * cost * cost'),
        ] %}
            fsum(weight * {{ term }}) / fsum(weight) AS {{ name }},
        {% endfor %}
        fsum(weight * price) / fsum(weight) FILTER (m > 0) AS p1,
        fsum(weight * price * price) / fsum(weight) FILTER (m > 0) AS p2
    FROM items
    GROUP BY cell
)

SELECT
    cell,
    has_one_multiplier,
    getvariable('worst_cost') * ratio(wm2, m1) / w1 AS stake,
    -- The same from each item's own worst mistake. It is larger if costly labels have large multipliers.
    ratio(we2, e1) / w1 AS exposed_stake,
    -- The share of the effective sample size that the multipliers leave.
    least(1, ratio(m1 * m1 * w1, wm2)) AS evenness,
    c3 - 3 * c1 * c2 + 2 * c1 ** 3 AS third_moment,
    -- An item's variance, had the same mistakes fallen on items whatever their multipliers.
    p2 * m2 - (p1 * m1) ** 2 AS shuffled_variance,
    -- 0 exactly if every mistake that costs anything is of the worst kind.
    ratio(p1 * getvariable('worst_cost') - p2, getvariable('worst_cost') ** 2) AS cheap_share
FROM moments;
