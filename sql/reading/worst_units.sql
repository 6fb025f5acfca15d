-- The sampling units that carry the most cost, or else the most errors that matter.
-- Grain: unit.
SELECT
    *,
    cost / nullif(sum(cost) OVER (), 0) AS share_of_cost
FROM {{ source('unit_scores') }}
WHERE
    model_version = {{ model | literal }}
    AND reference_version = {{ reference | literal }}
    AND split = {{ split | literal }}
QUALIFY n_wrong > 0
ORDER BY cost DESC NULLS LAST, n_wrong - n_within_bucket DESC, n_wrong DESC, unit ASC
LIMIT {{ limit }}
