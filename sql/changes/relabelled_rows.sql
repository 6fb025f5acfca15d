-- The newer version's rows for the items that both versions label, with one version's labels.
-- Grain: item_id.
SELECT later_rows.* REPLACE ({{ view }}.reference AS reference)
FROM {{ source('later_rows') }}
INNER JOIN {{ source('earlier_rows') }} ON later_rows.item_id = earlier_rows.item_id
WHERE later_rows.reference IS NOT NULL AND earlier_rows.reference IS NOT NULL AND earlier_rows.is_scored
