-- The checks that failed, without their examples, which may quote item text or name held-back items.
-- Grain: input, check_name.
SELECT
    input,
    check_name,
    severity,
    if(len(examples) > 0, replace(message, array_to_string(examples, '; '), '…'), message) AS message,
    count(*) OVER () AS n_all,
    count(*) FILTER (severity = 'error') OVER () AS n_errors
FROM checks
WHERE NOT passed
ORDER BY severity, input, check_name
LIMIT {{ most }}
