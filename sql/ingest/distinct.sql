-- The texts that occur in a column.
-- Grain: spelling.
SELECT DISTINCT {{ column | identifier }} AS spelling
FROM {{ relation }}
WHERE {{ column | identifier }} IS NOT NULL
