-- The pair's last published result, if it was scored under a rubric that meant something else.
-- Grain: one row, or none.
WITH newest AS (
    SELECT rubric_sha256
    FROM {{ source('history') }}
    WHERE model_version = {{ model | literal }} AND reference_version = {{ reference | literal }}
    ORDER BY publication DESC
    LIMIT 1
)

SELECT newest.rubric_sha256
FROM newest
INNER JOIN {{ source('rubric') }} ON newest.rubric_sha256 != rubric.sha256
