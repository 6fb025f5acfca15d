-- Each model's place under every weighting, by the metric that ranks them.
-- Grain: card, weighting.
SELECT
    cards.card,
    rankings.weighting,
    rankings.rank,
    rankings.value
FROM {{ source('rankings') }}
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, split)
WHERE rankings.metric = rankings.ranked_by
