-- A stored result table, under the names and versions that the manifest gives each object.
-- Grain: that of the stored table, for each row of `versions`.
SELECT *
FROM {{ stored }}
INNER JOIN {{ versions }} USING (object)
