-- The answers that the same models might have given if every reference were right and each model
-- erred by itself: every answer is drawn afresh from the model's own answers to that reference label.
-- Hashes stand in for random numbers, so the result is the same every time.
-- Grain: model, draw (which is its item_id).
{{ config(materialized='table') }}
WITH steps AS (
    SELECT
        model,
        reference,
        label,
        round((sum(n) OVER (own ORDER BY label) - n) / sum(n) OVER own, 12) AS start
    FROM {{ ref('model_confusions') }}
    WINDOW own AS (PARTITION BY model, reference)
),

dice AS (
    SELECT DISTINCT
        model,
        chance_items.draw,
        model_answers.reference,
        md5_number_lower(model_skills.model_number || ' ' || chance_items.draw) / 2 ** 64 AS throw
    FROM {{ ref('chance_items') }} AS chance_items
    INNER JOIN {{ ref('model_answers') }} AS model_answers USING (item_id)
    INNER JOIN {{ ref('model_skills') }} AS model_skills USING (model)
)

SELECT
    dice.model,
    dice.draw AS item_id,
    dice.reference,
    steps.label,
    1::DOUBLE AS share
FROM dice
ASOF INNER JOIN steps ON dice.model = steps.model AND dice.reference = steps.reference AND dice.throw >= steps.start
