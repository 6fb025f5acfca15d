-- Whether any row has a nested field.
-- Grain: one row.
SELECT bool_or(has_json_field({{ cell.column | identifier }}, {{ cell.pointer | literal }})) AS has_field
FROM {{ source('raw') }}
