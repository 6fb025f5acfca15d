-- How the best few models' differences from the baseline move with each weight and cost.
-- Grain: scope, model_version, kind, parameter, value.
SELECT
    cards.scope,
    sensitivity.*,
    tipping_points.value IS NOT NULL AS is_tipping_point
FROM {{ source('sensitivity') }}
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, split)
LEFT JOIN {{ source('tipping_points') }} USING (model_version, reference_version, split, kind, parameter, value)
QUALIFY dense_rank() OVER (PARTITION BY cards.scope ORDER BY cards.card) <= {{ most }}
ORDER BY cards.scope, sensitivity.kind, sensitivity.parameter, cards.card, sensitivity.value
