-- The differences that are no mean of item-by-item changes, because the models divide by different
-- totals. A unit's effect on the difference is its effect on the candidate less that on the baseline.
-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE jackknives AS
WITH unequal AS (
    SELECT
        cell,
        formula
    FROM duel_units
    GROUP BY cell, formula
    HAVING NOT bool_and(has_one_denominator)
),

both_sides AS (
    SELECT
        abs(cell) AS duel_cell,
        class,
        unit,
        copies,
        sum(if(cell < 0, tp, 0)) AS tp_a,
        sum(if(cell < 0, fp, 0)) AS fp_a,
        sum(if(cell < 0, fn, 0)) AS fn_a,
        sum(if(cell > 0, tp, 0)) AS tp_b,
        sum(if(cell > 0, fp, 0)) AS fp_b,
        sum(if(cell > 0, fn, 0)) AS fn_b
    FROM unit_classes
    GROUP BY duel_cell, class, unit, copies
),

alike AS (
    SELECT
        * EXCLUDE (unit, copies),
        min(unit) AS unit,
        sum(copies)::BIGINT AS copies
    FROM both_sides
    GROUP BY ALL
),

ratios AS MATERIALIZED (
    SELECT
        unnest([-cell, cell]) AS cell,
        formula,
        -1 AS class,
        unit,
        copies,
        unnest([x_a, x_b]) AS x,
        unnest([y_a, y_b]) AS y
    FROM duel_units
    INNER JOIN unequal USING (cell, formula)
    UNION ALL
    SELECT
        unnest([-duel_cell, duel_cell, -duel_cell, duel_cell]) AS cell,
        unnest(['precision', 'precision', 'f1', 'f1']) AS formula,
        class,
        unit,
        copies,
        unnest([tp_a + fp_a, tp_b + fp_b, 2 * tp_a + fp_a + fn_a, 2 * tp_b + fp_b + fn_b]) AS x,
        unnest([tp_a, tp_b, 2 * tp_a, 2 * tp_b]) AS y
    FROM alike
),

totals AS (
    SELECT
        cell,
        formula,
        class,
        fsum(copies * x) AS weight,
        fsum(copies * y) / weight AS mean,
        sum(copies) AS n_units
    FROM ratios
    WHERE x > 0
    GROUP BY cell, formula, class
),

effects AS (
    SELECT
        cell,
        formula,
        class,
        unit,
        copies,
        (y - mean * x) / weight AS influence,
        if(n_units = 1, 0, ratio(y - mean * x, weight - x)) AS deletion
    FROM ratios
    INNER JOIN totals USING (cell, formula, class)
    {% for terms in ['unit_terms', 'agreement_terms'] %}
        UNION ALL
        SELECT
            cell,
            formula,
            -1 AS class,
            unit,
            copies,
            influence,
            deletion
        FROM {{ terms }}
    {% endfor %}
),

changes AS (
    SELECT
        abs(cell) AS duel_cell,
        formula,
        class,
        copies,
        sum(sign(cell) * influence) AS influence,
        sum(sign(cell) * deletion) AS deletion
    FROM effects
    GROUP BY duel_cell, formula, class, unit, copies
)

SELECT
    duel_cell AS cell,
    formula,
    class,
    fsum(copies * influence ** 2) AS linear_variance,
    fsum(copies * deletion ** 2) AS deletion_squares
FROM changes
GROUP BY duel_cell, formula, class
