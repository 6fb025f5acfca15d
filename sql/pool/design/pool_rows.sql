-- The rows of each split, labelled or not. Those that are there only for a behavioural test are in no pool.
-- Grain: item_id.
SELECT * FROM {{ ref('reference_rows') }}
WHERE is_labelled IS NOT NULL AND split IS NOT NULL
