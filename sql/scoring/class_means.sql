-- Each unit's share of each class's rates. F1 is derived from Jaccard's index, tp / (tp + fp + fn).
-- The false-positive rows correct those of true_negatives.sql.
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
