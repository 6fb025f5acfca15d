-- The items that a study may look at: all but those held back, with or without a label.
-- Grain: item_id.
SELECT
    reference_rows.item_id,
    reference_rows.split,
    reference_rows.batch,
    {{ 'reference_rows.reference_name' if multi_label else 'code_names.name' }} AS reference,
    {{ 'len(reference_rows.undecided_labels) = 0' if multi_label else 'TRUE' }} AS is_decided,
    coalesce(reference_rows.unit, reference_rows.item_id) AS unit
FROM {{ ref('reference_rows') }} AS reference_rows
LEFT JOIN {{ source('code_names') }} AS code_names ON reference_rows.reference = code_names.code
WHERE reference_rows.is_scored
