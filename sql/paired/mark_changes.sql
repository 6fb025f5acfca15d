-- Each item's change from the baseline to the candidate, as a third side, 0. An item counts if it
-- counts for either model, and `is_unequal` if it does not count the same for both.
-- Grain: mark, formula.
WITH compared AS (
    SELECT
        mark,
        position,
        formula,
        is_cost,
        max(x) AS larger_x,
        max(parts) AS parts,
        max(extent) AS extent,
        sum(side * y) AS change,
        sum(side * x) != 0 AS is_unequal
    FROM {{ ref('mark_values') }}
    GROUP BY mark, position, formula, is_cost
)

SELECT
    * EXCLUDE (larger_x, change),
    0::TINYINT AS side,
    larger_x AS x,
    change AS y,
    if(is_cost, is_costly(abs(change)), change != 0 OR is_unequal) AS is_high,
    change = 0 AND NOT is_unequal AS is_low
FROM compared
