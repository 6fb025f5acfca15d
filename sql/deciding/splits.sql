-- The splits that have labelled items.
-- Grain: split.
SELECT DISTINCT split
FROM {{ rows }}
WHERE label_key IS NOT NULL OR is_flagged
