-- Every revision's scored items, beside the other columns of their reference rows.
-- Grain: model_version, reference_version, revision, item_id, trial.
SELECT
    revisions.* EXCLUDE (object, split),
    stored.* EXCLUDE (object),
    refs.* EXCLUDE (object, item_id, split)
FROM {{ source('stored_outcomes') }} AS stored
INNER JOIN {{ source('internal.revisions') }} AS revisions
    ON stored.object = revisions.object AND stored.split = revisions.split
INNER JOIN {{ source('stored_references') }} AS refs
    ON stored.reference_object = refs.object AND stored.reference_line = refs.line
