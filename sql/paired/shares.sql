-- Each unit's share of the mean changes, for sql/scoring/means.sql. For precision and F1 the mean is
-- how often the models disagree, and only its sample size is used.
-- sql/scoring/true_negatives.sql adds the units in which a class does not occur.
-- Grain: cell, formula, class, and a unit or a group of like units.
WITH touched AS (
    SELECT
        classes.*,
        totals.n_items = classes.f1.n AS is_full,
        {
            'x': if(is_full, classes.alarms.x, totals.weight - classes.recall.x),
            'y': classes.alarms.y,
            'yy': classes.alarms.yy,
            'ww': totals.weight2 - classes.recall.ww,
            'n': totals.n_items - classes.recall.n,
            'has_high': classes.alarms.has_high,
            'has_low': classes.alarms.has_low OR NOT is_full
        } AS outsiders
    FROM duel_classes AS classes
    INNER JOIN unit_totals AS totals ON classes.cell = totals.cell AND classes.unit = totals.unit
),

shares AS (
    SELECT
        cell,
        class,
        unnest(['precision', 'recall', 'f1', 'false_positive_rate']) AS formula,
        copies,
        unnest([precision, recall, f1, outsiders]) AS sums
    FROM touched
    UNION ALL
    SELECT
        cell,
        -1 AS class,
        formula,
        copies,
        sums
    FROM duel_units
)

SELECT
    cell,
    formula,
    class,
    copies,
    sums.x,
    sums.y,
    copies * sums.yy AS total_yy,
    copies * sums.ww AS total_ww,
    copies * sums.n AS total_n,
    sums.has_high,
    sums.has_low
FROM shares
WHERE sums.n > 0
