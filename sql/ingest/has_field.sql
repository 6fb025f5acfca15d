-- Whether any row has a nested field.
-- Grain: one row.
{% import 'templates/json_fields.sql' as field %}
SELECT bool_or({{ field.is_there(cell.column | identifier, cell.pointer | literal) }}) AS has_field
FROM {{ source('raw') }}
