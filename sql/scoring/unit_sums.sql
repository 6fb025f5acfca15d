-- The sums by sampling unit that every figure rests on. Items that are excluded or weigh nothing
-- take no part. A name that ends in 2 is a sum of squared weights.
-- Sums within a unit are short, so they do without `fsum`, which takes half as much memory again.

CREATE OR REPLACE TEMP VIEW counted AS
SELECT * FROM tallies
WHERE w > 0 AND NOT is_excluded;

-- Grain: cell, unit.
CREATE OR REPLACE TEMP TABLE unit_totals AS
SELECT
    cell,
    unit,
    copies,
    sum(n * w) AS weight,
    sum(n * w * w) AS weight2,
    sum(n) AS n_items
FROM counted
GROUP BY cell, unit, copies;

-- Grain: cell.
CREATE OR REPLACE TEMP TABLE cell_totals AS
SELECT
    cell,
    fsum(copies * weight) AS weight,
    fsum(copies * weight2) AS weight2,
    sum(copies * n_items) AS n_items,
    sum(copies)::BIGINT AS n_units,
    fsum(copies * weight) ** 2 / fsum(copies * weight ** 2) AS effective_units
FROM unit_totals
GROUP BY cell;

-- Sparse: a unit has rows only for the classes that occur in it.
-- Grain: cell, unit, class.
CREATE OR REPLACE TEMP TABLE unit_classes AS
WITH members AS (
    SELECT
        code,
        code AS class
    FROM labels
    UNION ALL
    SELECT
        code,
        bucket AS class
    FROM labels
    WHERE bucket != code
),

sides AS (
    SELECT
        counted.*,
        members.class,
        TRUE AS is_reference,
        finds(counted.outcome, members.class != members.code) AS is_found
    FROM counted
    INNER JOIN members ON counted.reference = members.code
    UNION ALL
    SELECT
        counted.*,
        members.class,
        FALSE AS is_reference,
        FALSE AS is_found
    FROM counted
    INNER JOIN members ON counted.predicted = members.code
    WHERE NOT finds(counted.outcome, members.class != members.code)
)

SELECT
    cell,
    unit,
    copies,
    class,
    sum(if(is_found, n * w, 0)) AS tp,
    sum(if(is_reference, 0, n * w)) AS fp,
    sum(if(is_reference AND NOT is_found, n * w, 0)) AS fn,
    sum(if(is_found, n * w * w, 0)) AS tp2,
    sum(if(is_reference, 0, n * w * w)) AS fp2,
    sum(if(is_reference AND NOT is_found, n * w * w, 0)) AS fn2,
    sum(if(is_found, n, 0)) AS n_tp,
    sum(if(is_reference, 0, n)) AS n_fp,
    sum(if(is_reference AND NOT is_found, n, 0)) AS n_fn
FROM sides
GROUP BY cell, unit, copies, class;

-- `outsider_weight` is the typical weight of an item that could become a false positive.
-- Grain: cell, class; for the classes that occur.
CREATE OR REPLACE TEMP TABLE class_totals AS
WITH summed AS (
    SELECT
        cell,
        class,
        fsum(copies * tp) AS tp,
        fsum(copies * fp) AS fp,
        fsum(copies * fn) AS fn,
        fsum(copies * (tp2 + fn2)) AS support2,
        sum(copies * n_tp) AS n_tp,
        sum(copies * n_fp) AS n_fp,
        sum(copies * n_fn) AS n_fn
    FROM unit_classes
    GROUP BY cell, class
)

SELECT
    summed.*,
    if(totals.n_items = summed.n_tp + summed.n_fn, 0, greatest(
        0, ratio(totals.weight2 - summed.support2, totals.weight - summed.tp - summed.fn)
    )) AS outsider_weight
FROM summed
INNER JOIN cell_totals AS totals ON summed.cell = totals.cell;
