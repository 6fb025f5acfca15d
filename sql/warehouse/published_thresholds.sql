-- The rule behind each model that is not scored as given, and the work that it makes on validation.
-- Grain: model_version, reference_version.
SELECT
    results.*,
    cards.n_items,
    cards.tp + cards.fp AS n_alerts,
    cards.fn AS n_misses,
    cards.expected_cost,
    pinned_rows.revision IS NOT NULL AND results.objective != 'fixed' AS is_pinned
FROM {{ source('result_rows') }} AS results
LEFT JOIN {{ source('pinned_rows') }}
    ON results.model_version = pinned_rows.model_version AND results.revision = pinned_rows.revision
LEFT JOIN warehouse.main.{{ source('scorecard') }} AS cards
    ON
        results.model_version = cards.model_version AND results.reference_version = cards.reference_version
        AND cards.split = 'validation'
WHERE results.objective IS NOT NULL
