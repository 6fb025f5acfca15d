-- The rows of one pool that its labels do not stand for: those that came after its draw, or else those of
-- the newest batches that labelling has not reached.
-- Grain: batch.
SELECT
    batch,
    count(*) AS n_rows
FROM {{ ref('pool_rows') }}
{% if has_draw %}
    ANTI JOIN {{ source('design') }} USING (item_id)
{% else %}
    SEMI JOIN {{ ref('late_batches') }} USING (split, batch)
{% endif %}
WHERE split = {{ split | literal }}
GROUP BY batch
ORDER BY batch
