-- The items that a reference version added, for each model that has no row for them.
-- Grain: model_version, reference_version, item_id.
SELECT
    models.model_version,
    changes.to_version AS reference_version,
    changes.item_id,
    changes.split,
    changes.batch
FROM {{ source('reference_changes') }} AS changes
CROSS JOIN (SELECT DISTINCT coalesce(tuned_from, model_version) AS model_version FROM {{ source('models') }}) AS models
WHERE changes.change = 'added' AND NOT EXISTS (
    SELECT 1 FROM {{ source('predictions') }}
    WHERE predictions.model_version = models.model_version AND predictions.item_id = changes.item_id
)
