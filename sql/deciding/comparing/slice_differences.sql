-- The differences in one slice value, the whole-set metrics first.
-- Grain: weighting, metric, class.
SELECT *
FROM {{ source('verdicts') }}
WHERE slice = {{ name | literal }} AND slice_value = {{ value | literal }}
ORDER BY class != '(all)', starts_with(metric, 'bucket_'), class, position, weighting
