-- A digest of which rows of each batch are in test by inheritance.
-- Grain: object.
SELECT
    object,
    md5(string_agg(line::VARCHAR, ',' ORDER BY line)) AS digest
FROM {{ ref('inherited_lines') }}
GROUP BY object
