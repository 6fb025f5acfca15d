-- The texts that occur in a column.
-- Grain: spelling.
SELECT {{ column | identifier }} AS spelling
FROM {{ source(relation) }}
WHERE {{ column | identifier }} IS NOT NULL
GROUP BY ALL
