-- The rows of one pool, each with the size and digest of its batch up to that row. So a batch is known
-- again under any name, in any order, and after rows were added to its end.
-- Draws are kept in users' files, so what this gives for the same ids must never change.
-- Grain: item_id.
{{ config(materialized='table') }}
SELECT
    item_id,
    batch,
    is_labelled,
    count(*) OVER so_far AS n_rows,
    sum(md5_number_lower(item_id)) OVER so_far AS digest
FROM {{ ref('pool_rows') }}
WHERE split = {{ split | literal }}
WINDOW so_far AS (PARTITION BY batch ORDER BY line ROWS UNBOUNDED PRECEDING)
