-- Every unit counts towards every false-positive rate, but units × classes rows would be too many.
-- So the units in which a class does not occur are counted by weight: all of them, less the others.
-- Grain: cell, class, and a group of units of one weight.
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
FROM unit_weights AS sizes
CROSS JOIN classes
LEFT JOIN class_holders AS holders
    ON sizes.cell = holders.cell AND classes.class = holders.class AND sizes.weight = holders.weight
WHERE copies > 0
