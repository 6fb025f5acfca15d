-- The reference rows that belong to a behavioural test. A case is a capability, a test type and a
-- case id; that of an INV or DIR case is the item id of its original.
-- Grain: that of `reference_rows`.
SELECT
    refs.* REPLACE (
        min(refs.capability) OVER (PARTITION BY lower(refs.capability)) AS capability,
        coalesce(refs.case_id, if(refs.test_type = 'MFT', refs.item_id, NULL)) AS case_id
    ),
    watched.code AS watched,
    coalesce(refs.test_type != 'MFT' AND refs.item_id = refs.case_id, FALSE) AS is_original,
    CASE lower(refs.expected_direction) WHEN 'up' THEN 1 WHEN 'down' THEN -1 END AS direction,
    coalesce(number(refs.tolerance_text, refs.decimal_mark), 0.1) AS tolerance
FROM {{ ref('reference_rows') }} AS refs
LEFT JOIN {{ source('watched_words') }} AS watched ON refs.watched_label IS NOT DISTINCT FROM watched.spelling
WHERE refs.test_type IS NOT NULL
