-- The items whose label differs between two readings of one reference version, both under today's rubric.
-- A first label is no edit, and nor is another spelling. The `old_` cells are what it takes to undo one.
-- Grain: item_id.
{{ config(materialized='table') }}
SELECT
    newer.item_id,
    coalesce(newer.split, older.split) AS split,
    newer.batch,
    {% if multi_label %}
        coalesce(older.reference_name, older.label) AS old_label,
        coalesce(newer.reference_name, '(blank)') AS new_label,
    {% else %}
        coalesce(old_names.name, older.label) AS old_label,
        coalesce(new_names.name, '(blank)') AS new_label,
    {% endif %}
    older.label_key AS old_key,
    older.is_flagged AS old_flag,
    {{ 'older.undecided' if multi_label else 'NULL::VARCHAR' }} AS old_undecided
FROM {{ source('earlier_rows') }} AS older
INNER JOIN {{ source('later_rows') }} AS newer ON older.item_id = newer.item_id
LEFT JOIN {{ source('code_names') }} AS old_names ON older.reference = old_names.code
LEFT JOIN {{ source('code_names') }} AS new_names ON newer.reference = new_names.code
WHERE
    older.is_labelled AND newer.is_labelled IS NOT NULL
    -- A label that the rubric has lost has no code, so its text decides.
    AND if(
        older.reference IS NULL,
        older.label IS DISTINCT FROM newer.label,
        older.reference IS DISTINCT FROM newer.reference
    )
