-- The models' strict hits in each group, on the batches that they all have.
-- Grain: grouped_by, model, item_id, trial.
SELECT
    item_groups.*,
    stored.object AS model,
    stored.unit,
    stored.share,
    if(is_right(stored.outcome::OUTCOME), stored.share, 0) AS hit
FROM {{ source('panel_outcomes') }} AS stored
INNER JOIN {{ ref('item_groups') }} AS item_groups ON stored.item_id = item_groups.item_id
WHERE NOT stored.is_excluded AND stored.batch IN ({{ batches | map('literal') | join(', ') }})
