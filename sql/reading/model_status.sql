-- Where each model stands on each reference version.
-- Grain: model_version, reference_version, split; split is NULL where nothing is scored.
SELECT
    models.model_version,
    coalesce(scorecard.revision, models.revision) AS revision,
    versions.reference_version,
    scorecard.split,
    scorecard.n_items,
    scorecard.rubric_version,
    scorecard.frozen,
    coalesce(scorecard.status, 'not scored') AS status,
    CASE
        WHEN 'deleted' IN (models.files, versions.files) THEN 'deleted'
        WHEN 'pruned' IN (models.files, versions.files) THEN 'pruned'
        ELSE 'present'
    END AS files
FROM {{ source('models') }}
CROSS JOIN {{ source('reference_versions') }} AS versions
LEFT JOIN {{ source('scorecard') }}
    ON models.model_version = scorecard.model_version AND versions.reference_version = scorecard.reference_version
ORDER BY versions.ordinal, models.model_version, list_position(['dev', 'validation', 'test'], scorecard.split)
