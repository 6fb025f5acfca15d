-- Every unit counts towards every false-positive rate, but units × classes rows would be too many.
-- So here all units enter as true negatives, grouped by weight. One that holds the class is taken
-- out again elsewhere, with negative `copies`, and put back as it really is.
-- Grain: cell, class, and a group of units of one weight.
WITH sizes AS (
    SELECT
        cell,
        weight,
        sum(copies)::BIGINT AS n_units,
        fsum(copies * weight2) AS total_ww,
        sum(copies * n_items) AS total_n
    FROM unit_totals
    {% if is_paired %}WHERE cell > 0{% endif %}
    GROUP BY cell, weight
)

SELECT
    sizes.cell,
    'false_positive_rate' AS formula,
    classes.class,
    sizes.n_units AS copies,
    sizes.weight AS x,
    0 AS y,
    0 AS total_yy,
    sizes.total_ww,
    sizes.total_n,
    FALSE AS has_high,
    TRUE AS has_low
FROM sizes
CROSS JOIN classes
