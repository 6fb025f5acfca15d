-- Each label's threshold, where the selected model is scored by its `p_<label>` columns.
-- Grain: class.
SELECT *
FROM {{ source('label_thresholds') }}
WHERE model_version = {{ model | literal }} AND reference_version = {{ reference | literal }}
