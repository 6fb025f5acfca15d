-- What each revision fixed and broke, as `compare` counts them, and the items that the one before did not answer.
-- Grain: pair.
WITH moves AS (
    SELECT
        pair,
        outcome_a,
        outcome_b,
        is_excluded,
        whole(fsum(share)) AS n
    FROM {{ ref('paired') }}
    GROUP BY pair, outcome_a, outcome_b, is_excluded
)

SELECT
    pair + {{ first }} AS pair,
    sum(if(is_excluded, 0, n)) AS n_compared,
    sum(if(NOT is_excluded AND is_right(outcome_b) AND NOT is_right(outcome_a), n, 0)) AS fixed,
    sum(if(NOT is_excluded AND is_right(outcome_a) AND NOT is_right(outcome_b), n, 0)) AS broke,
    sum(if(outcome_a = 'missing' AND outcome_b != 'missing', n, 0)) AS n_newly_answered
FROM moves
GROUP BY moves.pair
