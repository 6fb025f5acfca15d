-- Whether a column holds a text above some line.
-- Grain: one row.
SELECT count(*) > 0 AS is_above
FROM {{ source('raw') }}
WHERE {{ column | identifier }} = {{ name | literal }} AND line < {{ first }}
