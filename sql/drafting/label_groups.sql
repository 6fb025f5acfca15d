-- The values that a column has beside each label.
-- Grain: label, name.
SELECT
    {{ key | identifier }} AS label,
    {{ column | identifier }} AS name
FROM {{ source('surveyed_rows') }}
WHERE label IS NOT NULL AND name IS NOT NULL
GROUP BY ALL
ORDER BY count(*) DESC, label ASC, name ASC
