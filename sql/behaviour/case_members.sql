-- The MFT items and the variants, of the cases that have a row in the offered batches.
-- Grain: item_id.
{{ config(materialized='table') }}
SELECT
    tests.*,
    originals.item_id AS original_id,
    {% if has_unit %}coalesce(originals.unit, tests.unit){% else %}tests.case_id{% endif %} AS case_unit,
    dense_rank() OVER (ORDER BY tests.capability, tests.test_type, tests.case_id) AS test_case
FROM {{ ref('test_rows') }} AS tests
LEFT JOIN {{ ref('reference_rows') }} AS originals ON tests.case_id = originals.item_id AND tests.test_type != 'MFT'
WHERE tests.is_scored AND NOT tests.is_original
QUALIFY
    bool_or(tests.batch IN (SELECT offered_batches.batch FROM {{ source('offered_batches') }}))
        OVER (PARTITION BY tests.capability, tests.test_type, tests.case_id)
