-- The best value of a rule on validation, and what the limits would allow at best.
-- Merits that differ by rounding alone are tied, and a tie goes to the higher value.
-- Grain: pair, class.
{{ config(materialized='table') }}
WITH bars AS (
    SELECT
        pair,
        class,
        max(merit) FILTER (meets_limits) - 1e-13 * max(abs(merit)) AS bar
    FROM {{ ref('operating_points') }}
    GROUP BY pair, class
)

SELECT
    pair,
    class,
    max(threshold) FILTER (meets_limits AND merit >= bar) AS chosen,
    min(threshold) AS lowest,
    max(recall) AS best_recall,
    max(precision) AS best_precision
FROM {{ ref('operating_points') }}
INNER JOIN bars USING (pair, class)
GROUP BY pair, class
