-- Every scored item, beside the other columns of its reference row.
-- Grain: model_version, reference_version, item_id.
SELECT
    stored.*,
    refs.* EXCLUDE (object, item_id, split)
FROM {{ source('internal.outcomes') }} AS stored
INNER JOIN {{ source('stored_references') }} AS refs
    ON stored.reference_object = refs.object AND stored.reference_line = refs.line
