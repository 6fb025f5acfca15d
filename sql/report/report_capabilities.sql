-- The failure rates of behavioural tests, in the shape of other figures.
-- Grain: card, capability, test_type.
SELECT
    cards.card,
    results.*,
    results.failure_rate AS value
FROM {{ source('capability_results') }} AS results
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, split)
ORDER BY cards.card, results.capability, results.test_type
