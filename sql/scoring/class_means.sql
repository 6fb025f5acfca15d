-- Each unit's share of each class's rates. F1 is derived from Jaccard's index, tp / (tp + fp + fn).
--
-- Every unit counts towards every false-positive rate, but units × classes rows would be too many.
-- So all units enter as true negatives, grouped by weight. One that holds the class is then taken
-- out again, with negative `copies`, and put back as it really is.
-- Grain: cell, formula, class, and a unit or a group of like units.
WITH touched AS (
    SELECT
        classes.* EXCLUDE (unit, copies),
        totals.weight,
        totals.weight2,
        totals.n_items,
        sum(classes.copies)::BIGINT AS copies
    FROM unit_classes AS classes
    INNER JOIN unit_totals AS totals ON classes.cell = totals.cell AND classes.unit = totals.unit
    GROUP BY ALL
),

shares AS (
    SELECT
        cell,
        class,
        unnest([
            class_share('precision', copies, tp + fp, tp, tp2 + fp2, n_tp + n_fp, n_tp),
            class_share('recall', copies, tp + fn, tp, tp2 + fn2, n_tp + n_fn, n_tp),
            class_share('f1', copies, tp + fp + fn, tp, tp2 + fp2 + fn2, n_tp + n_fp + n_fn, n_tp),
            class_share('false_positive_rate', -copies, weight, 0, weight2, n_items, 0),
            class_share(
                'false_positive_rate',
                copies,
                if(n_items = n_tp + n_fn + n_fp, fp, weight - tp - fn),
                fp,
                weight2 - tp2 - fn2,
                n_items - n_tp - n_fn,
                n_fp
            )
        ], recursive := TRUE)
    FROM touched
),

sizes AS (
    SELECT
        cell,
        weight,
        sum(copies)::BIGINT AS n_units,
        fsum(copies * weight2) AS total_ww,
        sum(copies * n_items) AS total_n
    FROM unit_totals
    GROUP BY cell, weight
)

SELECT
    cell,
    formula,
    class,
    copies,
    x,
    y,
    copies * y AS total_yy,
    copies * ww AS total_ww,
    copies * n AS total_n,
    n_hits > 0 AS has_high,
    n_hits < n AS has_low
FROM shares
WHERE n > 0
UNION ALL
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
