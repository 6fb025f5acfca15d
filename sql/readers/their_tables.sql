-- The tables and views of a user's DuckDB file.
-- Grain: schema_name, table_name.
SELECT
    CASE WHEN schema_name = 'main' THEN table_name ELSE schema_name || '.' || table_name END AS shown,
    schema_name,
    table_name,
    coalesce(list(column_name) FILTER (WHERE column_name IS NOT NULL), []) AS column_names
FROM system.main.duckdb_columns()
WHERE database_name = system.main.current_database() AND NOT internal
GROUP BY schema_name, table_name
ORDER BY shown
