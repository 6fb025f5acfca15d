-- Rows from all over a file, on which its columns are compared with one another.
-- Grain: a row of a file.
SELECT *
FROM {{ source('surveyed_rows') }}
ORDER BY hash(line)
LIMIT {{ most }}
