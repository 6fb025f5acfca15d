-- How many of one pool's labelled rows are items of some draw.
-- Grain: one row.
SELECT count(*) AS n_rows
FROM {{ ref('pool_rows') }}
SEMI JOIN {{ source('chosen_items') }} USING (item_id)
WHERE split = {{ split | literal }} AND is_labelled
