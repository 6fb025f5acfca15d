-- The rows of each model's newest revision, as they were read.
-- Grain: model_version, path, line.
SELECT
    stored.*,
    stored.raw_prediction AS label,
    parts.owner AS model_version,
    parts.revision,
    parts.path
FROM {{ stored }} AS stored
INNER JOIN internal.parts AS parts ON stored.object = parts.object AND parts.kind = 'predictions'
