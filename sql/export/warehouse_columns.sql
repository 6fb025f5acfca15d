-- The columns of the warehouse's tables and views, with their comments.
-- Grain: table_name, column_name.
WITH relations AS (
    SELECT
        table_oid,
        comment
    FROM duckdb_tables()
    UNION ALL
    SELECT
        view_oid,
        comment
    FROM duckdb_views()
)

SELECT
    fields.table_name,
    relations.comment AS table_comment,
    fields.column_name,
    fields.data_type,
    fields.comment
FROM duckdb_columns() AS fields
INNER JOIN relations ON fields.table_oid = relations.table_oid
WHERE fields.database_name = 'warehouse' AND fields.schema_name = 'main'
ORDER BY fields.table_name, fields.column_index
