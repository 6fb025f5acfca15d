-- Annotations that a reviewer rejected, which the reader left out and counted on their item's row.
-- Grain: item_id.
SELECT
    '' AS owner,
    {{ check | literal }} AS check_name,
    sum(try_cast(ref_n_rejected_annotations AS BIGINT)) AS n,
    min(line) AS line,
    format('item {}', quoted(item_id)) AS example
FROM {{ source('reviewed_rows') }}
WHERE try_cast(ref_n_rejected_annotations AS BIGINT) > 0
GROUP BY item_id
