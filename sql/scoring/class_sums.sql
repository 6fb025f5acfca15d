-- The units in which a class occurs, taken together where a rate cannot tell them apart.

-- For precision, recall and F1. The squares and counts are totals of the group.
-- Grain: cell, class, tp, fp, fn.
CREATE OR REPLACE TEMP TABLE class_hits AS
SELECT
    cell,
    class,
    tp,
    fp,
    fn,
    {% for column in ['tp2', 'fp2', 'fn2', 'n_tp', 'n_fp', 'n_fn'] %}
        fsum(copies * {{ column }}) AS {{ column }},
    {% endfor %}
    sum(copies)::BIGINT AS n_units
FROM unit_classes
GROUP BY cell, class, tp, fp, fn;

-- For the false-positive rate. `outsiders` is the weight of a unit's items of other classes.
-- Grain: cell, class, fp, has_tn, outsiders.
CREATE OR REPLACE TEMP TABLE class_alarms AS
SELECT
    cell,
    class,
    fp,
    n_items > n_tp + n_fn + n_fp AS has_tn,
    if(n_items > n_tp + n_fn + n_fp, weight - tp - fn, fp) AS outsiders,
    fsum(classes.copies * (weight2 - tp2 - fn2)) AS outsiders_ww,
    sum(classes.copies * (n_items - n_tp - n_fn)) AS outsiders_n,
    sum(classes.copies)::BIGINT AS n_units
FROM unit_classes AS classes
INNER JOIN unit_totals USING (cell, unit)
GROUP BY cell, class, fp, has_tn, outsiders;
