-- A digest of the sealed rows that ignores their order: the sum of the rows' MD5 prefixes.
-- Grain: one row.
SELECT
    count(*) AS n_items,
    coalesce(sum(
        ('0x' || left(md5(item_id || chr(31) || array_to_string(fields, chr(31))), 16))::UBIGINT
    ), 0) AS digest
FROM {{ ref('sealed_rows') }}
