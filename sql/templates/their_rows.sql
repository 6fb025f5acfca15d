-- A table or view of a user's DuckDB file.
-- Grain: that of the table.
SELECT * FROM {{ location | identifier }}.{{ table | identifier }}
