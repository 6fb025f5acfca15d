-- Reference rows with no label, and labelled ones with no sampling unit.
-- Grain: batch, line.
SELECT
    '' AS owner,
    if(is_labelled, 'units_are_present', 'items_are_labelled') AS check_name,
    1 AS n,
    line,
    format('{} ({} {})', coalesce(item_id, 'no id'), place, line) AS example
FROM {{ ref('reference_rows') }}
WHERE NOT is_labelled OR (is_labelled AND {{ has_unit | literal }} AND unit IS NULL)
