-- A batch with no split column, as if it had one that marked the test items of other versions.
-- Grain: line.
SELECT
    stored.* EXCLUDE (object) REPLACE (
        if(inherited.line IS NULL, 'dev', 'test') AS split,
        if(inherited.line IS NULL, 'dev', 'test') AS split_text
    )
FROM {{ source('stored_batch') }} AS stored
LEFT JOIN {{ ref('inherited_lines') }} AS inherited ON stored.object = inherited.object AND stored.line = inherited.line
ORDER BY stored.line
