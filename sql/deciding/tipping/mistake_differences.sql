-- How much more of each mistake the candidate makes than the baseline, by weight times cost multiplier.
-- A difference that is only rounding is left out.
-- Grain: pair, reference, predicted.
WITH sides AS (
    SELECT
        pair,
        reference,
        is_positive,
        w * multiplier AS importance,
        unnest([predicted_a, predicted_b]) AS predicted,
        unnest([outcome_a, outcome_b]) AS outcome,
        unnest([is_alert_a, is_alert_b]) AS is_alert,
        unnest([FALSE, TRUE]) AS is_candidate
    FROM {{ ref('compared_items') }}
    WHERE NOT is_excluded AND predicted_a != predicted_b
)

SELECT
    sides.pair,
    truth.name AS reference,
    guess.name AS predicted,
    sides.outcome::VARCHAR AS outcome,
    sides.is_positive AND NOT sides.is_alert AS is_miss,
    sides.is_alert AND NOT sides.is_positive AS is_false_alarm,
    fsum(if(sides.is_candidate, sides.importance, 0)) - fsum(if(sides.is_candidate, 0, sides.importance)) AS extra
FROM sides
INNER JOIN {{ source('code_names') }} AS truth ON sides.reference = truth.code
INNER JOIN {{ source('code_names') }} AS guess ON sides.predicted = guess.code
WHERE NOT is_right(sides.outcome)
GROUP BY sides.pair, truth.name, guess.name, sides.outcome, sides.is_positive, sides.is_alert
HAVING abs(extra) > 1e-12 * fsum(sides.importance)
