-- Each model, reference version or set of annotations that keeps the rows of deleted files.
-- Grain: kind, name.
SELECT
    kind,
    name,
    list(path ORDER BY path) AS paths
FROM {{ source('deleted_files') }}
GROUP BY kind, name
ORDER BY kind DESC, name ASC
