-- The stored outcomes, under their model's name. It is published as `internal.outcomes`, for the queries
-- that need no column of the references: joining those takes longer than the rest of such a query.
-- Grain: model_version, reference_version, item_id, trial.
SELECT
    results.* EXCLUDE (object),
    stored.* EXCLUDE (object)
FROM {{ source('stored_outcomes') }} AS stored
INNER JOIN {{ source('internal.results') }} AS results ON stored.object = results.object
