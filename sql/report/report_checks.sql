-- The checks that failed, without their examples, which may quote item text or name held-back items.
-- Grain: input, check_name.
WITH failed AS (
    SELECT
        *,
        array_to_string(examples, '; ') AS quoted
    FROM {{ source('checks') }}
    WHERE NOT passed
)

SELECT
    input,
    check_name,
    severity,
    if(len(examples) > 0, replace(replace(message, ': ' || quoted, ''), quoted, '…'), message) AS message,
    count(*) OVER () AS n_all,
    count(*) FILTER (severity = 'error') OVER () AS n_errors
FROM failed
ORDER BY severity, input, check_name
LIMIT {{ most }}
