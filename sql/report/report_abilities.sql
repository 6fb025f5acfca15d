-- Each model's place on the item response scale.
-- Grain: card.
SELECT
    cards.card,
    irt_models.*
FROM {{ source('irt_models') }}
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, revision)
WHERE irt_models.ability IS NOT NULL
