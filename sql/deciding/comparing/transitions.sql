-- What became of each of the baseline's outcomes under the candidate.
-- Grain: from_outcome, to_outcome.
SELECT
    outcome_a::VARCHAR AS from_outcome,
    outcome_b::VARCHAR AS to_outcome,
    whole(fsum(share)) AS n_items
FROM {{ ref('compared_items') }}
WHERE NOT is_excluded
GROUP BY outcome_a, outcome_b
ORDER BY n_items DESC, outcome_a ASC, outcome_b ASC
