-- Every text in a column, the commonest first.
-- Grain: cell.
SELECT {{ column | identifier }} AS cell
FROM {{ source('surveyed_rows') }}
WHERE cell IS NOT NULL
GROUP BY cell
ORDER BY count(*) DESC, cell ASC
