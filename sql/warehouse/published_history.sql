-- Every scorecard that was ever published, under the names and versions that it had then.
-- Grain: publication, model_version, reference_version, split.
SELECT
    stored.*,
    versions.* EXCLUDE (object, threshold)
FROM {{ source('stored_results') }} AS stored
INNER JOIN {{ source('history_rows') }} AS versions ON stored.object = versions.object
