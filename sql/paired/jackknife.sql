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
        cell,
        unnest(['precision', 'f1']) AS formula,
        class,
        unit,
        copies,
        unnest([tp + fp, 2 * tp + fp + fn]) AS x,
        unnest([tp, 2 * tp]) AS y
    FROM unit_classes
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
