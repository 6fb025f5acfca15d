-- The models whose higher strict accuracy comes with costlier mistakes than the baseline's.
-- Grain: model_version.
SELECT DISTINCT
    model_version,
    baseline_version
FROM {{ source('comparisons') }}
WHERE
    reference_version = {{ reference | literal }} AND split = {{ split | literal }}
    AND weighting = {{ weighting | literal }} AND trade_severity = 'high'
ORDER BY model_version
