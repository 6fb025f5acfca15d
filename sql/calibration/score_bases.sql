-- What is judged of each model: its score, against "the reference is positive", or else its
-- confidence, against "the answer is right". A model with neither has no row.
-- Grain: pair.
{{ config(materialized='table') }}
SELECT
    pair,
    if(count(score) > 0 AND bool_or(rubric.has_positive), 'score', 'confidence') AS basis,
    basis = 'confidence' OR (min(score) >= -{{ score_rounding }} AND max(score) <= 1 + {{ score_rounding }})
        AS is_probability,
    count(confidence) > 0 AS has_confidence
FROM {{ ref('scored') }}
CROSS JOIN (SELECT bool_or(is_positive) AS has_positive FROM {{ source('labels') }}) AS rubric
GROUP BY pair
HAVING basis = 'score' OR has_confidence
