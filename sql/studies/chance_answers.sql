-- The answers that the same models might have given if every reference were right and each model
-- erred by itself: every answer is drawn afresh from the model's own answers to that reference label.
-- Hashes stand in for random numbers, so the result is the same every time. A large set is sampled,
-- and a small one is gone through several times.

SET VARIABLE n_voted = (SELECT count(DISTINCT item_id) FROM model_votes);

-- Grain: draw.
CREATE OR REPLACE TEMP TABLE chance_items AS
WITH sampled AS (
    SELECT item_id
    FROM model_votes
    GROUP BY item_id
    ORDER BY md5_number_lower(item_id), item_id
    LIMIT 10000
)

SELECT
    sampled.item_id,
    rounds.number || ' ' || sampled.item_id AS draw
FROM sampled
CROSS JOIN range(50) AS rounds (number)
WHERE rounds.number * getvariable('n_voted') < 10000;

-- Grain: model, draw (which is its item_id).
CREATE OR REPLACE TEMP TABLE chance_answers AS
WITH steps AS (
    SELECT
        model,
        reference,
        label,
        round((sum(n) OVER (own ORDER BY label) - n) / sum(n) OVER own, 12) AS start
    FROM model_confusions
    WINDOW own AS (PARTITION BY model, reference)
),

dice AS (
    SELECT DISTINCT
        model,
        chance_items.draw,
        model_answers.reference,
        md5_number_lower(model_skills.seat || ' ' || chance_items.draw) / 2 ** 64 AS throw
    FROM chance_items
    INNER JOIN model_answers USING (item_id)
    INNER JOIN model_skills USING (model)
)

SELECT
    dice.model,
    dice.draw AS item_id,
    dice.reference,
    steps.label,
    1::DOUBLE AS share
FROM dice
ASOF INNER JOIN steps ON dice.model = steps.model AND dice.reference = steps.reference AND dice.throw >= steps.start;
