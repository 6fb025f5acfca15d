-- What is judged of each model: its score, against "the reference is positive", or else its
-- confidence, against "the answer is right". A model with neither has no row.
-- Grain: pair.
CREATE OR REPLACE TEMP TABLE bases AS
SELECT
    pair,
    if(count(score) > 0 AND bool_or(rubric.has_positive), 'score', 'confidence') AS basis,
    basis = 'confidence' OR (min(score) >= -{{ limits.ROUNDING }} AND max(score) <= 1 + {{ limits.ROUNDING }})
        AS is_probability,
    count(confidence) > 0 AS has_confidence
FROM scored
CROSS JOIN (SELECT bool_or(is_positive) AS has_positive FROM labels) AS rubric
GROUP BY pair
HAVING basis = 'score' OR has_confidence;

-- Ten bins, each of which holds its upper edge. Rounding keeps 0.1 + 0.2 in the bin of 0.3.
CREATE OR REPLACE TEMP MACRO bin_of(probability) AS greatest(1, ceil(round(probability * 10, 9)))::INTEGER;
