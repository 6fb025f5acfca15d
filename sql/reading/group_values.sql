-- The values of one column among the selected model's items.
-- Grain: value.
SELECT DISTINCT coalesce({{ column | identifier }}, '(blank)') AS value
FROM {{ source('outcomes') }}
WHERE
    model_version = {{ model | literal }} AND reference_version = {{ reference | literal }}
    AND split = {{ split | literal }}
