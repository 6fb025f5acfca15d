-- The items that some batches put in test, without the .0 that a spreadsheet adds to an id.
-- Grain: plain_item_id.
SELECT DISTINCT plain_id(item_id) AS plain_item_id
FROM {{ rows }}
WHERE
    item_id IS NOT NULL
    AND (split = 'test'{% if or_unknown %} OR (split IS NULL AND (label_key IS NOT NULL OR is_flagged)){% endif %})
