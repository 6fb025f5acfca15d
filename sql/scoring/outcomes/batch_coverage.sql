-- How many of each model's predictions fall in each batch. Those in no batch are unmatched.
-- Grain: owner, batch.
SELECT
    predictions.owner,
    refs.batch,
    count(*) AS n_rows,
    min_by(predictions.item_id, (predictions.position, predictions.line), {{ most }})
    FILTER (refs.batch IS NULL) AS unmatched_ids
FROM {{ ref('prediction_rows') }} AS predictions
LEFT JOIN {{ ref('reference_rows') }} AS refs ON predictions.item_id = refs.item_id
GROUP BY predictions.owner, refs.batch
