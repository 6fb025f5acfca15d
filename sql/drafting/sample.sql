-- Rows from all over a file, on which its columns are compared with one another.
-- Grain: a row of a file.
CREATE OR REPLACE TEMP TABLE {{ relation }}_sample AS
SELECT *
FROM {{ relation }}
ORDER BY hash(line)
LIMIT {{ most }}
