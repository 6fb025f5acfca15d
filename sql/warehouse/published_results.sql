-- A stored result table, under the names and versions that the manifest gives each object.
-- Grain: that of the stored table, for each row of `result_rows`.
SELECT
    stored.*,
    versions.* EXCLUDE (object, threshold)
FROM {{ source('stored_results') }} AS stored
INNER JOIN {{ source('result_rows') }} AS versions ON stored.object = versions.object
