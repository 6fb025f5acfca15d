-- The value of each mean over items, and its size if the items were independent.
-- Grain: cell, side, formula; where some item counts.
{{ config(materialized='table') }}
WITH marks AS (
    SELECT
        cell,
        mark,
        fsum(COLUMNS(['weight', 'weight2', 'n_items', 'm1', 'm2']))
    FROM {{ ref('kind_totals') }}
    WHERE n_items > 0
    GROUP BY cell, mark
)

SELECT
    cell,
    side,
    formula,
    position,
    term,
    is_constant,
    fsum(x * marks.weight) AS weight,
    fsum(y * if(is_cost, m1, marks.weight)) / fsum(x * marks.weight) AS mean,
    fsum(greatest(y * y / x, abs(y) * extent) * if(is_cost, m2, marks.weight)) / fsum(x * marks.weight) AS mean_square,
    fsum(x * x / parts * marks.weight2) AS weight2,
    sum(marks.n_items) AS n_items,
    bool_or(is_unequal) AS is_unequal
FROM marks
INNER JOIN {{ ref('mean_terms') }} USING (mark)
GROUP BY cell, side, formula, position, term, is_constant
