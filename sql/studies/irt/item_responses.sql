-- Strict correctness: the share of a model's tries at an item that were right.
-- Grain: model, item. An item with no prediction has no row.
SELECT
    respondents.position AS model,
    response_items.position AS item,
    fsum(stored.share * (stored.outcome IN ('correct', 'correct_abstention'))::INTEGER)
    / fsum(stored.share) AS response
FROM {{ source('respondent_outcomes') }} AS stored
INNER JOIN {{ source('respondents') }} AS respondents ON stored.object = respondents.object
INNER JOIN {{ ref('response_items') }} AS response_items ON stored.item_id = response_items.item_id
WHERE stored.outcome != 'missing'
GROUP BY respondents.position, response_items.position
