-- How many of a comparison's items have had their label edited.
-- Grain: one row.
SELECT count(DISTINCT compared.item_id) AS n_edited
FROM {{ ref('compared_items') }} AS compared
SEMI JOIN {{ source('undone_labels') }} AS undone ON compared.item_id = undone.item_id
WHERE NOT compared.is_excluded
