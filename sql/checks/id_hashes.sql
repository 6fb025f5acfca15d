-- A hash of each row's id, or 0 where it has none. Rows with different hashes have different ids.
-- Grain: that of `checked_rows`.
SELECT if(item_id IS NULL, 0, hash(hash(owner, trial), item_id)) AS id_hash
FROM {{ source('checked_rows') }}
