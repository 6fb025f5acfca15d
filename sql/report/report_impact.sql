-- How a reference version's labels moved each model, by the metric that ranks them where it is at hand.
-- Grain: card.
SELECT
    cards.card,
    impact.*
FROM {{ source('reference_impact') }} AS impact
INNER JOIN {{ ref('report_cards') }} AS cards
    ON
        impact.model_version = cards.model_version AND impact.to_version = cards.reference_version
        AND impact.split = cards.split AND impact.weighting = cards.weighting
WHERE impact.metric IN (cards.ranked_by, 'bucketed_accuracy')
QUALIFY row_number() OVER (PARTITION BY cards.card ORDER BY impact.metric = 'bucketed_accuracy') = 1
