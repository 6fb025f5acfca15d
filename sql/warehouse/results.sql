-- A stored result table, under the names and versions that the manifest gives each object.
-- Grain: that of the stored table, for each row of `versions`.
SELECT
    stored.*,
    versions.* EXCLUDE (object, threshold)
FROM {{ stored }} AS stored
INNER JOIN {{ versions }} AS versions ON stored.object = versions.object
