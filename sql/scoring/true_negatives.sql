-- Every unit counts towards every false-positive rate, but units × classes rows would be too many.
-- So the units in which a class does not occur are counted by weight: all of them, less the others.
-- Grain: cell, class, and a group of units of one weight.
{% set sums %}
    sum(totals.copies)::BIGINT AS n_units,
    fsum(totals.copies * totals.weight2) AS total_ww,
    sum(totals.copies * totals.n_items) AS total_n
{% endset %}
WITH sizes AS (
    SELECT
        totals.cell,
        totals.weight,
        {{ sums }}
    FROM unit_totals AS totals
    {% if is_paired %}WHERE totals.cell > 0{% endif %}
    GROUP BY totals.cell, totals.weight
),

holders AS (
    SELECT
        totals.cell,
        own.class,
        totals.weight,
        {{ sums }}
    FROM {% if is_paired %}duel_classes{% else %}unit_classes{% endif %} AS own
    INNER JOIN unit_totals AS totals ON own.cell = totals.cell AND own.unit = totals.unit
    GROUP BY totals.cell, own.class, totals.weight
)

SELECT
    sizes.cell,
    'false_positive_rate' AS formula,
    classes.class,
    sizes.n_units - coalesce(holders.n_units, 0) AS copies,
    sizes.weight AS x,
    0 AS y,
    0 AS total_yy,
    sizes.total_ww - coalesce(holders.total_ww, 0) AS total_ww,
    sizes.total_n - coalesce(holders.total_n, 0) AS total_n,
    FALSE AS has_high,
    TRUE AS has_low
FROM sizes
CROSS JOIN classes
LEFT JOIN holders ON sizes.cell = holders.cell AND classes.class = holders.class AND sizes.weight = holders.weight
WHERE copies > 0
