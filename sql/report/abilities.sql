-- Each model's place on the item response scale.
-- Grain: card.
SELECT
    cards.card,
    irt_models.*
FROM irt_models
INNER JOIN cards USING (model_version, reference_version, revision)
WHERE irt_models.ability IS NOT NULL
