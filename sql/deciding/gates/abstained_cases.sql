-- The share of each behavioural test's rows on which the model abstains.
-- Grain: split, capability, test_type.
SELECT
    split,
    capability,
    test_type,
    avg((predicted = abstained_code())::INTEGER) AS abstained
FROM {{ ref('behaviour_tries') }}
GROUP BY split, capability, test_type
