-- How far one item could move a difference in cost. Where the models' costs differ by nothing or by
-- the worst cost, item by item, the change is that of an error rate. Otherwise it `is_graded`.
-- Grain: cell.
WITH kinds AS (
    SELECT
        cell,
        abs(
            any_value(price) FILTER (side = 1) - any_value(price) FILTER (side = -1)
        ) AS change
    FROM (SELECT * REPLACE (abs(cell) AS cell) FROM {{ ref('counted') }}) AS both_sides
    GROUP BY cell, kind
),

changes AS (
    SELECT
        cell,
        bool_and(change = 0 OR change >= getvariable('worst_cost') * (1 - 1e-9)) AS are_all_or_nothing
    FROM kinds
    GROUP BY cell
)

SELECT
    changes.cell,
    cells.top_cost,
    least(cells.top_cost, greatest(moments.unseen_cost, baselines.unseen_cost)) AS top,
    {{ multi_label | literal }} OR (moments.has_one_multiplier AND changes.are_all_or_nothing) IS NOT TRUE AS is_graded
FROM changes
INNER JOIN {{ ref('cells') }} ON changes.cell = cells.cell
INNER JOIN {{ ref('cost_moments') }} AS moments ON changes.cell = moments.cell
INNER JOIN {{ ref('cost_moments') }} AS baselines ON -changes.cell = baselines.cell
