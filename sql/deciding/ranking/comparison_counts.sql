-- How many models are ranked in each split, and the degrees of freedom that their comparisons have.
-- Grain: split, degrees.
WITH ranked AS (
    SELECT
        verdicts.*,
        count(DISTINCT verdicts.pair) OVER (PARTITION BY verdicts.split) + 1 AS n_models
    FROM {{ source('verdicts') }} AS verdicts
    INNER JOIN {{ source('planned_comparisons') }} AS planned ON verdicts.pair = planned.pair AND planned.is_for_ranking
)

SELECT DISTINCT
    split,
    greatest(1, floor(effective_units - 1 + 1e-9))::INTEGER AS degrees,
    n_models
FROM ranked
