-- How many models are ranked in each split, and the degrees of freedom that their duels have.
-- Grain: split, degrees.
WITH ranked AS (
    SELECT
        verdicts.*,
        count(DISTINCT verdicts.pair) OVER (PARTITION BY verdicts.split) + 1 AS n_models
    FROM verdicts
    INNER JOIN fixtures ON verdicts.pair = fixtures.pair AND fixtures.is_for_ranking
)

SELECT DISTINCT
    split,
    greatest(1, floor(effective_units - 1 + 1e-9))::INTEGER AS degrees,
    n_models
FROM ranked
